"""CSV: finds the header, then reads what follows it.

Plain lines are read in columns by pyarrow. The others go through `csv`, which knows true line numbers.
"""

import codecs
import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.cells.columns import flags, may_have_spaces, text_bytes, trimmed
from recon.sources.formats.batch import (
    LONGEST_LINE,
    SEARCHED_LINES,
    TOO_LONG,
    Batch,
    BatchBuilder,
    Header,
    Request,
    find_header,
    positions_in,
    unless_a_record,
)
from recon.sources.formats.lines import HAS_NUL, Block, blocks, line_array
from recon.sources.places.content import Content

_WITHOUT = Message('If the file does not quote its cells, set `quote = ""`')
_MISQUOTED = Message("a quote is not closed, or stands inside a cell. {why}", why=_WITHOUT)
_SWALLOWS = Message("a quoted cell swallows lines that look like whole records. {why}", why=_WITHOUT)
_QUOTED = r' *"(?:[^"]|"")*+" *'

_WIDEST = 500  # columns that fit into one regular expression

DELIMITERS = ",;\t|"
_HEADER_LINES = 10  # a header cell may hold line breaks
_DROP_FOOTER = Message("`where` can drop a footer, such as where = \"Date not like 'Total%'\"")
_MOST_READ_AGAIN = 2 * LONGEST_LINE

csv.field_size_limit(2 * LONGEST_LINE + 2)

Place = tuple[str, int, int]  # the delimiter, and how many lines come before the header and up to its end


def read(content: Content, request: Request) -> Iterator[Batch]:
    remaining = blocks(content, request)
    head, problem = _head(remaining)
    lines = [line for block in head for line in block.lines()]
    try:
        header = _locate_header(lines, request)
    except SourceError as error:
        raise problem or error from None
    _, above, end = header.place
    if "\0" in "".join(lines[:end]):
        raise SourceError(Message("in or above its header, {why}", why=HAS_NUL))
    preamble = "".join(lines[:above]).rstrip("\r\n")
    least_cells = header.least_cells
    first_width = next(_widths(head, header, request), least_cells)
    is_short = not request.source.columns and max(header.positions, default=0) < first_width < least_cells
    if is_short:
        remaining.close()  # a file has one pass at a time
        if _all_rows_have(first_width, content, header, request):
            least_cells = first_width
        head, remaining, problem = [], blocks(content, request), None
    table = _Table(request, header, least_cells, "".join(lines[above:end]), chain(head, remaining))
    for batch in table.batches():
        yield replace(batch, preamble=preamble)
    if problem:
        raise problem
    # Later rows decide whether short ones are whole.
    yield BatchBuilder(request).build(resume_at=None if table.quote_ran_out or is_short else table.last_whole_line)


def _all_rows_have(width: int, content: Content, header: Header[Place], request: Request) -> bool:
    """Then the writer leaves out the last columns. One row alone may have been cut short in its last cell."""
    count = 0
    try:
        for own in _widths(blocks(content, request), header, request):
            if own != width:
                return False
            count += 1
    except SourceError:  # the reader meets it too, after the rows before it
        pass
    return count > 1 or (count == 1 and width - 1 not in header.positions)


def _widths(parts: Iterable[Block], header: Header[Place], request: Request) -> Iterator[int]:
    """The number of cells in each row. A last line without line end may be half written, and has no say."""
    delimiter, _, end = header.place
    lines = chain.from_iterable(block.lines() for block in parts if not block.unfinished)
    body = islice(lines, end, request.trailer_line - 1 if request.trailer_line else None)
    try:
        for cells in rows(body, delimiter, request.source.quote):
            if "".join(cells).strip() and cells[1:] != header.names[1:]:
                yield len(cells)
    except csv.Error:
        yield 0


@lru_cache  # a million rows may have the same fault
def _ragged(cells: int, names: int) -> Message:
    return Message(
        "the row has {count:d} cells, not {other_count:d}. {why}", count=cells, other_count=names, why=_DROP_FOOTER
    )


def _head(remaining: Iterator[Block]) -> tuple[list[Block], SourceError | None]:
    head: list[Block] = []
    try:
        for block in remaining:
            head.append(block)
            if block.first + block.count > SEARCHED_LINES or sum(len(each.data) for each in head) > LONGEST_LINE:
                break
    except SourceError as error:
        return head, error
    return head, None


