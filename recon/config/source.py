"""One side's log: where it is, and which column means what."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import Field, StrictBool, field_validator, model_validator

from recon.config.fields import (
    EPOCH_DIGITS,
    Duration,
    NotEmpty,
    OneOrMany,
    Regex,
    RegexOrFalse,
    Table,
    Text,
    Texts,
    Words,
    Zone,
    format_pattern,
    unknown,
    with_variables,
)
from recon.model.clock import parse_duration
from recon.model.event import SCHEMES, scheme_of
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.vocabulary import Side

# These need only `path` and `format`.
BusinessFormat = Literal["camt", "pain", "mt940", "datev", "edifact"]
BUSINESS_FORMATS: tuple[BusinessFormat, ...] = get_args(BusinessFormat)
STATEMENT_FORMATS: tuple[BusinessFormat, ...] = ("camt", "mt940")  # a bank writes them

State = Literal["booked", "waiting", "reversal", "ignored"]

DEFAULT_COLUMNS = {"key": "reference", "time": "date", "value": "amount", "currency": "currency", "status": "state"}
# The default of `id`, where a format can tell that two files show the same booking.
_DEFAULT_IDS = {"camt": "booking", "mt940": "booking", "edifact": "transmission"}
_DEFAULT_DUES = {"pain": "due_date"}
NO_KEYS = ("NOTPROVIDED", "NONREF")

STATE_MEANINGS: dict[Side, dict[str, str]] = {
    Side.SENT: {"booked": "ok", "waiting": "accepted", "reversal": "cancelled", "ignored": "ignored"},
    Side.BOOKED: {state: state for state in get_args(State)},
}

Format = Literal["csv", "jsonl", "json", "text", "xlsx", "parquet", "xml", BusinessFormat]
FieldName = Annotated[Text, Field(pattern=r"^[^\x00-\x1f]+$")]

_MEANINGS = {
    Side.SENT: ("ok", "accepted", "failed", "cancelled", "ignored"),
    Side.BOOKED: ("booked", "waiting", "failed", "cancelled", "reversal", "ignored"),
}
_ONLY_FOR_FORMAT = {
    "delimiter": ("csv",),
    "quote": ("csv",),
    "columns": ("csv", "xlsx"),
    "sheet": ("xlsx",),
    "records": ("json", "jsonl", "xml"),
    "select": ("text",),
    "pattern": ("text",),
    "entry_start": ("text",),
    "repeat": ("text",),
    "context": ("text",),
    "trailer": ("csv", "jsonl", "text", "datev"),
    "encoding": ("csv", "jsonl", "json", "text", "xml", *BUSINESS_FORMATS),
}
_NEEDS = {
    "statuses": "status",
    "correlation": "status",
    "several_keys": "key_pattern",
    "scale": "value",
    "negative_when": "value",
    "select": "pattern",
    "entry_start": "pattern",
    "repeat": "pattern",
    "context": "pattern",
    "query": "url",
    "url": "query",
}
_SINGLE_COLUMNS = (
    *("value", "currency", "type", "id", "status", "method", "retry_after", "error", "payload"),
    *("idempotency_key", "correlation", "parts", "next_key", "due", "sequence"),
)
_MOST_DETAILS = 12
_ONLY_SENT = {"method", "retry_after", "idempotency_key", "correlation", "due"}
# Changing these makes no file read differently.
_NOT_RULES = {"name", "formerly", "path", "url", "max_age", "overlap", "redact", "timeout", "storage", "fetch"}


class Source(Table):
    name: Text | None = None
    """Tells a side's several sources apart. A side's only source needs none, and keeps its history under any name."""
    formerly: str | None = None
    """Keeps the history of a source that you rename: its former `name`, or `""` if it had none. You can remove it after
    a run."""
    path: Texts | None = None
    """The files, as a glob or a list of them. Include rotated names: `"app.log*"`. Compressed files and zips are
    unpacked."""
    storage: dict[str, Any] | None = Field(None, repr=False)
    """The login and other options for a `path` that is an `sftp://` or `s3://` URL."""
    fetch: Annotated[tuple[Annotated[str, Field(pattern="^[^\0]*$")], ...], NotEmpty] | None = None
    """A program and its arguments. It runs before the source is read, to bring the files."""
    url: Text | None = Field(None, repr=False)
    """Instead of `path`: a database, as an SQLAlchemy URL. It is only read."""
    query: Text | None = None
    """The SQL that gives that database's rows."""
    max_age: Duration | None = None
    """For periodic exports: the source has failed if its newest file is older than this, not counting whole days off.
    It counts as complete only up to that file's writing."""
    timeout: Annotated[Duration, Field(gt=0)] = parse_duration("30m")
    """How long a query, `fetch` or a transfer may take before the source has failed."""
    snapshot: bool | None = None
    """What it means when a row is gone from a table or export. `true`: it was taken back, and no longer counts.
    `false`: old rows are purged, and still count. Unset, a booking that is gone is a `vanished` finding."""
    overlap: bool | None = None
    """Whether files may repeat each other's rows. `true`: equal rows in two files count once. `false`: each counts.
    Unset, they count once, but bookings with only a date and no `id` make recon ask."""
    format: Format | None = None
    """`csv`, `jsonl`, `json`, `text`, `xlsx` (also for `.xls` and `.ods`), `parquet`, `xml`, `camt`, `pain`, `mt940`,
    `datev` or `edifact`. Default: `text` with a `pattern`, else by the file's name."""
    encoding: Text | None = None
    """The files' character set, such as `"cp1252"`. It is never guessed. Default: UTF-8, or what XML declares."""
    delimiter: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    """CSV: the character between cells. Default: the comma, semicolon, tab or bar that splits the header."""
    quote: Literal['"', ""] = '"'
    """CSV: `""` for a file that does not quote its cells, so that `"` is a character like any other."""
    columns: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """CSV and xlsx: the names of the columns, for a file without a header."""
    sheet: Text | None = None
    """xlsx: the sheet to read. Default: the one with the configured columns."""
    records: Text | None = None
    """JSON, JSON Lines and XML: the dotted path to the repeated record."""
    select: Regex | None = None
    """Text: only lines that match this regular expression are records. Default: every line."""
    pattern: Annotated[tuple[Regex, ...], OneOrMany, NotEmpty] | None = None
    """Text: a regular expression whose named groups are the columns. Of a list, the first that matches is used."""
    entry_start: Regex | None = None
    """Text, for entries of several lines: a line that does not match this continues the entry before it."""
    repeat: StrictBool | None = None
    """Text: `true` makes every match of `pattern` in an entry a record, `false` only the first. Unset, matches with
    different keys are unreadable."""
    context: Regex | None = None
    """Text, for headers: the named groups of this expression are columns of the records below it."""
    json_column: Text | None = Field(None, alias="json")  # pydantic has a method of that name
    """A column that holds JSON. Dotted paths and `records` then reach into it."""
    derive: dict[Text, Text] = Field(default_factory=dict)
    """A table of extra columns, as SQL expressions. Each may use those before it."""
    where: Text | None = None
    """An SQL condition. Rows that do not meet it are left out."""
    sequence: Text | None = None
    """A column of running numbers, to prove that no line is lost. Numbers that no line has are a gap."""
    trailer: RegexOrFalse | None = None
    """Proves a file whole by its last line: a regular expression with the group `count`, `sum` or both. For `csv`,
    `jsonl`, `text` and `datev`. For `edifact`, `false` says that the partner writes no UNZ."""
    key: Texts
    """The column that names a record on both sides, such as the order number. A list makes a key of several columns."""
    time: Texts
    """The column that says when it happened. Or a list: a date and a time of day."""
    due: Text | None = None
    """Sent side: the column with the time or day by which the record is to be booked. `grace` counts from there."""
    value: Text | None = None
    """The column with the amount."""
    currency: Text | None = None
    """The column with its currency."""
    fields: dict[FieldName, Text] = Field(default_factory=dict)
    """Further columns to compare, under a name that both sides use: `{ quantity = "qty" }`."""
    details: Annotated[tuple[FieldName, ...], OneOrMany] = ()
    """Up to 12 further columns to keep without comparing them. They help to explain incidents: `["country",
    "party"]`."""
    type: Text | None = None
    """The column with the type of message, by which days can be split."""
    id: Text | None = None
    """The column with the receiver's own document number, never the key. Rows with one key and `id` are versions of one
    document."""
    status: Text | None = None
    """The column that says how it went. Without it, every attempt is a success and every booked row a booking."""
    statuses: dict[str, Words] | None = None
    """Which values of `status` mean what. Sent: `ok`, `accepted`, `failed`, `cancelled`, `ignored`. Booked: `booked`,
    `waiting`, `failed`, `cancelled`, `reversal`, `ignored`. Default: HTTP codes, on the sent side."""
    method: Text | None = None
    """Sent side: the column with the HTTP method."""
    retry_after: Text | None = None
    """Sent side: the column with the answer's Retry-After header."""
    error: Text | None = None
    """The column with the error text, which the queue shows."""
    payload: Text | None = None
    """The column with the message body, which a retry sends."""
    idempotency_key: Text | None = None
    """Sent side: the column with the key as it was sent, which a retry repeats."""
    correlation: Text | None = None
    """Sent side: a column that ties a request to its answer on another line."""
    next_key: Text | None = None
    """Booked side: the column with the key under which the record travels on in a flow."""
    redact: Annotated[tuple[Regex, ...], OneOrMany] = ()
    """Regular expressions whose matches are masked wherever line text, errors or payloads are shown."""
    timezone: Zone | None = None
    """The zone of times that have no offset. Default: the business zone."""
    time_format: Text | None = None
    """How times are written: a strptime format, or `epoch_s`, `epoch_ms` or `epoch_us`."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark: `"."` or `","`."""
    scale: int | Literal["currency"] = 0
    """Implied decimals: `2` for cents. `"currency"` takes those of the row's currency by ISO 4217, so yen have none. A
    row without a known currency is then unreadable."""
    negative_when: Text | None = None
    """An SQL condition that flips the amount's sign, as for a debit mark."""
    key_pattern: Regex | None = None
    """Takes the key out of a longer text: the first group of this regular expression. No match is no key."""
    several_keys: StrictBool = False
    """Every match of `key_pattern` is a key, as when one payment names several invoices. They are judged as a group."""
    key_strip_zeros: bool = False
    """Drops the key's leading zeros."""
    key_ignore_case: bool = False
    """Turns the key to upper case."""
    key_placeholders: Words = ()
    """Values that mean "no key", such as `"n/a"`."""
    parts: StrictBool | Text = False
    """For a log with one row per order line: rows of one key and `id` are one record. Their values add up, and the
    first gives the time. `true`, or the column that numbers the lines, so that a repeated line shows a second
    record."""

    @model_validator(mode="before")
    @classmethod
    def _business_defaults(cls, settings: Any) -> Any:
        if isinstance(settings, dict) and settings.get("format") in BUSINESS_FORMATS:
            # The lines of a record (`parts`) add up only where they have the same `id`.
            own_id = None if settings.get("parts") else _DEFAULT_IDS.get(settings["format"])
            due = {"due": _DEFAULT_DUES[settings["format"]]} if settings["format"] in _DEFAULT_DUES else {}
            return DEFAULT_COLUMNS | {"id": own_id} | due | settings
        return settings

    @field_validator("path")
    @classmethod
    def _variables_filled_in(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(with_variables, patterns))

    @field_validator("details")
    @classmethod
    def _few_details(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(names) > _MOST_DETAILS:
            raise ValueError(f"it takes at most {_MOST_DETAILS} columns, not {len(names)}. Keep those that tell most")
        return names

    @field_validator("scale", mode="before")
    @classmethod
    def _known_scale(cls, scale: object) -> object:
        if scale != "currency" and not (type(scale) is int and 0 <= scale <= 8):
            raise ValueError('write a number of decimals from 0 to 8, or "currency"')
        return scale

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "".encode(name)
        except (LookupError, ValueError):
            raise ValueError(f'{name!r} is no encoding; write one such as "utf-8", "cp1252" or "utf-16"') from None
        return name

    @field_validator("delimiter", mode="before")
    @classmethod
    def _usable_delimiter(cls, mark: object) -> object:
        if mark in ('"', "\r", "\n"):
            raise ValueError('a quote or a line end cannot separate cells; write one such as ";" or "\\t"')
        return "\t" if mark == r"\t" else mark

    @field_validator("time_format")
    @classmethod
    def _known_directives(cls, time_format: str) -> str:
        if time_format not in EPOCH_DIGITS:
            format_pattern(time_format)
        return time_format

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = self._for_the_format
        if ("path" in given) == ("url" in given):
            raise ValueError("give either `path` for files, or `url` and `query` for a database")
        _check_remote(self.path or (), self.storage)
        for setting, needed in _NEEDS.items():
            if setting in given and needed not in given:
                raise ValueError(f"`{setting}` needs `{needed}`. Add that, or remove `{setting}`")
        if self.decimal and not (self.value or self.fields):
            raise ValueError("`decimal` needs `value` or `fields`. Add that, or remove `decimal`")
        if self.scale == "currency" and not self.currency:
            raise ValueError('`scale = "currency"` needs `currency`. Add that, or write a number of decimals')
        if self.several_keys and len(self.key) > 1:
            raise ValueError("`several_keys` needs a `key` of one column. Join the columns with `derive`")
        if self.url and (misplaced := given & {*_ONLY_FOR_FORMAT, "format", "max_age", "overlap"}):
            raise ValueError(f"`{min(misplaced)}` is for files, not for a database")
        if self.format and (misfit := self.misfit(self.format)):
            raise ValueError(str(misfit))
        if not all(re.compile(pattern).groupindex for pattern in self.pattern or ()):
            raise ValueError("`pattern` needs named groups, such as (?P<key>\\w+)")
        if self.context and not re.compile(self.context).groupindex:
            raise ValueError("`context` needs named groups, such as (?P<date>\\S+)")
        figures = re.compile(self.trailer or "").groupindex.keys() & {"count", "sum"}
        if self.trailer and not figures:
            raise ValueError("`trailer` needs the group `count` or `sum`, such as '^END,(?P<count>\\d+)'")
        if "sum" in figures and not self.value:
            raise ValueError("the group `sum` of `trailer` needs `value`. Add that, or remove the group")
        if "sum" in figures and self.scale == "currency":
            raise ValueError('the group `sum` of `trailer` has no currency for `scale = "currency"`. Remove the group')
        if self.key_pattern and not re.compile(self.key_pattern).groups:
            raise ValueError("`key_pattern` needs a group in parentheses around the key, such as 'RE-(\\d+)'")
        if self.id and self.key == (self.id,) and not self.key_pattern:
            raise ValueError("`id` is the receiver's own document number, never the key: it would hide duplicates")
        return self

    @property
    def scheme(self) -> str:
        """Nothing, unless its files are on a server."""
        return scheme_of(self.path[0]) if self.path else ""

    @property
    def _for_the_format(self) -> set[str]:
        """The settings that are given, but for `records` where it leads into the `json` column."""
        leads_in = self.json_column and f"{self.records}.".casefold().startswith(f"{self.json_column}.".casefold())
        return self.model_fields_set - {"records"} if leads_in and self.records else self.model_fields_set

    def misfit(self, file_format: Format) -> Message | None:
        """Why these settings do not suit a format, if they do not."""
        if file_format == "text" and not self.pattern:
            return Message("a text log needs `pattern`, or else another `format`")
        only_for = _ONLY_FOR_FORMAT | ({"trailer": ("edifact",)} if self.trailer is False else {})
        for setting, formats in only_for.items():
            if setting in self._for_the_format and file_format not in formats:
                return Message(
                    "`{setting}` is for the `format` {formats: or }, not {other}",
                    setting="trailer = false" if setting == "trailer" and self.trailer is False else setting,
                    formats=tuple(formats),
                    other=file_format,
                )
        return None

    def check_side(self, side: Side) -> None:
        if side is Side.BOOKED and self.status and not self.statuses and not self.status_is_state:
            raise ValueError(f"booked.status needs `statuses`, a table with some of: {', '.join(_MEANINGS[side])}")
        defaults = {"due"} if self.due and self.due == _DEFAULT_DUES.get(self.format or "") else set()
        if side is Side.BOOKED and (own := self.model_fields_set & _ONLY_SENT - defaults):
            raise ValueError(f"booked.{min(own)} belongs to the sent side")
        if side is Side.SENT and self.next_key:
            raise ValueError("sent.next_key belongs to the booked side")
        seen: dict[str, str] = {}
        for meaning, values in (self.statuses or {}).items():
            if meaning not in _MEANINGS[side]:
                raise ValueError(f"{side}.statuses: {unknown('meaning', meaning, _MEANINGS[side])}")
            for value in values:
                if seen.setdefault(value, meaning) != meaning:
                    raise ValueError(f"{side}.statuses: {value!r} is both {seen[value]} and {meaning}. Remove one")

    @property
    def status_is_state(self) -> bool:
        """Whether the status is a business format's `state`, whose words need no `statuses`."""
        return self.format in BUSINESS_FORMATS and (self.status or "").casefold() == DEFAULT_COLUMNS["status"]

    def can_log(self, *meanings: str) -> bool:
        """Whether a row may have a status with one of these meanings."""
        return self.status_is_state or any(meaning in (self.statuses or {}) for meaning in meanings)

    @property
    def placeholders(self) -> tuple[str, ...]:
        """The words that stand where there is no key."""
        return self.key_placeholders + (NO_KEYS if self.format in BUSINESS_FORMATS else ())

    @property
    def mapped_columns(self) -> list[str]:
        singles = (getattr(self, setting) for setting in _SINGLE_COLUMNS)
        return [
            *self.key,
            *self.time,
            *(name for name in singles if isinstance(name, str)),
            *self.fields.values(),
            *self.details,
        ]

    def rules_hash(self, *context: object) -> str:
        """Ledgers hold it, and a hash cannot be migrated: the same settings must give the same one in every release."""
        settings = self.model_dump(exclude=_NOT_RULES, exclude_defaults=True)
        if not self.snapshot:
            settings.pop("snapshot", None)  # `false` reads the same events
        if self.pattern and len(self.pattern) == 1:
            settings["pattern"] = self.pattern[0]  # as when there could be only one
        if self.format in BUSINESS_FORMATS:
            settings["readers"] = 2  # release 0.2.0 read them in another way, and without their control figures
        if self.url or self.format == "parquet" or any(".parquet" in path.lower() for path in self.path or ()):
            settings["cells"] = 2  # the second spelling of typed cells: see read/first_release.py
        return stable_id(json.dumps(settings, sort_keys=True), *context)


def _check_remote(patterns: Sequence[str], storage: Mapping[str, object] | None) -> None:
    """What a `path` with URLs, and its `storage`, may say."""
    urls = [pattern for pattern in patterns if scheme_of(pattern)]
    if not urls:
        if storage is not None:
            raise ValueError('`storage` needs a `path` such as "sftp://user@host/out/*.csv" or "s3://bucket/logs/*.gz"')
        return
    for url in urls:
        _check_url(url)
    servers = {urlsplit(url).netloc if scheme_of(url) == "sftp" else None for url in urls}
    if len(urls) < len(patterns) or len(servers) > 1:
        raise ValueError("the entries of `path` are on different machines. Give each machine a source of its own")
    known_hosts = (storage or {}).get("known_hosts", "the user's")
    if not (isinstance(known_hosts, str) and known_hosts.strip()):
        raise ValueError(
            '`storage.known_hosts` names a file of host keys, such as "known_hosts". They are always checked'
        )


def _check_url(url: str) -> None:
    if scheme_of(url) not in SCHEMES:
        raise ValueError(f"`path` takes sftp:// and s3://. For {scheme_of(url)}://, let `fetch` bring the files")
    server, _, path = url.partition("://")[2].partition("/")
    if ":" in server.rpartition("@")[0] or ("@" in path and ":" in server and not server.rpartition(":")[2].isdigit()):
        raise ValueError('`path` is shown in reports, so it takes no password. Write storage.password = "${NAME}"')
    if not server or set(server) & set("*?[#") or not path or {"", ".", ".."} & set(path.split("/")):
        raise ValueError(
            "a URL in `path` names one host or bucket and then the files, without `..` or `//`,"
            ' as in "sftp://user@host:22/out/*.csv"'
        )
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise ValueError('the port in `path` is no number. Write it as in "sftp://user@host:22/out/*.csv"') from None
