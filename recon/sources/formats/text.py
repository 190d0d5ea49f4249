"""Text logs: a regular expression's named groups are the columns.

Lines are gathered into entries, each under its header, and `pattern` finds the records in an entry.
"""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.config.source import Source
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.cells.columns import Flags, flags
from recon.sources.formats.batch import LONGEST_LINE, TOO_LONG, Batch, BatchBuilder, Request, folded, positions_in
from recon.sources.formats.lines import (
    FEWEST_LINES,
    HAS_NUL,
    Block,
    Rows,
    at_rows,
    blocks,
    interleaved,
    line_array,
    not_in_encoding,
    numbered,
)
from recon.sources.formats.re2_dialect import Re2, in_re2
from recon.sources.places.content import Content

_NO_MATCH = Message("`pattern` does not match. `select` says which lines are records")
_HEADLESS = Message("no line above it matches `entry_start`. It may be the rest of an entry in the file before")
_NO_HEADER = Message("no line above it matches `context`")
_SEVERAL_KEYS = Message(
    "`pattern` matches several keys. Set `repeat = true` to read all, or `repeat = false` for the first"
)

_Cells = Sequence[str]


def read(content: Content, request: Request) -> Iterator[Batch]:
    """What may still grow comes last, as unfinished: the last entry, and a last line without line end."""
    patterns, entries = _Patterns(request), _Entries(request)
    half_line: Block | None = None
    resume_at = 0
    for block in blocks(content, request, keep_miscoded=True):
        if block.unfinished:
            half_line = block
            continue
        if block.count >= FEWEST_LINES and (columns := _column_reader(request, patterns)):
            resume_at = block.last_whole_line
            yield from _in_columns(block.after(request.after_line), columns, patterns, resume_at)
            continue
        complete = entries.take(block)
        resume_at = entries.open_since - 1 if entries.open_since else block.last_whole_line
        yield from _batches(complete, patterns, request, False, resume_at)
    if half_line or entries.open_since:
        last = chain(entries.take(half_line) if half_line else [], entries.close())
        yield from _batches(last, patterns, request, True, resume_at)


# Entry by entry.


@dataclass(slots=True)
class _Entry:
    line: int  # its first
    text: str
    context: Mapping[str, str] | None  # the groups of the last match of `context`, if there was one
    is_header: bool  # `context` matches its first line
    miscoded: bool  # it has a byte outside the encoding
    headless: bool = False  # its lines continue an entry that this file does not begin


class _Entries:
    """Takes a file's blocks in order. Lines that were read before only give their `context`."""

    def __init__(self, request: Request) -> None:
        source = request.source
        self._start = re.compile(source.entry_start) if source.entry_start else None
        self._header = re.compile(source.context) if source.context else None
        self._after_line, self._trailer_line = request.after_line, request.trailer_line
        self._context: Mapping[str, str] | None = None
        self._open: _Entry | None = None
        self._text = io.StringIO()

    @property
    def open_since(self) -> int | None:
        """The first line of the entry that later lines may still continue."""
        return self._open.line if self._open else None

    def take(self, block: Block) -> list[_Entry]:
        """The entries that are complete with this block."""
        block = block if self._header else block.after(self._after_line)
        complete = []
        for number, line in enumerate(block.lines(), block.first):
            line = line.rstrip("\r\n")
            header = self._header.search(line) if self._header else None
            if header:
                self._context = header.groupdict("")
            if number > self._after_line and number != self._trailer_line:
                complete += self._add(_Entry(number, line, self._context, bool(header), number in block.miscoded))
        return complete

    def close(self) -> list[_Entry]:
        """Ends the open entry, if there is one."""
        entry, text = self._open, self._text.getvalue().rstrip("\n")
        self._open, self._text = None, io.StringIO()
        if not (entry and text.strip()):
            return []
        entry.text = text
        return [entry]

    def _add(self, line: _Entry) -> list[_Entry]:
        if self._start and self._start.search(line.text):
            return self._begin(line)
        if self._open:
            self._continue(self._open, line)
            return []
        if not line.text.strip():
            return []
        if not self._start or line.is_header:
            return [line]
        line.headless = True
        return self._begin(line)

    def _begin(self, line: _Entry) -> list[_Entry]:
        complete = self.close()
        self._open = line
        self._text.write(line.text)
        return complete

    def _continue(self, entry: _Entry, line: _Entry) -> None:
        if self._text.tell() + len(line.text) >= LONGEST_LINE:
            raise SourceError(
                Message(
                    "the entry that begins in line {line:d} {why}. Check `entry_start`", line=entry.line, why=TOO_LONG
                )
            )
        self._text.write(f"\n{line.text}")
        entry.miscoded |= line.miscoded


