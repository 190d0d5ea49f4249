"""What every format is asked for, a `Request`, and what it gives, `Batch`es of text cells.

With them are the two steps that formats share on the way: finding the wanted columns, and spelling a typed cell.
"""

import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import accumulate
from pathlib import Path
from typing import Generic, TypeVar
from uuid import UUID

import pyarrow as pa

from recon.config.source import Source
from recon.model.control import Control
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.support.text import shortened

LONGEST_LINE = 16 * 2**20
DEEPEST_NESTING = 200
TOO_LONG = Message("is longer than the limit of 16 MiB")
TOO_DEEP = Message("nesting is deeper than the limit of {count:d}", count=DEEPEST_NESTING)
MOST_COPIED = 256 * 2**20  # bytes of text that may come about at once by copying
_REPEATS = Message("its records repeat text past the limit of 256 MiB. Map fewer long columns, or split it")

Column = tuple[pa.Array, pa.Array | None]  # texts, and which of them are typed, if any is

SEARCHED_LINES = 200
_MOST_COLUMNS = 16_384
_LIKE_A_TIME = re.compile(r"\d{8}|\d[-./]\w+[-./]\d|\d:\d\d|\d,? \d{4}|\d \w+ \d{4}")
T = TypeVar("T")

_NO_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffd]")


@dataclass(frozen=True)
class Request:
    source: Source
    columns: Sequence[str]  # as the configuration spells them
    chunk_size: int
    after_line: int = 0  # lines up to this one were read before
    folder: Path | None = None  # where `path` starts, if a file may be compared with the source's others
    trailer_line: int | None = None  # it continues no entry


@dataclass(frozen=True)
class Batch:
    columns: dict[str, pa.Array]  # text; null where a record lacks the field
    lines: pa.Array
    text: Callable[[int], str]  # a record as it was written, by its row in the batch
    typed: dict[str, pa.Array] = field(default_factory=dict)  # true where a cell was a number or a time, not text
    ragged: dict[int, Message] = field(default_factory=dict)  # unreadable, unless `where` drops the row
    garbled: dict[int, Message] = field(default_factory=dict)  # unreadable: there is nothing for `where` to go by
    skipped: int = 0  # lines that are no records
    unfinished: bool = False  # a last entry, or a last line without line end, which may still grow
    found: Sequence[str] = ()  # the columns that exist, or some of them
    preamble: str = ""  # the lines above the header
    resume_at: int | None = None  # in a file's last batch: the `after_line` for when it has grown, if that is possible
    controls: Sequence[Control] = ()  # what the file says about itself
    trailer: Mapping[str, str] = field(default_factory=dict)  # its groups, in a batch after all rows
    unselected: Sequence[tuple[int, str]] = ()  # skipped lines that have a running number, with it
    has_last_row: bool = False  # of its file


class Typed(str):
    """The text of a number or a time that its format marks as such."""

    __slots__ = ()


