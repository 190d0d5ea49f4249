"""Which known files a person means by a path."""

from collections.abc import Iterable
from pathlib import Path

from recon.archive.catalog import Catalog, FailedFile, FileState, LogFile
from recon.config.settings import Config
from recon.model.file_names import is_zip, scheme_of, split_at_zip
from recon.read.history.sighting import sight
from recon.read.places.content import Content
from recon.read.places.zips import stored_file


def names_at(path: Path, names: Iterable[str], config: Config) -> list[str]:
    spellings = _spellings(path, config)
    return [name for name in names if config.resolve(name).resolve() in spellings]


def failed_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[FailedFile]:
    paths = _with_members(path, catalog, config)
    return list({each.id: each for own in paths for each in _failed_at(own, catalog, config, state)}.values())


def files_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    paths = _with_members(path, catalog, config)
    return list({each.id: each for own in paths for each in _files_at(own, catalog, config, state)}.values())


def _with_members(path: Path, catalog: Catalog, config: Config) -> list[Path]:
    """A zip stands for the members that the last run saw in it or, if it was gone by then, for all that it has had."""
    if not is_zip(path.name):
        return [path]
    entries = [*catalog.files.values(), *catalog.failed_files.values()]
    for names in ({name for each in entries for name in each.places}, {each.name for each in entries}):
        if inside := [name for name in sorted(names) if names_at(path, [split_at_zip(name)[0]], config)]:
            return [config.resolve(name) for name in inside]
    return [path]


def _failed_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[FailedFile]:
    """Per source, the unreadable file that is there or, failing that, last had this name."""
    named = [each for each in catalog.failed_files.values() if names_at(path, (each.name, *each.places), config)]
    entries = [*catalog.files.values(), *catalog.failed_files.values()]
    is_there = any(stored_file(each).is_file() for each in _spellings(path, config))
    is_there |= any(names_at(path, filter(scheme_of, each.places), config) for each in entries)
    # One that is dismissed already takes part, so that the good file before it is not taken instead.
    meant = [
        each
        for each in named
        if each.state is state or (each.state is FileState.DISMISSED and (each.places or not is_there))
    ]
    meant.sort(key=lambda each: (bool(each.places) and is_there, each.state is state, each.last_read, each.id))
    return list({(each.side, each.source): each for each in meant}.values())


def _files_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    """Per source, the file that was read with this content or, failing that, last read under this name."""
    # A file that is withdrawn already takes part, so that an older one of its name is not taken instead.
    known = [file for file in catalog.files.values() if file.size and file.state in (state, FileState.WITHDRAWN)]
    known.sort(key=lambda file: (file.last_read, file.id))
    named = {file.id: file for file in known if names_at(path, (file.name, *file.places), config)}
    found = {(file.side, file.source): file for file in named.values()}
    for present in filter(_can_be_read, _spellings(path, config)):
        with Content(present) as content:
            sighting = sight(content, present.name, known, limit=max((file.size for file in known), default=0))
        same = [file for file in known if sighting.begins_with(file) and file.counts.total]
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
