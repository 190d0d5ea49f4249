"""Finds the records in an entry of a text log."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from recon.config.source import Source
from recon.read.formats.batch import Request, folded
from recon.read.formats.entries import Entry
from recon.read.formats.header import positions_in
from recon.read.formats.lines import HAS_NUL, not_in_encoding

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
