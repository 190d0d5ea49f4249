"""JSON Lines: one JSON value a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from recon.read.formats.batch import TOO_DEEP, Batch, BatchBuilder, Request
from recon.read.formats.json_fields import (
    ABSENT,
    DECODER,
    Scope,
    as_json,
    cells,
    check_nesting,
    field_names,
    fold,
    records,
)
from recon.read.formats.json_shapes import read_columns
from recon.read.formats.line_columns import FEWEST_LINES, in_line_order, line_array, numbered
from recon.read.formats.lines import HAS_NUL, blocks
from recon.read.places.content import Content


def read(content: Content, request: Request) -> Iterator[Batch]:
    for whole_block in blocks(content, request):
        block, resume_at = whole_block.after(request.after_line), whole_block.last_whole_line
        if block.count < FEWEST_LINES or block.unfinished or request.source.records:
            yield _one_by_one(enumerate(block.lines(), block.first), request).build(block.unfinished, resume_at)
            continue
        lines = line_array(block)
        batches, left = read_columns(lines, block.first, request.columns)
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
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
            hint = '. Set `format = "json"` if the file is one document' if line in ("[", "{") else ""
            builder.add_garbled(f"not JSON: {reason}{hint}", number, line)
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
            builder.add(cells({}, [*outer, (path, value)], request.columns), line, text, "`records` leads to nothing")
        elif isinstance(record, dict):
            builder.found = builder.found or field_names(record)
            builder.add(cells(record, ancestors, request.columns), line, text if record is value else as_json(record))
        else:
            builder.add_garbled("the record is no JSON object", line, text)
