"""CSV. The lines that plain_csv.py does not take go through `csv`, which knows true line numbers."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from recon.errors import SourceError
from recon.read.formats.batch import LONGEST_LINE, TOO_LONG, Batch, BatchBuilder, Request
from recon.read.formats.header import SEARCHED_LINES, Header, find_header, positions_in, unless_a_record
from recon.read.formats.lines import HAS_NUL, Block, blocks
from recon.read.formats.plain_csv import PlainLines, PlainReader
from recon.read.formats.quoting import MISQUOTED, SWALLOWS, despite_stray_quotes, rows, swallows_records
from recon.read.places.content import Content

DELIMITERS = ",;\t|"
_HEADER_LINES = 10  # a header cell may hold line breaks
_DROP_FOOTER = "`where` can drop a footer, such as where = \"Date not like 'Total%'\""
_MOST_READ_AGAIN = 2 * LONGEST_LINE

csv.field_size_limit(2 * LONGEST_LINE + 2)

Place = tuple[str, int, int]  # the delimiter, and how many lines come before the header and up to its end


def read(content: Content, request: Request) -> Iterator[Batch]:
    remaining = blocks(content, request)
    head, problem = _head(remaining)
    lines = [line for block in head for line in block.lines()]
    try:
        header = locate_header(lines, request)
    except SourceError as error:
        raise problem or error from None
    _, above, end = header.place
    if "\0" in "".join(lines[:end]):
        raise SourceError(f"in or above its header, {HAS_NUL}")
    preamble = "".join(lines[:above]).rstrip("\r\n")
    table = _Table(request, header, "".join(lines[above:end]), chain(head, remaining))
    for batch in table.batches():
        yield replace(batch, preamble=preamble)
    if problem:
        raise problem
    yield BatchBuilder(request).build(resume_at=None if table.quote_ran_out else table.last_whole_line)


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


def candidates(lines: Sequence[str], delimiters: str, quote: str = '"') -> Iterator[tuple[list[str], Place]]:
    for at in range(min(len(lines), SEARCHED_LINES)):
        splits = []
        for delimiter in delimiters:
            reader = rows(lines[at : at + _HEADER_LINES], delimiter, quote)
            splits.append((next(reader), (delimiter, at, at + reader.line_num)))
        yield from sorted(splits, key=lambda split: -len(split[0]))


def locate_header(lines: Sequence[str], request: Request) -> Header[Place]:
    source = request.source
    found = candidates(lines, source.delimiter or DELIMITERS, source.quote)
    if source.columns:
        fitting = (place[0] for cells, place in found if len(cells) >= len(source.columns))
        delimiter = next(fitting, source.delimiter or ",")
        return Header(source.columns, positions_in(source.columns, request.columns), (delimiter, 0, 0))
    if not any(line.strip() for line in lines):
        raise SourceError("it is empty, without even a header")
    if "\x00" in lines[0]:
        raise SourceError('it is not plain text. Set `format`, or an `encoding` such as "utf-16-le"')
    return unless_a_record(find_header(found, request.columns), request)


class _Table:
    def __init__(self, request: Request, header: Header[Place], header_text: str, blocks: Iterator[Block]) -> None:
        self._request, self._header = request, header
        self._body = self._after(max(header.place[2], request.after_line), blocks)
        self.last_whole_line = 0
        self._delimiter = header.place[0]
        self._quote = request.source.quote
        self._widths = range(max(header.least_cells, 2), len(header.names) + 2)  # a row may end in a delimiter
        positions = dict(zip(request.columns, header.positions, strict=True))
        self._times = [at for name, at in positions.items() if name in request.source.time[:1]]
        self._header_text = header_text.strip().encode()
        self._read_again = 0
        self.quote_ran_out = False
        self._plain = PlainReader(header.names, positions, self._delimiter, self._quote)

    def _after(self, line: int, blocks: Iterator[Block]) -> Iterator[Block]:
        for block in blocks:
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

    def _irregular(self, block: Block, plain: PlainLines) -> Iterator[Batch]:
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
                    raise SourceError(f"line {number} opens a quote whose field {TOO_LONG}")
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
            raise csv.Error(SWALLOWS)
        text = "".join(lines).rstrip("\r\n")
        if "\0" in text:
            builder.add_garbled(HAS_NUL, number, text, self._wanted(cells))
            return
        names, ragged = self._header.names, None
        if len(cells) != len(names) and (len(cells) < self._header.least_cells or "".join(cells[len(names) :]).strip()):
            if len(lines) > 1:
                raise csv.Error("two stray quotes have joined several records")
            ragged = f"the row has {len(cells)} cells, not {len(names)}. {_DROP_FOOTER}"
        if self._header_text and cells[1:] == names[1:] and cells[0].lstrip("\ufeff") == names[0]:
            builder.skipped += 1
        else:
            builder.add(self._wanted(cells), number, text, ragged)

    def _add_misquoted(self, builder: BatchBuilder, number: int, lines: list[str]) -> None:
        """Only the first line is lost; the lines that its quote swallowed are read again."""
        text = lines[0].rstrip("\r\n")
        if len(lines) == 1 and (cells := despite_stray_quotes(text, self._delimiter, len(self._header.names))):
            self._add(builder, cells, number, lines)
            return
        reason = SWALLOWS if self._swallows(lines) else MISQUOTED
        builder.add_garbled(reason, number, text, self._wanted(next(rows([text], self._delimiter))))
        self._read_again += sum(map(len, lines[1:]))
        if self._read_again > _MOST_READ_AGAIN:
            raise SourceError(f'line {number}: too many quotes are never closed. Try `quote = ""`')

    def _swallows(self, lines: list[str]) -> bool:
        return len(lines) > 1 and swallows_records(lines, self._delimiter, self._widths, self._times)

    def _wanted(self, cells: list[str]) -> list[str]:
        return [cells[at] if at < len(cells) else "" for at in self._header.positions]
