"""Finds records and their fields in parsed JSON, be it a whole file, a line, or a column of any format."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar

from recon.model.message import Message
from recon.model.reasons import outside_words
from recon.sources.formats.batch import (
    DEEPEST_NESTING,
    TOO_DEEP,
    Batch,
    BatchBuilder,
    NoSuchColumn,
    Request,
    Typed,
    folded,
)

ABSENT: Any = object()
T = TypeVar("T")

# Numbers stay the text that was written: a float would lose digits.
DECODER = json.JSONDecoder(parse_float=Typed, parse_int=Typed, parse_constant=str, strict=False)

fold = lru_cache(maxsize=4096)(folded)

Scope = tuple[str, Any]  # an ancestor's path with a final dot, and the ancestor

Reader = Callable[[Request], Iterator[Batch]]
Row = dict[str, str | None]


def why_not_json(error: json.JSONDecodeError) -> Message:
    """Without the words that lead up to a position."""
    return outside_words(error.msg.removesuffix(" at").removesuffix(" starting"))


def check_nesting(value: Any, text: str) -> None:
    if text.count("{") + text.count("[") <= DEEPEST_NESTING:
        return
    level = [value]
    for _ in range(DEEPEST_NESTING + 1):
        level = [each for each in level if isinstance(each, dict | list)]
        if not level:
            return
        level = [child for each in level for child in (each.values() if isinstance(each, dict) else each)]
    raise RecursionError(TOO_DEEP)


def records(node: Any, rest: str, path: str, ancestors: list[Scope]) -> Iterator[tuple[Any, list[Scope]]]:
    """The records at `rest` below a node that stands at `path`. Where `rest` leads nowhere, the record is ABSENT."""
    if isinstance(node, list):
        for item in node:
            yield from records(item, rest, path, ancestors)
    elif not rest:
        yield node, [*ancestors, (path, node)] if path else ancestors
    else:
        for name, child in node.items() if isinstance(node, dict) else ():
            if (below := remainder(rest, name)) is not None:
                if child is not None:
                    yield from records(child, below, f"{path}{fold(name)}.", [*ancestors, (path, node)])
                return
        yield ABSENT, ancestors


def remainder(path: str, name: str) -> str | None:
    """What is left of a folded path after a member's name, if it begins with that name."""
    return path[len(fold(name)) + 1 :] if (path + ".").startswith(fold(name) + ".") else None


def cells(record: Any, ancestors: Sequence[Scope], columns: Sequence[str]) -> list[str | None]:
    row: list[str | None] = []
    for column in columns:
        value = lookup(record, column)
        if value is ABSENT:
            value = _inherited(ancestors, fold(column))
        row.append(value if isinstance(value, str) else None if value is ABSENT else _text(value))
    return row


def _inherited(ancestors: Sequence[Scope], column: str) -> Any:
    for path, ancestor in reversed(ancestors):
        if column.startswith(path) and (value := lookup(ancestor, column[len(path) :])) is not ABSENT:
            return value
    return ABSENT


def lookup(node: Any, path: str) -> Any:
    """Follows a dotted path. A name may itself hold dots, a number picks from a list, and `*` joins all of it."""
    if type(node) is dict:
        if path in node:
            return node[path]
        head, _, rest = path.partition(".")
        if rest and head in node and (found := lookup(node[head], rest)) is not ABSENT:
            return found
        wanted = fold(path)
        for name, child in node.items():
            if (name := fold(name)) == wanted:
                return child
            if wanted.startswith(name + ".") and (found := lookup(child, wanted[len(name) + 1 :])) is not ABSENT:
                return found
    head, _, rest = path.partition(".")
    if not is_pick(head):
        return ABSENT
    # JSON that was made from XML has a list only where the element happens to repeat.
    items = picked(node if type(node) is list else [node], head)
    values = [value for item in items if (value := lookup(item, rest) if rest else item) is not ABSENT]
    if len(values) == 1:
        return values[0]
    return joined(value if isinstance(value, str) else _text(value) for value in values) if values else ABSENT


def is_pick(step: str) -> bool:
    """Whether a step of a path chooses among repeated elements."""
    return step == "*" or (step.isascii() and step.isdigit() and len(step) < 9)


def picked(items: list[T], step: str) -> list[T]:
    return items if step == "*" else items[int(step) : int(step) + 1]


def joined(texts: Iterable[str]) -> str:
    return " ".join(text.strip() for text in texts if text.strip())


def field_names(node: Any, path: str = "") -> list[str]:
    if not isinstance(node, dict) or not node:
        return [path[:-1]]
    return [found for name, child in node.items() for found in field_names(child, f"{path}{name}.")]


def _text(value: Any) -> str:
    return "" if value is None else as_json(value)


