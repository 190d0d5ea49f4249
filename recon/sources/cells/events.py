"""Turns a source's batches into events, and accounts for every line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import SCHEMA, VALUE
from recon.archive.segments import constant
from recon.config.fields import require_variables
from recon.config.settings import AS_TEXT, Comparison
from recon.config.source import STATE_MEANINGS, Source
from recon.model.event import LineCounts
from recon.model.message import Message
from recon.model.vocabulary import Outcome, Side
from recon.sources.cells.columns import Flags, flags, longest, null_if_empty, trimmed
from recon.sources.cells.expressions import Expression, Expressions
from recon.sources.cells.fields import due_instants, normalised, packed
from recon.sources.cells.keys import bare, parse_keys, parse_several_keys
from recon.sources.cells.presence import NO_FIELDS, FieldPresence, watched_fields
from recon.sources.cells.tally import Tally, parse_numbers
from recon.sources.cells.times import TimeRules, parse_times
from recon.sources.cells.values import parse_minor_units, parse_values
from recon.sources.formats.batch import Batch, NoSuchColumn, check_copied, folded
from recon.support.arrays import each_distinct
from recon.support.text import redacted, shortened

NO_CODE = Message(
    'is no HTTP code. Say what it means, such as statuses = {{ ok = ["SENT"], failed = ["ERROR"] }}'
).as_text()
NOT_LISTED = Message('is not listed in `statuses`. Add it under its meaning, such as failed = ["ERROR"]').as_text()
_KEY_TOO_LONG = Message("is longer than the limit of 4 KiB").as_text()
_FAILS = Message("fails for this record; try_cast gives null instead").as_text()

_CODE = re.compile(r"(?:HTTP\S* )?(-?[0-9]{1,4})(?:\.0+)?(?: .*)?")
_RESULT = pa.struct({"outcome": pa.string(), "code": pa.int16(), "problem": pa.string()})

SAMPLES_PER_FILE = 200
_LONGEST_SAMPLE = 4000
_LONGEST_KEY = 4096  # bytes
_BUILT_IN = ("_file", "_preamble")
_TEXT_FIELDS = {
    **{name: name for name in ("currency", "type", "status", "method", "retry_after", "error", "idempotency_key")},
    "document": "id",
    "correlation": "correlation",
}


@dataclass
class Mapping:
    """One source's way from cells to events."""

    source: Source
    side: Side
    business_zone: ZoneInfo
    clock: int
    compare: dict[str, Comparison] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_variables(" ".join(self.source.path or ()))
        self.expressions = Expressions(self.source)
        zone = ZoneInfo(self.source.timezone) if self.source.timezone else self.business_zone
        self.time_rules = TimeRules(
            self.business_zone, zone, self.source.time_format, self.clock, is_past=self.side is Side.SENT
        )
        wanted: dict[str, str] = {}
        made = set(_BUILT_IN)
        conditions = [each.inputs for each in (self.expressions.where, self.expressions.negative) if each]
        steps = [(name, expression.inputs) for name, expression in self.expressions.derived.items()]
        for name, inputs in [*steps, *(("", names) for names in (self.source.mapped_columns, *conditions))]:
            wanted |= {folded(column): column for column in inputs if folded(column) not in made | wanted.keys()}
            made.add(name)
        self.columns = list(wanted.values())
        self.watched = watched_fields(self.source, self.expressions, self.columns)
        named = [column for _, inputs in steps for column in inputs] + self.source.mapped_columns
        self.uses_file_name = "_file" in map(folded, [*named, *(name for names in conditions for name in names)])


