"""Writes the drafted recon.toml."""

import json
import os
import textwrap
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from recon.commands.init.guesses import (
    Guess,
    guess_keys,
    guess_match,
    guess_others,
    guess_time,
    guess_values,
    guess_where,
)
from recon.commands.init.paths import guess_path
from recon.commands.init.sample import Sample, read_sample
from recon.commands.init.trial import faults
from recon.config.business import DEFAULT_COLUMNS
from recon.config.load import validated
from recon.errors import SourceError, UsageError
from recon.model.vocabulary import Side
from recon.support.safe_text import printable, shortened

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
        side: _table(side, sample, [*guess_path(sample, other, folder), *own])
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
