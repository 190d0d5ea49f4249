"""What leaves recon as data: a row of a listing, of a JSON file or of the workbook."""

import json
from typing import Any

# By public field name. Its cells are what JSON can hold: days, times and values are text.
Listed = dict[str, Any]

VALUE_FIELDS = ("sent_value", "booked_value", "value_difference", "tolerated_value", "value")
TIME_FIELDS = ("last_success", "first_seen", "closed_at", "time", "not_before", "due", "clock")


def flat(cell: Any) -> Any:
    """For a table, whose cells hold no lists."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False) if cell else None
    return cell


def readable(name: str, cell: Any) -> Any:
    """As `flat`, for people."""
    if name == "differences":
        return "; ".join('{field}: "{sent}" -> "{booked}"'.format(**each) for each in cell) or None
    if name == "comments":
        return "; ".join("{by}: {text}".format(**each) for each in cell) or None
    if name in ("fields", "details"):
        return ", ".join(f'{field}="{text}"' for field, text in cell.items()) or None
    if name == "columns":
        return ", ".join(cell) or None
    if name == "other_keys":
        return " + ".join(cell) or None
    return flat(cell)
