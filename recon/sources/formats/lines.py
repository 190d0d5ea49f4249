"""For the formats that go by lines: a file in blocks of whole lines, and a block as a column."""

import codecs
import io
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats.batch import LONGEST_LINE, TOO_LONG, Batch, Request, concatenated
from recon.sources.places.content import Content

_LARGEST_BLOCK = LONGEST_LINE // 2  # so that only a block's last line can be too long
_STRAY = re.compile("[\udc00-\udcff]")
_LINE_END = re.compile(b"[\r\n]")
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(256)}
HAS_NUL = Message('it holds a NUL byte: the file is damaged, is no text, or needs an `encoding` such as "utf-16-le"')

FEWEST_LINES = 100  # to read as columns: fewer are read sooner than a pattern is compiled
Rows = NDArray[np.intp]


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


def blocks(content: Content, request: Request, keep_miscoded: bool = False) -> Generator[Block, None, None]:
    """About `chunk_size` lines at a time. A last line without line end is a block of its own.

    NULs at the start are skipped; a format must take any other line with one for unreadable (`HAS_NUL`).
    A byte outside the encoding fails the file, unless the format asks to find such lines in `Block.miscoded`.
    """
    line, size, encoding = 1, min(request.chunk_size * 32, 2**16), request.source.encoding
    is_utf8 = codecs.lookup(encoding or "utf-8").name in ("utf-8", "utf-8-sig")
    # The error handler that marks the wrong bytes in a block, if it may have any.
    strays = None if not keep_miscoded else "recon.stray" if is_utf8 else "surrogatepass"
    with content.stream() as stream:
        reader = stream if is_utf8 else io.BufferedReader(_AsUtf8(decoded(stream, encoding)), 2**16)
        assert isinstance(reader, io.BufferedReader)
        while True:
            try:
                data = _start(reader, size, is_utf8) if line == 1 else reader.read(size)
                data, too_long = _to_line_end(data, reader)
            except UnicodeError:  # UTF-16 without its BOM
                raise wrong_encoding(line, encoding) from None
            if line == 1 and data.startswith(b"PK\x03\x04"):
                raise SourceError(Message("it is a zip or an Excel workbook. Let its name end in .zip or .xlsx"))
            stray = None if keep_miscoded else _first_stray(data)
            data = data[:stray]
            whole = _after_last_line_end(data)
            if whole:
                block = _block(line, data[:whole], strays)
                yield block
                line += block.count
                size = min(request.chunk_size * len(block.data) // block.count, _LARGEST_BLOCK)
            if stray is not None and not content.broken:
                raise wrong_encoding(line, encoding)
            if too_long:
                raise SourceError(Message("line {line:d} {why}", line=line, why=TOO_LONG))
            if stray is not None or whole < len(data) or not data:
                break
        if data and not content.broken and not content.has_grown:
            yield replace(_block(line, data[whole:], strays), count=1, unfinished=True)


def _start(reader: io.BufferedReader, size: int, may_have_bom: bool) -> bytes:
    """After copytruncate, a writer goes on at its old place, and leaves a hole as large as the old log."""
    data = reader.read(size).removeprefix(codecs.BOM_UTF8 if may_have_bom else b"")
    while data and data == bytes(len(data)):
        if not (data := reader.read(2**16)):
            raise SourceError(Message("it holds nothing but NUL bytes, as a crash or an unfinished copy leaves them"))
    return data.lstrip(b"\0")


def _to_line_end(data: bytes, reader: io.BufferedReader) -> tuple[bytes, bool]:
    """With the rest of its last line. If that line is too long, without the whole of it."""
    whole, parts = _after_last_line_end(data), [data]
    length, ended = len(data) - whole, False
    while not ended and (ahead := reader.peek()):
        end = _LINE_END.search(ahead)
        length, ended = length + (end.start() if end else len(ahead)), bool(end)
        if length > LONGEST_LINE:
            return data[:whole], True
        parts.append(reader.read(end.end() if end else len(ahead)))
    if parts[-1].endswith(b"\r") and reader.peek().startswith(b"\n"):
        parts.append(reader.read(1))
    return b"".join(parts), False


def _after_last_line_end(data: bytes) -> int:
    feed = data.rfind(b"\n")
    return max(feed, data.rfind(b"\r", feed + 1)) + 1


def _block(first: int, data: bytes, strays: str | None) -> Block:
    miscoded = frozenset[int]()
    if strays and _first_stray(data) is not None:
        text = data.decode(errors=strays)
        # As Latin-1, so that a `select` with an umlaut still finds its lines, and they are reported.
        data = text.translate(_AS_LATIN_1).encode(errors="replace")
        lines = enumerate(io.StringIO(text, newline=""), first)
        miscoded = frozenset(number for number, line in lines if _STRAY.search(line))
    return Block(first, data, _count_lines(data), miscoded=miscoded)


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    ends = codes == ord("\n")
    if b"\r" in data:
        returns = codes == ord("\r")
        returns[:-1] &= ~ends[1:]
        ends |= returns
    return int(np.count_nonzero(ends))


# Encodings.


def decoded(stream: IO[bytes], encoding: str | None) -> io.TextIOWrapper:
    """A wrong byte comes through as a lone surrogate, which tells where it stands."""
    name = codecs.lookup(encoding or "utf-8").name
    return io.TextIOWrapper(stream, "utf-8-sig" if name == "utf-8" else name, "recon.stray", newline="")


def _mark_stray(error: UnicodeError) -> tuple[str, int]:
    """As "surrogateescape", which gives up on UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("recon.stray", _mark_stray)


def not_in_encoding(encoding: str | None) -> Message:
    return Message(
        'not {name} text. Set `encoding` to the file\'s own, such as "cp1252" or "utf-16"', name=encoding or "UTF-8"
    )


def wrong_encoding(line: int, encoding: str | None) -> SourceError:
    return SourceError(Message("line {line:d} is {why}", line=line, why=not_in_encoding(encoding)))


def _first_stray(data: bytes) -> int | None:
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError as error:
        return error.start
    return None


class _AsUtf8(io.RawIOBase):
    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text, self._waiting = text, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._waiting or self._text.read(2**14).encode(errors="surrogatepass")
        size = min(len(data), len(buffer))
        buffer[:size], self._waiting = data[:size], data[size:]
        return size


# Reading most lines of a block as columns, and the others one by one.


def line_array(block: Block) -> pa.Array:
    """As bytes, with their line ends. RE2 takes each byte for a character then, which is faster."""
    ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n")) + 1
    if len(ends) != block.count:  # some end in CR alone
        return pa.array(block.data.splitlines(keepends=True), pa.binary())
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    return pa.Array.from_buffers(pa.binary(), block.count, [None, pa.py_buffer(offsets), pa.py_buffer(block.data)])


def at_rows(lines: pa.Array, rows: Rows) -> pa.Array:
    return lines if len(rows) == len(lines) else lines.take(rows)


def numbered(lines: pa.Array, rows: Rows, first: int) -> Iterator[tuple[int, str]]:
    return zip((rows + first).tolist(), lines.take(rows).view(pa.string()).to_pylist(), strict=True)


def in_line_order(parts: Sequence[Batch]) -> Batch:
    """One batch. All but its rows and its count of skipped lines is as in the last part."""
    filled = [part for part in parts if len(part.lines)]
    whole = concatenated(filled or parts[-1:])
    if len(filled) > 1:
        whole = taken(whole, np.argsort(whole.lines.to_numpy(), kind="stable"))
    first_named = min((part for part in filled if part.found), key=_first_record, default=whole)
    skipped = sum(part.skipped for part in parts)
    return replace(whole, skipped=skipped, found=first_named.found, resume_at=parts[-1].resume_at)


def interleaved(fast: Sequence[Batch], slow: Iterable[Batch]) -> Iterator[Batch]:
    """Each slow batch with the fast rows that are due by then. Only the last has a `resume_at`."""
    for batch in slow:
        due = fast
        if batch.resume_at is None:
            cuts = [(part, int(np.searchsorted(part.lines.to_numpy(), batch.lines[-1].as_py()))) for part in fast]
            due = [replace(taken(part, np.arange(cut)), skipped=0) for part, cut in cuts]
            fast = [taken(part, np.arange(cut, len(part.lines))) for part, cut in cuts]
        yield in_line_order([*due, batch])


def _first_record(batch: Batch) -> int:
    return next(int(line.as_py()) for row, line in enumerate(batch.lines) if row not in batch.garbled)


def taken(batch: Batch, rows: Rows) -> Batch:
    def moved(reasons: dict[int, Message]) -> dict[int, Message]:
        return {int(row): reasons[rows[row]] for row in np.flatnonzero(np.isin(rows, list(reasons)))}

    return replace(
        batch,
        columns={name: column.take(rows) for name, column in batch.columns.items()},
        typed={name: marks.take(rows) for name, marks in batch.typed.items()},
        lines=batch.lines.take(rows),
        text=lambda row: batch.text(int(rows[row])),
        ragged=moved(batch.ragged),
        garbled=moved(batch.garbled),
    )
