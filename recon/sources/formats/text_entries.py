"""Gathers a text log's lines into entries, and finds the records in each."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from recon.config.source import Source
from recon.errors import SourceError
from recon.sources.formats.batch import LONGEST_LINE, TOO_LONG, Request, folded, positions_in
from recon.sources.formats.lines import HAS_NUL, Block, not_in_encoding

# Gathers a text log's lines into entries, each with the header that it stands under.


@dataclass(slots=True)
class Entry:
    line: int  # its first
    text: str
    context: Mapping[str, str] | None  # the groups of the last match of `context`, if there was one
    is_header: bool  # `context` matches its first line
    miscoded: bool  # it has a byte outside the encoding
    headless: bool = False  # its lines continue an entry that this file does not begin


class Entries:
    """Takes a file's blocks in order. Lines that were read before only give their `context`."""

    def __init__(self, request: Request) -> None:
        source = request.source
        self._start = re.compile(source.entry_start) if source.entry_start else None
        self._header = re.compile(source.context) if source.context else None
        self._after_line = request.after_line
        self._context: Mapping[str, str] | None = None
        self._open: Entry | None = None
        self._text = io.StringIO()

    @property
    def open_since(self) -> int | None:
        """The first line of the entry that later lines may still continue."""
        return self._open.line if self._open else None

    def take(self, block: Block) -> list[Entry]:
        """The entries that are complete with this block."""
        block = block if self._header else block.after(self._after_line)
        complete = []
        for number, line in enumerate(block.lines(), block.first):
            line = line.rstrip("\r\n")
            header = self._header.search(line) if self._header else None
            if header:
                self._context = header.groupdict("")
            if number > self._after_line:
                complete += self._add(Entry(number, line, self._context, bool(header), number in block.miscoded))
        return complete

    def close(self) -> list[Entry]:
        """Ends the open entry, if there is one."""
        entry, text = self._open, self._text.getvalue().rstrip("\n")
        self._open, self._text = None, io.StringIO()
        if not (entry and text.strip()):
            return []
        entry.text = text
        return [entry]

    def _add(self, line: Entry) -> list[Entry]:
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

    def _begin(self, line: Entry) -> list[Entry]:
        complete = self.close()
        self._open = line
        self._text.write(line.text)
        return complete

    def _continue(self, entry: Entry, line: Entry) -> None:
        if self._text.tell() + len(line.text) >= LONGEST_LINE:
            raise SourceError(f"the entry that begins in line {entry.line} {TOO_LONG}. Check `entry_start`")
        self._text.write(f"\n{line.text}")
        entry.miscoded |= line.miscoded


# Finds the records in an entry of a text log.

_NO_MATCH = "`pattern` does not match. `select` says which lines are records"
_HEADLESS = "no line above it matches `entry_start`. It may be the rest of an entry in the file before"
_NO_HEADER = "no line above it matches `context`"
_SEVERAL_KEYS = "`pattern` matches several keys. Set `repeat = true` to read all, or `repeat = false` for the first"

Cells = Sequence[str]


class Patterns:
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

    def records(self, entry: Entry) -> Iterable[Cells] | str | None:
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

    def _is_selected_as_header(self, entry: Entry) -> bool:
        """If `select` picks it for something beyond the header, it was meant as a record."""
        return any(self.select.search(header[0]) for header in self._context.finditer(entry.text))

    def _matched(self, entry: Entry, first: re.Match[str], later: Iterator[re.Match[str]]) -> Iterable[Cells] | str:
        if self._needs_header and entry.context is None:
            return _NO_HEADER
        if self._repeat:
            return (self._cells(entry, found) for found in chain([first], later) if found is first or found[0])
        for found in later if self._repeat is None else ():
            if any(key := self._key(found)) and key != self._key(first):
                return _SEVERAL_KEYS
        return [self._cells(entry, first)]

    def _cells(self, entry: Entry, found: re.Match[str]) -> Cells:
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
