"""What the business formats share: a module gives records, and they become batches here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO

from recon.config.source import NO_KEYS, State
from recon.model.control import Control
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats.batch import Batch, BatchBuilder, NoSuchColumn, Request, Typed, folded
from recon.sources.formats.lines import decoded, not_in_encoding
from recon.sources.places.content import Content

COMMON_COLUMNS = ("reference", "date", "amount", "currency", "state", "text")
# The German banks' business transaction codes (GVC) for money that comes or goes back.
# 111, a returned cheque, is left out: other countries' banks use it for plain payments.
GERMAN_RETURNS = {
    *("108", "109", "110"),  # a direct debit or card payment is charged back
    *("159", "160"),  # a transfer is returned
    *("181", "182", "183", "184"),  # a direct debit, card payment or cheque is credited again
    *("193", "199", "899"),  # the creditor or the bank reverses it
}


@dataclass(frozen=True, kw_only=True)
class Record:
    line: int
    reference: str
    date: str  # ISO 8601, with or without a time
    amount: Decimal | None  # signed
    currency: str
    state: State = "booked"
    text: str = ""
    own: Mapping[str, str] = field(default_factory=dict)  # the format's other columns, by their folded names
    written: str = ""  # what to show if it proves unreadable; by default its cells

    def cells(self) -> dict[str, str]:
        return {
            **self.own,
            "reference": "" if self.reference.strip().upper() in NO_KEYS else self.reference,
            "date": self.date,
            "amount": "" if self.amount is None else Typed(f"{self.amount:f}"),
            "currency": self.currency,
            "state": self.state,
            "text": self.text,
        }


@dataclass(frozen=True)
class Unreadable:
    line: int
    reason: Message
    written: str


@dataclass(frozen=True)
class BusinessReader:
    records: Callable[[Content, Request], Iterator[Record | Unreadable | Control]]  # or raises SourceError
    recognises: Callable[[bytes], bool]  # from the first few KiB of a file
    own_columns: Sequence[str] | None  # None where the file names them: `records` then refuses an unknown one

    def read(self, content: Content, request: Request) -> Iterator[Batch]:
        self._check_columns(request.columns)
        wanted = [folded(name) for name in request.columns]
        builder = BatchBuilder(request)
        try:
            for record in self.records(content, request):
                _add(builder, record, wanted)
                if builder.full:
                    yield builder.build()
                    builder = BatchBuilder(request)
        except SourceError:
            yield builder.build()
            raise
        yield builder.build()

    def _check_columns(self, wanted: Sequence[str]) -> None:
        if self.own_columns is None:
            return
        offered = [*COMMON_COLUMNS, *self.own_columns]
        if unknown := [name for name in wanted if folded(name) not in map(folded, offered)]:
            raise NoSuchColumn(unknown, offered)


def _add(builder: BatchBuilder, record: Record | Unreadable | Control, wanted: Sequence[str]) -> None:
    if isinstance(record, Control):
        builder.controls.append(record)
        return
    if isinstance(record, Unreadable):
        builder.add_garbled(record.reason, record.line, record.written)
        return
    cells = record.cells()
    written = record.written or " ".join(f"{name}={cells[name]}" for name in wanted if cells.get(name))
    builder.add_one_of_many([cells.get(name, "") for name in wanted], record.line, written)


# Banks and EDI partners write UTF-8 or a single-byte code page, and seldom say which.


@contextmanager
def text_of(content: Content, encoding: str | None) -> Iterator[IO[str]]:
    """Each piece that is cut from it has to be `mended`."""
    with content.stream() as stream:
        try:
            yield decoded(stream, encoding)
        except UnicodeError:  # UTF-16 without its BOM
            raise SourceError(Message("it is {why}", why=not_in_encoding(encoding))) from None


def mended(text: str, code_page: str) -> str:
    """Reads the bytes that were outside the encoding by the code page, unless they have joined up to UTF-8."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return text.translate({0xDC00 + byte: bytes([byte]).decode(code_page, "replace") for byte in range(256)})
