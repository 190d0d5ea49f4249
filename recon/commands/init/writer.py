"""Drafts recon.toml: takes the samples, writes down what they agree on, and tries it."""

import json
import os
import re
import textwrap
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zoneinfo import ZoneInfo

from recon.commands.init import tables
from recon.commands.init.agreement import Proposal, looks, propose
from recon.commands.init.layouts import file_samples, with_json_opened
from recon.commands.init.paths import path_settings
from recon.commands.init.period import same_period
from recon.commands.init.sample import Sample, Setting, sql_name
from recon.commands.init.text_logs import LogSample, is_text_log, kinds_of_line, vocabulary
from recon.commands.init.trial import trial
from recon.config.load import validated
from recon.config.source import DEFAULT_COLUMNS
from recon.errors import UsageError
from recon.model.reasons import SourceError
from recon.model.vocabulary import Side
from recon.sources.formats.registry import format_by_name
from recon.support.duck import Duck
from recon.support.text import printable, shortened, without_secrets

_NAME_COLUMNS = ("key", "time", "value", "currency", "status", "parts", "id", "json")
_HOLD_SQL = ("derive", "where", "negative_when")
_MOST_DETAILS = 4


@dataclass(frozen=True)
class Draft:
    text: str
    agreement: str


def draft(sent: str, booked: str, folder: Path, timezone: str | None, encoding: str | None) -> Draft:
    zone = timezone or _local_zone()
    source = {"path": "-", "key": "-", "time": "-"} | ({"encoding": encoding} if encoding else {})
    validated(
        {"timezone": zone, "interface": {"name": "-", "direction": "-", "sent": source, "booked": source}}, Path("init")
    )
    with TemporaryDirectory(prefix="recon-") as scratch:
        sides = [_samples(given, encoding) for given in (sent, booked)]
        try:
            proposal = _proposal(same_period(sides, ZoneInfo(zone), Path(scratch)), ZoneInfo(zone))
        except SourceError as error:
            raise UsageError(f"the samples cannot be read to the same period: {error}") from None
        lines = [_line(Setting("timezone", zone, "" if timezone else "where a business day begins and ends"))]
        lines += _interface(proposal, folder)
        tried = trial(validated(tomllib.loads("\n".join(lines)), folder / "recon.toml"), proposal.samples)
    for fault in tried.faults:
        text = printable(shortened(without_secrets(f"CHECK: in a trial of this draft, {fault}"), 600))
        lines += ["", *textwrap.wrap(text, 118, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False)]
    return Draft("\n".join(lines) + "\n", tried.summary)


def _local_zone() -> str:
    linked = str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    return os.environ.get("TZ", "").lstrip(":") or linked or "UTC"


