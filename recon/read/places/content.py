"""A log file's bytes, unpacked, and only as many as it had when it was first looked at."""

import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from recon.errors import SourceError


class Content:
    """Given an earlier look's `stat`, it has the same bytes as then, although the log has grown since."""

    def __init__(self, path: Path, stat: os.stat_result | None = None) -> None:
        self.path = path
        self.on_read: Callable[[int], None] = lambda count: None
        self.broken: str | None = None  # why the last pass ended early
        self.stored = self.unpacked = 0  # how many bytes the last pass has taken, and given
        self._file = path.open("rb", buffering=0)
        self.stat = stat or os.fstat(self._file.fileno())
        if not os.path.samestat(self.stat, os.fstat(self._file.fileno())):
            self._file.close()
            raise SourceError("it was rotated while it was read. The next run takes it")

    def __enter__(self) -> "Content":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def has_grown(self) -> bool:
        return os.fstat(self._file.fileno()).st_size > self.stat.st_size

    @property
    def packed(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        """Ends early where the file breaks off, so that what precedes the break is read. Then raises."""
        self.broken, self.stored, self.unpacked = None, 0, 0

        def read_stored(size: int) -> bytes:
            wanted = min(size, self.stat.st_size - self.stored)
            data = os.pread(self._file.fileno(), wanted, self.stored)
            if wanted and not data:
                raise EOFError("it shrank while it was read")
            self.stored += len(data)
            self.on_read(len(data))
            return data

        read = gzip.GzipFile(fileobj=_Reader(read_stored)).read1 if self.packed else read_stored

        def read_until_broken(size: int) -> bytes:
            try:
                data = b"" if self.broken else read(size)
            except (OSError, EOFError, zlib.error) as error:
                self.broken = f"it breaks off: {error}"
                return b""
            self.unpacked += len(data)
            return data

        yield io.BufferedReader(_Reader(read_until_broken), 2**20)
        if self.broken:
            raise SourceError(self.broken)

    def seekable(self) -> IO[bytes]:
        """For formats that keep their index at the end."""
        if self.packed:
            raise SourceError("this format is packed already; unpack the .gz")
        self._file.seek(0)
        return self._file


class _Reader(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
