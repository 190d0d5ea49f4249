"""Unpacks a compressed file a piece at a time."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)
_Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor | zstd.ZstdDecompressor
_DECOMPRESSORS: dict[str, Callable[[], _Decompressor]] = {
    ".bz2": bz2.BZ2Decompressor,
    ".xz": partial(lzma.LZMADecompressor, memlimit=2**28),  # `xz -9` needs a quarter of this
    ".zst": zstd.ZstdDecompressor,
}


def unpacking(compression: str, packed: IO[bytes]) -> Callable[[int], bytes]:
    """A function that gives up to so many bytes, and raises one of `DAMAGE` where the file breaks off."""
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
                raise EOFError("the compressed data has no end")
            if unpacked := self._stream.decompress(data, size):
                return unpacked

    def _next_start(self) -> bytes:
        data = self._stream.unused_data
        while not (start := data.lstrip(b"\0")):  # padding
            if not (data := self._packed.read(2**16)):
                break
        return start
