"""Workbooks (xlsx, xls and ods): the named sheet, or the one that holds the configured columns."""

import io
import re
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from recon.model.message import Message
from recon.model.reasons import SourceError, broken, reason_of
from recon.sources.formats import xls
from recon.sources.formats.batch import (
    LONGEST_LINE,
    SEARCHED_LINES,
    TOO_LONG,
    Batch,
    BatchBuilder,
    Header,
    NoSuchColumn,
    Request,
    cell_text,
    find_header,
    folded,
    positions_in,
    unless_a_record,
)
from recon.sources.places.content import Content

_LARGEST_UNPACKED = 2 * 2**30
_MOST_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')
_MOST_REPEATED = 512 * 2**20
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v(?: [^<>]*)?>([0-9]{1,10})""")
_ERROR_CELL = re.compile(rb' t="e"(?=[^<>]*>)')
_ODS_CELLS = "content.xml"
_ODS_CELL_TAGS = ("table:table-cell", "table:covered-table-cell")
_ODS_ERROR_CELL = re.compile(rb'<table:table-cell [^<>]*value-type="error"[^<>]*>')
_ODS_VALUE = re.compile(rb' (?:office|calcext):[a-z-]*value[a-z-]*="[^"]*"')
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, struct.error),
    *(EOFError, NotImplementedError, OSError, ValueError, IndexError, OverflowError),
)


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: CalamineSheet
    errors: xls.Errors  # which calamine gives as empty cells


def read(content: Content, request: Request) -> Iterator[Batch]:
    sheet, header = _table(sheets(content, request.source.sheet), request)
    builder, above = BatchBuilder(request), []
    for number, cells in enumerate(rows(sheet), 1):
        text = "\t".join(cells).rstrip("\t")
        if len(text) > LONGEST_LINE:
            raise SourceError(Message("row {line:d} {why}", line=number, why=TOO_LONG))
        if number < header.place:
            above.append(text)
        elif number > header.place and text.strip():
            builder.add([cells[at] if at < len(cells) else "" for at in header.positions], number, text)
        if builder.full:
            yield replace(builder.build(), preamble="\n".join(above))
            builder = BatchBuilder(request)
    yield replace(builder.build(), preamble="\n".join(above))


def sheets(content: Content, wanted: str | None) -> list[Sheet]:
    file = content.seekable()
    start = file.read(1024)
    _refuse_text(start)
    try:
        if start.startswith(xls.SIGNATURE):
            surveys = xls.surveys(file)
            _check_areas(each.height * each.width for each in surveys)
            _check_repeated(sum(each.repeated for each in surveys))
        else:
            surveys = []
            with zipfile.ZipFile(file) as archive:
                _check_size(archive)
                file = _with_errors_as_text(archive) or file
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        names = [name for name in workbook.sheet_names if wanted is None or folded(name) == folded(wanted)]
        if not names:
            raise SourceError(
                Message("no `sheet` {name}. It has: {names}", name=repr(wanted), names=", ".join(workbook.sheet_names))
            )
        errors = {name: each.errors for name, each in zip(workbook.sheet_names, surveys, strict=False)}
        return [Sheet(name, workbook.get_sheet_by_name(name), errors.get(name, {})) for name in names]
    except BaseException as error:
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":  # Rust's cannot be imported
            raise
        raise SourceError(broken(Message("it is not a whole workbook"), reason_of(error))) from None


def rows(sheet: Sheet) -> Iterator[list[str]]:
    if not sheet.cells.start:
        return
    indent = [""] * sheet.cells.start[1]  # calamine leaves out the empty columns on the left
    for number, row in enumerate(sheet.cells.iter_rows()):
        cells = indent + [cell_text(cell) for cell in row]
        errors = sheet.errors.get(number)
        yield [errors.get(at, cell) for at, cell in enumerate(cells)] if errors else cells


def _refuse_text(start: bytes) -> None:
    """Many programs export a web page or a CSV under the name .xls, because Excel opens it."""
    is_utf16 = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = start.decode("utf-16" if is_utf16 else "utf-8-sig", "ignore").strip().lower()
    if not text or "\0" in text or start.startswith((b"PK\3\4", xls.SIGNATURE[:4])):
        return
    if text.startswith("<?xml") and "<html" not in text:
        raise SourceError(Message("it is XML, not a workbook. Save it as xlsx, or export CSV"))
    if text.startswith(("<", "mime-version:")):
        raise SourceError(Message("it is an HTML page, not a workbook. Save it as xlsx, or export CSV"))
    raise SourceError(Message('it is text, not a workbook. Set `format` to "csv"'))


def _table(candidates: list[Sheet], request: Request) -> tuple[Sheet, Header[int]]:
    if columns := request.source.columns:
        return candidates[0], Header(columns, positions_in(columns, request.columns), 0)
    found, errors = [], {}
    for sheet in candidates:
        head = enumerate(islice(rows(sheet), SEARCHED_LINES), 1)
        try:
            found.append((sheet, find_header(((cells, number) for number, cells in head), request.columns)))
        except SourceError as error:
            errors[sheet.name] = error
    if len(found) > 1:
        raise SourceError(
            Message(
                "several sheets hold the columns; set `sheet`: {names}", names=", ".join((s.name for s, _ in found))
            )
        )
    if not found:
        raise _no_sheet(errors)
    sheet, header = found[0]
    return sheet, unless_a_record(header, request)


def _no_sheet(errors: dict[str, SourceError]) -> SourceError:
    sheets = tuple(
        Message("sheet {name}: {why}", name=name, why=reason_of(error)) for name, error in islice(errors.items(), 3)
    )
    message = Message("{reasons:; }", reasons=sheets)
    lacking = [error for error in errors.values() if isinstance(error, NoSuchColumn)]
    closest = min(lacking, key=lambda error: len(error.absent), default=None)
    return NoSuchColumn(closest.absent, closest.found, message) if closest else SourceError(message)


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
        raise SourceError(Message("it unpacks past the limit of 2 GiB"))
    if _ODS_CELLS in archive.namelist():
        _check_ods(archive.open(_ODS_CELLS))
    _check_areas(_area(archive.open(name)) for name in _worksheets(archive))
    _check_repeated(_shared_text(archive))


def _check_repeated(size: int) -> None:
    """calamine gives each cell its own copy, and ends the process when memory runs out."""
    if size > _MOST_REPEATED:
        raise SourceError(Message("its cells repeat text past the limit of 512 MiB. Export CSV, or split it"))


def _shared_text(archive: zipfile.ZipFile) -> int:
    lengths = [0]  # the last is that of the string being read

    def count(text: str) -> None:
        lengths[-1] += len(text)

    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            parser = expat.ParserCreate()
            parser.CharacterDataHandler = count
            parser.EndElementHandler = lambda tag: lengths.append(0) if tag.rpartition(":")[2] == "si" else None
            parser.ParseFile(archive.open(name))
    pieces = (piece for name in _worksheets(archive) for piece in _pieces(archive.open(name)))
    return xls.repeated_text(lengths, Counter(chain.from_iterable(map(int, _SHARED_CELL.findall(p)) for p in pieces)))


def _check_areas(areas: Iterable[int]) -> None:
    if any(area > _MOST_CELLS for area in areas):
        raise SourceError(Message("a sheet spans more than the limit of {count:,} cells", count=_MOST_CELLS))


def _with_errors_as_text(archive: zipfile.ZipFile) -> IO[bytes] | None:
    """calamine gives an error such as #DIV/0! as an empty cell, which would pass for a record without a value."""
    faulty = [
        name
        for name in _worksheets(archive)
        if any(_mended(name, each) != each for each in _pieces(archive.open(name)))
    ]
    if not faulty:
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in dict.fromkeys(archive.namelist()):
            with target.open(name, "w") as member:
                for piece in _pieces(archive.open(name)):
                    member.write(_mended(name, piece) if name in faulty else piece)
    copy.seek(0)
    return copy


