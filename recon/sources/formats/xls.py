"""What calamine does not tell of an old Excel file ([MS-XLS]): how far a sheet spans, and which cells are errors."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from recon.model.message import Message

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_BEGIN, _END, _SHEET, _PASSWORD, _FORMULA, _BOOL_OR_ERROR, _NUMBERS = 0x809, 0x0A, 0x85, 0x2F, 0x06, 0x205, 0xBD
_CELLS = {_FORMULA, _BOOL_OR_ERROR, _NUMBERS, 0xD6, 0xFD, 0x203, 0x204, 0x27E}
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}

Errors = dict[int, dict[int, str]]  # by row and column, from 0


@dataclass
class Survey:
    height: int = 0
    width: int = 0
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
    return [_survey(stream, int.from_bytes(data[:4], "little")) for kind, data in head if kind == _SHEET]


def _survey(stream: bytes, start: int) -> Survey:
    found = Survey()
    for kind, data in _records(stream, start):
        if kind not in _CELLS:
            continue
        row, column = struct.unpack_from("<HH", data)
        last_column = int.from_bytes(data[-2:], "little") if kind == _NUMBERS else column
        found.height, found.width = max(found.height, row + 1), max(found.width, last_column + 1)
        if kind == _BOOL_OR_ERROR and data[7:8] == b"\1":
            found.errors.setdefault(row, {})[column] = _ERRORS.get(data[6], "#N/A")
        elif kind == _FORMULA and data[12:14] == b"\xff\xff" and data[6] == 2:
            found.errors.setdefault(row, {})[column] = _ERRORS.get(data[8], "#N/A")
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
