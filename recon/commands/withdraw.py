"""`recon withdraw`: takes back what a wrong file gave."""

from collections.abc import Iterable
from pathlib import Path

from recon.archive.catalog import Catalog, FailedFile, FileEntry, FileState, LogFile
from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import catalog, days, decisions
from recon.model.decision import DecisionKind, Signature
from recon.model.event import is_zip, scheme_of, spelled, split_at_zip
from recon.model.finding import GapCause
from recon.read.file_names import log_of
from recon.read.fingerprint import fingerprint_of
from recon.sources.places.content import Content
from recon.sources.places.zips import stored_file
from recon.support.text import counted
from recon.workspace import Workspace


def withdraw(workspace: Workspace, signature: Signature, path: Path, interface_name: str | None) -> list[str]:
    ledger, config, lines = workspace.ledger, workspace.config, []
    for interface in config.named(interface_name):
        own = catalog.load(ledger, interface.id)
        for file in _meant(workspace, own, path, FileState.FAILED, FileState.COUNTED):
            if isinstance(file, FailedFile):
                own.dismiss(file)
                done = f"dismissed {file.name}, which cannot be read"
            elif copy := _withdraw_copy(workspace, own, file, path):
                file, done = copy, f"withdrew {copy.name} as a copy. {own.name_of(file.id)} still counts"
            else:
                events = sum(each.rows - each.bad_rows for each in own.withdraw_file(file))
                done = f"withdrew {counted(events, 'event')} of {file.name}"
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
            own.readmit(file)
            decisions.add(ledger, [signature.decision(DecisionKind.READMIT, interface.id, _subject(file))])
            lines.append(f"{interface.label} {file.side}: the next run reads {file.name} again, if it is there.")
        catalog.save(ledger, own)
    if not lines:
        raise UsageError(f"{spelled(str(path))} is not withdrawn, so there is nothing to take back")
    return list(dict.fromkeys(lines))


def _meant(
    workspace: Workspace, own: Catalog, path: Path, failed_state: FileState, state: FileState
) -> list[LogFile | FailedFile]:
    """An unreadable file goes first, with what was read before its failure. Other logs of its name are left alone."""
    failed = _failed_at(path, own, workspace.config, failed_state)
    if not failed:
        return [*_files_at(path, own, workspace.config, state)]
    contents = {(each.side, each.source, each.sha256) for each in failed}
    parts = [
        file for file in own.files.values() if file.state is state and (file.side, file.source, file.sha256) in contents
    ]
    return [*(each for each in failed if each.state is failed_state), *parts]


def _withdraw_copy(workspace: Workspace, own: Catalog, file: LogFile, path: Path) -> LogFile | None:
    """Where the path names one of several identical files, that one alone is withdrawn, and returned."""
    names = _names_at(path, file.places, workspace.config)
    if not names or all(gap.file_id != file.id for gap in own.gaps_of(GapCause.IDENTICAL_FILES)):
        return None
    going = {name: seen for name, seen in file.places.items() if log_of(name) == log_of(names[0])}
    if len(going) == len(file.places):
        return None
    new_id = max(catalog.last_file_id(workspace.ledger), *own.files) + 1
    return own.withdraw_copy(file, new_id, names[0], going)


def _subject(file: FileEntry) -> str:
    return f"{file.name} (sha256 {file.sha256})"


def _names_at(path: Path, names: Iterable[str], config: Config) -> list[str]:
    spellings = _spellings(path, config)
    return [name for name in names if config.resolve(name).resolve() in spellings]


def _failed_at(path: Path, own_catalog: Catalog, config: Config, state: FileState) -> list[FailedFile]:
    paths = _with_members(path, own_catalog, config)
    return list({each.id: each for own in paths for each in _failed_at_one(own, own_catalog, config, state)}.values())


def _files_at(path: Path, own_catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    paths = _with_members(path, own_catalog, config)
    return list({each.id: each for own in paths for each in _files_at_one(own, own_catalog, config, state)}.values())


def _with_members(path: Path, own_catalog: Catalog, config: Config) -> list[Path]:
    """A zip stands for the members that the last run saw in it or, if it was gone by then, for all that it has had."""
    if not is_zip(path.name):
        return [path]
    entries = [*own_catalog.files.values(), *own_catalog.failed_files.values()]
    for names in ({name for each in entries for name in each.places}, {each.name for each in entries}):
        if inside := [name for name in sorted(names) if _names_at(path, [split_at_zip(name)[0]], config)]:
            return [config.resolve(name) for name in inside]
    return [path]


def _failed_at_one(path: Path, own_catalog: Catalog, config: Config, state: FileState) -> list[FailedFile]:
    """Per source, the unreadable file that is there or, failing that, last had this name."""
    named = [each for each in own_catalog.failed_files.values() if _names_at(path, (each.name, *each.places), config)]
    entries = [*own_catalog.files.values(), *own_catalog.failed_files.values()]
    is_there = any(stored_file(each).is_file() for each in _spellings(path, config))
    is_there |= any(_names_at(path, filter(scheme_of, each.places), config) for each in entries)
    # One that is dismissed already takes part, so that the good file before it is not taken instead.
    meant = [
        each
        for each in named
        if each.state is state or (each.state is FileState.DISMISSED and (each.places or not is_there))
    ]
    meant.sort(key=lambda each: (bool(each.places) and is_there, each.state is state, each.last_read, each.id))
    return list({(each.side, each.source): each for each in meant}.values())


def _files_at_one(path: Path, own_catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    """Per source, the file that was read with this content or, failing that, last read under this name."""
    # A file that is withdrawn already takes part, so that an older one of its name is not taken instead.
    known = [file for file in own_catalog.files.values() if file.size and file.state in (state, FileState.WITHDRAWN)]
    known.sort(key=lambda file: (file.last_read, file.id))
    named = {file.id: file for file in known if _names_at(path, (file.name, *file.places), config)}
    found = {(file.side, file.source): file for file in named.values()}
    for present in filter(_can_be_read, _spellings(path, config)):
        with Content(present) as content:
            fingerprint = fingerprint_of(
                content, present.name, known, limit=max((file.size for file in known), default=0)
            )
        same = [file for file in known if fingerprint.begins_with(file) and file.counts.total]
        same.sort(key=lambda file: (file.size, file.id in named))
        # Another source's file may have the same bytes without being meant.
        found |= {(file.side, file.source): file for file in same if not found or (file.side, file.source) in found}
    return [file for file in found.values() if file.state is state]


def _can_be_read(path: Path) -> bool:
    if not is_zip(stored_file(path).name):
        return path.is_file()
    try:
        with Content(path):
            return True
    except OSError:
        return False


def _spellings(path: Path, config: Config) -> set[Path]:
    return {path.resolve(), config.resolve(str(path)).resolve()}