def _mended(name: str, piece: bytes) -> bytes:
    if name != _ODS_CELLS:
        return _ERROR_CELL.sub(b' t="str"', piece)
    as_text = b'<table:table-cell office:value-type="string"'
    return _ODS_ERROR_CELL.sub(lambda tag: _ODS_VALUE.sub(b"", tag[0]).replace(b"<table:table-cell", as_text), piece)


def _worksheets(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if "worksheets/" in name or name == _ODS_CELLS]


def _pieces(member: IO[bytes]) -> Iterator[bytes]:
    """Cut between tags."""
    rest = b""
    while data := member.read(2**22):
        end = data.rfind(b">") + 1 or len(data)
        yield rest + data[:end]
        rest = data[end:]
    yield rest


def _area(sheet: IO[bytes]) -> int:
    """calamine holds the whole rectangle in memory, so one far-off cell could take all of it."""
    width = height = 0
    for data in _pieces(sheet):
        if cells := _FILLED_CELL.findall(data):
            height = max(height, int(cells[-1][1]))
            for letters in {letters for letters, _ in cells}:
                width = max(width, sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters))))
    return width * height


def _check_ods(sheets: IO[bytes]) -> None:
    """A few bytes can repeat a row or a cell a million times."""
    row = column = width = largest = repeated = 0
    height = copies = 1  # of the present row, and cell

    def count(text: str) -> None:
        nonlocal repeated
        repeated += len(text) * (copies - 1)

    def end(tag: str) -> None:
        nonlocal copies
        if tag in _ODS_CELL_TAGS:
            copies = 1

    def begin(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width, largest, repeated, height, copies
        if tag == "table:table":
            row = width = 0
        elif tag == "table:table-row":
            height = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + height, 0
        elif tag == "text:s":
            repeated += max(int(attributes.get("text:c", 1)), 0) * copies
        elif tag in _ODS_CELL_TAGS:
            across = int(attributes.get("table:number-columns-repeated", 1))
            column, copies = column + across, max(height * across, 1)
            count(attributes.get("office:string-value", "") + attributes.get("table:formula", ""))
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                width = max(width, column)
                largest = max(largest, row * width)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = begin, end, count
    parser.ParseFile(sheets)
    _check_areas([largest])
    _check_repeated(repeated)
