"""Times become instants and business days, a column at a time. A form is taken only if it has one reading."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import REPEATED_HOUR, WHOLE_DAY
from recon.config.fields import EPOCH_DIGITS, MONTH_NAME, WEEKDAY, ZONE_NAME, format_pattern
from recon.model.clock import DAY, HOUR, MINUTE, SECOND, day_of, instant_of, moment_of, now
from recon.model.message import Message
from recon.sources.cells.columns import Flags, Integers, fits_shape, flags, is_ascii, text_bytes, trimmed
from recon.sources.cells.months import month_number
from recon.support.arrays import each_distinct, run_starts

# The ways to write a time that have one reading, as regular expressions for RE2.
ISO = "ISO 8601"

# The part of ISO 8601 that pyarrow's cast reads just as the forms below do, several times faster.
_QUICK = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{1,6})?"
_QUICK_WITH_OFFSET = _QUICK + r"(?:Z|[+-]\d\d:\d\d)$"
_QUICK_LOCAL = _QUICK + "$"

_SLASHED = r"^\d{1,2}[/-]\d{1,2}[/-]\d{2,4}\b"
_DAY_NUMBER, _DAY_FRACTION = r"^[3-6]\d{4}$", r"^[3-6]\d{4}[.,]\d+$"  # spreadsheets count days from 1900

_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>\d{1,2})", r"(?P<day>\d{1,2})"
_CLOCK = r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?: ?(?P<half>[ap]m))?"
_REGION = r"(?:\[!?[a-z][\w/+-]*\])?"  # [Europe/Berlin] adds nothing to the offset before it
_OFFSET = rf"(?: ?(?:utc|gmt)??(?P<offset>z|utc|gmt|[+-]\d\d:?\d\d){_REGION})?(?: \(?{ZONE_NAME}\)?)?"
_TIME = rf"(?:(?:,? +| at |t|:){_CLOCK}{_OFFSET})?"
_ISO_DATE = _YEAR + r"-(?P<month>\d\d)-(?P<day>\d\d)"
_SPOKEN_YEAR = rf"(?: del?)?[ /-]{_YEAR}(?: ?[rгр]\.|\.)?"  # also "de 2026" and "2026 r."
_WEEKDAY = rf"(?:{WEEKDAY},? +)?"

_FORMS = (
    (ISO, _ISO_DATE + _TIME),
    (ISO, rf"{_ISO_DATE} {_CLOCK}(?P<offset>[+-]\d\d)"),  # PostgreSQL leaves out the offset's minutes
    (ISO, rf"{_ISO_DATE}(?:z|[+-]\d\d:\d\d)"),  # an XML date
    ("day.month.year", rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}{_TIME}"),
    ("year/month/day", rf"{_YEAR}[/.]{_MONTH}[/.]{_DAY}{_TIME}"),
    (
        "month name",
        rf"{_WEEKDAY}{_DAY}(?:st|nd|rd|th|\.)?[ /-]{MONTH_NAME}[.,]?{_SPOKEN_YEAR}{_TIME}",
    ),
    ("month name", rf"{_YEAR}\. {MONTH_NAME}\.? {_DAY}\.{_TIME}"),  # Hungarian
    ("month name", rf"{_WEEKDAY}{MONTH_NAME}\.? +{_DAY}(?:st|nd|rd|th)?,? {_YEAR}{_TIME}"),
    ("month name", rf"{_WEEKDAY}{MONTH_NAME} +{_DAY} {_CLOCK}{_OFFSET} {_YEAR}"),
    ("month name without year", rf"{MONTH_NAME} +{_DAY} {_CLOCK}"),
)

# Hours ahead of UTC. Names that stand for several offsets, such as CST, CDT, IST, BST and AST, are left out.
_NAMES_BY_HOURS = {
    -10: "HST",
    -9: "AKST HDT",
    -8: "PST AKDT",
    -7: "PDT MST",
    -6: "MDT",
    -5: "EST",
    -4: "EDT",
    -3.5: "NST",
    -3: "BRT",
    -2.5: "NDT",
    0: "UTC GMT WET WEZ",
    1: "CET MET MEZ WEST WESZ WAT",
    2: "CEST MEST MESZ EET OEZ SAST CAT",
    3: "EEST OESZ EAT MSK IDT",
    5: "PKT",
    7: "WIB",
    8: "AWST HKT SGT WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_OFFSETS = {name: timedelta(hours=hours) for hours, names in _NAMES_BY_HOURS.items() for name in names.split()}

# Why a time cannot be read, in the stored form that a column holds.
EMPTY = Message(
    "is empty. If such lines are no records, drop them with `where`, such as where = \"Date <> ''\""
).as_text()
UNKNOWN_FORM = Message(
    'is in no known form. Set `time_format`, such as "%Y%m%d %H%M%S", "%d.%m.%y" or "epoch_ms"'
).as_text()
TWO_READINGS = Message('could be two days. Set `time_format`, such as "%d/%m/%Y %H:%M"').as_text()
OTHER_FORMAT = Message(
    'does not fit `time_format`, which must spell the whole cell, such as "%d/%m/%Y %H:%M:%S"'
).as_text()
IMPOSSIBLE = Message("does not exist").as_text()
OUT_OF_RANGE = Message("is not between 1990 and 2200. Check `time_format`").as_text()
FAR_AHEAD = Message(
    "is more than a year ahead. Check `time_format`, and the clock of the system that wrote it"
).as_text()
SENT_AHEAD = Message(
    "is more than a day ahead, so nothing can have been sent then. Mend the line, `time_format` or the clock of the"
    " system that wrote it. If it is the day on which the record is due, map that column as `due`"
).as_text()
UNKNOWN_ZONE = Message(
    "has a zone name with several meanings, or none. Set the source's `timezone` to the zone that uses it, such as"
    ' "America/Chicago" for CST'
).as_text()
UNKNOWN_MONTH = Message(
    "has a month's name with several meanings, or none. Replace it by its number with `derive`"
).as_text()
_SERIAL = Message(
    'looks like a spreadsheet\'s day number. Export it as a date, or set time = "day" and derive.day = "{sql}"'
)
SERIAL_DAY = _SERIAL.given(sql="date '1899-12-30' + Date::int").as_text()
SERIAL_TIME = _SERIAL.given(
    sql="date '1899-12-30' + to_seconds(round(replace(Date, ',', '.')::double * 86400))"
).as_text()
_PROBLEMS = (
    *(None, EMPTY, UNKNOWN_FORM, TWO_READINGS, OTHER_FORMAT, IMPOSSIBLE, OUT_OF_RANGE, FAR_AHEAD, SENT_AHEAD),
    *(UNKNOWN_ZONE, UNKNOWN_MONTH, SERIAL_DAY, SERIAL_TIME),
)
_TELLING_SHAPES = {"^$": EMPTY, _DAY_NUMBER: SERIAL_DAY, _DAY_FRACTION: SERIAL_TIME}

_EARLIEST, _LATEST = 7305 * DAY, 84006 * DAY  # 1990 and 2200
_CALENDAR = -719_160 * DAY, 2_932_895 * DAY  # the years 1 to 9999, less a margin for zones
_QUARTER = 15 * MINUTE  # zones change their offset, and days begin, on a quarter of an hour
_WALL_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class TimeRules:
    business_zone: ZoneInfo
    zone: ZoneInfo  # of times without an offset
    time_format: str | None
    clock: int  # gives the year to a time that has none
    any_year: bool = False  # for a field, such as a birthday or the end of a contract
    is_past: bool = False  # for the time of sending


@dataclass
class Times:
    instant: pa.Array
    day: pa.Array
    vagueness: pa.Array
    form: pa.Array
    problem: pa.Array


def parse_times(column: pa.Array, typed: pa.Array | None, rules: TimeRules) -> Times:
    if not is_ascii(column):
        column = pc.replace_substring_regex(column, r"\p{Zs}", " ")
    parser = _Parser(trimmed(column), rules)
    everywhere = np.ones(len(column), bool)
    if rules.time_format in EPOCH_DIGITS:
        parser.read_epoch(rules.time_format)
    elif rules.time_format:
        parser.read_form(rules.time_format, format_pattern(rules.time_format), everywhere)
    if not rules.time_format or typed is not None:
        allowed = flags(typed) if rules.time_format else everywhere
        parser.read_quickly(_QUICK_WITH_OFFSET, "UTC", allowed)
        parser.read_quickly(_QUICK_LOCAL, None, allowed)
        for name, pattern in _FORMS:
            if parser.is_done:
                break
            parser.read_form(name, pattern, allowed)
    return parser.result()


class _Parser:
    """Each `read` takes the rows that are still unread and have its form."""

    def __init__(self, column: pa.Array, rules: TimeRules) -> None:
        self._column, self._rules = column, rules
        self._unread = np.ones(len(column), bool)
        self._instant = np.zeros(len(column), np.int64)
        self._vagueness = np.zeros(len(column), np.int8)
        self._problem = np.zeros(len(column), np.int8)
        self._form = np.zeros(len(column), np.int32)
        self._form_names = [""]

    @property
    def is_done(self) -> bool:
        return not self._unread.any()

    def read_quickly(self, pattern: str, zone: str | None, allowed: Flags) -> None:
        rows, texts = self._matching(pattern, allowed, by_shape=True)
        if not len(rows):
            return
        try:
            stamps = texts.cast(pa.timestamp("us", zone)).cast(pa.int64()).to_numpy()
        except pa.ArrowInvalid:
            return  # one impossible time fails the whole cast; the general forms find out which
        if not zone:
            instants, self._vagueness[rows] = _localised(stamps, self._rules.zone)
            self._keep(rows, instants, f"{ISO}, no offset")
        elif np.count_nonzero(text_bytes(texts) == ord("Z")) == len(texts):
            self._keep(rows, stamps, f"{ISO}, Z")
        else:
            self._keep(rows, stamps, ISO, pc.if_else(pc.ends_with(texts, "Z"), "Z", _last(texts, 6)))

    def read_epoch(self, unit: str) -> None:
        places = EPOCH_DIGITS[unit]
        pattern = r"^(?P<whole>\d{1,18})(?:\.(?P<fraction>\d+))?$"
        rows, texts = self._matching(pattern, self._unread)
        parts = _Parts(texts, pattern)
        whole = np.minimum(parts.number("whole"), _LATEST // 10**places)
        self._keep(rows, whole * 10**places + parts.microseconds() // 10 ** (6 - places), unit)

    def read_form(self, name: str, form: str, allowed: Flags) -> None:
        pattern = f"(?i)^(?:{form})$"
        rows, texts = self._matching(pattern, allowed)
        if not len(rows):
            return
        parts = _Parts(texts, pattern)
        time_of_day, possible = parts.time_of_day()
        dates, real_date = parts.dates(time_of_day, self._rules)
        offset, real_offset = parts.offset()
        timed, zoned = parts.given("hour"), parts.given("offset") & parts.given("hour")
        instants = dates * DAY + time_of_day - offset * zoned
        named = timed & ~zoned & parts.given("zone_name")
        named_offsets, known_name = parts.named_offsets(named, instants, self._rules.zone)
        instants -= named_offsets
        zone_text = pc.utf8_upper(pc.if_else(named, parts.text("zone_name"), parts.text("offset")))
        zoned |= named
        for local, zone in ((timed & ~zoned, self._rules.zone), (~timed, self._rules.business_zone)):
            instants[local], self._vagueness[rows[local]] = _localised(instants[local], zone)
        self._vagueness[rows[~timed]] = WHOLE_DAY
        # A leap second is the last of a UTC day.
        possible &= (parts.number("second") < 60) | (instants % DAY == DAY - 1)
        detail = pc.if_else(zoned, zone_text, pc.if_else(timed, "no offset", "date alone"))
        self._keep(rows, instants, name, detail)
        self._problem[rows[~(possible & real_date & real_offset)]] = _PROBLEMS.index(IMPOSSIBLE)
        self._problem[rows[~known_name]] = _PROBLEMS.index(UNKNOWN_ZONE)
        self._problem[rows[parts.given("month_name") & (parts.months == 0)]] = _PROBLEMS.index(UNKNOWN_MONTH)

    def result(self) -> Times:
        if self._unread.any():
            self._problem[self._unread] = _PROBLEMS.index(OTHER_FORMAT if self._rules.time_format else UNKNOWN_FORM)
            if not self._rules.time_format:
                self._problem[self._matching(_SLASHED, self._unread)[0]] = _PROBLEMS.index(TWO_READINGS)
            for pattern, problem in _TELLING_SHAPES.items():
                self._problem[self._matching(pattern, self._unread)[0]] = _PROBLEMS.index(problem)
        if self._rules.any_year:
            self._instant = np.clip(self._instant, *_CALENDAR)
        else:
            self._refuse_unlikely_years()
        bad = self._problem > 0
        zone = self._rules.business_zone
        mask = bad if bad.any() else None
        instants = self._instant if mask is None else np.where(bad, _EARLIEST, self._instant)
        days = _per_quarter(instants, lambda quarter: _day_number(quarter, zone))
        problems = pa.nulls(len(bad), pa.int8()) if mask is None else pa.array(self._problem - 1, mask=~bad)
        return Times(
            instant=pa.array(self._instant, mask=mask),
            day=pa.array(days.astype(np.int32), mask=mask).cast(pa.date32()),
            vagueness=pa.array(self._vagueness),
            form=pa.DictionaryArray.from_arrays(self._form, self._form_names),
            problem=pa.DictionaryArray.from_arrays(problems, list(_PROBLEMS[1:])),
        )

    def _refuse_unlikely_years(self) -> None:
        outside = (self._instant < _EARLIEST) | (self._instant >= _LATEST)
        self._problem[outside & (self._problem == 0)] = _PROBLEMS.index(OUT_OF_RANGE)
        # By the real clock: a run for a past day must read a line as every other run does.
        self._problem[(self._instant > now() + 366 * DAY) & (self._problem == 0)] = _PROBLEMS.index(FAR_AHEAD)
        if self._rules.is_past:
            self._problem[(self._instant > now() + DAY) & (self._problem == 0)] = _PROBLEMS.index(SENT_AHEAD)

    def _matching(self, pattern: str, allowed: Flags, by_shape: bool = False) -> tuple[Integers, pa.Array]:
        rows = np.flatnonzero(self._unread & allowed)
        texts = self._column if len(rows) == len(self._column) else self._column.take(rows)
        if not len(rows):
            return rows, texts
        matches = fits_shape(texts, pattern) if by_shape else flags(pc.match_substring_regex(texts, pattern))
        return (rows, texts) if matches.all() else (rows[matches], texts.filter(matches))

    def _keep(self, rows: Integers, instants: Integers, form: str, detail: pa.Array | None = None) -> None:
        at = slice(None) if len(rows) == len(self._column) else rows
        self._unread[at] = False
        self._instant[at] = instants
        self._form[at] = len(self._form_names)
        if detail is None:
            self._form_names.append(form)
        else:
            encoded = pc.dictionary_encode(detail)
            self._form[at] += encoded.indices.to_numpy()
            self._form_names += [f"{form}, {each}" for each in encoded.dictionary.to_pylist()]


class _Parts:
    """The named groups of a form, as columns."""

    def __init__(self, texts: pa.Array, pattern: str) -> None:
        groups = pc.extract_regex(texts, pattern)
        self._groups = {field.name: groups.field(field.name) for field in groups.type}
        self._absent = pa.repeat("", len(texts))

    def text(self, name: str) -> pa.Array:
        return self._groups.get(name, self._absent)

    def given(self, name: str) -> Flags:
        return flags(pc.not_equal(self.text(name), ""))

    def number(self, name: str) -> Integers:
        if name not in self._groups:
            return np.zeros(len(self._absent), np.int64)
        return _integers(pc.ascii_lpad(self.text(name), 1, "0"))

    def microseconds(self) -> Integers:
        return _integers(pc.ascii_rpad(pc.utf8_slice_codeunits(self.text("fraction"), 0, 6), 6, "0"))

    def time_of_day(self) -> tuple[Integers, Flags]:
        hour, minute, second = self.number("hour"), self.number("minute"), self.number("second")
        possible = (hour < 24) & (minute < 60) & (second <= 60)
        if (halved := self.given("half")).any():
            possible &= ~halved | ((hour >= 1) & (hour <= 12))
            hour = np.where(halved, hour % 12 + 12 * flags(pc.equal(pc.utf8_lower(self.text("half")), "pm")), hour)
        within_minute = np.minimum(second * SECOND + self.microseconds(), MINUTE - 1)
        return hour * HOUR + minute * MINUTE + np.where(second == 60, MINUTE - 1, within_minute), possible

    def offset(self) -> tuple[Integers, Flags]:
        offsets = each_distinct(self.text("offset"), _offset, pa.int64())
        return _integers(offsets.fill_null(0)), flags(pc.is_valid(offsets))

    def named_offsets(self, named: Flags, wall: Integers, zone: ZoneInfo) -> tuple[Integers, Flags]:
        """Zero for rows that are not `named`; and whether each name has a meaning."""
        offsets, known = np.zeros_like(wall), np.ones(len(wall), bool)
        if named.any():
            quarters = pa.array(np.clip(wall[named], 0, _LATEST) // _QUARTER).cast(pa.string())
            uses = pc.binary_join_element_wise(pc.utf8_upper(self.text("zone_name").filter(named)), quarters, " ")
            found = each_distinct(uses, lambda use: _named_offset(use, zone), pa.int64())
            offsets[named], known[named] = _integers(found.fill_null(0)), flags(pc.is_valid(found))
        return offsets, known

    def dates(self, time_of_day: Integers, rules: TimeRules) -> tuple[Integers, Flags]:
        """Days since 1970, and whether the calendar has them."""
        if "year" in self._groups:
            return self._dates_in(self.number("year"))
        if "short_year" in self._groups:
            year = self.number("short_year")
            return self._dates_in(year + np.where(year < 69, 2000, 1900))
        limit = moment_of(rules.clock + 31 * DAY, rules.zone).replace(tzinfo=None)
        latest = (limit - _WALL_EPOCH) // timedelta(microseconds=1)
        dates, found = np.zeros_like(time_of_day), np.zeros(len(time_of_day), bool)
        for back in range(9):  # 29 February may be eight years ago
            candidates, real = self._dates_in(np.full_like(time_of_day, limit.year - back))
            fits = ~found & real & (candidates * DAY + time_of_day <= latest)
            dates[fits], found = candidates[fits], found | fits
            if found.all():
                break
        return dates, found

    @cached_property
    def months(self) -> Integers:
        if "month_name" in self._groups:
            return _integers(each_distinct(self.text("month_name"), month_number, pa.int64()))
        return self.number("month")

    def _dates_in(self, year: Integers) -> tuple[Integers, Flags]:
        month, day, span = self.months, self.number("day"), 1
        if "day_of_year" in self._groups:
            month, day, span = np.ones_like(year), self.number("day_of_year"), 12
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        first, after = ((months + np.timedelta64(n, "M")).astype("datetime64[D]").astype(np.int64) for n in (0, span))
        return first + day - 1, (month >= 1) & (month <= 12) & (day >= 1) & (first + day <= after)


def _integers(column: pa.Array) -> Integers:
    return np.asarray(column.cast(pa.int64()).to_numpy())


def _last(texts: pa.Array, count: int) -> pa.Array:
    return pc.binary_slice(texts.cast(pa.binary()), -count, 2**30).view(pa.string())


def _offset(text: str) -> int | None:
    if not text.startswith(("+", "-")):
        return 0
    hours, minutes = int(text[1:3]), int(text[3:].lstrip(":") or 0)
    return int(text[0] + "1") * (hours * HOUR + minutes * MINUTE) if hours < 24 and minutes < 60 else None


def _offset_of_name(name: str, wall: datetime, zone: ZoneInfo) -> timedelta | None:
    """The zone's own use of the name comes first: at that time, or else in that year's winter or summer."""
    for moment in (wall, wall.replace(fold=1), wall.replace(month=1, day=15), wall.replace(month=7, day=15)):
        if (zone.tzname(moment) or "").upper() == name:
            return zone.utcoffset(moment)
    return _OFFSETS.get(name)


def _named_offset(use: str, zone: ZoneInfo) -> int | None:
    name, quarter = use.split()
    offset = _offset_of_name(name, _WALL_EPOCH + timedelta(microseconds=int(quarter) * _QUARTER), zone)
    return None if offset is None else offset // timedelta(microseconds=1)


def _per_quarter(times: Integers, function: Callable[[int], int]) -> Integers:
    """Logs are mostly in order, so neighbours in one quarter are looked up as one."""
    quarters = times // _QUARTER
    starts = run_starts(quarters)
    results = _integers(each_distinct(pa.array(quarters[starts]), function, pa.int64()))
    return np.repeat(results, np.diff(starts, append=len(times)))


def _localised(wall: Integers, zone: ZoneInfo) -> tuple[Integers, Integers]:
    """Instants for wall-clock times, and their vagueness."""
    rules = _per_quarter(np.clip(wall, 0, _LATEST + DAY), lambda quarter: _offset_rule(quarter, zone))
    return wall - rules // 2, rules % 2 * REPEATED_HOUR


@lru_cache(maxsize=2**16)
def _offset_rule(quarter: int, zone: ZoneInfo) -> int:
    """Twice the zone's offset at a wall-clock time, plus one if clocks show that time twice or never."""
    wall = (_WALL_EPOCH + timedelta(microseconds=quarter * _QUARTER)).replace(tzinfo=zone)
    first, second = instant_of(wall), instant_of(wall.replace(fold=1))
    instant = first if day_of(first, zone) == wall.date() else second
    return 2 * (quarter * _QUARTER - instant) + (first != second)


@lru_cache(maxsize=2**16)
def _day_number(quarter: int, zone: ZoneInfo) -> int:
    return (day_of(quarter * _QUARTER, zone) - _WALL_EPOCH.date()).days