class _Patterns:
    """Finds the records in an entry."""

    def __init__(self, request: Request) -> None:
        source = request.source
        self._repeat = source.repeat
        self._miscoded = not_in_encoding(source.encoding)
        self.select = re.compile(source.select or "", re.DOTALL)
        self.patterns = [re.compile(each, re.DOTALL) for each in source.pattern or ()]
        self._context = re.compile(source.context or "", re.MULTILINE)
        own = [name for pattern in self.patterns for name in pattern.groupindex]
        names = list(dict.fromkeys([*own, *self._context.groupindex]))
        self.wanted = [names[at] for at in positions_in(names, request.columns)]
        self._needs_header = not set(self.wanted) <= set(own)
        self._key_groups = _key_groups(source, own)
        self._sequence = next((name for name in own if folded(name) == folded(source.sequence or "")), None)

    def running_number(self, entry: _Entry) -> str | None:
        """Of an entry that is filtered."""
        if not self._sequence:
            return None
        matches = filter(None, (pattern.search(entry.text) for pattern in self.patterns))
        return next((found.groupdict().get(self._sequence) for found in matches), None)

    def records(self, entry: _Entry) -> Iterable[_Cells] | Message | None:
        """Or why the entry is unreadable, or nothing if it is filtered."""
        if "\0" in entry.text:
            return HAS_NUL
        if entry.headless:  # `select` cannot judge it without its beginning
            return _HEADLESS
        if not self.select.search(entry.text):
            return None
        if entry.miscoded:
            return self._miscoded
        for pattern in self.patterns:
            matches = pattern.finditer(entry.text)
            if first := next(matches, None):
                return self._matched(entry, first, matches)
        return None if entry.is_header and self._is_selected_as_header(entry) else _NO_MATCH

    def _is_selected_as_header(self, entry: _Entry) -> bool:
        """If `select` picks it for something beyond the header, it was meant as a record."""
        return any(self.select.search(header[0]) for header in self._context.finditer(entry.text))

    def _matched(
        self, entry: _Entry, first: re.Match[str], later: Iterator[re.Match[str]]
    ) -> Iterable[_Cells] | Message:
        if self._needs_header and entry.context is None:
            return _NO_HEADER
        if self._repeat:
            return (self._cells(entry, found) for found in chain([first], later) if found is first or found[0])
        for found in later if self._repeat is None else ():
            if any(key := self._key(found)) and key != self._key(first):
                return _SEVERAL_KEYS
        return [self._cells(entry, first)]

    def _cells(self, entry: _Entry, found: re.Match[str]) -> _Cells:
        groups, context = found.groupdict(), entry.context or {}
        return [groups.get(name) or context.get(name, "") for name in self.wanted]

    def _key(self, found: re.Match[str]) -> list[str]:
        groups = found.groupdict("")
        return [groups.get(name, "").strip() for name in self._key_groups]


def _key_groups(source: Source, groups: Sequence[str]) -> list[str]:
    """Those that the key is made of, also by way of `derive` or `json`."""
    names = set(map(folded, source.key))
    for name, sql in reversed(source.derive.items()):
        if folded(name) in names:
            names |= set(re.findall(r"\w+", folded(sql)))
    direct = [group for at, group in enumerate(groups, 1) if names & {folded(group), f"#{at}"}]
    return direct or [group for group in groups if folded(group) == folded(source.json_column or "")]


