"""The files that a source's `path` names on this machine."""

import glob
import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path

from recon.config.source import Source


def matching_files(source: Source, folder: Path) -> list[str]:
    """Names as the globs spell them, in order."""
    names = {name for pattern in source.path or () for name in _matches(_spelled(pattern), folder)}
    return sorted(name for name in names if _may_be_log(folder / name))


def closed_folders(pattern: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Those on the pattern's way that cannot be looked into, and why. A glob takes them for empty."""
    parts = Path(_spelled(pattern)).parts
    for depth, part in enumerate(parts):
        # `**` also looks into every folder that it finds.
        way = parts[: depth + 1] if part == "**" else parts[:depth]
        for name in _matches(f"{Path(*way)}/", folder):
            try:
                if _is_wild(part):
                    os.scandir(folder / name).close()
                else:
                    (folder / name / part).stat()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if Path(name).name != "lost+found":  # at the top of a volume, and only ever open to root
                    yield str(Path(name) if _is_wild(part) else Path(name, part)), str(error.strerror)


def fixed_folder(pattern: str) -> Path:
    """The folder that a pattern names before its first wildcard."""
    return Path(*takewhile(lambda part: not _is_wild(part), Path(_spelled(pattern)).parent.parts))


def could_match(pattern: str, name: str) -> bool:
    """For a file that may be gone. A `*` reaches into subfolders here."""
    return fnmatchcase(name, _spelled(pattern).replace("**/", "*"))


def _spelled(pattern: str) -> str:
    return str(Path(pattern).expanduser())


def _is_wild(part: str) -> bool:
    return glob.escape(part) != part


def _matches(pattern: str, folder: Path) -> list[str]:
    return glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207


def _may_be_log(path: Path) -> bool:
    # What cannot be looked at stays, such as a dangling link, so that it fails the source.
    is_file = os.path.isfile(path) or not os.path.exists(path)  # noqa: PTH110, PTH113
    return is_file and not path.name.startswith("~$")  # Excel's lock files
