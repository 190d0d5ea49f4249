"""The days and findings as a workbook. Users' text stays text, and amounts are numbers."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any

from xlsxwriter import Workbook

from recon.model.listed import TIME_FIELDS, VALUE_FIELDS, Listed, readable
from recon.report.fields import FIELDS
from recon.report.language import Language
from recon.support.text import printable

_EXACT_DIGITS = 15  # a spreadsheet's numbers hold no more
_LONGEST_TEXT = 32_767
_DAY_FORMATS = {"en": "yyyy-mm-dd", "de": r"dd\.mm\.yyyy"}
_DAY_FIELDS = ("day", "first_day", "last_day", "reopen_on")
_WORD_FIELDS = ("kind", "state", "status", "side")
_WIDTHS = {"id": 18, "key": 22, "file": 30, "reason": 40, "text": 40, "differences": 50}
_WIDTHS |= dict.fromkeys(TIME_FIELDS, 26)


def workbook(sheets: Mapping[str, Sequence[Listed]], cut: bool, language: Language) -> bytes:
    """`sheets` has the rows of listings, by their names. `cut` says that there are more findings."""
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = _add_sheet(book, name, rows, language)
            if cut and name == "findings":
                more = language.say(
                    "More findings are stored. `recon findings --state all --format csv` lists them all."
                )
                sheet.write_string(len(rows) + 2, 0, more)
    return content.getvalue()


def _add_sheet(book: Workbook, name: str, rows: Sequence[Listed], language: Language) -> Any:
    sheet = book.add_worksheet(language.heading(name))
    bold = book.add_format({"bold": True, "bottom": 1})
    for column, field in enumerate(FIELDS[name]):
        heading = language.heading(field)
        sheet.set_column(column, column, _WIDTHS.get(field, max(len(heading) + 4, 12)))
        sheet.write_string(0, column, heading, bold)
        style = book.add_format({"num_format": _number_format(field, language)})
        for number, row in enumerate(rows, 1):
            if (cell := _cell(field, row[field], language)) is not None:
                _write(sheet, number, column, cell, style)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(FIELDS[name]) - 1)
    return sheet


def _number_format(field: str, language: Language) -> str:
    if field in VALUE_FIELDS:
        return "#,##0.00######"
    if field in _DAY_FIELDS:
        return _DAY_FORMATS[language.code]
    if field in TIME_FIELDS:
        return f"{_DAY_FORMATS[language.code]} hh:mm:ss"
    return "@" if field == "key" else "General"


def _cell(field: str, cell: Any, language: Language) -> str | float | datetime | None:
    """An English workbook has the listings' own values."""
    if isinstance(cell, list):
        cell = readable(field, cell)
    if cell is None or isinstance(cell, int):
        return cell
    if field in VALUE_FIELDS and len(cell.replace(".", "").strip("-0")) <= _EXACT_DIGITS:
        return float(cell)
    if field in _DAY_FIELDS:
        return datetime.fromisoformat(cell)
    if language.code != "en":
        if field in TIME_FIELDS:
            return datetime.fromisoformat(cell).replace(tzinfo=None)
        if field in _WORD_FIELDS or (field, cell) == ("currency", "mixed"):
            cell = language.say(cell.replace("_", " "))
        elif field == "reason":
            cell = language.reason(cell.message)
    return printable(cell)[:_LONGEST_TEXT]


def _write(sheet: Any, row: int, column: int, cell: str | float | datetime, style: Any) -> None:
    """Never by XlsxWriter's `write`, which makes formulas and links of text."""
    if isinstance(cell, datetime):
        sheet.write_datetime(row, column, cell, style)
    elif not isinstance(cell, str):
        sheet.write_number(row, column, cell, style)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter would take this for XML of its own, and not escape it. It does escape the pieces of a rich text.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:], style)
    else:
        sheet.write_string(row, column, cell, style)
