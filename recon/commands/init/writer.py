"""Tries the drafted settings, and writes them as recon.toml."""

import glob
import json
import os
import re
import textwrap
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow.compute as pc

from recon.archive.segments import complete
from recon.commands.init.guesses import (
    Guess,
    guess_keys,
    guess_match,
    guess_others,
    guess_time,
    guess_values,
    guess_where,
)
from recon.commands.init.sample import Sample, read_sample
from recon.config.load import validated
from recon.config.source import BUSINESS_FORMATS, DEFAULT_COLUMNS
from recon.errors import UsageError
from recon.model.clock import now
from recon.model.event import LineCounts, compression_of, is_zip
from recon.model.reasons import SourceError
from recon.model.vocabulary import Outcome, Side
from recon.sources.cells.events import EventParser, Mapping
from recon.sources.formats.batch import Request
from recon.sources.formats.registry import format_by_name, read_file
from recon.sources.places.content import Content
from recon.sources.places.local import matching_files
from recon.support.text import counted, printable, shortened

_DATE = re.compile(r"\d{4}[-_.]?\d\d[-_.]?\d\d([-_T]?\d+)*")
_ROTATION = re.compile(r"(\.[a-z]+)(\.\d{1,3}|[-.]\d[\d-]{7,})$", re.IGNORECASE)

_CHUNK = 20_000
_OTHER_FILES = 3
_MOST_REASONS = 3
_KEY_IN_TEXT = '. If it stands in the free text, set key = "text" and a `key_pattern`'

_DOUBTS = {
    "records": "the part that repeats most",
    "columns": "the file seems to have no header; rename these here and below",
}


def draft(sent: Path, booked: Path, folder: Path, timezone: str | None, encoding: str | None) -> str:
    zone = timezone or _local_zone()
    placeholder = {"path": "-", "key": "-", "time": "-"} | ({"encoding": encoding} if encoding else {})
    interface = {"name": "-", "direction": "-", "sent": placeholder, "booked": {"path": "-", "key": "-", "time": "-"}}
    validated({"timezone": zone, "interface": interface}, Path("init"))
    samples = [_sample(path, encoding) for path in (sent, booked)]
    guesses = [guess_time(sample, ZoneInfo(zone)) for sample in samples]
    guesses = [keys + times for keys, times in zip(guess_keys(samples, _taken(guesses)), guesses, strict=True)]
    for own, values in zip(guesses, guess_values(samples, _taken(guesses)), strict=True):
        own += values
    lines = [
        "# Drafted by `recon init`. Lines marked CHECK are guesses; `recon preview` shows how the files are read.",
        _line(Guess("timezone", zone, "where a business day begins and ends", bool(timezone))),
        "",
        "[[interface]]",
        _line(Guess("name", "interface", "what is exchanged, such as orders", False)),
        _line(
            Guess("direction", "sender->receiver", "name and direction identify the history: settle them first", False)
        ),
        _line(Guess("grace", "2h", "how long a message may stay unbooked")),
        _line(Guess("# cadence", "1h", "how often it normally books; without this, a silent day is only idle", False)),
        *map(_line, guess_match(samples, guesses)),
    ]
    tables = {
        side: _table(side, sample, [*_guess_path(sample, other, folder), *own])
        for side, sample, other, own in zip(Side, samples, reversed(samples), guesses, strict=True)
    }
    untried = "\n".join([*lines, *tables[Side.SENT], *tables[Side.BOOKED]])
    for side, found in faults(untried, folder, {Side.SENT: sent, Side.BOOKED: booked}).items():
        lines += tables[side]
        for fault in found:
            text = printable(shortened(f"CHECK: in a trial of this draft, {fault}", 600))
            lines += textwrap.wrap(text, 118, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False)
    return "\n".join(lines) + "\n"


def _table(side: Side, sample: Sample, guesses: list[Guess]) -> list[str]:
    key = next(guess.value for guess in guesses if guess.setting == "key")
    reading = [
        Guess(name, value, _DOUBTS.get(name, ""), name not in _DOUBTS) for name, value in sample.settings.items()
    ]
    if sample.is_business:
        guesses = [each for each in guesses if DEFAULT_COLUMNS.get(each.setting) != each.value or not each.sure]
    path, *rest = guesses
    settings = [path, *reading, *rest, *guess_where(sample, key), *guess_others(sample, side is Side.SENT)]
    columns = printable(shortened(f"# columns: {', '.join(sample.columns)}", 600))
    return ["", f"[interface.{side}]", columns, *map(_line, settings)]


def _sample(path: Path, encoding: str | None) -> Sample:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name one file in it")
    try:
        return read_sample(path, encoding)
    except (SourceError, OSError) as error:
        reason = (
            error.strerror if isinstance(error, OSError) else str(error).replace("Set `encoding`", "Set --encoding")
        )
        raise UsageError(f"{path}: {reason}") from None


def _local_zone() -> str:
    return (
        os.environ.get("TZ", "").lstrip(":") or str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2] or "UTC"
    )


def _taken(guesses: list[list[Guess]]) -> list[set[str]]:
    columns = [[guess.value for guess in own if guess.setting in ("key", "time")] for own in guesses]
    return [{name for value in own for name in ([value] if isinstance(value, str) else value)} for own in columns]


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(each)}" for name, each in value.items()) + " }"
    # TOML has JSON's escapes, but allows no bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _line(guess: Guess) -> str:
    remark = ": ".join(
        part for part in ("" if guess.sure else "CHECK", printable(shortened(guess.remark, 200))) if part
    )
    setting = f"{guess.setting} = {_toml(guess.value)}"
    return f"{setting:<36}  # {remark}" if remark else setting


def _guess_path(sample: Sample, other: Sample, folder: Path) -> list[Guess]:
    """From one sample's name to a `path` that takes in its other days and its rotations."""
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


def faults(draft: str, folder: Path, samples: dict[Side, Path]) -> dict[Side, list[str]]:
    """Reads the samples by the drafted settings, as a run would, and says what did not work."""
    found: dict[Side, list[str]] = {side: [] for side in Side}
    try:
        config = validated(tomllib.loads(draft), folder / "recon.toml")
    except UsageError as error:
        return found | {Side.SENT: str(error).splitlines()}
    for side, source in config.interface[0].all_sources():
        newest = [config.resolve(name) for name in matching_files(source, folder)[-_OTHER_FILES:]]
        for path in dict.fromkeys(Path(os.path.normpath(each.absolute())) for each in (samples[side], *newest)):
            try:
                mapping = Mapping(source, side, config.zone, now())
                found[side] += [f"{path.name}: {fault}" for fault in _faults(mapping, path)]
            except (SourceError, UsageError, OSError) as error:
                found[side].append(f"{path.name} fails: {error}")
    return found


def _faults(mapping: Mapping, path: Path) -> Iterator[str]:
    parser, counts, keyless = EventParser(mapping, path.name), LineCounts(), 0
    with Content(path) as content:
        for batch in read_file(content, Request(mapping.source, mapping.columns, _CHUNK)):
            table, more = parser.events(batch)
            events, counts = complete(table), counts.plus(more)
            keyless += events["key"].filter(pc.not_equal(events["outcome"], Outcome.UNREADABLE.value)).null_count
    parser.check_columns()
    for reason, lines in parser.problems.most_common(_MOST_REASONS):
        yield f"{lines:,} of {counted(counts.total, 'line')} unreadable: {reason}"
    if keyless:
        advice = _KEY_IN_TEXT if mapping.source.format in BUSINESS_FORMATS else ""
        yield f"{keyless:,} of {counted(counts.processed, 'record')} without a key{advice}"
