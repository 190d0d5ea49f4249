"""Text from banks and EDI partners, who write UTF-8 or a single-byte code page and seldom say which."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from recon.errors import SourceError
from recon.read.formats.lines import decoded, not_in_encoding
from recon.read.places.content import Content


@contextmanager
def text_of(content: Content, encoding: str | None) -> Iterator[IO[str]]:
    """Each piece that is cut from it has to be `mended`."""
    with content.stream() as stream:
        try:
            yield decoded(stream, encoding)
        except UnicodeError:  # UTF-16 without its BOM
            raise SourceError(f"it is {not_in_encoding(encoding)}") from None


def mended(text: str, code_page: str) -> str:
    """Reads the bytes that were outside the encoding by the code page, unless they have joined up to UTF-8."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return text.translate({0xDC00 + byte: bytes([byte]).decode(code_page, "replace") for byte in range(256)})