@dataclass
class EventParser:
    """Takes the batches of one file or query, in order."""

    mapping: Mapping
    file_name: str
    samples: int = SAMPLES_PER_FILE  # how many more bad lines keep their text and reason
    problems: Counter[Message] = field(default_factory=Counter)
    presence: FieldPresence = NO_FIELDS  # in the last batch
    _seen: set[str] = field(default_factory=set)
    _has_records: bool = False
    _found: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.tally = Tally(self.mapping.source)

    def events(self, batch: Batch) -> tuple[pa.Table, LineCounts]:
        """The events, unreadable lines among them, without the columns that are empty throughout."""
        self.tally.take_controls(batch)
        if not len(batch.lines):
            if batch.unselected:
                self.tally.add_doubtful_numbers(batch, parse_numbers(pa.array(dict(batch.unselected).values()))[0])
            return SCHEMA.empty_table(), LineCounts(filtered=batch.skipped)
        rows = _Rows(self.mapping, batch, {"_file": Path(self.file_name).name, "_preamble": batch.preamble})
        columns = rows.fields() | {"line": batch.lines}
        kept = rows.kept
        if self.mapping.source.status:
            kept = kept & ~(flags(pc.equal(columns["outcome"], Outcome.IGNORED)) & ~rows.misshapen)
        kept = self._tallied(batch, rows, columns, kept)
        self._note_present(rows, kept)
        self.presence = rows.presence(columns["instant"], kept)
        self._found = self._found or batch.found
        bad = np.zeros(len(kept), bool)
        for problem in rows.problems:
            problem.rows = problem.rows & kept & ~bad
            bad |= problem.rows
        if bad.any():
            columns |= self._explained(batch, rows.problems, bad)
            columns["outcome"] = pc.if_else(bad, Outcome.UNREADABLE, columns["outcome"].cast(pa.string()))
        table, failed, taken = pa.table(columns), int(np.count_nonzero(bad)), int(np.count_nonzero(kept))
        counts = LineCounts(taken - failed, len(kept) - taken + batch.skipped, failed)
        return table if kept.all() else table.filter(kept), counts

    def check_columns(self) -> None:
        """In JSON and XML a field may be absent, but not the key or the time from every record."""
        source = self.mapping.source
        for names in (source.key, source.time, [source.sequence] if source.sequence else []):
            absent = [name for name in names if folded(name) not in self._seen]
            if self._has_records and absent:
                raise NoSuchColumn(absent, self._found)

    def _tallied(self, batch: Batch, rows: "_Rows", columns: dict[str, pa.Array], kept: Flags) -> Flags:
        """Returns `kept` without a total row."""
        source, values = self.mapping.source, columns.get("value")
        counted = kept | flags(pc.is_valid(columns["instant"]))  # a filtered row without a time is no record
        total = None
        if batch.has_last_row and values is not None and kept[-1] and rows.ends_without_time_and_key():
            total = None if len(kept) - 1 in batch.garbled else values[-1].as_py()
        counted[-1] &= total is None
        self.tally.add(values, counted)
        if total is not None and self.tally.take_total(total):
            kept = np.append(kept[:-1], False)
        elif total is not None and values is not None:
            self.tally.add(values[-1:], kept[-1:])
        if source.sequence:
            numbers = rows.running_numbers(source.sequence)
            self.tally.add_numbers(batch, pc.if_else(rows.misshapen, None, numbers), columns["instant"], columns["day"])
            self.tally.add_doubtful_numbers(batch, numbers.filter(rows.misshapen))
        return kept

    def _note_present(self, rows: "_Rows", kept: Flags) -> None:
        self._has_records |= bool((kept & ~rows.misshapen).any())
        for name, column in rows.columns.items():
            if column.null_count < len(column):
                self._seen.add(name)

    def _explained(self, batch: Batch, problems: list["_Problem"], bad: Flags) -> dict[str, pa.Array]:
        sampled = np.flatnonzero(bad)[: max(self.samples, 0)]
        self.samples -= len(sampled)
        reasons: list[str | None] = [None] * len(bad)
        texts = reasons.copy()
        for problem in problems:
            for found in pc.value_counts(problem.why.filter(problem.rows)).to_pylist():
                self.problems[problem.worded(found["values"])] += found["counts"]
            for row in sampled[problem.rows[sampled]]:
                # Redacted before it is cut short, or a pattern could miss what is left of a secret.
                cell = problem.cells and redacted(problem.cells[row].as_py(), self.mapping.source.redact)
                reasons[row] = problem.worded(problem.why[row].as_py(), cell).as_text()
                text = redacted(batch.text(row), self.mapping.source.redact) or ""
                texts[row] = shortened(text, _LONGEST_SAMPLE).encode(errors="backslashreplace").decode()
        return {"reason": pa.array(reasons, pa.string()), "text": pa.array(texts, pa.string())}


@dataclass
class _Problem:
    rows: Flags
    why: pa.Array  # of stored messages
    subject: Message | None = None
    cells: pa.Array | None = None

    def worded(self, stored_why: str, cell: str | None = None) -> Message:
        why = Message.from_text(stored_why)
        if self.subject is None:
            return why
        if cell:
            return Message('{subject} "{cell}" {why}', subject=self.subject, cell=shortened(cell, 80), why=why)
        return Message("{subject} {why}", subject=self.subject, why=why)


