"""Gathers a text log's lines into entries, each with the header that it stands under."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass

from recon.errors import SourceError
from recon.read.formats.batch import LONGEST_LINE, TOO_LONG, Request
from recon.read.formats.lines import Block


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
