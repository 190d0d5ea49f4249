"""Text logs: a regular expression's named groups are the columns."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recon.sources.formats.batch import Batch, BatchBuilder, Request
from recon.sources.formats.lines import FEWEST_LINES, Block, Rows, at_rows, blocks, line_array, numbered, woven
from recon.sources.formats.text_entries import Entries, Entry, Patterns
from recon.sources.places.content import Content

# Spells a Python regular expression for RE2, if it can mean the same there for one line of ASCII.

_PLACES = {
    "AT_BEGINNING": "^",
    "AT_BEGINNING_STRING": "^",
    "AT_END": "$",
    "AT_END_STRING": "$",
    "AT_BOUNDARY": r"\b",
    "AT_NON_BOUNDARY": r"\B",
}


class _NotTheSame(Exception):
    pass


@dataclass(frozen=True)
class Re2:
    test: str  # without groups
    groups: str  # each of the wanted ones is called g and its number
    twice: str | None  # finds at least the lines with a second match, if there can be any


@lru_cache(maxsize=256)
def in_re2(pattern: re.Pattern[str], wanted: frozenset[int] = frozenset()) -> Re2 | None:
    tree = _parser.parse(pattern.pattern, pattern.flags)
    try:
        test, groups = (_spelled(tree, pattern.flags, each) for each in ((), wanted))
        twice = f"{test}(?s:.*){test}"
        for each in (groups, twice):  # RE2 has limits of size
            pc.match_substring_regex(pa.array([b""]), each)
    except (_NotTheSame, pa.ArrowInvalid, RecursionError):
        return None
    only_once = test.startswith("^") and tree.getwidth()[0] > 0
    return Re2(test, groups, None if only_once else twice)


def _spelled(tree: Any, flags: int, wanted: Collection[int], repeated: bool = False) -> str:
    parts = []
    for kind, value in tree:
        if kind.name in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            parts.append(_characters(kind, value, flags))
        elif kind.name == "AT" and value.name in _PLACES:
            parts.append(_PLACES[value.name])
        elif kind.name == "BRANCH":
            parts.append(f"(?:{'|'.join(_spelled(each, flags, wanted, repeated) for each in value[1])})")
        elif kind.name == "SUBPATTERN":
            group, added, removed, inner = value
            if repeated and group in wanted:  # the two may keep the text of different rounds
                raise _NotTheSame
            if added & (re.ASCII | re.UNICODE):  # Python's search does not always heed these within a pattern
                raise _NotTheSame
            opening = f"(?P<g{group}>" if group in wanted else "(?:"
            parts.append(f"{opening}{_spelled(inner, (flags | added) & ~removed, wanted, repeated)})")
        elif kind.name in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, inner = value
            if not most or not inner.getwidth()[0]:  # they differ in when an empty round ends a loop
                raise _NotTheSame
            count = f"{{{least},{'' if most == _parser.MAXREPEAT else most}}}{'?' * (kind.name == 'MIN_REPEAT')}"
            parts.append(f"(?:{_spelled(inner, flags, wanted, repeated or most > 1)}){count}")
        else:
            raise _NotTheSame
    return "".join(parts)


def _characters(kind: Any, value: Any, flags: int) -> str:
    """Python is asked for each one, so no class and no flag can be understood differently."""
    one = _compiler.compile(_parser.SubPattern(_parser.State(), [(kind, value)]), flags)
    codes = [code for code in range(128) if one.match(chr(code))] or [0xFF]  # RE2 has no empty class
    return "[" + "".join(rf"\x{code:02x}" for code in codes) + "]"


# Reads a text log's plain lines as columns: those in ASCII that are filtered, or give exactly one record.


@dataclass(frozen=True)
class _Pattern:
    re2: Re2
    groups: dict[str, int | None]  # by column


@dataclass(frozen=True)
class TextColumns:
    request: Request
    select: Re2 | None
    patterns: Sequence[_Pattern]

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
            fits = groups.is_valid().to_numpy(False)
            batches.append(_batch(pattern, groups.drop_null(), lines, rows[fits], block.first))
            rows = rows[~fits]
        return batches, np.sort(np.concatenate([*left, rows]))


def text_columns(request: Request, patterns: Patterns) -> TextColumns | None:
    """Nothing if a line's meaning depends on other lines, or on what only Python's expressions can do."""
    source = request.source
    select = in_re2(patterns.select) if source.select else None
    if source.entry_start or source.context or (source.select and not select):
        return None
    spelled = [_pattern(each, dict(zip(request.columns, patterns.wanted, strict=True))) for each in patterns.patterns]
    return TextColumns(request, select, list(filter(None, spelled))) if all(spelled) else None


def _pattern(pattern: re.Pattern[str], names: dict[str, str]) -> _Pattern | None:
    groups = {column: pattern.groupindex.get(name) for column, name in names.items()}
    re2 = in_re2(pattern, frozenset(filter(None, groups.values())))
    return _Pattern(re2, groups) if re2 and any(groups.values()) else None


def _plain(block: Block, lines: pa.Array) -> NDArray[np.bool_]:
    """Not blank, and ASCII without NUL."""
    all_ascii = block.data.isascii() and b"\0" not in block.data
    plain = _found(lines, r"^[\x01-\x20]*[!-\x7f]" + ("" if all_ascii else r"[\x01-\x7f]*$"))
    plain[[number - block.first for number in block.miscoded if number >= block.first]] = False
    return plain


def _found(lines: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(lines, pattern).to_numpy(False))


def _batch(pattern: _Pattern, groups: pa.Array, lines: pa.Array, rows: Rows, first: int) -> Batch:
    columns = {
        name: groups.field(f"g{group}").view(pa.string()) if group else pa.repeat("", len(rows))
        for name, group in pattern.groups.items()
    }
    return Batch(columns, pa.array(rows + first, pa.int64()), lambda row: lines[rows[row]].as_py().decode())


# Text logs: a regular expression's named groups are the columns.


def read(content: Content, request: Request) -> Iterator[Batch]:
    """What may still grow comes last, as unfinished: the last entry, and a last line without line end."""
    patterns, entries = Patterns(request), Entries(request)
    half_line: Block | None = None
    resume_at = 0
    for block in blocks(content, request, keep_miscoded=True):
        if block.unfinished:
            half_line = block
            continue
        if block.count >= FEWEST_LINES and (columns := text_columns(request, patterns)):
            resume_at = block.last_whole_line
            yield from _in_columns(block.after(request.after_line), columns, patterns, resume_at)
            continue
        complete = entries.take(block)
        resume_at = entries.open_since - 1 if entries.open_since else block.last_whole_line
        yield from _batches(complete, patterns, request, False, resume_at)
    if half_line or entries.open_since:
        last = chain(entries.take(half_line) if half_line else [], entries.close())
        yield from _batches(last, patterns, request, True, resume_at)


def _in_columns(block: Block, columns: TextColumns, patterns: Patterns, resume_at: int) -> Iterator[Batch]:
    lines = line_array(block)
    batches, left = columns.read(block, lines)
    others = (
        Entry(number, line.rstrip("\r\n"), None, False, number in block.miscoded)
        for number, line in numbered(lines, left, block.first)
        if line.strip()
    )
    return woven(batches, _batches(others, patterns, columns.request, False, resume_at))


def _batches(
    entries: Iterable[Entry], patterns: Patterns, request: Request, unfinished: bool, resume_at: int
) -> Iterator[Batch]:
    builder = BatchBuilder(request)
    for entry in entries:
        records = patterns.records(entry)
        if records is None:
            builder.skipped += 1
        elif isinstance(records, str):
            builder.add_garbled(records, entry.line, entry.text)
        else:
            for cells in records:
                if builder.full:
                    yield builder.build(unfinished)
                    builder = BatchBuilder(request)
                builder.add_one_of_many(cells, entry.line, entry.text)
    yield builder.build(unfinished, resume_at)
