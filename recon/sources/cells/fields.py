"""The `fields` of a record: kept as logged, and in a form in which equal means the same."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import VALUE
from recon.config.settings import Comparison
from recon.model.message import Message
from recon.sources.cells.times import TimeRules, parse_times
from recon.sources.cells.values import parse_values
from recon.support.arrays import each_distinct

_NO_DATE = Message('is no date. Write it as 2026-06-01 with `derive`, or compare it with `as = "text"`').as_text()
_NO_NUMBER = Message(
    'is no number, or has two readings. Set `decimal` to "." or ",", or compare it with `as = "text"`'
).as_text()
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
    """A date is written like the source's times, like their first part, or in any form that has one reading."""
    encoded = pc.dictionary_encode(cells)
    distinct = encoded.dictionary
    days = pc.if_else(pc.match_substring_regex(distinct, "^[0./ :-]*$"), "", None)  # an ERP writes zeros for none
    formats = [None, "%Y%m%d"]
    if rules.time_format:
        formats = [rules.time_format, *_date_part(rules.time_format), *formats]
    for time_format in formats:
        times = parse_times(distinct, None, replace(rules, time_format=time_format, any_year=True))
        days = pc.coalesce(days, times.day.cast(pa.string()))
    days = days.take(encoded.indices)
    return days.fill_null(""), pc.if_else(pc.is_null(days), _NO_DATE, None)


def _date_part(time_format: str) -> list[str]:
    found = re.fullmatch(r"((?:%-?[YymdebB][^%]*?){3})[ ,T]*%-?[HITR].*", time_format)
    return [found[1]] if found else []
