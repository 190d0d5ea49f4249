"""The `fields` of a record, as logged and in a form in which equal means the same; and its `due`."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import VALUE, WHOLE_DAY
from recon.config.settings import Comparison
from recon.model.clock import day_end, day_start
from recon.model.message import Message
from recon.sources.cells.times import TimeRules, Times, parse_times
from recon.sources.cells.values import parse_values
from recon.support.arrays import each_distinct

_NO_DATE = Message('is no date. Write it as 2026-06-01 with `derive`, or compare it with `as = "text"`').as_text()
_NO_NUMBER = Message(
    'is no number, or has two readings. Set `decimal` to "." or ",", or compare it with `as = "text"`'
).as_text()
_NO_DUE = Message("is no day or time. Write it as 2026-06-01 with `derive`").as_text()
_LAST_DUE = date(2099, 1, 1)  # a record that is never due could never be missed
_BEFORE_NAME, _BEFORE_CELL = "\x1f", "\x1e"


def normalised(
    cells: pa.Array, typed: pa.Array | None, comparison: Comparison, mark: str | None, rules: TimeRules
) -> tuple[pa.Array, pa.Array]:
    """Texts and problems. An empty cell stays empty."""
    if comparison.kind == "text":
        return _texts(cells, comparison.ignore_case), pa.nulls(len(cells), pa.string())
    if comparison.kind == "date":
        return _dates(cells, rules)
    numbers, problems = parse_values(cells, typed, mark, 0)
    return numbers.cast(VALUE).cast(pa.string()).fill_null(""), pc.if_else(pc.is_valid(problems), _NO_NUMBER, None)


def packed(columns: Mapping[str, pa.Array], forms: Mapping[str, str]) -> pa.Array:
    """As archive.schema describes it."""
    pieces = []
    for name in sorted(columns):
        pieces += [f"{_BEFORE_NAME}{name}{_BEFORE_CELL}{forms.get(name, '')}", _without_marks(columns[name])]
    return pc.binary_join_element_wise(*pieces, "")


def unpacked(field_cells: str | None) -> dict[str, str]:
    entries = (entry.partition(_BEFORE_CELL) for entry in (field_cells or "").split(_BEFORE_NAME)[1:])
    return {name: cell for name, _, cell in entries}


def cell_pattern(name: str) -> str:
    """Finds one of the packed cells as the group `cell`. `name` is a regular expression too."""
    return f"{_BEFORE_NAME}{name}{_BEFORE_CELL}(?P<cell>[^{_BEFORE_NAME}]*)"


def _without_marks(cells: pa.Array) -> pa.Array:
    data = cells.buffers()[2].to_pybytes()
    for mark, picture in ((_BEFORE_NAME, "␟"), (_BEFORE_CELL, "␞")):
        if mark.encode() in data:
            cells = pc.replace_substring(cells, mark, picture)
    return cells


def _texts(cells: pa.Array, ignore_case: bool) -> pa.Array:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return pc.ascii_lower(cells) if ignore_case else cells
    return each_distinct(
        cells, lambda text: unicodedata.normalize("NFC", text.casefold() if ignore_case else text), pa.string()
    )


def _dates(cells: pa.Array, rules: TimeRules) -> tuple[pa.Array, pa.Array]:
    days = _read_loosely(cells, rules, lambda times: times.day.cast(pa.string()), none="")
    return days.fill_null(""), pc.if_else(pc.is_null(days), _NO_DATE, None)


def due_instants(cells: pa.Array, rules: TimeRules) -> tuple[pa.Array, pa.Array]:
    """Instants and problems. A date alone means the end of that day."""

    def ends(times: Times) -> pa.Array:
        day_ends = each_distinct(times.day, lambda day: day_end(min(day, _LAST_DUE), rules.business_zone), pa.int64())
        return pc.if_else(pc.equal(times.vagueness, WHOLE_DAY), day_ends, times.instant)

    instants = _read_loosely(cells, rules, ends, none=0)
    is_absurd = pc.greater_equal(instants, day_start(_LAST_DUE, rules.business_zone))  # such as 9999-12-31 for none
    due = pc.if_else(pc.or_(pc.equal(instants, 0), is_absurd), None, instants)
    return due, pc.if_else(pc.is_null(instants), _NO_DUE, None)


def _read_loosely(cells: pa.Array, rules: TimeRules, taken: Callable[[Times], pa.Array], none: object) -> pa.Array:
    """A date is written like the source's times, like their first part, or in any form that has one reading."""
    encoded = pc.dictionary_encode(cells)
    distinct = encoded.dictionary
    read = pc.if_else(pc.match_substring_regex(distinct, "^[0./ :-]*$"), none, None)  # an ERP writes zeros for none
    formats = [None, "%Y%m%d"]
    if rules.time_format:
        formats = [rules.time_format, *_date_part(rules.time_format), *formats]
    for time_format in formats:
        if read.null_count:
            times = parse_times(distinct, None, replace(rules, time_format=time_format, any_year=True))
            read = pc.coalesce(read, taken(times))
    return read.take(encoded.indices)


def _date_part(time_format: str) -> list[str]:
    found = re.fullmatch(r"((?:%-?[YymdebB][^%]*?){3})[ ,T]*%-?[HITR].*", time_format)
    return [found[1]] if found else []
