"""The files that a source's `path` names on this machine."""

import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from itertools import takewhile
from pathlib import Path

from recon.config.source import Source
from recon.model.event import is_zip, spelled, split_at_zip
from recon.sources.places.zips import opened_zip
from recon.support.files import closed_on_the_way, is_wild, matches

# A folder may hold years of logs, and making a Path takes longer than looking at its file.
# ruff: noqa: PTH110, PTH113, PTH114, PTH118, PTH119

# In a mirror, a folder of such a name holds a withdrawn file whose name the server has used again.
EARLIER = ".earlier-"


def matching_files(source: Source, folder: Path) -> list[str]:
    """Names as the globs spell them, in order."""
    names: set[str] = set()
    for name, inner in _found(source, folder):
        names.update(_in_zip(name, inner or "*", folder) if is_zip(name) else [name])
    return sorted(names)


def stored_names(source: Source, folder: Path) -> list[str]:
    """In order. A zip stands for its members, and is not opened."""
    return sorted({name for name, _ in _found(source, folder)})


def newest_first(names: Iterable[str], folder: Path) -> list[str]:
    """By when they were written, then by name. One that cannot be looked at leads, so that its fault shows."""

    def written(name: str) -> float:
        path = folder / name
        try:
            return (path if os.path.isfile(path) else folder / split_at_zip(name)[0]).stat().st_mtime
        except OSError:
            return float("inf")

    return sorted(names, key=lambda name: (written(name), name), reverse=True)


def stored_files(source: Source, folder: Path) -> set[str]:
    """Their real paths. No zip is opened."""
    real = cache(os.path.realpath)  # most files share their folder

    def real_path(path: str) -> str:
        parent, name = os.path.split(path)
        return real(path) if os.path.islink(path) or not name else os.path.join(real(parent), name)

    return {real_path(os.path.join(folder, name)) for name in stored_names(source, folder)}


def _found(source: Source, folder: Path) -> list[tuple[str, str]]:
    """Files, each with the rest of a pattern that leads into it."""
    found = []
    for pattern in map(_spelled, source.path or ()):
        found += [(name, "") for name in matches(pattern, folder)]
        outer, inner = split_at_zip(pattern)
        if inner:
            found += [(name, inner) for name in matches(outer, folder)]
        if source.scheme:
            beside, _, leaf = (f"{outer}/*" if outer.endswith("/**") else outer).rpartition("/")
            found += [(name, inner) for name in matches(f"{beside}/{EARLIER}*/{leaf}", folder)]
    return [(name, inner) for name, inner in found if _may_be_log(os.path.join(folder, name))]


def _in_zip(name: str, pattern: str, folder: Path) -> list[str]:
    try:
        members = opened_zip(folder / name).members
    except OSError:
        return [name]  # it stays, so that it fails the source
    return [f"{name}/{member}" for member in members if fnmatchcase(member, pattern.replace("**/", "*"))]


def closed_folders(pattern: str, folder: Path) -> Iterator[tuple[str, str]]:
    return closed_on_the_way(_spelled(pattern), folder)


def fixed_folder(pattern: str) -> Path:
    """The folder that a pattern names before its first wildcard."""
    return Path(*takewhile(lambda part: not is_wild(part), Path(split_at_zip(_spelled(pattern))[0]).parent.parts))


def could_match(pattern: str, name: str) -> bool:
    """For a file that may be gone. A `*` reaches into subfolders here."""
    return any(fnmatchcase(each, _spelled(pattern).replace("**/", "*")) for each in (name, split_at_zip(name)[0]))


def _spelled(pattern: str) -> str:
    return spelled(str(Path(pattern).expanduser()))


def _may_be_log(path: str) -> bool:
    # What cannot be looked at stays, such as a dangling link, so that it fails the source.
    is_file = os.path.isfile(path) or not os.path.exists(path)
    return is_file and not os.path.basename(path).startswith("~$")  # Excel's lock files
