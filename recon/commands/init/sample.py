"""A bounded part of a file or a table, as the real readers give it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from recon.config.source import BUSINESS_FORMATS, Source
from recon.model.clock import SECOND
from recon.sources.formats import database
from recon.sources.formats.batch import Batch, Request, Typed
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content

MOST_ROWS = 5_000
MOST_LINES = 20_000  # of a text log, where few are records
QUERY_SECONDS = 20
_CHUNK = 2_500
_MOST_KINDS = 12


@dataclass(frozen=True)
class Setting:
    """A line of the draft."""

    name: str
    value: Any
    doubt: str = ""  # what the samples leave open; it is marked CHECK
    remark: str = ""
    is_on: bool = True  # or else commented out


@dataclass(frozen=True)
class Place:
    """Where a sample is, and which part of it is read."""

    name: str  # for people, so without a password
    path: Path | None = None
    excerpt: Path | None = None  # a later part of a large file, which is read in its place
    skipped: int = 0  # batches, where no excerpt can be cut
    url: str = field(default="", repr=False)
    table: str = ""  # as SQL
    primary_key: tuple[str, ...] = ()
    since: datetime | None = None
    order: str = ""  # the query's `order by`

    def all_batches(self, source: Source, columns: Sequence[str]) -> Iterator[Batch]:
        if self.path:
            with Content(self.excerpt or self.path) as content:
                yield from islice(read_file(content, Request(source, columns, _CHUNK)), self.skipped, None)
            return
        query = f"{source.query} {self.order}"
        if re.match("sqlite|postgres|mysql|mariadb", self.url):  # or the driver may fetch every row before it stops
            query += f" limit {MOST_ROWS}"
        source = source.model_copy(update={"url": self.url, "query": query, "timeout": QUERY_SECONDS * SECOND})
        since = self.since or datetime.now().astimezone() - timedelta(days=30 * 365)
        yield from database.read(Request(source, columns, _CHUNK), Path.cwd(), since, since)

    def batches(self, source: Source, columns: Sequence[str]) -> Iterator[Batch]:
        lines = 0
        for batch in self.all_batches(source, columns):
            yield batch
            lines += len(batch.lines) + batch.skipped
            if lines >= (MOST_LINES if source.pattern else MOST_ROWS):
                return


@dataclass(frozen=True)
class Sample:
    """One way to cut a side into rows."""

    place: Place
    settings: tuple[Setting, ...]  # what it takes to read it so
    columns: dict[str, list[str]]
    is_whole: bool

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), []))

    def setting(self, name: str) -> Any:
        return next((each.value for each in self.settings if each.name == name), None)

    @property
    def is_business(self) -> bool:
        return self.setting("format") in BUSINESS_FORMATS

    def only(self, rows: Iterable[int]) -> "Sample":
        kept = list(rows)
        return replace(self, columns={name: [cells[row] for row in kept] for name, cells in self.columns.items()})

    def kinds(self) -> dict[str, dict[str, list[int]]]:
        """The columns that have few different cells, with the rows of each cell."""
        few = {name: cells for name, cells in self.columns.items() if len(set(cells)) <= _MOST_KINDS}
        return {name: rows_by(cells) for name, cells in few.items()}


def rows_by(cells: Iterable[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, cell in enumerate(cells):
        rows[cell].append(row)
    return dict(rows)


def source_of(settings: Iterable[Setting]) -> Source:
    given: dict[str, Any] = {"key": (), "time": ("",)} | {each.name: each.value for each in settings}
    return Source.model_construct(**given)


def read_sample(place: Place, settings: Sequence[Setting], names: Sequence[str]) -> Sample:
    source, lines = source_of(settings), 0
    columns: dict[str, list[str]] = {name: [] for name in names}
    for batch in place.batches(source, names):
        lines += len(batch.lines) + batch.skipped
        for name, cells in columns.items():
            cells += cells_of(batch, name)
    is_whole = lines < (MOST_LINES if source.pattern else MOST_ROWS) and not (
        place.excerpt or place.skipped or place.since
    )
    return Sample(place, tuple(settings), columns, is_whole)


def cells_of(batch: Batch, name: str) -> list[str]:
    cells = [(cell or "").strip() for cell in batch.columns[name].to_pylist()]
    marks = batch.typed[name].to_pylist() if name in batch.typed else [False] * len(cells)
    marked = enumerate(zip(cells, marks, strict=True))
    return [Typed(cell) if mark else cell for row, (cell, mark) in marked if row not in batch.garbled]


def arrays(cells: Sequence[str]) -> tuple[pa.Array, pa.Array]:
    """The cells, and which of them are typed, as the parsers take them."""
    return pa.array(cells, pa.string()), pa.array([isinstance(cell, Typed) for cell in cells], pa.bool_())


def mostly(pattern: str | re.Pattern[str], cells: Sequence[str], share: float = 0.8) -> bool:
    """Whether the filled cells begin like that. Some hundred of them tell."""
    filled = [cell for cell in cells if cell]
    some = filled[:: len(filled) // 200 + 1]
    return bool(some) and sum(bool(re.match(pattern, cell)) for cell in some) >= share * len(some)


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sql_among(name: str, cells: Iterable[str], negated: bool = False) -> str:
    texts = ["'" + cell.replace("'", "''") + "'" for cell in sorted(cells)]
    if len(texts) == 1:
        return f"{sql_name(name)} {'<>' if negated else '='} {texts[0]}"
    return f"{sql_name(name)} {'not in' if negated else 'in'} ({', '.join(texts)})"
