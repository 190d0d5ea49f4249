"""The listing of findings by column, straight from the ledger. It gives what `InterfaceRows.finding` gives."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import chain, repeat
from typing import Any

from recon.model.keys import shown_key
from recon.model.listed import Columns
from recon.model.values import decimal_text
from recon.report.listed_rows import InterfaceRows
from recon.support.safe_text import redacted

_ALL_AS_LISTED = re.compile(r"(?:(?:-?[1-9][0-9]*|0)\.[0-9][0-9] )*").fullmatch


def converted(column: Sequence[Any], convert: Callable[[Any], Any]) -> Sequence[Any]:
    """Most columns hold few different cells, and each is converted once."""
    if is_uniform(column):
        return [convert(column[0])] * len(column)
    if any(isinstance(cell, list) for cell in column[:1]):
        return list(map(convert, column))
    known = {cell: convert(cell) for cell in set(column)}
    return list(map(known.__getitem__, column))


def is_uniform(column: Sequence[Any]) -> bool:
    return bool(column) and column[0] == column[-1] and column.count(column[0]) == len(column)


def woven(parts: Iterable[str | Sequence[str]], count: int) -> str:
    """`count` rows as one text. A part is a column, or a text that every row has."""
    strands: list[Iterable[str]] = []
    shared = ""
    for part in parts:
        if isinstance(part, str):
            shared += part
        elif is_uniform(part):
            shared += part[0]
        else:
            strands += [repeat(shared, count), part]
            shared = ""
    return "".join(chain.from_iterable(zip(*strands, repeat(shared, count), strict=True)))


def listed_columns(stored: Columns, rows: InterfaceRows, files: dict[int | None, str]) -> Columns:
    """All of listings.FIELDS["findings"]."""
    count = len(stored["id"])
    second = rows.times.to_the_second

    def safe(text: str | None) -> str | None:
        return redacted(text, rows.redact)

    def differences(text: str | None) -> list[dict[str, Any]]:
        return [
            {"field": each["field"], "sent": safe(each["sent"]), "booked": safe(each["booked"])}
            for each in json.loads(text or "[]")
        ]

    def comments(text: str | None) -> list[dict[str, Any]]:
        made = json.loads(text or "null") or ()
        return [{"by": each["by"], "at": second(each["at"]), "text": each["text"]} for each in made]

    conversions: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("attempts", "bookings"), lambda number: number or 0),
        **dict.fromkeys(("reason", "text"), safe),
        "first_seen": lambda instant: second(instant or 0),
        "closed_at": second,
        "differences": differences,
        "comments": comments,
    }
    return {
        **stored,
        **{field: converted(stored[field], convert) for field, convert in conversions.items()},
        "interface": [rows.interface] * count,
        "direction": [rows.direction] * count,
        "sent_value": _values(stored["sent_value"]),
        "booked_value": _values(stored["booked_value"]),
        "key": _shown_keys(stored["key"]),
        "origin": _shown_keys(stored["origin"]),
        "file": converted(stored["file_id"], files.get),
    }


def _shown_keys(keys: Sequence[str | None]) -> Sequence[str | None]:
    # Every mark in a stored key is unprintable.
    return keys if "".join(filter(None, keys)).isprintable() else converted(keys, shown_key)


def _values(stored: Sequence[str | None]) -> Sequence[str | None]:
    if _ALL_AS_LISTED(" ".join(filter(None, stored)) + " "):
        return stored
    return converted(stored, lambda text: text and decimal_text(Decimal(text)))
