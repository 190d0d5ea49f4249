"""Writes the drafted recon.toml."""

import glob
import json
import os
import re
from pathlib import Path
from zoneinfo import ZoneInfo

from recon.commands.init.guesses import Guess, guess_keys, guess_others, guess_time, guess_values
from recon.commands.init.sample import Sample, read_sample
from recon.config.load import validated
from recon.errors import SourceError, UsageError
from recon.model.vocabulary import Side
from recon.support.safe_text import printable, shortened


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
        _line(Guess("name", "interface", "what is exchanged, such as orders")),
        _line(Guess("direction", "sender->receiver", "name and direction identify the history: settle them first")),
        _line(Guess("grace", "2h", "how long a message may stay unbooked")),
        _line(Guess("# cadence", "1h", "how often it normally books; without this, a silent day is only idle", False)),
    ]
    for side, sample, own in zip(Side, samples, guesses, strict=True):
        settings = [Guess(name, value, sure=name != "records") for name, value in sample.settings.items()]
        lines += ["", f"[interface.{side}]", printable(shortened(f"# columns: {', '.join(sample.columns)}", 600))]
        path = _path(sample, samples, folder)
        if not path.sure:
            settings.insert(0, Guess("# max_age", "26h", "for a daily export, so that an absent file shows", False))
        lines += map(_line, [path, *settings, *own, *guess_others(sample, side is Side.SENT)])
    return "\n".join(lines) + "\n"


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


def _path(sample: Sample, samples: list[Sample], folder: Path) -> Guess:
    """A date in the name becomes a star, unless that would take in the other side's file."""
    path = Path(os.path.relpath(sample.path, folder))
    pattern = re.sub(r"\d{4}[-_]?\d\d[-_]?\d\d", "*", glob.escape(path.name))
    if (
        "*" in pattern
        and sum(other.path.parent == sample.path.parent and other.path.match(pattern) for other in samples) == 1
    ):
        return Guess("path", str(Path(glob.escape(str(path.parent))) / pattern), "should match every day's file", False)
    return Guess("path", glob.escape(str(path)), "a glob such as logs/out-*.csv takes in every day's file")


def _line(guess: Guess) -> str:
    remark = ": ".join(
        part for part in ("" if guess.sure else "CHECK", printable(shortened(guess.remark, 200))) if part
    )
    setting = f"{guess.setting} = {json.dumps(guess.value, ensure_ascii=False)}"
    return f"{setting:<36}  # {remark}" if remark else setting
