"""The days and findings as a workbook and as JSON."""

import json
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from recon.model.listed import VALUE_FIELDS, Listed, readable
from recon.model.selection import Filter
from recon.model.vocabulary import FindingState
from recon.report.language import Language, catalogue
from recon.report.listings import FIELDS, Listings
from recon.support.safe_text import printable

# Beyond these, `recon findings` is the better tool, and writing the files would take longer than the run.
MOST_IN_WORKBOOK = 10_000
MOST_IN_JSON = 100_000

_EXACT_DIGITS = 15  # a spreadsheet's numbers hold no more
_DAY_FORMATS = {"en": "yyyy-mm-dd", "de": r"dd\.mm\.yyyy"}
_TIME_FIELDS = ("last_success", "first_seen", "closed_at")
_WORD_FIELDS = ("kind", "state", "status", "side")
_WIDTHS = {
    "id": 18,
    "key": 22,
    "last_success": 26,
    "first_seen": 26,
    "closed_at": 26,
    "file": 30,
    "reason": 40,
    "text": 40,
    "differences": 50,
}


@dataclass(frozen=True)
class Export:
    days: list[Listed]
    findings: list[Listed]
    complete: bool  # whether these are all the findings


def exported(listings: Listings, scope: Filter, with_text: bool) -> Export:
    """Open findings come first, so that a limit cuts off history."""
    states = (FindingState.OPEN, FindingState.CLOSED, FindingState.HEALED)
    found = (row for state in states for row in listings.findings(replace(scope, state=state, limit=MOST_IN_JSON + 1)))
    findings = [row if with_text else _without_text(row) for row in islice(found, MOST_IN_JSON)]
    return Export(list(listings.days(scope)), findings, complete=next(found, None) is None)


def _without_text(finding: Listed) -> Listed:
    return finding if finding["text"] is None else finding | {"text": None}


def write_json(path: Path, run: Listed, export: Export) -> None:
    content = {"run": run, "days": export.days, "findings": export.findings, "complete": export.complete}
    path.write_text(json.dumps(content) + "\n", "utf-8")


def write_workbook(path: Path, scratch: Path, export: Export, language: Language) -> None:
    import xlsxwriter

    headings = {} if language.code == "en" else catalogue(f"{language.code}_workbook")
    overflow = language.say("More findings are stored. `recon findings --state all --format csv` lists them all.")
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as workbook:
        styles = {
            name: workbook.add_format(style)
            for name, style in {
                "head": {"bold": True, "bottom": 1},
                "day": {"num_format": _DAY_FORMATS[language.code]},
                "time": {"num_format": f"{_DAY_FORMATS[language.code]} hh:mm:ss"},
                "value": {"num_format": "#,##0.00######"},
                "key": {"num_format": "@"},
            }.items()
        }
        for name, rows in (("days", export.days), ("findings", export.findings)):
            sheet = workbook.add_worksheet(headings.get(name, name))
            fields = FIELDS[name]
            for column, field in enumerate(fields):
                heading = headings.get(field, field)
                sheet.set_column(column, column, _WIDTHS.get(field, max(len(heading) + 4, 12)))
                sheet.write_string(0, column, heading, styles["head"])
            shown = rows[:MOST_IN_WORKBOOK] if name == "findings" else rows
            for number, row in enumerate(shown, 1):
                for column, field in enumerate(fields):
                    if (cell := readable(field, row[field])) is not None:
                        _write_cell(sheet, number, column, field, _translated(field, cell, language), styles)
            if len(shown) < len(rows):
                sheet.write_string(len(shown) + 2, 0, overflow)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(shown), len(fields) - 1)


def _translated(field: str, cell: Any, language: Language) -> Any:
    """An English workbook has the listings' own values."""
    if language.code == "en":
        return cell
    if field in _TIME_FIELDS:
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    if field in _WORD_FIELDS or (field, cell) == ("currency", "mixed"):
        return language.say(cell.replace("_", " "))
    return language.reason(cell) if field == "reason" else cell


def _write_cell(sheet: Any, row: int, column: int, field: str, cell: Any, styles: dict[str, Any]) -> None:
    if isinstance(cell, int):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, datetime):
        sheet.write_datetime(row, column, cell, styles["time"])
    elif field in ("day", "first_day", "last_day"):
        sheet.write_datetime(row, column, date.fromisoformat(cell), styles["day"])
    elif field in VALUE_FIELDS and len(cell.replace(".", "").strip("-0")) <= _EXACT_DIGITS:
        sheet.write_number(row, column, Decimal(cell), styles["value"])
    else:
        text = printable(cell)
        # XlsxWriter would take this for rich-text XML.
        sheet.write_string(
            row, column, text + " " * (text.startswith("<r>") and text.endswith("</r>")), styles.get(field)
        )
