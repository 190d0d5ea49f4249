"""What calamine does not tell of an old Excel file ([MS-XLS]): a sheet's span, its shared text and its errors."""

import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, dropwhile, takewhile
from typing import IO

from recon.model.message import Message

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_BEGIN, _END, _SHEET, _PASSWORD, _FORMULA, _BOOL_OR_ERROR, _NUMBERS = 0x809, 0x0A, 0x85, 0x2F, 0x06, 0x205, 0xBD
_STRINGS, _CONTINUED, _SHARED = 0xFC, 0x3C, 0xFD
_CELLS = {_FORMULA, _BOOL_OR_ERROR, _NUMBERS, _SHARED, 0xD6, 0x203, 0x204, 0x27E}
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}

Errors = dict[int, dict[int, str]]  # by row and column, from 0


@dataclass
class Survey:
    height: int = 0
    width: int = 0
    repeated: int = 0  # characters of shared strings, after the first use of each
    errors: Errors = field(default_factory=dict)


def surveys(file: IO[bytes]) -> list[Survey]:
    """One for each sheet, in their order. Empty if the file is encrypted, which calamine will say."""
    from olefile import OleFileIO

    container = OleFileIO(file)
    name = next(filter(container.exists, ("Workbook", "Book")), None)
    if name is None:
        return []
    stream = container.openstream(name).read()
    head = list(_records(stream, 0))
    if any(kind == _PASSWORD for kind, _ in head):
        return []
    table = takewhile(lambda each: each[0] in (_STRINGS, _CONTINUED), dropwhile(lambda each: each[0] != _STRINGS, head))
    lengths = list(string_lengths([data for _, data in table]))
    return [_survey(stream, int.from_bytes(data[:4], "little"), lengths) for kind, data in head if kind == _SHEET]


def string_lengths(records: Sequence[bytes]) -> Iterator[int]:
    """Of the shared strings. One that runs on into the next record says there again how wide its characters are."""
    data, at = b"".join(records), 8
    ends = accumulate(map(len, records))
    end = 0
    while at + 3 <= len(data):
        length, flags = struct.unpack_from("<HB", data, at)
        yield length
        runs = int.from_bytes(data[at + 3 : at + 5], "little") if flags & 8 else 0
        at += 5 if flags & 8 else 3
        phonetics = int.from_bytes(data[at : at + 4], "little") if flags & 4 else 0
        at += 4 if flags & 4 else 0
        while end < min(at, len(data)):
            end = next(ends)
        while end < len(data) and at + length * (1 + flags % 2) > end:
            length -= (end - at) // (1 + flags % 2)
            flags, at, end = data[end], end + 1, next(ends)
        at += length * (1 + flags % 2) + 4 * runs + phonetics


def repeated_text(lengths: Sequence[int], uses: Counter[int]) -> int:
    return sum(lengths[at] * (count - 1) for at, count in uses.items() if at < len(lengths))


def _survey(stream: bytes, start: int, lengths: Sequence[int]) -> Survey:
    found, uses = Survey(), Counter[int]()
    for kind, data in _records(stream, start):
        if kind not in _CELLS:
            continue
        row, column = struct.unpack_from("<HH", data)
        last_column = int.from_bytes(data[-2:], "little") if kind == _NUMBERS else column
        found.height, found.width = max(found.height, row + 1), max(found.width, last_column + 1)
        if kind == _SHARED:
            uses[int.from_bytes(data[6:10], "little")] += 1
        elif kind == _BOOL_OR_ERROR and data[7:8] == b"\1":
            found.errors.setdefault(row, {})[column] = _ERRORS.get(data[6], "#N/A")
        elif kind == _FORMULA and data[12:14] == b"\xff\xff" and data[6] == 2:
            found.errors.setdefault(row, {})[column] = _ERRORS.get(data[8], "#N/A")
    found.repeated = repeated_text(lengths, uses)
    return found


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of the part that begins here. A chart is a part within a sheet."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        depth += (kind == _BEGIN) - (kind == _END)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size
    raise EOFError(Message("a sheet has no end"))