def _samples(given: str, encoding: str | None) -> list[Sample]:
    may_hold_password = bool(re.search("(?i):.*@|(pwd|password)=", given)) and not Path(given).exists()
    is_table = "://" in given or given.startswith("${") or may_hold_password
    name = "the table" if is_table else given
    if not is_table and Path(given).is_dir():
        raise UsageError(f"{given} is a folder. Name one file in it")
    try:
        found = [tables.table_sample(given)] if is_table else file_samples(Path(given), encoding)
        samples = [with_json_opened(sample) for sample in found if len(sample)]
    except (SourceError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else str(error).replace("`encoding`", "--encoding")
        raise UsageError(f"{name}: {reason}") from None
    if not samples:
        raise UsageError(f"{name} holds no records that recon can read. Name a whole log from a busier day")
    return samples


def _proposal(sides: Sequence[list[Sample]], zone: ZoneInfo) -> Proposal:
    sent, booked = (
        kinds_of_line(own[0], vocabulary(other), side) if is_text_log(own[0]) else own
        for side, own, other in zip(Side, sides, reversed(sides), strict=True)
    )
    if proposal := propose(sent, booked, zone):
        return proposal
    raise UsageError(
        "\n".join(
            [
                "the two samples share no keys. Name two that hold the same records, from the same period",
                *(f"  {side[0].place.name}. {looks(side[0])}" for side in sides),
            ]
        )
    )


def _interface(proposal: Proposal, folder: Path) -> list[str]:
    sender, receiver = (_system(sample) for sample in proposal.samples)
    lines = [
        "",
        "[[interface]]",
        _line(Setting("name", sender, remark="name and direction identify the history: settle them first")),
        _line(Setting("direction", f"{sender}->{receiver}")),
        *map(_line, proposal.interface),
    ]
    for at, side in enumerate(Side):
        settings = _source(side, proposal.samples[at], proposal.samples[1 - at], proposal.sides[at], folder)
        lines += ["", f"[interface.{side}]", *map(_line, settings)]
    return lines


def _system(sample: Sample) -> str:
    name = sample.place.path.name if sample.place.path else sample.place.table
    return next(iter(re.findall(r"[^\W\d_]+", name)), "system").lower()


def _source(side: Side, sample: Sample, other: Sample, settings: list[Setting], folder: Path) -> list[Setting]:
    place, reading = sample.place, [each for each in sample.settings if each.name != "query"]
    given = {each.name: each.value for each in settings if each.is_on}
    if not place.path and side is Side.BOOKED and "parts" not in given:
        settings = [*settings, *_document_id(sample, _used(sample, settings))]
    used = _used(sample, [*reading, *settings])
    if isinstance(sample, LogSample):
        reading.append(Setting("pattern", _patterns(sample, used, settings)))
    elif details := _details(sample, used):
        settings = [*settings, Setting("details", details, remark="kept to explain findings", is_on=False)]
    if sample.is_business:
        settings = [each for each in settings if DEFAULT_COLUMNS.get(each.name) != each.value or each.doubt]
    if place.path:
        is_log = (
            isinstance(sample, LogSample) or (sample.setting("format") or format_by_name(place.path.name)) == "jsonl"
        )
        return [*path_settings(place.path, other.place.path, folder, is_log), *reading, *settings]
    time = given["time"] if isinstance(given["time"], str) else given["time"][0]
    # Naming the columns keeps a new one from changing anything; JSON's are not the table's own.
    columns = [] if sample.setting("json") else [*used, *_details(sample, used)]
    query = tables.query(sample, columns, time if "." not in time else "", given.get("time_format"))
    return [tables.url_setting(place, side, folder), query, *reading, *settings]


def _patterns(log: LogSample, used: Sequence[str], settings: Sequence[Setting]) -> str | list[str]:
    """The line of a failed attempt may have only a time and a key."""
    whole = log.pattern(used)
    least = log.pattern(_used(log, [each for each in settings if each.name in ("key", "time")]))
    return [whole, least] if log.selects_failures and least != whole else whole


def _used(sample: Sample, settings: Sequence[Setting]) -> list[str]:
    named = [each.value for each in settings if each.name in _NAME_COLUMNS]
    names = [name for value in named for name in (value if isinstance(value, list) else [value])]
    sql = " ".join(each.value for each in settings if each.name.startswith(_HOLD_SQL))
    return [name for name in sample.columns if name in names or sql_name(name) in sql]


def _document_id(sample: Sample, used: Sequence[str]) -> list[Setting]:
    primary = sample.place.primary_key
    if primary:
        return [Setting("id", primary[0])] if len(primary) == 1 and primary[0] not in used else []
    name, cells = next(iter(sample.columns.items()))
    if name in used or len(set(cells)) < len(cells):
        return []
    return [Setting("id", name, "does each booking get a new one? If not, this would hide duplicates")]


def _details(sample: Sample, used: Sequence[str]) -> list[str]:
    if sample.is_business:
        return [name for name in ("party", "text") if any(sample.columns.get(name, ())) and name not in used]
    return [name for name, kinds in sample.kinds().items() if name not in used and 1 < len(kinds) < len(sample)][
        :_MOST_DETAILS
    ]


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_toml(each)}" for name, each in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, str) and re.search(r'["\\]', value) and value.isprintable() and "'''" not in value:
        return f"'''{value}'''" if "'" in value else f"'{value}'"
    # TOML has JSON's escapes, but allows no bare control character.
    return re.sub(
        r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]",
        lambda found: f"\\u{ord(found[0]):04x}",
        json.dumps(value, ensure_ascii=False),
    )


def _line(setting: Setting) -> str:
    value = setting.value
    if setting.name.startswith(_HOLD_SQL):
        value = _with_bare_names(value)
    line = f"{'' if setting.is_on else '# '}{setting.name} = {_toml(value)}"
    remark = f"CHECK: {setting.doubt}" if setting.doubt else setting.remark
    return f"{line:<28}  # {printable(shortened(remark, 200))}" if remark else line


def _with_bare_names(sql: str) -> str:
    """Without the quotes that a name does not need."""
    keywords = {
        word
        for (word,) in Duck.sealed().run(
            "select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'"
        )
    }

    def bare(found: re.Match[str]) -> str:
        name = found[0][1:-1]
        is_plain = found[0][0] == '"' and re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name.lower() not in keywords
        return name if is_plain else found[0]

    return re.sub(r"""'(?:''|[^'])*'|"(?:""|[^"])*\"""", bare, sql)
