"""`recon withdraw`: takes back what a wrong file gave."""

from dataclasses import replace
from pathlib import Path

from recon.archive.catalog import Catalog, FailedFile, FileEntry, FileState, LogFile, Presence
from recon.errors import UsageError
from recon.ledger import catalog, days, decisions
from recon.model.decision import DecisionKind, Signature
from recon.model.event import spelled
from recon.model.finding import GapCause
from recon.read.fingerprint import failed_at, files_at, log_of, names_at
from recon.support.text import counted
from recon.workspace import Workspace


def withdraw(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    ledger, config, lines = workspace.ledger, workspace.config, []
    for interface in config.named(interface_name):
        own = catalog.load(ledger, interface.id)
        for file in _meant(workspace, own, path, FileState.FAILED, FileState.COUNTED):
            if isinstance(file, FailedFile):
                own.put(replace(file, state=FileState.DISMISSED))
                done = f"dismissed {file.name}, which cannot be read"
            elif twin := _split_off_twin(workspace, own, file, path):
                file, done = twin, f"withdrew {twin.name} as a copy. {own.name_of(file.id)} still counts"
            else:
                done = f"withdrew {counted(_take_back(own, file), 'event')} of {file.name}"
            lines.append(f"{interface.label} {file.side}: {done}.")
            decisions.add(ledger, [signature.decision(DecisionKind.WITHDRAW, interface.id, _subject(file))])
            days.mark_all_stale(ledger, interface.id)
        catalog.save(ledger, own)
    if not lines:
        raise UsageError(f"{spelled(str(path))} has given no events: no run has read it, or it is withdrawn already")
    return [*lines, "Runs skip it from now on. `recon run` brings the figures up to date."]


def readmit(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    ledger, lines = workspace.ledger, []
    for interface in workspace.config.named(interface_name):
        own = catalog.load(ledger, interface.id)
        for file in _meant(workspace, own, path, FileState.DISMISSED, FileState.WITHDRAWN):
            state = FileState.FAILED if isinstance(file, FailedFile) else FileState.READMITTED
            own.put(replace(file, state=state, places={}))
            decisions.add(ledger, [signature.decision(DecisionKind.READMIT, interface.id, _subject(file))])
            lines.append(f"{interface.label} {file.side}: the next run reads {file.name} again, if it is there.")
        catalog.save(ledger, own)
    if not lines:
        raise UsageError(f"{spelled(str(path))} is not withdrawn")
    return list(dict.fromkeys(lines))


def _meant(
    workspace: Workspace, own: Catalog, path: Path, failed_state: FileState, state: FileState
) -> list[LogFile | FailedFile]:
    """An unreadable file goes first, with what was read before its failure. Other logs of its name are left alone."""
    failed = failed_at(path, own, workspace.config, failed_state)
    if not failed:
        return [*files_at(path, own, workspace.config, state)]
    contents = {(each.side, each.source, each.sha256) for each in failed}
    parts = [
        file for file in own.files.values() if file.state is state and (file.side, file.source, file.sha256) in contents
    ]
    return [*(each for each in failed if each.state is failed_state), *parts]


def _take_back(own: Catalog, file: LogFile) -> int:
    """Returns how many events that are."""
    event_sets = own.counted_of(file) + [each for each in own.lost() if each.file_id == file.id]
    own.put(*(replace(each, presence=Presence.WITHDRAWN) for each in event_sets))
    own.put(replace(file, state=FileState.WITHDRAWN))
    return sum(each.rows - each.bad_rows for each in event_sets)


def _split_off_twin(workspace: Workspace, own: Catalog, file: LogFile, path: Path) -> LogFile | None:
    """Where the path names one of twin files, that one becomes a withdrawn file of its own."""
    names = names_at(path, file.places, workspace.config)
    if not names or all(gap.file_id != file.id for gap in own.gaps_of(GapCause.TWIN_FILES)):
        return None
    staying = {name: seen for name, seen in file.places.items() if log_of(name) != log_of(names[0])}
    if not staying:
        return None
    going = {name: seen for name, seen in file.places.items() if name not in staying}
    new_id = max(catalog.last_file_id(workspace.ledger), *own.files) + 1
    twin = replace(file, id=new_id, state=FileState.WITHDRAWN, name=names[0], places=going)
    own.put(replace(file, name=min(staying), places=staying), twin)
    return twin


def _subject(file: FileEntry) -> str:
    return f"{file.name} (sha256 {file.sha256})"