def _locate_header(lines: Sequence[str], request: Request) -> Header[Place]:
    source = request.source
    found = candidates(lines, source.delimiter or DELIMITERS, source.quote)
    if source.columns:
        fitting = (place[0] for cells, place in found if len(cells) >= len(source.columns))
        delimiter = next(fitting, source.delimiter or ",")
        return Header(source.columns, positions_in(source.columns, request.columns), (delimiter, 0, 0))
    if not any(line.strip() for line in lines):
        raise SourceError(Message("it is empty, without even a header"))
    if "\x00" in lines[0]:
        raise SourceError(Message('it is not plain text. Set `format`, or an `encoding` such as "utf-16-le"'))
    return unless_a_record(find_header(found, request.columns), request)


def candidates(lines: Sequence[str], delimiters: str, quote: str = '"') -> Iterator[tuple[list[str], Place]]:
    for at in range(min(len(lines), SEARCHED_LINES)):
        splits = []
        for delimiter in delimiters:
            reader = rows(lines[at : at + _HEADER_LINES], delimiter, quote)
            splits.append((next(reader), (delimiter, at, at + reader.line_num)))
        yield from sorted(splits, key=lambda split: -len(split[0]))


def rows(lines: Iterable[str], delimiter: str, quote: str = '"', strict: bool = False) -> Any:
    """A `csv.reader`, whose type has no name."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting, strict=strict)


# Plain lines, in columns.


@dataclass(frozen=True)
class _PlainLines:
    """Some lines of one block."""

    block: Block
    numbers: NDArray[np.int64]
    columns: dict[str, pa.Array]

    def batch(self) -> Batch:
        block, numbers = self.block, self.numbers
        lines = cache(block.data.splitlines)
        return Batch(
            self.columns,
            pa.array(numbers),
            lambda row: str(lines()[numbers[row] - block.first].decode()),
            unfinished=block.unfinished,
        )

    def only(self, chosen: NDArray[np.bool_]) -> "_PlainLines":
        columns = {name: cells.filter(chosen) for name, cells in self.columns.items()}
        return _PlainLines(self.block, self.numbers[chosen], columns)

    def run_ends(self) -> NDArray[np.int64]:
        """For each line of the block, the number of the first line from there on that is not among these."""
        after = self.block.first + self.block.count
        ends = np.arange(self.block.first, after)
        ends[self.numbers - self.block.first] = after
        return np.minimum.accumulate(ends[::-1])[::-1]

    def merged(self, runs: Sequence[range], others: Batch) -> Batch:
        """The lines of `runs` and the rows of `others`, in the file's order."""
        if not runs:
            return others
        chosen = np.zeros(self.block.count, bool)
        for run in runs:
            chosen[run.start - self.block.first : run.stop - self.block.first] = True
        own, count = self.only(chosen[self.numbers - self.block.first]).batch(), len(others.lines)
        lines = pa.concat_arrays([others.lines, own.lines])
        order = np.argsort(lines.to_numpy(), kind="stable")
        places = np.flatnonzero(order < count).tolist()
        both = {name: pa.concat_arrays([others.columns[name], cells]) for name, cells in own.columns.items()}
        return replace(
            others,
            columns={name: cells.take(order) for name, cells in both.items()},
            lines=lines.take(order),
            text=lambda row: others.text(order[row]) if order[row] < count else own.text(order[row] - count),
            ragged={places[row]: why for row, why in others.ragged.items()},
            garbled={places[row]: why for row, why in others.garbled.items()},
        )


