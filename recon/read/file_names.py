"""What a file's name tells: which log it is a rotation of, and whether a `path` takes it in."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from recon.config.settings import Config
from recon.model.event import split_at_zip, unpacked_name

_STAMP = r"(?:\.\d{1,4}|[-._]\d{4}-?\d\d-?\d\d(?:[-._T]?\d+)*|-\d{10})"
# Before any other ending than `.log`, a number or a date more likely marks a delivery of its own.
_ROTATION = re.compile(rf"{_STAMP}(?=(?:\.log)?$)")


def log_of(name: str) -> str:
    """`app.csv` for itself, and for `app.csv.1`, `app.csv.2.gz` and `app.csv-20260601`."""
    return _ROTATION.sub("", unpacked_name(name), count=1)


def is_rotation(name: str) -> bool:
    return log_of(name) != unpacked_name(name)


def siblings(name: str, folder: Path) -> list[str]:
    """All in its folder, spelled as it is."""
    beside = name.removesuffix(Path(name).name)
    with suppress(OSError), os.scandir(folder / beside) as entries:
        return sorted(beside + entry.name for entry in entries if entry.is_file())
    return []


def has_rotations(name: str, folder: Path) -> bool:
    """Whether `path` takes them in or not."""
    log = log_of(name)
    return any(is_rotation(each) and log_of(each) == log for each in siblings(name, folder))


def pattern_for(name: str, patterns: Iterable[str], config: Config) -> str | None:
    """The first that matches it, whether or not its folder can be listed."""
    return next((pattern for pattern in patterns if _takes_in(pattern, name, config)), None)


def _takes_in(pattern: str, name: str, config: Config) -> bool:
    # A zip's pattern takes in its members, and a pattern for members the zip that cannot be listed.
    pairs = ((pattern, name), (pattern, split_at_zip(name)[0]), (split_at_zip(pattern)[0], name))
    return any(_matches(config.resolve(whole), config.resolve(path)) for whole, path in pairs)


def _matches(pattern: Path, path: Path) -> bool:
    return fnmatchcase(path.name, pattern.name) and fnmatchcase(str(path), str(pattern).replace("**/", "*"))