class _Rows:
    """One batch on its way. A row's first problem is the one that is reported."""

    def __init__(self, mapping: Mapping, batch: Batch, built_in: dict[str, str]) -> None:
        self._mapping, self._source, self._size = mapping, mapping.source, len(batch.lines)
        self.columns = {folded(name): column for name, column in batch.columns.items()}
        self._typed = {folded(name): mask for name, mask in batch.typed.items()}
        self._built_in = built_in
        self.problems: list[_Problem] = []
        garbled = self._note_rows(batch.garbled)
        self.misshapen = garbled | self._note_rows(batch.ragged)
        for name, expression in mapping.expressions.derived.items():
            self._derive(name, expression)
        self.kept = np.ones(self._size, bool)
        if where := mapping.expressions.where:
            holds, failed = self._evaluate(where, "boolean")
            self.kept = flags(holds) | flags(failed) | garbled

    def fields(self) -> dict[str, pa.Array]:
        source = self._source
        fields = {
            name: null_if_empty(trimmed(self._cells(column)))
            for name, setting in _TEXT_FIELDS.items()
            if (column := getattr(source, setting))
        }
        for name in fields.keys() & {"currency", "method"}:
            fields[name] = pc.utf8_upper(fields[name])
        if source.payload:
            fields["payload"] = null_if_empty(self._cells(source.payload))
        if source.parts:
            fields["part"] = pa.repeat("", self._size) if source.parts is True else trimmed(self._cells(source.parts))
        if source.details:
            fields["detail_cells"] = packed({name: trimmed(self._cells(name)) for name in source.details}, {})
        if source.next_key:
            fields["next_key"] = null_if_empty(bare(self._cells(source.next_key)))
        return fields | self._key() | self._time() | self._due() | self._value() | self._status() | self._field_cells()

    def presence(self, instants: pa.Array, kept: Flags) -> FieldPresence:
        watched, lines, records = self._mapping.watched, ~self.misshapen, kept & ~self.misshapen
        cells = {name: self.columns[folded(name)] for name in watched}
        asked = {name: lines if in_all_lines else records for name, in_all_lines in watched.items()}
        return FieldPresence(instants, self._mapping.clock, cells, asked)

    def ends_without_time_and_key(self) -> bool:
        cells = (self._cells(name)[-1].as_py() for name in (*self._source.key, *self._source.time))
        return not any(re.search(r"\d", cell) for cell in cells)

    def running_numbers(self, column: str) -> pa.Array:
        numbers, problems = parse_numbers(self._cells(column))
        self._note(problems, Message.verbatim("`sequence`"), self._cells(column))
        return numbers

    def _key(self) -> dict[str, pa.Array]:
        source, cells = self._source, [self._cells(name) for name in self._source.key]
        fields = {}
        if source.several_keys:
            keys, fields["other_keys"] = parse_several_keys(cells[0], source)
        else:
            keys = parse_keys(cells, source)
        if longest(keys) > _LONGEST_KEY:
            too_long = pc.greater(pc.binary_length(keys), _LONGEST_KEY)
            self._note(pc.if_else(too_long, _KEY_TOO_LONG, None), Message("key"))
            keys = pc.if_else(too_long, None, keys)
        fields["key"] = keys
        if self._mapping.side is Side.SENT and len(cells) == 1 and not source.key_pattern and keys is not cells[0]:
            changed = pc.not_equal(keys, cells[0])
            if pc.any(changed).as_py():
                fields["written_key"] = pc.if_else(changed, bare(cells[0]), None)
        return fields

    def _time(self) -> dict[str, pa.Array]:
        names = self._source.time
        cells = self._cells(names[0])
        if len(names) > 1:
            cells = pc.binary_join_element_wise(*(trimmed(self._cells(name)) for name in names), " ")
        times = parse_times(cells, self._typed.get(folded(names[0])), self._mapping.time_rules)
        self._note(times.problem, Message("time"), cells)
        return {"instant": times.instant, "day": times.day, "vagueness": times.vagueness, "time_form": times.form}

    def _due(self) -> dict[str, pa.Array]:
        if not self._source.due:
            return {}
        cells = trimmed(self._cells(self._source.due))
        instants, problems = due_instants(cells, self._mapping.time_rules)
        self._note(problems, Message.verbatim("`due`"), cells)
        return {"due": instants}

    def _value(self) -> dict[str, pa.Array]:
        source = self._source
        if not source.value:
            return {"has_value": pa.repeat(False, self._size)}
        cells, typed = self._cells(source.value), self._typed.get(folded(source.value))
        if source.scale == "currency":
            assert source.currency
            values, problems = parse_minor_units(cells, typed, source.decimal, self._cells(source.currency))
        else:
            values, problems = parse_values(cells, typed, source.decimal, source.scale)
        self._note(problems, Message("value"), cells)
        if negative := self._mapping.expressions.negative:
            values = values.cast(VALUE)
            values = pc.if_else(flags(self._evaluate(negative, "boolean")[0]), pc.negate(values), values)
        return {"value": values, "has_value": pa.repeat(True, self._size)}

    def _field_cells(self) -> dict[str, pa.Array]:
        mapping, cells, values, forms = self._mapping, {}, {}, {}
        for name, column in self._source.fields.items():
            comparison, typed = mapping.compare.get(name, AS_TEXT), self._typed.get(folded(column))
            cells[name], forms[name] = trimmed(self._cells(column)), comparison.form
            values[name], problems = normalised(
                cells[name], typed, comparison, self._source.decimal, mapping.time_rules
            )
            self._note(problems, Message("field `{name}`", name=name), cells[name])
        return {"field_cells": packed(cells, {}), "field_values": packed(values, forms)} if cells else {}

    def _status(self) -> dict[str, pa.Array]:
        if not self._source.status:
            outcome = Outcome.OK if self._mapping.side is Side.SENT else Outcome.BOOKED
            return {"outcome": constant(outcome.value, self._size)}
        cells = trimmed(self._cells(self._source.status))
        outcomes, codes, problems = _parse_statuses(cells, self._source, self._mapping.side)
        self._note(problems, Message("status"), cells)
        return {"outcome": outcomes, "code": codes}

    def _derive(self, name: str, expression: Expression) -> None:
        result = self._evaluate(expression, "varchar")[0].cast(pa.string()).fill_null("")
        # A typed number stays one when the expression only picks it.
        typed = np.full(self._size, expression.typed)
        for column in self._typed.keys() & set(map(folded, expression.inputs)):
            typed |= flags(pc.and_(self._typed[column], pc.equal(self.columns[column], result)))
        self.columns[name], self._typed[name] = result, pa.array(typed)

    def _evaluate(self, expression: Expression, kind: str) -> list[pa.Array]:
        inputs = {folded(name): self._cells(name) for name in expression.inputs}
        result, failed = self._mapping.expressions.evaluate(expression, inputs, self._size, kind)
        self._note(pc.if_else(failed, _FAILS, None), Message.verbatim(f"`{expression.setting}`"))
        return [result, failed]

    def _cells(self, name: str) -> pa.Array:
        if folded(name) not in self.columns:
            check_copied(len(self._built_in[folded(name)]) * self._size)
            self.columns[folded(name)] = pa.repeat(self._built_in[folded(name)], self._size)
        cells = self.columns[folded(name)]
        return cells.fill_null("") if cells.null_count else cells

    def _note(self, why: pa.Array, subject: Message | None = None, cells: pa.Array | None = None) -> None:
        if why.null_count < len(why):
            self.problems.append(_Problem(flags(pc.is_valid(why)), why, subject, cells))

    def _note_rows(self, reasons: dict[int, Message]) -> Flags:
        rows = np.zeros(self._size, bool)
        if reasons:
            rows[list(reasons)] = True
            numbers: dict[Message, int] = {}
            indices = np.zeros(self._size, np.int32)
            indices[list(reasons)] = [numbers.setdefault(why, len(numbers)) for why in reasons.values()]
            self._note(
                pa.DictionaryArray.from_arrays(pa.array(indices, mask=~rows), [why.as_text() for why in numbers])
            )
        return rows


