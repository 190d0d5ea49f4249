"""From one sample's name to a `path` that takes in its other days and its rotations."""

import glob
import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from recon.commands.init.guesses import Guess
from recon.commands.init.sample import Sample
from recon.model.file_names import compression_of, is_zip
from recon.read.formats.table import format_by_name

_DATE = re.compile(r"\d{4}[-_.]?\d\d[-_.]?\d\d([-_T]?\d+)*")
_ROTATION = re.compile(r"(\.[a-z]+)(\.\d{1,3}|[-.]\d[\d-]{7,})$", re.IGNORECASE)


def guess_path(sample: Sample, other: Sample, folder: Path) -> list[Guess]:
    path = Path(os.path.relpath(sample.path, folder))
    live = _live_name(path.name)
    pattern = _DATE.sub("*", glob.escape(live))
    neighbours = {path.name, *(each.name for each in sample.path.parent.glob("*"))}
    kin = [name for name in neighbours if fnmatchcase(_live_name(name), pattern)]
    if any(name != _live_name(name) for name in kin):
        pattern = pattern.removesuffix("*") + "*"
    parent = Path(glob.escape(str(path.parent)))
    if is_zip(parent.name):
        parent = parent.with_name(_DATE.sub("*", parent.name))
    pattern = str(parent / pattern)
    takes_other = fnmatchcase(os.path.relpath(other.path, folder), pattern)
    if "*" in pattern and not takes_other:
        guesses = [Guess("path", pattern, "should match every day's file, and no other", False)]
    else:
        guesses = [Guess("path", glob.escape(str(path)), "a glob such as logs/out-*.csv takes in every day's file")]
    # A log that is appended to is rightly old after a quiet day; an export is not.
    is_log = (sample.settings.get("format") or format_by_name(live)) == "jsonl" or any(map(_is_rotation, kin))
    if _DATE.search(live) or not is_log:
        guesses.append(Guess("max_age", "26h", "for a daily export, so that an absent one shows", False))
    return guesses


def _live_name(name: str) -> str:
    """`app.csv` for `app.csv.2.gz` and `app.csv-20260601`."""
    return _ROTATION.sub(r"\1", _unpacked(name))


def _is_rotation(name: str) -> bool:
    return bool(_ROTATION.search(_unpacked(name)))


def _unpacked(name: str) -> str:
    return Path(name).stem if compression_of(name) else name