def as_json(value: Any) -> str:
    if isinstance(value, Typed):
        return value
    if isinstance(value, dict):
        return "{" + ",".join(f"{as_json(name)}:{as_json(child)}" for name, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(as_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


# The setting `json`: a column that holds JSON, whichever format gives the rows.


def with_json_column(read: Reader, request: Request) -> Iterator[Batch]:
    source = request.source
    if not (column := source.json_column):
        yield from read(request)
        return
    below = remainder(fold(source.records or ""), column)
    outer_source = source if below is None else source.model_copy(update={"records": None})
    outside = [name for name in request.columns if remainder(fold(name), column) is None]
    outer = replace(request, source=outer_source, columns=[column, *outside])
    opener = _Opener(request, column, below)
    for batch in read(outer) if below is None else _with_the_columns_it_has(read, outer, column):
        yield from opener.batches(batch)


def _with_the_columns_it_has(read: Reader, request: Request, column: str) -> Iterator[Batch]:
    """Only the format can tell which plain names are its own. The others are fields of the records."""
    batches = read(request)
    try:
        first = [next(batches)]
    except StopIteration:
        return
    except NoSuchColumn as error:
        if column in error.absent:
            raise NoSuchColumn([column], error.found) from None
        first, batches = [], read(replace(request, columns=[n for n in request.columns if n not in error.absent]))
    yield from chain(first, batches)


@dataclass(frozen=True)
class _Record:
    cells: Sequence[str | None]
    ragged: Message | None = None
    garbled: Message | None = None
    fields: Any = None


@dataclass(frozen=True)
class _Opener:
    request: Request
    column: str
    below: str | None  # what `records` says after the column's name, if it leads into the column

    def batches(self, batch: Batch) -> Iterator[Batch]:
        builder = BatchBuilder(self.request)
        builder.skipped = batch.skipped
        found: list[str] = []
        for at, (line, row) in enumerate(zip(batch.lines.to_pylist(), _rows(batch), strict=True)):
            text, count = batch.text(at), 0
            for record in self._records(row, batch.ragged.get(at), batch.garbled.get(at)):
                if builder.full:
                    yield _built(builder, batch, found)
                    builder = BatchBuilder(self.request)
                if record.garbled:
                    builder.add_garbled(record.garbled, line, text, record.cells)
                else:
                    builder.add_one_of_many(record.cells, line, text, record.ragged)
                if record.fields and not found:
                    found = field_names(record.fields)
                count += 1
            if not count:
                builder.skipped += 1
        yield _built(builder, batch, found)

    def _records(self, row: Row, ragged: Message | None, garbled: Message | None) -> Iterator[_Record]:
        written = (row[self.column] or "").strip()
        own = [row.get(name) for name in self.request.columns]
        if ragged or garbled or not written:
            # Empty, not absent: a file of answers alone lacks no column.
            yield _Record([cell or "" for cell in own], ragged, garbled)
            return
        try:
            value = DECODER.decode(written)
            check_nesting(value, written)
        except json.JSONDecodeError as error:
            yield _Record(
                own, garbled=Message("`{name}` is not JSON: {why}", name=self.column, why=why_not_json(error))
            )
        except RecursionError:
            yield _Record(own, garbled=TOO_DEEP)
        else:
            yield from self._inside(value, written, own)

    def _inside(self, value: Any, written: str, own: Sequence[str | None]) -> Iterator[_Record]:
        path, names = f"{fold(self.column)}.", self.request.columns
        whole = [written if fold(name) == fold(self.column) else cell for name, cell in zip(names, own, strict=True)]

        def merged(inner: Sequence[str | None]) -> list[str | None]:
            return [outer if cell is None else cell for cell, outer in zip(inner, whole, strict=True)]

        if self.below is None:
            yield _Record(merged(cells({}, [(path, value)], names)), fields={self.column: value})
            return
        for record, ancestors in records(value, self.below, path, []):
            if record is ABSENT:
                yield _Record(merged(cells({}, [(path, value)], names)), ragged=Message("`records` leads to nothing"))
            elif isinstance(record, dict):
                yield _Record(merged(cells(record, ancestors, names)), fields=record)
            else:
                yield _Record(own, garbled=Message("the record is no JSON object"))


def _rows(batch: Batch) -> Iterator[Row]:
    columns = {name: column.to_pylist() for name, column in batch.columns.items()}
    for name, mask in batch.typed.items():
        pairs = zip(columns[name], mask.to_pylist(), strict=True)
        columns[name] = [Typed(cell) if is_typed and cell else cell for cell, is_typed in pairs]
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _built(builder: BatchBuilder, outer: Batch, found: Sequence[str]) -> Batch:
    built = builder.build(outer.unfinished, outer.resume_at)
    built = replace(built, controls=outer.controls, unselected=outer.unselected)
    return replace(built, found=[*outer.found, *found] if found else (), preamble=outer.preamble)