class BatchBuilder:
    """Collects records one at a time."""

    def __init__(self, request: Request) -> None:
        self._names = request.columns
        self._rows: list[Sequence[str | None]] = []
        self._lines: list[int | None] = []
        self._texts: list[str] = []
        self._ragged: dict[int, Message] = {}
        self._garbled: dict[int, Message] = {}
        self._size = 0
        self._chunk_size = request.chunk_size
        self.skipped = 0
        self.controls: list[Control] = []
        self.unselected: list[tuple[int, str]] = []
        self.found: Sequence[str] = ()

    def add(self, cells: Sequence[str | None], line: int | None, text: str, ragged: Message | None = None) -> None:
        if ragged:
            self._ragged[len(self._rows)] = ragged
        self._rows.append(cells)
        self._lines.append(line)
        self._texts.append(text)
        self._size += len(text)

    def add_one_of_many(
        self, cells: Sequence[str | None], line: int | None, text: str, ragged: Message | None = None
    ) -> None:
        """Records may share their entry's text and their ancestors' cells, but each gets its own copy of the cells."""
        own_text = 0 if self._texts and self._texts[-1] is text else len(text)
        self.add(cells, line, text, ragged)
        self._size += max(sum(map(len, filter(None, cells))), own_text) - len(text)
        check_copied(self._size)

    def add_garbled(self, reason: Message, line: int, text: str, cells: Sequence[str | None] | None = None) -> None:
        self._garbled[len(self._rows)] = reason
        self.add(cells or [None] * len(self._names), line, text)

    @property
    def full(self) -> bool:
        return len(self._rows) >= self._chunk_size or self._size > LONGEST_LINE

    def build(self, unfinished: bool = False, resume_at: int | None = None) -> Batch:
        columns, typed = {}, {}
        for at, name in enumerate(self._names):
            columns[name], marks = text_column([row[at] for row in self._rows])
            if marks is not None:
                typed[name] = marks
        lines = pa.array(self._lines, pa.int64())
        return Batch(
            columns,
            lines,
            self._texts.__getitem__,
            typed=typed,
            ragged=self._ragged,
            garbled=self._garbled,
            skipped=self.skipped,
            unfinished=unfinished,
            found=self.found,
            resume_at=resume_at,
            controls=self.controls,
            unselected=self.unselected,
        )


class Expands(SourceError):
    """Nothing is taken from such a file: even the part before the limit would cost every later run dearly."""


def check_copied(size: int) -> None:
    """Asked before the copies are made, or while they are."""
    if size > MOST_COPIED:
        raise Expands(_REPEATS)


def concatenated(parts: Sequence[Batch]) -> Batch:
    """The rows of all. Everything else is as in the last."""
    if len(parts) == 1:
        return parts[0]
    starts = list(accumulate((len(part.lines) for part in parts), initial=0))
    placed = list(zip(starts, parts, strict=False))

    def text(row: int) -> str:
        start, part = placed[bisect_right(starts, row) - 1]
        return part.text(row - start)

    def marks(name: str) -> pa.Array:
        return pa.concat_arrays([part.typed.get(name, pa.repeat(False, len(part.lines))) for part in parts])

    return replace(
        parts[-1],
        columns={name: pa.concat_arrays([part.columns[name] for part in parts]) for name in parts[-1].columns},
        lines=pa.concat_arrays([part.lines for part in parts]),
        text=text,
        typed={name: marks(name) for name in parts[-1].columns if any(name in part.typed for part in parts)},
        ragged={start + row: why for start, part in placed for row, why in part.ragged.items()},
        garbled={start + row: why for start, part in placed for row, why in part.garbled.items()},
    )


def text_column(cells: Sequence[str | None]) -> Column:
    marks = pa.array([type(cell) is Typed for cell in cells]) if Typed in set(map(type, cells)) else None
    return text_array(cells), marks


