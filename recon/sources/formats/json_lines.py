"""JSON Lines: one JSON value a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.model.message import Message
from recon.sources.cells.columns import laid_out
from recon.sources.formats.batch import TOO_DEEP, Batch, BatchBuilder, Request, text_array
from recon.sources.formats.json_records import (
    ABSENT,
    DECODER,
    Scope,
    as_json,
    cells,
    check_nesting,
    field_names,
    fold,
    is_pick,
    lookup,
    records,
    why_not_json,
)
from recon.sources.formats.lines import (
    FEWEST_LINES,
    HAS_NUL,
    Rows,
    at_rows,
    blocks,
    in_line_order,
    line_array,
    numbered,
)
from recon.sources.places.content import Content

_MOST_SHAPES = 16  # in a block
_DEEPEST = 20
_MOST_VALUES = 300
_GROUPS_AT_ONCE = 4  # with more, RE2 takes a much slower engine

_GAP = r"[ \t]*"
_STRING = r'"(?:[^"\\\x00]|\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))*"'
_SCALAR = rf"(?:{_STRING}|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|true|false|null)"
# For lines that are known to be JSON. Being short, it keeps a wide record within the faster engine.
_KNOWN_SCALAR = r'(?:"(?:[^"\\]|\\.)*"|[^"\[\]{}, \t]+)'


def read(content: Content, request: Request) -> Iterator[Batch]:
    for whole_block in blocks(content, request):
        block, resume_at = whole_block.after(request.after_line), whole_block.last_whole_line
        if block.count < FEWEST_LINES or block.unfinished or request.source.records:
            yield _one_by_one(enumerate(block.lines(), block.first), request).build(block.unfinished, resume_at)
            continue
        lines = line_array(block)
        batches, left = _in_columns(lines, block.first, request.columns)
        others = _one_by_one(numbered(lines, left, block.first), request)
        yield in_line_order([*batches, others.build(resume_at=resume_at)])


def _one_by_one(lines: Iterable[tuple[int, str]], request: Request) -> BatchBuilder:
    path, builder = fold(request.source.records or ""), BatchBuilder(request)
    for number, line in lines:
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        if "\0" in line:
            builder.add_garbled(HAS_NUL, number, line)
            continue
        try:
            value = DECODER.decode(line)
            check_nesting(value, line)
        except json.JSONDecodeError as error:
            builder.add_garbled(_not_json(why_not_json(error), line in ("[", "{")), number, line)
        except RecursionError:
            builder.add_garbled(TOO_DEEP, number, line)
        else:
            add_records(builder, request, value, path, "", [], number, line)
    return builder


def add_records(
    builder: BatchBuilder, request: Request, value: Any, rest: str, path: str, outer: list[Scope], line: int, text: str
) -> None:
    for record, ancestors in records(value, rest, path, outer):
        if record is ABSENT:
            builder.add(
                cells({}, [*outer, (path, value)], request.columns), line, text, Message("`records` leads to nothing")
            )
        elif isinstance(record, dict):
            builder.found = builder.found or field_names(record)
            written = text if record is value else as_json(record)
            builder.add_one_of_many(cells(record, ancestors, request.columns), line, written)
        else:
            builder.add_garbled(Message("the record is no JSON object"), line, text)


# In columns, where many lines have one shape: the same members in the same order.


def _in_columns(lines: pa.Array, first: int, columns: Sequence[str]) -> tuple[list[Batch], Rows]:
    """A batch for each shape, and the rows that have none of them."""
    batches, left = [], np.arange(len(lines))
    for attempt in range(_MOST_SHAPES):
        if len(left) < FEWEST_LINES:
            break
        sample = left[len(left) * (attempt * 7 % _MOST_SHAPES) // _MOST_SHAPES]
        if shape := _shape_of(lines[sample].as_py().decode(), columns):
            fits = pc.match_substring_regex(at_rows(lines, left), shape.pattern(_SCALAR)).to_numpy(False)
            if fits.any():
                batches.append(_batch(shape, at_rows(lines, left[fits]), left[fits] + first))
                left = left[~fits]
    return batches, left


class _Slot(str):
    """Stands for a value that is neither object nor list, so that `lookup` tells which one a column means."""

    __slots__ = ()


class _TooLarge(Exception):
    pass


@dataclass(frozen=True)
class _Shape:
    record: dict[str, Any]  # with slots for values
    slots: dict[str, _Slot | None]  # by column
    fixed_lists: bool  # a column picks from a list, so its length matters

    def pattern(self, scalar: str, captured: Sequence[_Slot] = ()) -> str:
        def of(node: Any) -> str:
            if isinstance(node, dict):
                members = (f"{_literal(name)}{_GAP}:{_GAP}{of(child)}" for name, child in node.items())
                return rf"\{{{_GAP}{f',{_GAP}'.join(members)}\}}{_GAP}"
            if not isinstance(node, list):
                return (f"(?P<{node}>{scalar})" if node in captured else scalar) + _GAP
            if self.fixed_lists:
                return rf"\[{_GAP}{f',{_GAP}'.join(map(of, node))}\]{_GAP}"
            item = of(node[0] if node else None)
            return rf"\[{_GAP}(?:{item}(?:,{_GAP}{item})*)?\]{_GAP}"

        whole = f"^{_GAP}{of(self.record)}"
        if not captured:
            return whole + r"[\r\n]*$"
        # Nothing after the last group needs to be read again.
        end = max(whole.index(group := f"(?P<{slot}>{scalar})") + len(group) for slot in captured)
        return whole[:end] + r"[ \t,\]}]"


def _shape_of(line: str, columns: Sequence[str]) -> _Shape | None:
    fixed_lists = any(is_pick(step) for column in columns for step in fold(column).split("."))
    size = 0

    def slotted(node: Any, depth: int, copies: int) -> Any:
        nonlocal size
        size += copies
        if depth > _DEEPEST or size > _MOST_VALUES:
            raise _TooLarge
        if isinstance(node, dict):
            size += copies * (sum(map(len, node)) // 50)
            return {name: slotted(child, depth + 1, copies) for name, child in node.items()}
        if isinstance(node, list) and fixed_lists:
            return [slotted(item, depth + 1, copies) for item in node]
        if isinstance(node, list):  # the pattern holds its item twice
            return [slotted(item, depth + 1, copies * 2) for item in node[:1]]
        return _Slot(f"v{size}")

    try:
        record = slotted(DECODER.decode(line), 0, 1)
    except (json.JSONDecodeError, RecursionError, _TooLarge):
        return None
    found = {column: lookup(record, column) for column in columns}
    if not isinstance(record, dict) or not all(each is ABSENT or type(each) is _Slot for each in found.values()):
        return None
    return _Shape(record, {column: None if slot is ABSENT else slot for column, slot in found.items()}, fixed_lists)


def _literal(name: str) -> str:
    written = json.dumps(name, ensure_ascii=False).encode(errors="backslashreplace")
    return "".join(rf"\x{byte:02x}" for byte in written)


def _batch(shape: _Shape, lines: pa.Array, numbers: Rows) -> Batch:
    slots = sorted({slot for slot in shape.slots.values() if slot}, key=lambda slot: int(slot[1:]))
    written: dict[_Slot, pa.Array] = {}
    for start in range(0, len(slots), _GROUPS_AT_ONCE):
        some = slots[start : start + _GROUPS_AT_ONCE]
        groups = pc.extract_regex(lines, shape.pattern(_KNOWN_SCALAR, some))
        written |= {slot: groups.field(str(slot)) for slot in some}
    columns, typed = {}, {}
    for name, slot in shape.slots.items():
        if slot is None:
            columns[name] = pa.nulls(len(lines), pa.string())
            continue
        columns[name], is_number = _cells(written[slot])
        if is_number.true_count:
            typed[name] = is_number
    return Batch(
        columns,
        pa.array(numbers, pa.int64()),
        lambda row: lines[row].as_py().decode().strip(),
        typed=typed,
        found=field_names(shape.record),
    )


@lru_cache  # a million lines may have the same fault
def _not_json(why: Message, opens_document: bool) -> Message:
    if opens_document:
        return Message('not JSON: {why}. Set `format = "json"` if the file is one document', why=why)
    return Message("not JSON: {why}", why=why)


def _cells(written: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The texts of values, and which of them are numbers."""
    texts = written.view(pa.string())
    data, offsets = laid_out(texts)
    initials = data[offsets[:-1] - offsets[0]]
    is_string, is_null = initials == ord('"'), initials == ord("n")
    unquoted = pc.ascii_trim(texts, '"') if is_string.any() else texts
    if is_null.any():
        unquoted = pc.if_else(is_null, "", unquoted)
    if (data == ord("\\")).any():
        escaped = pc.match_substring(texts, "\\")
        plain = json.loads(f"[{','.join(texts.filter(escaped).to_pylist())}]", strict=False)
        unquoted = pc.replace_with_mask(unquoted, escaped, text_array(plain))
    return unquoted, pa.array(~is_string & (initials <= ord("9")))
