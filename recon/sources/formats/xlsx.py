"""Excel workbooks: the named sheet, or the one that holds the configured columns."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from recon.model.message import Message
from recon.model.reasons import SourceError, reason_of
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
_ERROR_CELL = re.compile(rb' t="e"(?=[^<>]*>)')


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


def sheets(content: Content, wanted: str | None) -> list[CalamineSheet]:
    try:
        with zipfile.ZipFile(content.seekable()) as archive:
            _check_size(archive)
            mended = _with_errors_as_text(archive)
        workbook = CalamineWorkbook.from_filelike(mended or content.seekable())
        names = [name for name in workbook.sheet_names if wanted is None or folded(name) == folded(wanted)]
        if not names:
            raise SourceError(
                Message("no `sheet` {name}. It has: {names}", name=repr(wanted), names=", ".join(workbook.sheet_names))
            )
        return [workbook.get_sheet_by_name(name) for name in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise SourceError(Message("it is not a whole xlsx workbook: {why}", why=reason_of(error))) from None


def rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start:
        indent = [""] * sheet.start[1]  # calamine leaves out the empty columns on the left
        yield from (indent + [cell_text(cell) for cell in row] for row in sheet.iter_rows())


def _table(candidates: list[CalamineSheet], request: Request) -> tuple[CalamineSheet, Header[int]]:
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
    if any(_area(archive.open(name)) > _MOST_CELLS for name in _worksheets(archive)):
        raise SourceError(Message("a sheet spans more than the limit of {count:,} cells", count=_MOST_CELLS))


def _with_errors_as_text(archive: zipfile.ZipFile) -> IO[bytes] | None:
    """calamine gives an error such as #DIV/0! as an empty cell, which would pass for a record without a value."""
    faulty = [name for name in _worksheets(archive) if any(map(_ERROR_CELL.search, _pieces(archive.open(name))))]
    if not faulty:
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in dict.fromkeys(archive.namelist()):
            with target.open(name, "w") as member:
                for piece in _pieces(archive.open(name)):
                    member.write(_ERROR_CELL.sub(b' t="str"', piece) if name in faulty else piece)
    copy.seek(0)
    return copy


def _worksheets(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if "worksheets/" in name]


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
