"""Typed cells of workbooks, databases and Parquet files, as text."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from recon.read.formats.batch import Typed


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
        return bytes(cell).decode(errors="backslashreplace")
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)
