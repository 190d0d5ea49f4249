"""`recon withdraw`: takes back what a wrong file gave."""

from dataclasses import replace
from pathlib import Path

from recon.archive.catalog import FileState, LogFile, Presence
from recon.errors import UsageError
from recon.ledger import catalog, days, decisions
from recon.model.decision import DecisionKind, Signature
from recon.read.history.sighting import files_at
from recon.support.safe_text import counted
from recon.workspace import Workspace


def withdraw(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    ledger, lines = workspace.ledger, []
    for interface in workspace.config.named(interface_name):
        own = catalog.load(ledger, interface.id)
        for file in files_at(path, own, workspace.config, FileState.COUNTED):
            event_sets = own.counted_of(file) + [each for each in own.lost() if each.file_id == file.id]
            own.put(*(replace(each, presence=Presence.WITHDRAWN) for each in event_sets))
            own.put(replace(file, state=FileState.WITHDRAWN))
            events = counted(sum(each.rows - each.bad_rows for each in event_sets), "event")
            lines.append(f"{interface.label} {file.side}: withdrew {events} of {file.name}.")
            decisions.add(ledger, [signature.decision(DecisionKind.WITHDRAW, interface.id, _subject(file))])
            days.mark_all_stale(ledger, interface.id)
        catalog.save(ledger, own)
    if not lines:
        raise UsageError(f"{path} has given no events: no run has read it, or it is withdrawn already")
    return [*lines, "Runs skip this content from now on. `recon run` brings the figures up to date."]


def readmit(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    ledger, lines = workspace.ledger, []
    for interface in workspace.config.named(interface_name):
        own = catalog.load(ledger, interface.id)
        for file in files_at(path, own, workspace.config, FileState.WITHDRAWN):
            own.put(replace(file, state=FileState.READMITTED, places={}))
            decisions.add(ledger, [signature.decision(DecisionKind.READMIT, interface.id, _subject(file))])
            lines.append(f"{interface.label} {file.side}: the next run reads {file.name} again, if it is there.")
        catalog.save(ledger, own)
    if not lines:
        raise UsageError(f"{path} is not withdrawn")
    return lines


def _subject(file: LogFile) -> str:
    return f"{file.name} (sha256 {file.sha256})"
