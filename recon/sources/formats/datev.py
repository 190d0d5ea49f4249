"""A DATEV Buchungsstapel: CSV below a line that describes the batch."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from recon.model.message import Message
from recon.model.reasons import SourceError, reason_of
from recon.sources.formats import delimited
from recon.sources.formats.batch import NoSuchColumn, Request, folded
from recon.sources.formats.business import COMMON_COLUMNS, Record, Unreadable
from recon.sources.places.content import Content

# The columns that the rules need, by their names without brackets and punctuation, which vary between versions.
_NEEDED = {
    "umsatz": "Umsatz",
    "sollhabenkennzeichen": "Soll/Haben-Kennzeichen",
    "belegdatum": "Belegdatum",
    "belegfeld1": "Belegfeld 1",
}
_OPTIONAL = ("wkzumsatz", "buchungstext", "generalumkehr", "buschlüssel")
_MARKS = ("EXTF", "DTVF")
_BOOKINGS = "21"
_AGAIN = Message("Export the batch again")
_LONGEST_HEAD = 2**16
_AMOUNT = re.compile(r"(?:[0-9]{1,15}|[0-9]{1,3}(?:\.[0-9]{3}){1,4}(?=,))(?:,[0-9]{1,4})?")
# A spreadsheet that separates by commas may write a decimal point, and a comma for thousands.
_POINT_AMOUNT = re.compile(r"(?:[0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})\.[0-9]{1,2}")
_TWO_READINGS = re.compile("[1-9][0-9]{0,2},[0-9]{3}")
# Before it had a column, Generalumkehr was a digit in front of the tax key: 2, or with input tax that is split (3),
# within the EU (6), with a tax key of one's own (7), or without automatic tax (8). Keys of three digits never are one.
_REVERSING_KEY = re.compile("0*[23678][0-9]")


@dataclass(frozen=True)
class _Head:
    fiscal_year: date  # its first day
    currency: str
    names: list[str]
    encoding: str
    delimiter: str


def recognises(start: bytes) -> bool:
    return bool(re.match(rb'(?:\xef\xbb\xbf)?"?(?:EXTF|DTVF)"?([;,\t])"?\d+"?\1"?21"?\1', start))


def records(content: Content, request: Request) -> Iterator[Record | Unreadable]:
    head = _head(content, request.source.encoding)
    ruled = {_plain(name): name for name in head.names if _plain(name) in (*_NEEDED, *_OPTIONAL)}
    if absent := [name for plain, name in _NEEDED.items() if plain not in ruled]:
        raise NoSuchColumn(absent, head.names)
    own = [name for name in request.columns if folded(name) not in COMMON_COLUMNS]
    source = request.source.model_copy(update={"encoding": head.encoding, "delimiter": head.delimiter})
    columns = list(dict.fromkeys([*ruled.values(), *own]))
    for batch in delimited.read(content, replace(request, source=source, columns=columns, after_line=0)):
        cells = {name: column.to_pylist() for name, column in batch.columns.items()}
        for at, line in enumerate(batch.lines.to_pylist()):
            row = {plain: (cells[name][at] or "").strip() for plain, name in ruled.items()}
            if row["umsatz"].lstrip("\ufeffï»¿").strip('"') in _MARKS:
                raise SourceError(
                    Message("line {line:d} begins a second batch. Keep each in a file of its own", line=line)
                )
            if reason := batch.garbled.get(at) or (at in batch.ragged and batch.ragged[at].given(why=_AGAIN)):
                yield Unreadable(line, reason, batch.text(at))
                continue
            try:
                record = _record(line, row, head)
            except ValueError as why:
                yield Unreadable(line, reason_of(why), batch.text(at))
            else:
                own_cells = {folded(name): cells[name][at] or "" for name in own}
                yield replace(record, own=own_cells, written=batch.text(at))


def _plain(name: str) -> str:
    plain = re.sub(r"\([^()]*\)|\W", "", folded(name))
    return re.sub("^buschl.{0,3}ssel$", "buschlüssel", plain)  # a spoilt umlaut must not hide the reversals


def _head(content: Content, encoding: str | None) -> _Head:
    with content.stream() as stream:
        start = stream.read(_LONGEST_HEAD)
    encoding = encoding or _encoding(b"".join(start.splitlines()[:2]))
    try:
        lines = start.decode(encoding, "replace").lstrip("\ufeff").splitlines()
    except UnicodeError:
        lines = []
    lines = [*lines, "", ""][:2]
    delimiter = next((mark for mark in lines[0] if mark in ";,\t"), ";")  # a spreadsheet saves with its own
    fields, names = (next(csv.reader([line], delimiter=delimiter)) for line in lines)
    fields += [""] * 22
    if fields[0] not in _MARKS:
        raise SourceError(
            Message('it is no DATEV file: it does not begin with "EXTF" or "DTVF". Check `format` and `encoding`')
        )
    if fields[2] != _BOOKINGS:
        raise SourceError(Message("it is no Buchungsstapel: header field 3 is not 21. Narrow `path`"))
    try:
        fiscal_year = date.fromisoformat(fields[12])
    except ValueError:
        raise SourceError(Message("header field 13 is not the first day of a fiscal year, such as 20260101")) from None
    return _Head(fiscal_year, fields[21].strip() or "EUR", names, encoding, delimiter)


def _encoding(header: bytes) -> str:
    """DATEV's is cp1252. Other programs write UTF-8, which shows in a BOM or in the header's umlauts."""
    try:
        return "cp1252" if header.decode().isascii() else "utf-8"
    except UnicodeDecodeError:
        return "cp1252"


def _record(line: int, row: dict[str, str], head: _Head) -> Record:
    side, reverses = row["sollhabenkennzeichen"].upper(), row.get("generalumkehr", "").upper()
    amount = _amount(row["umsatz"], head.delimiter)
    if side not in ("S", "H"):
        raise ValueError(Message("Soll/Haben-Kennzeichen is neither S nor H"))
    if reverses not in ("", "0", "1", "G"):
        raise ValueError(Message("Generalumkehr is none of G, 1 and 0"))
    reversal = reverses in ("1", "G") or bool(_REVERSING_KEY.fullmatch(row.get("buschlüssel", "")))
    return Record(
        line=line,
        reference=row["belegfeld1"],
        date=_day(row["belegdatum"], head.fiscal_year).isoformat(),
        amount=-amount if (side == "H") != reversal else amount,  # a reversal takes from the side that it names
        currency=row.get("wkzumsatz") or head.currency,
        state="reversal" if reversal else "booked",
        text=row.get("buchungstext", ""),
    )


def _amount(text: str, delimiter: str) -> Decimal:
    if delimiter != ";" and _POINT_AMOUNT.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if not _AMOUNT.fullmatch(text) or (delimiter != ";" and _TWO_READINGS.fullmatch(text)):
        raise ValueError(Message("Umsatz is no amount with a decimal comma and without a sign"))
    return Decimal(text.replace(".", "").replace(",", "."))


def _day(text: str, fiscal_year: date) -> date:
    found = re.fullmatch("([0-9]{1,2})([0-9]{2})([0-9]{4})?", text)  # a spreadsheet drops the leading zero
    if not found:
        raise ValueError(Message("Belegdatum is not a day and a month, such as 3112"))
    day, month = int(found[1]), int(found[2])
    year = int(found[3] or fiscal_year.year + ((month, day) < (fiscal_year.month, fiscal_year.day)))
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(Message("Belegdatum is no day of the fiscal year")) from None
