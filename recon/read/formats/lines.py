"""Text in blocks of whole lines."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from recon.errors import SourceError
from recon.read.formats.batch import LONGEST_LINE, TOO_LONG, Request
from recon.read.places.content import Content

_LARGEST_BLOCK = LONGEST_LINE // 2  # so that only a block's last line can be too long


@dataclass(frozen=True)
class Block:
    first: int  # the number of its first line
    data: bytes  # UTF-8
    count: int
    unfinished: bool = False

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
        return Block(self.first + skip, rest, self.count - skip, self.unfinished)


def decoded(stream: IO[bytes], encoding: str | None) -> io.TextIOWrapper:
    """A wrong byte comes through as a lone surrogate, which tells where it stands."""
    name = codecs.lookup(encoding or "utf-8").name
    return io.TextIOWrapper(stream, "utf-8-sig" if name == "utf-8" else name, "surrogateescape", newline="")


def wrong_encoding(line: int, encoding: str | None) -> SourceError:
    return SourceError(
        f"line {line} is not {encoding or 'UTF-8'} text. Set `encoding` to the file's own, "
        'such as "cp1252" or "utf-16"'
    )


def count_lines(data: bytes) -> int:
    ends = data.count(b"\n")
    return ends + data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else ends


def blocks(content: Content, request: Request) -> Iterator[Block]:
    """About `chunk_size` lines at a time. A last line without line end is a block of its own."""
    line, size, encoding = 1, min(request.chunk_size * 32, 2**16), request.source.encoding
    with content.stream() as stream:
        reader = decoded(stream, encoding)
        while True:
            data, fault = _next_lines(reader, size)
            whole = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
            if whole:
                count = count_lines(data[:whole])
                yield Block(line, data[:whole], count)
                line += count
                size = min(request.chunk_size * whole // count, _LARGEST_BLOCK)
            if fault == TOO_LONG:
                raise SourceError(f"line {line} {TOO_LONG}")
            if fault and not content.broken:
                raise wrong_encoding(line, encoding)
            if whole < len(data) or not data:
                break
        if data and not content.broken and not content.has_grown:
            yield Block(line, data[whole:], 1, unfinished=True)


def _next_lines(reader: io.TextIOWrapper, size: int) -> tuple[bytes, str | None]:
    """Up to a line end, or else up to a fault."""
    try:
        text = reader.read(size)
        begun = len(text) - max(text.rfind("\n"), text.rfind("\r")) - 1
        rest = reader.readline(LONGEST_LINE + 2)
        if begun + len(rest.rstrip("\r\n")) > LONGEST_LINE:
            return text.encode(), TOO_LONG
        return (text + rest).encode(), None
    except UnicodeEncodeError as error:
        return error.object[: error.start].encode(), "encoding"
    except UnicodeError:
        return b"", "encoding"
