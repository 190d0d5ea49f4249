"""A log file's bytes, unpacked, and only as many as it had when it was first looked at."""

import bz2
import gzip
import io
import lzma
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from recon.model.event import compression_of, is_zip
from recon.model.message import Message
from recon.model.reasons import SourceError, broken, reason_of
from recon.sources.places.zips import Stat, ZipError, opened_zip, stored_file

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)
_Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor | zstd.ZstdDecompressor
_DECOMPRESSORS: dict[str, Callable[[], _Decompressor]] = {
    ".bz2": bz2.BZ2Decompressor,
    ".xz": partial(lzma.LZMADecompressor, memlimit=2**28),  # `xz -9` needs a quarter of this
    ".zst": zstd.ZstdDecompressor,
}

_ROTATED = Message("it was rotated while it was read. The next run takes it")
_LARGEST_COPY = 2 * 2**30
_GZIP = b"\x1f\x8b\x08"


class Content:
    """Given an earlier look's `stat`, it has the same bytes as then, although the log has grown since."""

    def __init__(self, path: Path, stat: Stat | None = None) -> None:
        self.path = path
        self.on_read: Callable[[int], None] = lambda count: None
        self.broken: Message | None = None  # why the last pass ended early
        self.stored = self.unpacked = 0  # how many bytes the last pass has taken, and given
        self._compression, self._open = compression_of(path.name), ExitStack()
        self._bytes = _bytes_at(path, stat)
        self._open.callback(self._bytes.file.close)
        self.stat: Stat = self._bytes.stat
        # S3 keeps an object with `Content-Encoding: gzip` packed, under its plain name.
        if not self._compression and isinstance(self._bytes, _File) and self._bytes.begins_with(_GZIP):
            self._compression = ".gz"

    def __enter__(self) -> "Content":
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    @property
    def has_grown(self) -> bool:
        return isinstance(self._bytes, _File) and os.fstat(self._bytes.file.fileno()).st_size > self.stat.st_size

    @property
    def packed(self) -> bool:
        return bool(self._compression) or isinstance(self._bytes, _Member)

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        """Ends early where the file breaks off, so that what precedes the break is read. Then raises."""
        self.broken, self.stored, self.unpacked = None, 0, 0
        position = 0

        def read_stored(buffer: memoryview) -> int:
            nonlocal position
            size = self._bytes.read_into(buffer, position)
            position += size
            stored = int(position * self._bytes.stored_share)
            self.on_read(stored - self.stored)
            self.stored = stored
            return size

        read: Callable[[memoryview], int] = read_stored
        if self._compression:
            read = partial(_filled, _unpacking(self._compression, io.BufferedReader(_Reader(read_stored))))

        def read_until_broken(buffer: memoryview) -> int:
            try:
                size = 0 if self.broken else read(buffer)
            except (*_DAMAGE, zipfile.BadZipFile) as error:
                self.broken = broken(Message("it breaks off, or its packed data is damaged"), reason_of(error))
                return 0
            self.unpacked += size
            return size

        yield io.BufferedReader(_Reader(read_until_broken), 2**20)
        if self.broken:
            raise SourceError(self.broken)

    def seekable(self) -> IO[bytes]:
        """For formats that keep their index at the end."""
        if compression_of(self.path.name):
            raise SourceError(Message("this format is packed already; unpack the {name}", name=self._compression))
        file = self._copy() if self.packed else self._bytes.file
        file.seek(0)
        return file

    def _copy(self) -> IO[bytes]:
        """In a zip, each step back would unpack the member from its start."""
        copy = self._open.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with self.stream() as stream:
            while data := stream.read(2**20):
                if copy.tell() >= _LARGEST_COPY:
                    raise SourceError(Message("it unpacks to more than the limit of 2 GiB. Unpack the zip"))
                copy.write(data)
        return copy


class _File:
    stored_share = 1.0

    def __init__(self, path: Path, stat: Stat | None) -> None:
        self.file = path.open("rb", buffering=0)
        now = os.fstat(self.file.fileno())
        self.stat = stat or now
        if not (isinstance(self.stat, os.stat_result) and os.path.samestat(self.stat, now)):
            self.file.close()
            raise SourceError(_ROTATED)

    def begins_with(self, start: bytes) -> bool:
        return self.stat.st_size >= len(start) and os.pread(self.file.fileno(), len(start), 0) == start

    def read_into(self, buffer: memoryview, position: int) -> int:
        wanted = buffer[: self.stat.st_size - position]
        size = os.preadv(self.file.fileno(), [wanted], position)
        if len(wanted) and not size:
            raise EOFError(Message("it shrank while it was read"))
        return size


class _Member:
    def __init__(self, path: Path, name: str, stat: Stat | None) -> None:
        self._zip = opened_zip(path)
        self.stat = self._zip.stat
        if stat and stat != self.stat:
            raise SourceError(_ROTATED)
        self._member = self._zip.member(name)
        self.stored_share = self._member.compress_size / max(self._member.file_size, 1)
        self.file = self._zip.open(self._member)

    def read_into(self, buffer: memoryview, position: int) -> int:
        self.file.seek(position)
        return _filled(self.file.read, buffer)


def _bytes_at(path: Path, stat: Stat | None) -> _File | _Member:
    stored = stored_file(path)
    if stored != path:
        return _Member(stored, path.relative_to(stored).as_posix(), stat)
    if is_zip(path.name):
        opened_zip(path)  # says why it could not be listed
        raise ZipError(Message("a zip is a folder of files. Name one of them: {name}/FILE", name=path.name))
    return _File(path, stat)


def _filled(read: Callable[[int], bytes], buffer: memoryview) -> int:
    data = read(len(buffer))
    buffer[: len(data)] = data
    return len(data)


class _Reader(io.RawIOBase):
    def __init__(self, read: Callable[[memoryview], int]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._read(memoryview(buffer))


# Unpacking a compressed file a piece at a time.


def _unpacking(compression: str, packed: IO[bytes]) -> Callable[[int], bytes]:
    """A function that gives up to so many bytes, and raises one of `_DAMAGE` where the file breaks off."""
    if compression == ".gz":
        return gzip.GzipFile(fileobj=packed).read1
    return _Streams(_DECOMPRESSORS[compression], packed).read


class _Streams:
    """A file may be several streams in a row. `bz2.open` and `lzma.open` take a damaged later one for the end."""

    def __init__(self, begin: Callable[[], _Decompressor], packed: IO[bytes]) -> None:
        self._begin, self._packed, self._stream = begin, packed, begin()

    def read(self, size: int) -> bytes:
        while True:
            data = b""
            if self._stream.eof:
                if not (data := self._next_start()):
                    return b""
                self._stream = self._begin()
            elif self._stream.needs_input and not (data := self._packed.read(2**16)):
                raise EOFError(Message("the compressed data has no end"))
            if unpacked := self._stream.decompress(data, size):
                return unpacked

    def _next_start(self) -> bytes:
        data = self._stream.unused_data
        while not (start := data.lstrip(b"\0")):  # padding
            if not (data := self._packed.read(2**16)):
                break
        return start
