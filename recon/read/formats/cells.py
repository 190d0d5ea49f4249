"""Typed cells of workbooks, databases and Parquet files, as text."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

from recon.read.formats.batch import Typed

_NO_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffd]")


@dataclass(frozen=True)
class StoredJson:
    text: str


def payload_text(cell: object) -> str:
    """What is sent again must be what was stored, to the letter."""
    return cell.text if isinstance(cell, StoredJson) and cell.text != "null" else cell_text(cell)


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, datetime):
        return Typed(cell.isoformat(" "))
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int):
        return Typed(cell)
    if isinstance(cell, Decimal):
        return Typed(f"{cell:f}")
    if isinstance(cell, float):
        return Typed(int(cell) if cell.is_integer() else repr(cell)) if cell == cell else ""
    if isinstance(cell, date | time):
        return Typed(cell.isoformat())
    if isinstance(cell, timedelta):  # how MySQL and some workbooks give a time of day
        return Typed(cell)
    if isinstance(cell, bytes | memoryview):
        return _binary_text(bytes(cell))
    if isinstance(cell, StoredJson):  # a single value, such as that of body->'id', is a cell like any other
        return cell.text if cell.text.lstrip().startswith(("{", "[")) else cell_text(json.loads(cell.text))
    if isinstance(cell, dict | list):
        return _json_text(cell)
    return str(cell)


def former_text(cell: object) -> str:
    """As release 0.1.0 spelled a database's cell, to recognise the rows that it archived."""
    if isinstance(cell, bytes | memoryview):
        return bytes(cell).decode(errors="backslashreplace")
    return cell_text(json.loads(_json_text(cell)) if isinstance(cell, StoredJson | list) else cell)


def _binary_text(data: bytes) -> str:
    if len(data) == 16 and _NO_TEXT.search(data.decode(errors="replace")):
        return str(UUID(bytes=data))
    return data.decode(errors="backslashreplace")


def _json_text(value: object) -> str:
    if isinstance(value, StoredJson):
        return value.text
    if isinstance(value, list):
        return f"[{', '.join(map(_json_text, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
