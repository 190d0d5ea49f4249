"""`recon withdraw`: takes back what a wrong file gave."""

from pathlib import Path

from recon.errors import UsageError
from recon.ledger import days, decisions
from recon.model.decision import DecisionKind, Signature
from recon.support.safe_text import counted
from recon.workspace import Workspace


def withdraw(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    from recon.archive.catalog import Standing
    from recon.read.history.identity import files_at

    lines = []
    for interface in workspace.config.named(interface_name):
        store, stored = workspace.store(interface.id, iter(()))
        for file in files_at(path, store.catalog, workspace.config):
            portions = store.catalog.of_file(file, Standing.CURRENT, Standing.TAIL, Standing.KEPT)
            for portion in portions:
                portion.standing = Standing.WITHDRAWN
            file.withdrawn = True
            events = counted(sum(portion.rows - portion.bad_rows for portion in portions), "event")
            lines.append(f"{interface.label} {file.side}: withdrew {events} of {file.name}.")
            subject = f"{file.name} (sha256 {file.sha256})"
            decisions.add(workspace.ledger, [signature.decision(DecisionKind.WITHDRAW, interface.id, subject)])
            days.mark_all_stale(workspace.ledger, interface.id)
        stored.save(workspace.ledger)
    if not lines:
        raise UsageError(f"{path} has given no events: no run has read it, or it is withdrawn already")
    return [*lines, "Runs skip this content from now on. `recon run` brings the figures up to date."]


def readmit(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    from recon.read.history.identity import files_at

    lines = []
    for interface in workspace.config.named(interface_name):
        store, stored = workspace.store(interface.id, iter(()))
        for file in files_at(path, store.catalog, workspace.config, withdrawn=True):
            subject = f"{file.name} (sha256 {file.sha256})"
            decisions.add(workspace.ledger, [signature.decision(DecisionKind.READMIT, interface.id, subject)])
            file.size, file.places = 0, {}  # so no file is recognised as this one
            lines.append(f"{interface.label} {file.side}: the next run reads {file.name} again, if it is there.")
        stored.save(workspace.ledger)
    if not lines:
        raise UsageError(f"{path} is not withdrawn")
    return lines