def text_array(cells: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(cells, pa.string())
    except UnicodeEncodeError:  # JSON can spell half a surrogate pair
        return pa.array([cell and cell.encode(errors="backslashreplace") for cell in cells], pa.string())


# Finding the wanted columns among a table's names.


def folded(name: str) -> str:
    """A column's name as it is compared."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").split()).casefold()


class NoSuchColumn(SourceError):
    def __init__(self, absent: Iterable[str], found: Iterable[str], message: Message | None = None) -> None:
        self.absent, self.found = list(absent), list(found)
        names = [shortened(name.strip(), 60) for name in self.found if name.strip()]
        existing = ", ".join(names[:150]) + (", …" if len(names) > 150 else "")
        lacking = ", ".join(f"`{name}`" for name in self.absent)
        has_others = Message("no column {name}. It has: {names}", name=lacking, names=existing)
        has_none = Message("no column {name}. It has: none", name=lacking)
        super().__init__(message or (has_others if existing else has_none))


@dataclass(frozen=True)
class Header(Generic[T]):
    names: Sequence[str]
    positions: list[int]  # of the wanted columns
    place: T  # where it was found

    @property
    def least_cells(self) -> int:
        named = [at for at, name in enumerate(self.names) if name.strip()]
        return max([*named, *self.positions], default=-1) + 1


def find_header(candidates: Iterable[tuple[Sequence[str], T]], wanted: Sequence[str]) -> Header[T]:
    """The first candidate that holds every wanted column. Failing that, the error names the likeliest one."""
    best: tuple[tuple[int, int], Sequence[str], Sequence[str]] = ((0, 0), wanted, [])
    for names, place in candidates:
        if len(names) > _MOST_COLUMNS:
            raise SourceError(
                Message(
                    "it has {count:,} columns, more than the limit of {other_count:,}",
                    count=len(names),
                    other_count=_MOST_COLUMNS,
                )
            )
        comparable = [folded(name) for name in names]
        places = {column: _places(column, comparable) for column in wanted}
        absent = [column for column in wanted if not places[column]]
        if not absent and any(comparable):
            for column, found in places.items():
                if len(found) > 1:
                    choices = tuple(f'"#{at + 1}"' for at in found)
                    raise SourceError(
                        Message(
                            "several columns are called `{name}`; name one by position: {names: or }",
                            name=column,
                            names=choices,
                        )
                    )
            return Header(names, [places[column][0] for column in wanted], place)
        score = (len(wanted) - len(absent), sum(map(bool, comparable)))
        if score > best[0]:
            best = (score, absent, names)
    raise NoSuchColumn(best[1], best[2])


def positions_in(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    return find_header([(names, None)], wanted).positions


def unless_a_record(header: Header[T], request: Request) -> Header[T]:
    """Any row holds `#1` and `#2`, so a file's first record would pass for its header, and be lost."""
    cells = {name: header.names[at] for name, at in zip(request.columns, header.positions, strict=True)}
    if all(folded(name) != folded(cell) for name, cell in cells.items()):
        times = [cells[name] for name in request.source.time if name in cells] or cells.values()
        if any(map(_LIKE_A_TIME.search, times)):
            raise SourceError(
                Message(
                    'it has a record where its header should be. Name its columns, such as columns = ["order", "time"]'
                )
            )
    return header


def _places(wanted: str, names: list[str]) -> list[int]:
    if named := [at for at, name in enumerate(names) if name == folded(wanted)]:
        return named
    numbered = re.fullmatch(r"#([1-9][0-9]{0,5})", wanted.strip())
    return [int(numbered[1]) - 1] if numbered and int(numbered[1]) <= len(names) else []


# Typed cells of workbooks, databases and Parquet files, as text.


@dataclass(frozen=True)
class StoredJson:
    text: str


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, datetime):
        return Typed(cell.isoformat(" "))
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int):
        return Typed(cell)
    if isinstance(cell, Decimal):
        return Typed(f"{cell:f}")
    if isinstance(cell, float):
        return Typed(int(cell) if cell.is_integer() else repr(cell)) if cell == cell else ""
    if isinstance(cell, date | time):
        return Typed(cell.isoformat())
    if isinstance(cell, timedelta):  # how MySQL and some workbooks give a time of day
        return Typed(cell)
    if isinstance(cell, bytes | memoryview):
        return _binary_text(bytes(cell))
    if isinstance(cell, StoredJson):  # a single value, such as that of body->'id', is a cell like any other
        return cell.text if cell.text.lstrip().startswith(("{", "[")) else cell_text(json.loads(cell.text))
    if isinstance(cell, dict | list):
        return json_text(cell)
    return str(cell)


def payload_text(cell: object) -> str:
    """What is sent again must be what was stored, to the letter."""
    return cell.text if isinstance(cell, StoredJson) and cell.text != "null" else cell_text(cell)


def _binary_text(data: bytes) -> str:
    if len(data) == 16 and _NO_TEXT.search(data.decode(errors="replace")):
        return str(UUID(bytes=data))
    return data.decode(errors="backslashreplace")


def json_text(value: object) -> str:
    if isinstance(value, StoredJson):
        return value.text
    if isinstance(value, list):
        return f"[{', '.join(map(json_text, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