# What a logged status means.


def _parse_statuses(column: pa.Array, source: Source, side: Side) -> list[pa.Array]:
    """Outcomes, HTTP codes and problems."""
    meanings = (STATE_MEANINGS[side] if source.status_is_state else {}) | _meanings(source.statuses or {})
    # A sender that lists no word for success logs HTTP codes, perhaps beside a word for a cancellation.
    has_codes = side is Side.SENT and not {Outcome.OK, Outcome.ACCEPTED, Outcome.FAILED} & set(meanings.values())
    read = partial(_listed_or_code, meanings) if has_codes else partial(_listed, meanings, bool(source.correlation))
    return list(each_distinct(column, read, _RESULT).flatten())


def http_answer(text: str) -> dict[str, Any]:
    found = _CODE.fullmatch("0" if text in ("", "-") else text)
    if not found:
        return {"problem": NO_CODE}
    code = int(found[1])
    return {
        "code": code,
        "outcome": Outcome.ACCEPTED if code == 202 else Outcome.OK if code // 100 == 2 else Outcome.FAILED,
    }


def _meanings(statuses: dict[str, tuple[str, ...]]) -> dict[str, str]:
    exact = {value.strip(): meaning for meaning, values in statuses.items() for value in values}
    return {value.casefold(): meaning for value, meaning in exact.items()} | exact


def _listed_or_code(meanings: dict[str, str], text: str) -> dict[str, Any]:
    listed = _listed(meanings, False, text)
    return listed if "outcome" in listed else http_answer(text)


def _listed(meanings: dict[str, str], answered_apart: bool, text: str) -> dict[str, Any]:
    if answered_apart and not text:
        return http_answer("")  # a request, which has no answer so far
    meaning = meanings.get(text) or meanings.get(text.casefold())
    return {"outcome": meaning} if meaning else {"problem": NOT_LISTED}
