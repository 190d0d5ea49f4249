"""The days and findings as a workbook. Its XML is written by column: a library's call for each cell takes too long."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from html import escape
from itertools import chain
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from recon.model.listed import VALUE_FIELDS, Columns, readable
from recon.report.language import Language, catalogue
from recon.report.listings import FIELDS, converted, is_uniform, woven
from recon.support.text import printable

_EXACT_DIGITS = 15  # a spreadsheet's numbers hold no more
_LONGEST_TEXT = 32_767
_DAY_ZERO = datetime(1899, 12, 30)
_DAY_FORMATS = {"en": "yyyy-mm-dd", "de": r"dd\.mm\.yyyy"}
_DAY_FIELDS = ("day", "first_day", "last_day")
_TIME_FIELDS = ("last_success", "first_seen", "closed_at")
_WORD_FIELDS = ("kind", "state", "status", "side")
_WIDTHS = {"id": 18, "key": 22, "file": 30, "reason": 40, "text": 40, "differences": 50}
_WIDTHS |= dict.fromkeys(_TIME_FIELDS, 26)
_LETTERS = [first + second for first in ("", "A") for second in ascii_uppercase]
_PLAIN, _HEAD, _DAY, _TIME, _VALUE, _KEY = range(6)  # the styles, in the order of `_styles`
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9a-fA-F]{4}_)|[\ufffe\uffff]")
_HARMLESS = re.compile(r"[-0-9A-Za-z./:]{1,255}").fullmatch

_EMPTY = '"/>'
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PARTS = {"worksheets/sheet1.xml": "worksheet", "worksheets/sheet2.xml": "worksheet", "styles.xml": "styles"}


def write_workbook(path: Path, sheets: dict[str, list[Columns]], cut: bool, language: Language, mark: str) -> None:
    """`sheets` has the days and the findings, in blocks. `cut` says that there are more findings."""
    headings = {} if language.code == "en" else catalogue(f"{language.code}_workbook")
    overflow = language.say("More findings are stored. `recon findings --state all --format csv` lists them all.")
    parts: dict[str, Iterable[str]] = {}
    ranges = {}
    for number, (name, blocks) in enumerate(sheets.items(), 1):
        titles = {field: headings.get(field, field) for field in FIELDS[name]}
        last_row = 1 + sum(len(block["day"]) for block in blocks)
        rows: Iterable[str] = _rows(titles, blocks, language)
        if cut and name == "findings":
            rows = chain(rows, [f'<row r="{last_row + 2}"><c r="A{last_row + 2}{_text(overflow, _PLAIN)}</row>'])
        corner = _LETTERS[len(titles) - 1]
        size = f"A1:{corner}{last_row + 2 * (cut and name == 'findings')}"
        parts[f"xl/worksheets/sheet{number}.xml"] = _sheet(titles, rows, size, f"A1:{corner}{last_row}")
        ranges[headings.get(name, name)] = f"$A$1:${corner}${last_row}"
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as workbook:
        workbook.comment = mark.encode()
        for name, text in _frame(ranges, language).items():
            workbook.writestr(name, _XML + text)
        for name, pieces in parts.items():
            with workbook.open(name, "w") as part:
                part.writelines(map(str.encode, pieces))


def has_mark(path: Path, mark: str) -> bool:
    """A spreadsheet program drops the mark when it saves the file."""
    try:
        with ZipFile(path) as workbook:
            return workbook.comment == mark.encode()
    except (OSError, BadZipFile):
        return False


def _rows(titles: dict[str, str], blocks: list[Columns], language: Language) -> Iterator[str]:
    heads = (f'<c r="{letter}1{_text(title, _HEAD)}' for letter, title in zip(_LETTERS, titles.values(), strict=False))
    yield f'<row r="1">{"".join(heads)}</row>'
    first = 2
    for block in blocks:
        count = len(block["day"])
        numbers = list(map(str, range(first, first + count)))
        parts: list[str | Sequence[str]] = ['<row r="', numbers, '">']
        for letter, field in zip(_LETTERS, titles, strict=False):
            if not (is_uniform(block[field]) and block[field][0] in (None, [])):
                parts += [f'<c r="{letter}', numbers, _cells(field, language, block[field])]
        yield woven([*parts, "</row>"], count)
        first += count


def _cells(field: str, language: Language, column: Sequence[Any]) -> Sequence[str]:
    """What `_cell` gives for each. The columns in which every row differs are checked as a whole."""
    if field in VALUE_FIELDS and max(map(len, filter(None, column)), default=0) <= _EXACT_DIGITS:
        return [_EMPTY if cell is None else f'" s="{_VALUE}"><v>{cell}</v></c>' for cell in column]
    if field in ("id", "key") and all(column) and all(map(_HARMLESS, column)):
        start = f'" s="{_KEY if field == "key" else _PLAIN}" t="inlineStr"><is><t>'
        return [f"{start}{cell}</t></is></c>" for cell in column]
    if field == "line":
        return [_EMPTY if cell is None else f'"><v>{cell}</v></c>' for cell in column]
    return converted(column, partial(_cell, field, language))


def _cell(field: str, language: Language, cell: Any) -> str:
    """What follows the cell's address. An English workbook has the listings' own values."""
    if isinstance(cell, list):
        cell = readable(field, cell)
    if cell is None:
        return _EMPTY
    if isinstance(cell, int):
        return f'"><v>{cell}</v></c>'
    if field in VALUE_FIELDS and len(cell.replace(".", "").strip("-0")) <= _EXACT_DIGITS:
        return f'" s="{_VALUE}"><v>{cell}</v></c>'
    if field in _DAY_FIELDS:
        return _moment(cell, _DAY)
    if language.code != "en":
        if field in _TIME_FIELDS:
            return _moment(cell, _TIME)
        if field in _WORD_FIELDS or (field, cell) == ("currency", "mixed"):
            cell = language.say(cell.replace("_", " "))
        elif field == "reason":
            cell = language.reason(cell)
    return _text(cell, _KEY if field == "key" else _PLAIN)


def _moment(text: str, style: int) -> str:
    days = (datetime.fromisoformat(text).replace(tzinfo=None) - _DAY_ZERO) / timedelta(days=1)
    return f'" s="{style}"><v>{days:.16g}</v></c>'


def _text(text: str, style: int) -> str:
    if _HARMLESS(text):
        return f'" s="{style}" t="inlineStr"><is><t>{text}</t></is></c>'
    safe = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", printable(text)[:_LONGEST_TEXT])
    return f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">{escape(safe, quote=False)}</t></is></c>'


def _sheet(titles: dict[str, str], rows: Iterable[str], size: str, filtered: str) -> Iterator[str]:
    widths = "".join(
        f'<col min="{place}" max="{place}" width="{_WIDTHS.get(field, max(len(title) + 4, 12))}.7" customWidth="1"/>'
        for place, (field, title) in enumerate(titles.items(), 1)
    )
    yield (
        f'{_XML}<worksheet {_MAIN}><dimension ref="{size}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/><selection pane="bottomLeft"/>'
        f"</sheetView></sheetViews><cols>{widths}</cols><sheetData>"
    )
    yield from rows
    yield f'</sheetData><autoFilter ref="{filtered}"/></worksheet>'


def _frame(ranges: dict[str, str], language: Language) -> dict[str, str]:
    """The parts around the sheets. `ranges` are those of the filters, by the sheet's name."""
    types = "".join(
        f'<Override PartName="/xl/{part}"'
        f' ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in ({"workbook.xml": "sheet.main"} | _PARTS).items()
    )
    sheets = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(ranges, 1))
    filters = "".join(
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{place}" hidden="1">{name}!{cells}</definedName>'
        for place, (name, cells) in enumerate(ranges.items())
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relations(_PARTS),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets><definedNames>{filters}</definedNames></workbook>",
        "xl/styles.xml": _styles(_DAY_FORMATS[language.code]),
    }


def _relations(kinds: dict[str, str]) -> str:
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{part}"/>'
        for number, (part, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{each}</Relationships>'


def _styles(day: str) -> str:
    own = {164: day, 165: f"{day} hh:mm:ss", 166: "#,##0.00######"}
    formats = "".join(f'<numFmt numFmtId="{number}" formatCode="{code}"/>' for number, code in own.items())
    font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
    plain = 'fontId="0" fillId="0" borderId="0"'
    formatted = "".join(f'<xf numFmtId="{number}" {plain} xfId="0" applyNumberFormat="1"/>' for number in (*own, 49))
    return (
        f'<styleSheet {_MAIN}><numFmts count="3">{formats}</numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts><fills count="2">'
        '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>'
        '<border><left/><right/><top/><bottom style="thin"><color auto="1"/></bottom><diagonal/></border></borders>'
        f'<cellStyleXfs count="1"><xf numFmtId="0" {plain}/></cellStyleXfs>'
        f'<cellXfs count="6"><xf numFmtId="0" {plain} xfId="0"/>'
        f'<xf numFmtId="0" fontId="1" fillId="0" borderId="1" xfId="0" applyFont="1" applyBorder="1"/>{formatted}'
        '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )
