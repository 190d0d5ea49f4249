"""MT940 statements. The file is cut into fields here; mt-940 reads the `:61:` lines and the balances."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any

from recon.config.source import NO_KEYS
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats.batch import LONGEST_LINE, TOO_LONG, Request
from recon.sources.formats.business import Record, Unreadable, mended, text_of
from recon.sources.places.content import Content

# SWIFT leaves the `:86:` field free; banks agree on a structure by country.
_NUMBERED = re.compile(r"(?:\d{3})?([?~^<>])\d\d")  # `166?00Gutschrift?20EREF+…`
_PURPOSE = {*range(20, 30), *range(60, 64)}
_NAME = {32, 33}
_GERMAN = "EREF|KREF|MREF|CRED|DEBT|COAM|OAMT|SVWZ|ABWA|ABWE|IBAN|BIC|PURP|MTLG|ANAM|BNAM|TAN"
_DUTCH = (
    "EREF|KREF|MARF|MREF|PREF|IREF|CSID|CNTP|REMI|PURP|RTRN|TRTP|IBAN|BBAN|BIC|NAME|ADDR|"
    "ORDP|BENM|ULTC|ULTD|ULTB|ISDT|ACCW|CDTRREF|CHGS|EXCH|OCMT|SVCL|SWOC|SWOD|ID"
)
_LABEL = re.compile(rf"({_GERMAN})(?:\+|(?<!TAN):|: )")
_SLASHED_LABEL = re.compile(rf"/({_DUTCH})/")

COLUMNS = ("account", "statement", "value_date", "code", "customer_reference", "bank_reference", "mandate", "party")

# A tag may follow control characters, or the SWIFT blocks that open a message.
_TAG = re.compile(r"[\x00-\x20\ufeff]*+(?:.*\{4:)?:(2[0158]|25P|28[CD]|13D|34F|6[02][FM]?|6[145]|86|90[CD]|NS):")
_ENTRY = re.compile(r":61:\d{6}")
_MESSAGE_START = re.compile(r"\{[124]:|^\W*(?::\d{0,2}[A-Z]?|:?940:?)\s*$")
_REFERENCE_WIDTH = 16
_FIELD_WEIGHT = 256  # what a field counts towards the limit, besides its text
_BREAKS_OFF = Message("the statement breaks off: it has no closing balance `:62F:`")
_BREAKS_OFF_ABOVE = Message("the statement above this opening balance breaks off: it has no closing balance `:62F:`")


def recognises(start: bytes) -> bool:
    return all(re.search(tag, start) for tag in (rb"(?m)(?:^\W*|\{4:):20:", rb"[\r\n]:60[FM]:[CD]\d{6}"))


def records(content: Content, request: Request) -> Iterator[Record | Unreadable]:
    statement, begun, any_statement = None, None, False
    with text_of(content, request.source.encoding) as reader:
        for each in _fields(reader):
            if each.tag == "20" or (each.tag.startswith("60") and not statement):
                if statement:
                    yield _broken_off(statement)
                statement, begun, any_statement = _Statement(each), None, True
            if not statement and _MESSAGE_START.search(each.lines[-1]):
                begun = each
            if _ENTRY.search(each.text) and not (each.tag and statement):
                yield Unreadable(each.line, Message("this `:61:` stands outside a statement's fields"), each.text)
            elif statement:
                yield from _take(statement, each)
                if each.tag.startswith("62"):
                    statement = None
            elif each.tag == "61" or each.tag.startswith("62"):
                yield Unreadable(each.line, Message("the statement's beginning `:20:` is missing"), each.text)
    if not any_statement:
        raise SourceError(
            Message("it holds no MT940 statement: no line begins with `:20:`. Check `format` and `encoding`")
        )
    if statement:
        yield _broken_off(statement)
    elif begun:
        yield Unreadable(begun.line, _BREAKS_OFF, begun.text)


@dataclass
class _Field:
    tag: str  # empty for a line between statements
    line: int
    lines: list[str]

    @property
    def text(self) -> str:
        return (self.tag and f":{self.tag}:") + "\n".join(self.lines)


@dataclass
class _Statement:
    start: _Field
    account: str = ""
    number: str = ""
    currency: str = ""
    entry: list[_Field] = field(default_factory=list)  # a `:61:` and its `:86:`, until another field follows
    entry_size: int = 0


def _fields(reader: IO[str]) -> Iterator[_Field]:
    current, size = None, 0
    for number, raw in enumerate(iter(lambda: reader.readline(LONGEST_LINE + 1), ""), 1):
        line = mended(raw.rstrip("\r\n"), "cp1252")
        tag = _TAG.match(line)
        continues = current and not tag and current.tag in ("61", "86", "NS") and not _ENTRY.search(line)
        size = size + len(raw) if continues else len(raw)
        if size > LONGEST_LINE:
            raise SourceError(Message("the field in line {line:d} {why}", line=number, why=TOO_LONG))
        if not line.strip():
            continue
        if current and continues:
            current.lines.append(line)
            continue
        if current:
            yield current
        current = _Field(tag[1], number, [line[tag.end() :]]) if tag else _Field("", number, [line])
    if current:
        yield current


def _take(statement: _Statement, new: _Field) -> Iterator[Record | Unreadable]:
    if statement.entry and new.tag in ("86", "NS"):
        statement.entry.append(new)
        statement.entry_size += _FIELD_WEIGHT + len(new.text)
        if statement.entry_size > LONGEST_LINE:
            raise SourceError(Message("the entry in line {line:d} {why}", line=statement.entry[0].line, why=TOO_LONG))
        return
    if statement.entry:
        yield _entry(statement)
    statement.entry, statement.entry_size = [new] if new.tag == "61" else [], 0
    if new.tag.startswith("25"):
        statement.account = new.lines[0].strip()
    elif new.tag.startswith("28"):
        statement.number = new.lines[0].strip()
    elif new.tag.startswith(("60", "62")):
        if new.tag.startswith("60") and statement.currency:  # the next `:20:` was joined to a line that broke off
            yield Unreadable(new.line, _BREAKS_OFF_ABOVE, new.text)
        statement.currency = _currency(new)
        if not statement.currency:
            yield Unreadable(new.line, Message("the balance is not a sign, a date, a currency and an amount"), new.text)


def _broken_off(statement: _Statement) -> Unreadable:
    """The last entry goes with it, since its reference may be cut short."""
    fields = statement.entry or [statement.start]
    return Unreadable(fields[0].line, _BREAKS_OFF, _written(fields))


def _written(fields: list[_Field]) -> str:
    return "\n".join(each.text for each in fields)


def _currency(balance: _Field) -> str:
    from mt940.tags import OpeningBalance

    found = OpeningBalance().re.match(balance.lines[0].strip())
    return found["currency"] if found and found["amount"] else ""


def _entry(statement: _Statement) -> Record | Unreadable:
    first, written = statement.entry[0], _written(statement.entry)
    if not statement.currency:
        return Unreadable(first.line, Message("the statement has no opening balance `:60F:`"), written)
    try:
        record = _statement_line(first, statement.currency)
    except (ValueError, ArithmeticError):
        return Unreadable(
            first.line, Message("the `:61:` line is not a date, a sign, an amount and a booking code"), written
        )
    details = _details([line for each in statement.entry if each.tag == "86" for line in each.lines])
    references = (details.labelled.get("EREF"), record.reference, details.labelled.get("KREF"))
    own = {
        "account": statement.account,
        "statement": statement.number,
        "mandate": details.labelled.get("MREF") or details.labelled.get("MARF", ""),
        "party": details.name,
    }
    reference = next((each for each in references if each and each.upper() not in NO_KEYS), "")
    return replace(record, reference=reference, text=details.text, own={**record.own, **own}, written=written)


def _statement_line(entry: _Field, currency: str) -> Record:
    from mt940.models import Transactions
    from mt940.processors import date_fixup_pre_processor
    from mt940.tags import Statement

    text = "\n".join(entry.lines[:2]).strip()
    tag, context = Statement(), Transactions()
    found = tag.re.match(text)  # `tag.parse` would log the line, unredacted
    if not found or not found["id"]:  # without the code, `12.50` would pass for 12
        raise ValueError(text)
    parsed: dict[str, Any] = tag(context, date_fixup_pre_processor(context, tag, found.groupdict()))
    mark, amount = found["status"].upper(), abs(parsed["amount"].amount)
    customer, _, bank = text[found.end("id") :].partition("\n")[0].partition("//")
    if customer[_REFERENCE_WIDTH - 1 : _REFERENCE_WIDTH] == " ":  # padded, and a name follows
        customer = customer[:_REFERENCE_WIDTH]
    # Some banks put only the label here, to say that the reference is in `:86:`.
    is_label = re.fullmatch(r"(?:[EKMP]REF|MARF)\+?", customer.strip())
    customer = "" if is_label else customer.strip()
    return Record(
        line=entry.line,
        reference=customer,
        date=parsed.get("entry_date", parsed["date"]).isoformat(),
        amount=-amount if mark in ("D", "RC") else amount,
        currency=currency,
        state="reversal" if mark.startswith("R") else "booked",
        own={
            "value_date": parsed["date"].isoformat(),
            "code": found["id"].strip(),
            "customer_reference": customer,
            "bank_reference": bank.strip(),
        },
    )


@dataclass(frozen=True)
class _Details:
    """The `:86:` field."""

    text: str
    name: str  # of the other party
    labelled: dict[str, str]  # such as EREF


def _details(lines: list[str]) -> _Details:
    # Banks break lines and subfields wherever the width runs out, also inside a reference.
    joined = "".join(lines)
    if numbered := _NUMBERED.match(joined):
        _, *parts = re.split(rf"{re.escape(numbered[1])}(\d\d)", joined)
        subfields = list(zip(map(int, parts[::2]), parts[1::2], strict=True))
        purpose = "".join(text for number, text in subfields if number in _PURPOSE)
        name = "".join(text for number, text in subfields if number in _NAME)
        return _Details(purpose.strip(), name.strip(), _labelled(_LABEL, purpose))
    if _SLASHED_LABEL.search(joined):
        labelled = {label: text.strip("/ ") for label, text in _labelled(_SLASHED_LABEL, joined).items()}
        return _Details(joined.strip(), labelled.get("NAME", ""), labelled)
    return _Details(" ".join(line.strip() for line in lines).strip(), "", _labelled(_LABEL, joined))


def _labelled(label: re.Pattern[str], text: str) -> dict[str, str]:
    """Each label's text runs up to the next label. The first of two equal labels counts."""
    _, *parts = label.split(text)
    pairs = list(zip(parts[::2], parts[1::2], strict=True))
    return {name: value.strip() for name, value in reversed(pairs)}
