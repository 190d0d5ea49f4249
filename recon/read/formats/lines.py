"""Text in blocks of whole lines."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO

from recon.errors import SourceError
from recon.read.formats.batch import LONGEST_LINE, TOO_LONG, Request
from recon.read.places.content import Content

_LARGEST_BLOCK = LONGEST_LINE // 2  # so that only a block's last line can be too long
_STRAY = re.compile("[\udc00-\udcff]")
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(256)}
HAS_NUL = 'it holds a NUL byte: the file is damaged, is no text, or needs an `encoding` such as "utf-16-le"'


def _mark_stray(error: UnicodeError) -> tuple[str, int]:
    """As "surrogateescape", which gives up on UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("recon.stray", _mark_stray)


@dataclass(frozen=True)
class Block:
    first: int  # the number of its first line
    data: bytes  # UTF-8
    count: int
    unfinished: bool = False
    miscoded: frozenset[int] = frozenset()  # the numbers of the lines with a byte outside the encoding

    @property
    def last_whole_line(self) -> int:
        return self.first + self.count - (2 if self.unfinished else 1)

    def lines(self) -> list[str]:
        """With their line ends."""
        return [line.decode() for line in self.data.splitlines(keepends=True)]

    def after(self, line: int) -> "Block":
        skip = min(max(line - self.first + 1, 0), self.count)
        if not skip:
            return self
        rest = b"".join(self.data.splitlines(keepends=True)[skip:]) if skip < self.count else b""
        return replace(self, first=self.first + skip, data=rest, count=self.count - skip)


def decoded(stream: IO[bytes], encoding: str | None) -> io.TextIOWrapper:
    """A wrong byte comes through as a lone surrogate, which tells where it stands."""
    name = codecs.lookup(encoding or "utf-8").name
    return io.TextIOWrapper(stream, "utf-8-sig" if name == "utf-8" else name, "recon.stray", newline="")


def not_in_encoding(encoding: str | None) -> str:
    return f'not {encoding or "UTF-8"} text. Set `encoding` to the file\'s own, such as "cp1252" or "utf-16"'


def wrong_encoding(line: int, encoding: str | None) -> SourceError:
    return SourceError(f"line {line} is {not_in_encoding(encoding)}")


def count_lines(data: bytes) -> int:
    ends = data.count(b"\n")
    return ends + data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else ends


def blocks(content: Content, request: Request, keep_miscoded: bool = False) -> Iterator[Block]:
    """About `chunk_size` lines at a time. A last line without line end is a block of its own.

    NULs at the start are skipped; a format must take any other line with one for unreadable (`HAS_NUL`).
    A byte outside the encoding fails the file, unless the format asks to find such lines in `Block.miscoded`.
    """
    line, size, encoding = 1, min(request.chunk_size * 32, 2**16), request.source.encoding
    with content.stream() as stream:
        reader = decoded(stream, encoding)
        while True:
            try:
                text, too_long = _next_lines(reader, size, at_start=line == 1)
            except UnicodeError:  # UTF-16 without its BOM
                raise wrong_encoding(line, encoding) from None
            if line == 1 and text.startswith("PK\x03\x04"):
                raise SourceError("it is a zip or an Excel workbook. Let its name end in .zip or .xlsx")
            stray = None if keep_miscoded or text.isascii() else _STRAY.search(text)
            text = text[: stray.start()] if stray else text
            whole = max(text.rfind("\n"), text.rfind("\r")) + 1
            if whole:
                block = _block(line, text[:whole])
                yield block
                line += block.count
                size = min(request.chunk_size * len(block.data) // block.count, _LARGEST_BLOCK)
            if stray and not content.broken:
                raise wrong_encoding(line, encoding)
            if too_long:
                raise SourceError(f"line {line} {TOO_LONG}")
            if stray or whole < len(text) or not text:
                break
        if text and not content.broken and not content.has_grown:
            yield replace(_block(line, text[whole:]), count=1, unfinished=True)


def _block(first: int, text: str) -> Block:
    try:
        data, miscoded = text.encode(), frozenset[int]()
    except UnicodeEncodeError:
        # As Latin-1, so that a `select` with an umlaut still finds its lines, and they are reported.
        data = text.translate(_AS_LATIN_1).encode(errors="replace")
        lines = enumerate(io.StringIO(text, newline=""), first)
        miscoded = frozenset(number for number, line in lines if _STRAY.search(line))
    return Block(first, data, count_lines(data), miscoded=miscoded)


def _next_lines(reader: io.TextIOWrapper, size: int, at_start: bool) -> tuple[str, bool]:
    """Up to a line end, or else up to a line that is too long."""
    text = reader.read(size)
    if at_start and text.startswith("\0"):
        text = _after_nuls(text, reader)
    begun = len(text) - max(text.rfind("\n"), text.rfind("\r")) - 1
    rest = reader.readline(LONGEST_LINE + 2)
    if begun + len(rest.rstrip("\r\n")) > LONGEST_LINE:
        return text, True
    return text + rest, False


def _after_nuls(text: str, reader: io.TextIOWrapper) -> str:
    """After copytruncate, a writer goes on at its old place, and leaves a hole as large as the old log."""
    while text == "\0" * len(text):
        if not (text := reader.read(2**16)):
            raise SourceError("it holds nothing but NUL bytes, as a crash or an unfinished copy leaves them")
    return text.lstrip("\0")
