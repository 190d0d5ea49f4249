"""From one sample's name to a `path` that takes in its other days and its rotations."""

import glob
import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from recon.commands.init.sample import Setting
from recon.model.event import compression_of, is_zip

_DATE = re.compile(r"\d{4}[-_.]?\d\d[-_.]?\d\d([-_T]?\d+)*")
_NUMBER = re.compile(r"(?<![\d.])(?!940|942|05[234])\d{2,}([-_]\d+)*")  # but not that of a format
_ROTATION = re.compile(r"(\.[a-z]+)(\.\d{1,3}|[-.]\d[\d-]{7,})$", re.IGNORECASE)


def path_settings(sample: Path, other: Path | None, folder: Path, is_log: bool) -> list[Setting]:
    path = Path(os.path.relpath(sample, folder))
    live = _live_name(path.name)
    dated = _DATE.sub("*", glob.escape(live))
    pattern = re.sub(r"\*[-_*]*\*", "*", _NUMBER.sub("*", dated))
    doubt = "should match every day's file, and no other" if pattern != dated else ""
    neighbours = {path.name, *(each.name for each in sample.parent.glob("*"))}
    kin = [name for name in neighbours if fnmatchcase(_live_name(name), pattern)]
    if any(name != _live_name(name) for name in kin) or live.endswith(".log"):
        pattern = pattern.removesuffix("*") + "*"
    parent = Path(glob.escape(str(path.parent)))
    if is_zip(parent.name) or _DATE.fullmatch(parent.name):
        parent = parent.with_name(_DATE.sub("*", parent.name))
    pattern = str(parent / pattern)
    if other and fnmatchcase(os.path.relpath(other, folder), pattern):
        pattern, doubt = glob.escape(str(path)), "write a glob that takes in tomorrow's file, but not the other side's"
    settings = [Setting("path", pattern, doubt)]
    # A log that is appended to is rightly old after a quiet day; an export is not.
    if _DATE.search(live) or not (is_log or any(map(_is_rotation, kin))):
        settings.append(Setting("max_age", "26h", "is it written daily? Leave this out while you try older files"))
    return settings


def _live_name(name: str) -> str:
    """`app.csv` for `app.csv.2.gz` and `app.csv-20260601`."""
    return _ROTATION.sub(r"\1", _unpacked(name))


def _is_rotation(name: str) -> bool:
    return bool(_ROTATION.search(_unpacked(name)))


def _unpacked(name: str) -> str:
    return Path(name).stem if compression_of(name) else name