class _PlainReader:
    """Takes the lines that are one whole record each, and that `csv` would read alike."""

    def __init__(self, names: Sequence[str], wanted: dict[str, int], delimiter: str, quote: str) -> None:
        """`names` are those of the header, and `wanted` has the position of each column to be read."""
        self._names, self._wanted, self._delimiter, self._quote = names, wanted, delimiter, quote
        mark = re.escape(delimiter).replace("\\\t", "\t")
        cell = rf'(?:"(?:[^"\r\n\x00]|"")*"|[^"\r\n\x00{mark}]*)' if quote else rf"[^\r\n\x00{mark}]*"
        self._well_quoted = rf"^(?:{cell}(?:{mark}|\r\n?|\n))*{cell}$"
        self._one_record = rf"^{(cell + mark) * (len(names) - 1)}{cell}\r?\n$"

    def read(self, block: Block) -> _PlainLines:
        if self._delimiter != " " and self._delimiter.isascii() and (found := self._all(block) or self._some(block)):
            return self._beyond_doubt(found)
        return _PlainLines(block, np.zeros(0, np.int64), {})

    def _all(self, block: Block) -> _PlainLines | None:
        if b"\0" in block.data:
            return None
        if (
            self._is_quoted(block)
            and not pc.match_substring_regex(pa.array([block.data]), self._well_quoted)[0].as_py()
        ):
            return None
        return self._parsed(block, block.data, np.arange(block.first, block.first + block.count))

    def _some(self, block: Block) -> _PlainLines | None:
        if len(self._names) > _WIDEST:
            return None
        lines = line_array(block).view(pa.string())
        fits = flags(pc.match_substring_regex(lines, self._one_record))
        data = text_bytes(lines.filter(fits)).tobytes()
        return self._parsed(block, data, np.flatnonzero(fits) + block.first)

    def _is_quoted(self, block: Block) -> bool:
        return bool(self._quote) and b'"' in block.data

    def _parsed(self, block: Block, data: bytes, numbers: NDArray[np.int64]) -> _PlainLines | None:
        """Nothing, unless each of the lines is one record."""
        if data.startswith(codecs.BOM_UTF8):  # pyarrow would drop it
            return None
        names = [str(at) for at in range(len(self._names))]
        wanted = {str(at): pa.string() for at in self._wanted.values()}
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pyarrow.csv.ParseOptions(delimiter=self._delimiter, quote_char=self._quote or False),
                pyarrow.csv.ConvertOptions(column_types=wanted, include_columns=list(wanted), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        if len(table) != len(numbers):
            return None
        return _PlainLines(block, numbers, {name: _whole(table[str(at)]) for name, at in self._wanted.items()})

    def _beyond_doubt(self, lines: _PlainLines) -> _PlainLines:
        """Without what may be a blank row or the header again. An indent is dropped, unless it may be in quotes."""
        columns, doubtful = dict(lines.columns), np.zeros(len(lines.numbers), bool)
        for name, cells in lines.columns.items():
            if not may_have_spaces(cells) or not pc.any(indented := pc.starts_with(cells, " ")).as_py():
                continue
            if self._is_quoted(lines.block):
                doubtful |= flags(indented)
            else:
                columns[name] = pc.ascii_ltrim(cells, " ")
        doubtful |= _in_each(pc.equal(trimmed(cells), "") for cells in columns.values())
        doubtful |= _in_each(pc.ends_with(columns[name], self._names[at]) for name, at in self._wanted.items())
        lines = replace(lines, columns=columns)
        return lines.only(~doubtful) if doubtful.any() else lines


def _whole(column: pa.ChunkedArray) -> pa.Array:
    """`combine_chunks` copies even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _in_each(masks: Iterable[pa.Array]) -> Any:
    """The rows for which all hold. It takes no more of them than it needs."""
    holds: Any = True
    for mask in masks:
        holds = holds & flags(mask)
        if not holds.any():
            break
    return holds


# All lines in order, and those that need `csv`, such as quotes that do not keep to RFC 4180.


class _Table:
    """What follows the header."""

    def __init__(
        self, request: Request, header: Header[Place], least_cells: int, header_text: str, remaining: Iterator[Block]
    ) -> None:
        self._request, self._header, self._least_cells = request, header, least_cells
        self._body = self._after(max(header.place[2], request.after_line), remaining)
        self.last_whole_line = 0
        self._delimiter = header.place[0]
        self._quote = request.source.quote
        self._widths = range(max(least_cells, 2), len(header.names) + 2)  # a row may end in a delimiter
        positions = dict(zip(request.columns, header.positions, strict=True))
        self._times = [at for name, at in positions.items() if name in request.source.time[:1]]
        self._header_text = header_text.strip().encode()
        self._read_again = 0
        self.quote_ran_out = False
        self._plain = _PlainReader(header.names, positions, self._delimiter, self._quote)

    def _after(self, line: int, remaining: Iterator[Block]) -> Iterator[Block]:
        for block in remaining:
            self.last_whole_line = block.last_whole_line
            if (rest := block.after(line)).count:
                yield rest

    def batches(self) -> Iterator[Batch]:
        for block in self._body:
            plain = self._plain.read(block)
            if len(plain.numbers) == block.count:
                yield plain.batch()
            else:
                yield from self._irregular(block, plain)

    def _irregular(self, block: Block, plain: _PlainLines) -> Iterator[Batch]:
        """A plain line is passed over where a record begins with it. Inside a quoted cell, it is part of that."""
        builder, waiting, number = BatchBuilder(self._request), deque(block.lines()), block.first
        run_ends = plain.run_ends()
        passed: list[range] = []
        taken: list[str] = []
        unfinished, ran_out = block.unfinished, False

        def feed() -> Iterator[str]:
            nonlocal unfinished, ran_out
            size = 0
            while True:
                if not waiting:
                    if not (more := next(self._body, None)):
                        ran_out = True
                        return
                    waiting.extend(more.lines())
                    unfinished = more.unfinished
                size = size + len(waiting[0]) if taken else len(waiting[0])
                if size > LONGEST_LINE + 2:
                    raise SourceError(
                        Message("line {line:d} opens a quote whose field {why}", line=number, why=TOO_LONG)
                    )
                taken.append(waiting.popleft())
                yield taken[-1]

        reader = None
        try:
            while waiting:
                if number - block.first < block.count and (run := range(number, run_ends[number - block.first])):
                    passed.append(run)
                    for _ in run:
                        waiting.popleft()
                    number = run.stop
                    continue
                reader = reader or rows(feed(), self._delimiter, self._quote, strict=True)
                taken.clear()
                try:
                    self._add(builder, next(reader), number, taken)
                    number += len(taken)
                except csv.Error:
                    self._add_misquoted(builder, number, taken)
                    waiting.extendleft(reversed(taken[1:]))
                    reader, number = None, number + 1
                if builder.full and not unfinished:
                    yield plain.merged(passed, builder.build())
                    builder, passed = BatchBuilder(self._request), []
        except SourceError:
            yield plain.merged(passed, builder.build())
            raise
        # A record that runs into the file's last line cannot be taken up again from that line.
        self.quote_ran_out |= ran_out or unfinished != block.unfinished
        yield plain.merged(passed, builder.build(block.unfinished))

    def _add(self, builder: BatchBuilder, cells: list[str], number: int, lines: list[str]) -> None:
        if not "".join(cells).strip():
            return
        if self._swallows(lines):
            raise csv.Error(_SWALLOWS)
        text = "".join(lines).rstrip("\r\n")
        if "\0" in text:
            builder.add_garbled(HAS_NUL, number, text, self._wanted(cells))
            return
        names, ragged = self._header.names, None
        if len(cells) != len(names) and (len(cells) < self._least_cells or "".join(cells[len(names) :]).strip()):
            if len(lines) > 1:
                raise csv.Error("two stray quotes have joined several records")
            ragged = _ragged(len(cells), len(names))
        if self._header_text and cells[1:] == names[1:] and cells[0].lstrip("\ufeff") == names[0]:
            builder.skipped += 1
        else:
            builder.add(self._wanted(cells), number, text, ragged)

    def _add_misquoted(self, builder: BatchBuilder, number: int, lines: list[str]) -> None:
        """Only the first line is lost; the lines that its quote swallowed are read again."""
        text = lines[0].rstrip("\r\n")
        if len(lines) == 1 and (cells := _despite_stray_quotes(text, self._delimiter, len(self._header.names))):
            self._add(builder, cells, number, lines)
            return
        reason = _SWALLOWS if self._swallows(lines) else _MISQUOTED
        builder.add_garbled(reason, number, text, self._wanted(next(rows([text], self._delimiter))))
        self._read_again += sum(map(len, lines[1:]))
        if self._read_again > _MOST_READ_AGAIN:
            raise SourceError(Message('line {line:d}: too many quotes are never closed. Try `quote = ""`', line=number))

    def _swallows(self, lines: list[str]) -> bool:
        return len(lines) > 1 and _swallows_records(lines, self._delimiter, self._widths, self._times)

    def _wanted(self, cells: list[str]) -> list[str]:
        return [cells[at] if at < len(cells) else "" for at in self._header.positions]


def _despite_stray_quotes(text: str, delimiter: str, width: int) -> list[str] | None:
    """The cells of a line that the strict reader refuses, if there is no doubt where they end."""
    cells: list[str] = next(rows([text + "\n"], delimiter))
    mark = re.escape(delimiter)
    if re.fullmatch(rf'(?:(?:{_QUOTED}|[^"{mark}]*+)(?:{mark}|$))*+', text):
        return cells  # only spaces after a closing quote
    if len(cells) != width or cells[-1].endswith("\n"):  # a quote that stays open may be a row cut short
        return None
    written = text.split(delimiter)
    if len(written) != width:
        return cells
    # A stray quote stays in its cell, so that `"1"2` is not 12.
    return [cell if re.fullmatch(_QUOTED, own) else own for cell, own in zip(cells, written, strict=True)]


def _swallows_records(lines: Sequence[str], delimiter: str, widths: range, times: Sequence[int]) -> bool:
    """`lines` were read as one row. `times` are the positions at which every record has a digit."""

    def is_record(line: str) -> bool:
        splits = (line.split(delimiter), next(rows([line], delimiter)))
        return any(len(cells) in widths and all(re.search(r"\d", cells[at]) for at in times) for cells in splits)

    # The last line has a whole row's cells anyway if the line break is in the first cell.
    return any(map(is_record, lines[1:-1])) or (is_record(lines[0]) and is_record(lines[-1]))