def _batches(
    entries: Iterable[_Entry], patterns: _Patterns, request: Request, unfinished: bool, resume_at: int
) -> Iterator[Batch]:
    builder = BatchBuilder(request)
    for entry in entries:
        records = patterns.records(entry)
        if records is None:
            builder.skipped += 1
            if number := patterns.running_number(entry):
                builder.unselected.append((entry.line, number))
        elif isinstance(records, Message):
            builder.add_garbled(records, entry.line, entry.text)
        else:
            for cells in records:
                if builder.full:
                    yield builder.build(unfinished)
                    builder = BatchBuilder(request)
                builder.add_one_of_many(cells, entry.line, entry.text)
    yield builder.build(unfinished, resume_at)


# Plain lines, in columns: those in ASCII that are filtered, or give exactly one record.


@dataclass(frozen=True)
class _ColumnPattern:
    re2: Re2
    groups: dict[str, int | None]  # by column


@dataclass(frozen=True)
class _ColumnReader:
    request: Request
    select: Re2 | None
    patterns: Sequence[_ColumnPattern]

    def read(self, block: Block, lines: pa.Array) -> tuple[list[Batch], Rows]:
        """The batches, and the rows that are left to read one by one."""
        lines = pc.ascii_rtrim(lines.view(pa.string()), "\r\n").view(pa.binary())
        plain = _plain(block, lines)
        rows, left = np.flatnonzero(plain), [np.flatnonzero(~plain)]
        if self.select:
            rows = rows[_found(at_rows(lines, rows), self.select.test)]
        batches = [replace(BatchBuilder(self.request).build(), skipped=int(plain.sum()) - len(rows))]
        for pattern in self.patterns:
            if pattern.re2.twice and self.request.source.repeat is not False:
                twice = _found(at_rows(lines, rows), pattern.re2.twice)
                left.append(rows[twice])
                rows = rows[~twice]
            groups = pc.extract_regex(at_rows(lines, rows), pattern.re2.groups)
            fits = flags(groups.is_valid())
            batches.append(_batch(pattern, groups.drop_null(), lines, rows[fits], block.first))
            rows = rows[~fits]
        return batches, np.sort(np.concatenate([*left, rows]))


def _column_reader(request: Request, patterns: _Patterns) -> _ColumnReader | None:
    """Nothing if a line's meaning depends on other lines, or on what only Python's expressions can do."""
    source = request.source
    select = in_re2(patterns.select) if source.select else None
    if source.entry_start or source.context or (source.select and (source.sequence or source.trailer or not select)):
        return None
    spelled = [
        _column_pattern(each, dict(zip(request.columns, patterns.wanted, strict=True))) for each in patterns.patterns
    ]
    return _ColumnReader(request, select, list(filter(None, spelled))) if all(spelled) else None


def _in_columns(block: Block, columns: _ColumnReader, patterns: _Patterns, resume_at: int) -> Iterator[Batch]:
    lines = line_array(block)
    batches, left = columns.read(block, lines)
    others = (
        _Entry(number, line.rstrip("\r\n"), None, False, number in block.miscoded)
        for number, line in numbered(lines, left, block.first)
        if line.strip()
    )
    return interleaved(batches, _batches(others, patterns, columns.request, False, resume_at))


def _column_pattern(pattern: re.Pattern[str], names: dict[str, str]) -> _ColumnPattern | None:
    groups = {column: pattern.groupindex.get(name) for column, name in names.items()}
    re2 = in_re2(pattern, frozenset(filter(None, groups.values())))
    return _ColumnPattern(re2, groups) if re2 and any(groups.values()) else None


def _plain(block: Block, lines: pa.Array) -> Flags:
    """Not blank, and ASCII without NUL."""
    all_ascii = block.data.isascii() and b"\0" not in block.data
    plain = _found(lines, r"^[\x01-\x20]*[!-\x7f]" + ("" if all_ascii else r"[\x01-\x7f]*$"))
    plain[[number - block.first for number in block.miscoded if number >= block.first]] = False
    return plain


def _found(lines: pa.Array, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(lines, pattern))


def _batch(pattern: _ColumnPattern, groups: pa.Array, lines: pa.Array, rows: Rows, first: int) -> Batch:
    columns = {
        name: groups.field(f"g{group}").view(pa.string()) if group else pa.repeat("", len(rows))
        for name, group in pattern.groups.items()
    }
    return Batch(columns, pa.array(rows + first, pa.int64()), lambda row: lines[rows[row]].as_py().decode())
