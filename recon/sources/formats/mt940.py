"""MT940 statements and MT942 interim reports: lines become fields, fields messages, and those records and checks."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from itertools import chain, pairwise
from typing import IO

from recon.config.source import NO_KEYS, State
from recon.model.control import Check, Control, Days, Link, Proof, compared, lacks_end
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.model.values import EXACT, total_of
from recon.sources.formats.batch import LONGEST_LINE, TOO_LONG, Request
from recon.sources.formats.business import GERMAN_RETURNS, Record, Unreadable, mended, text_of
from recon.sources.places.content import Content

COLUMNS = (
    *("booking", "account", "statement", "value_date", "code"),
    *("customer_reference", "bank_reference", "mandate", "party"),
)

_MESSAGE_START = re.compile(r"\{[124]:|^\W*(?::\d{0,2}[A-Z]?|:?94[02]:?)\s*$")
_FIELD_WEIGHT = 256  # what a field counts towards the limit, besides its text
_ENTRIES_REMEMBERED = 100_000
_BREAKS_OFF = Message("the statement breaks off: it has no closing balance `:62F:`")


def recognises(start: bytes) -> bool:
    tags = (rb"(?m)(?:^\W*|\{4:|@@):20:", rb"[\r\n@]:(?:60[FM]:[CD]\d{6}|34F:[A-Z]{3}|13D:\d{10})")
    return all(re.search(tag, start) for tag in tags)


def records(content: Content, request: Request) -> Iterator[Record | Unreadable | Control]:
    statement: _Statement | None = None
    begun, any_statement, account, bookings = None, False, "", _Bookings()
    with text_of(content, request.source.encoding) as reader:
        for each in _fields(reader):
            if _begins_statement(each, statement):
                if statement:
                    yield from _ended(statement)
                # A further page may come without a head of its own.
                statement = _Statement(each, account=account if each.tag == "60" else "")
                begun, any_statement = None, True
            if _ENTRY.search(each.text) and not (each.tag and statement):
                yield Unreadable(each.line, Message("this `:61:` stands outside a statement's fields"), each.text)
            elif statement:
                yield from _take(statement, each, bookings)
                account = statement.account
                if each.tag == "62" or (statement.is_interim and each.is_end):
                    yield from _ended(statement, each)
                    statement = None
            elif each.tag in ("61", "62"):
                yield Unreadable(each.line, Message("the statement's beginning `:20:` is missing"), each.text)
            if not statement and _MESSAGE_START.search(each.lines[-1]):
                begun = each
    if not any_statement:
        raise SourceError(
            Message("it holds no MT940 statement: no line begins with `:20:`. Check `format` and `encoding`")
        )
    if statement:
        yield from _ended(statement)
    elif begun:
        yield Unreadable(begun.line, _BREAKS_OFF, begun.text)


# Lines become fields.

# A tag may follow control characters, or the SWIFT blocks that open a message.
_TAG = re.compile(r"[\x00-\x20\ufeff]*+(?:.*\{4:)?:(2[0158]|25P|28[CD]|13D?|34F|6[02][FM]?|6[145]|86|90[CD]|NS):")
_ENTRY = re.compile(r":61:\d{6}")
_END = re.compile(r"[\x00-\x20]*-(?:\}|(?:XXX)?[\x00-\x20]*$)")
_AT_SIGNS = re.compile(r"@@:2[015]P?:|^:20:[^@]*@@")  # they end lines only in a file whose head has them
_HEAD = ("20", "21", "25", "28")
# What tells a field from text that was wrapped before a colon, such as the time 13:25:11.
_REAL_FIELD = re.compile(r":(?:61: *\d{4}|6[0245][FM]?: *[CD]\d|6[02][FM]:|90[CD]: *\d|86:|NS:)")
_AFTER_HEAD = re.compile(r"\s*(?:$|:(?:2|60|34F|13D))")
_WITHIN_ENTRIES = re.compile(r"\s*:(?:61|62[FM]?|86|90[CD]):")


@dataclass
class _Field:
    label: str  # such as 60F. Empty for a line between fields
    line: int
    lines: list[str]

    @property
    def tag(self) -> str:
        return self.label[:2]

    @property
    def text(self) -> str:
        return (self.label and f":{self.label}:") + "\n".join(self.lines)

    @property
    def is_end(self) -> bool:
        return not self.label and bool(_END.match(self.lines[0]))


def _lines(reader: IO[str]) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    number, has_at_signs = 0, False
    for raw in iter(lambda: reader.readline(LONGEST_LINE + 1), ""):
        if len(raw) > LONGEST_LINE:
            raise SourceError(Message("the field in line {line:d} {why}", line=number + 1, why=TOO_LONG))
        text = mended(raw.rstrip("\r\n"), "cp1252")
        has_at_signs = has_at_signs or bool(_AT_SIGNS.search(text))
        for line in text.removesuffix("@@").split("@@") if has_at_signs else [text]:
            number += 1
            if line.strip():
                yield number, line


def _fields(reader: IO[str]) -> Iterator[_Field]:
    current, size = None, 0
    in_entry = has_balance = is_tag_broken = False
    for (number, written), (_, following) in pairwise(chain(_lines(reader), [(0, "")])):
        line = f":{written}" if is_tag_broken else written
        if is_tag_broken := line == ":" and following.startswith("86:"):
            continue
        tag = _TAG.match(line)
        if tag and current and (in_entry or current.tag == "86") and _is_wrapped_text(tag, following):
            tag = None
        # Only an interim report can end right after an entry.
        ends = _END.match(line) and not (in_entry and has_balance) and not _WITHIN_ENTRIES.match(following)
        if current and current.tag in ("61", "86", "NS") and not (tag or ends or _ENTRY.search(line)):
            size += len(line) + 1
            if size > LONGEST_LINE:
                raise SourceError(Message("the field in line {line:d} {why}", line=number, why=TOO_LONG))
            current.lines.append(line)
            continue
        if current:
            yield current
        current = _Field(tag[1], number, [line[tag.end() :]]) if tag else _Field("", number, [line])
        size = len(line)
        in_entry = current.tag == "61" or (in_entry and current.tag in ("86", "NS"))
        has_balance = current.tag == "60" or (has_balance and current.tag != "20")
    if current:
        yield current


def _is_wrapped_text(tag: re.Match[str], following: str) -> bool:
    if tag[1][:2] in _HEAD:
        return not _AFTER_HEAD.match(following)
    return not _REAL_FIELD.match(tag.string, tag.start(1) - 1)


# Fields become statements, with their checks.

_AMOUNT = r"(?P<amount>\d{1,24}(?:[,.]\d{0,14})?|,\d{1,14})(?![\d,.])"
_BALANCE = re.compile(rf"(?P<mark>[CD])(?P<day>\d{{6}})(?P<currency>[A-Z]{{3}})? *{_AMOUNT}", re.ASCII | re.IGNORECASE)
_FLOOR = re.compile(rf"(?P<currency>[A-Z]{{3}})(?P<mark>[CD])? *(?:{_AMOUNT})?", re.ASCII)
_TOTAL = re.compile(rf"(?P<count>\d{{1,9}})(?P<currency>[A-Z]{{3}}) *{_AMOUNT}", re.ASCII)


@dataclass(frozen=True)
class _Balance:
    amount: Decimal
    currency: str
    day: date | None  # an account's first statement may open on 000000


@dataclass(frozen=True)
class _Sum:
    count: int = 0
    amount: Decimal = Decimal(0)

    def plus(self, other: "_Sum") -> "_Sum":
        return _Sum(self.count + other.count, EXACT.add(self.amount, other.amount))


@dataclass
class _Statement:
    """One message: a statement, a page of one, or an interim report."""

    start: _Field
    account: str = ""
    number: str = ""
    currency: str = ""
    opening: _Balance | None = None
    has_opened: bool = False
    is_interim: bool = False
    floors: set[str] = field(default_factory=set)  # C and D, if small entries of that side are left out
    totals: dict[str, _Sum] = field(default_factory=dict)  # as `:90C:` and `:90D:` state them
    sums: dict[str, _Sum] = field(default_factory=dict)  # of the entries, by C, D, EC and ED
    days: set[date] = field(default_factory=set)
    entry: list[_Field] = field(default_factory=list)  # a `:61:` and its `:86:`, until another field follows
    entry_size: int = 0

    def sum_of(self, side: str) -> _Sum:
        return self.sums.get(side, _Sum())

    @property
    def chain(self) -> str:
        """Banks write one account with and without blanks, and its currency."""
        return f"{self.account.replace(' ', '').removesuffix(self.currency).strip('/')} {self.currency}".strip()

    @property
    def part(self) -> str:
        return f"{self.account} {self.number}".strip()

    def span(self, *more: date | None) -> Days | None:
        days = [day for day in (*self.days, self.opening and self.opening.day, *more) if day]
        return (min(days), max(days)) if days else None


def _begins_statement(new: _Field, statement: _Statement | None) -> bool:
    """Also where `:20:` is lost, as when it was joined to a line that broke off."""
    if new.tag == "20":
        return True
    if not statement:
        return new.tag in ("25", "60")
    return new.tag in ("25", "60") and bool(statement.has_opened or statement.entry or statement.sums)


def _take(statement: _Statement, new: _Field, bookings: "_Bookings") -> Iterator[Record | Unreadable]:
    if statement.entry and new.tag in ("86", "NS"):
        statement.entry.append(new)
        statement.entry_size += _FIELD_WEIGHT + len(new.text)
        if statement.entry_size > LONGEST_LINE:
            raise SourceError(Message("the entry in line {line:d} {why}", line=statement.entry[0].line, why=TOO_LONG))
        return
    if statement.entry:
        yield _entry(statement, bookings)
    statement.entry, statement.entry_size = [new] if new.tag == "61" else [], 0
    value = new.lines[0].strip()
    if new.tag == "25":
        statement.account = value
    elif new.tag == "28":
        statement.number = value
    elif new.tag == "60":
        statement.has_opened, statement.is_interim = True, False
        if (opening := _balance(new)) and opening.currency:
            statement.opening, statement.currency = opening, opening.currency
        else:
            yield _no_balance(new)
    elif new.tag in ("13", "34") and not statement.has_opened:
        statement.is_interim = True
        if floor := _FLOOR.match(value):
            statement.currency = floor["currency"]
            if floor["amount"] and _amount(floor):
                statement.floors.update(floor["mark"] or "CD")
    elif new.tag == "90" and statement.is_interim:
        if total := _TOTAL.match(value):
            statement.totals[new.label[2]] = _Sum(int(total["count"]), _amount(total))
        else:
            yield Unreadable(new.line, Message("the total is not a count, a currency and an amount"), new.text)


def _ended(statement: _Statement, end: _Field | None = None) -> Iterator[Unreadable | Control]:
    if end and end.tag == "62":
        yield from _checked_balances(statement, end)
    elif (end or statement.totals) and not statement.entry:
        yield from _checked_totals(statement)
    else:
        if statement.entry:  # its reference may be cut short
            why = Message("the message breaks off in this entry")
            yield Unreadable(statement.entry[0].line, why, _written(statement.entry))
        if statement.is_interim:
            what = Message("its totals `:90D:` and `:90C:`, or a last line `-`")
            yield lacks_end(Proof.CONTROL_FIGURES, what, statement.part, statement.span())
        else:
            yield lacks_end(Proof.BALANCES, Message("a closing balance `:62F:`"), statement.part, statement.span())


def _checked_balances(statement: _Statement, end: _Field) -> Iterator[Unreadable | Control]:
    opening, closing = statement.opening, _balance(end)
    if not closing or (opening and closing.currency not in ("", opening.currency)):
        yield _no_balance(end)
    elif opening:
        moved = (statement.sum_of("C").amount, EXACT.minus(statement.sum_of("D").amount))
        found, days = total_of((opening.amount, *moved)), statement.span(closing.day)
        yield compared(Proof.BALANCES, Message("the closing balance"), closing.amount, found, statement.part, days)
        if days:
            last = closing.day or days[1]
            first = min(opening.day or last, last)
            entries, goes_on = statement.sum_of("C").count + statement.sum_of("D").count, end.label == "62M"
            yield Link(Proof.BALANCES, statement.chain, opening.amount, closing.amount, first, last, entries, goes_on)
    elif not statement.has_opened:
        yield Unreadable(end.line, Message("the statement has no opening balance `:60F:`"), end.text)


def _checked_totals(report: _Statement) -> Iterator[Check]:
    for side, stated in report.totals.items():
        found = report.sum_of(side)
        if stated != found:  # banks differ on whether expected entries count
            found = found.plus(report.sum_of(f"E{side}"))
        if side in report.floors and stated.count > found.count and stated.amount > found.amount:
            continue  # the totals have the entries below the floor limit too, and prove nothing
        for what, said, given in (
            (Message("the count in `:90{side}:`", side=side), stated.count, found.count),
            (Message("the sum in `:90{side}:`", side=side), stated.amount, found.amount),
        ):
            yield compared(Proof.CONTROL_FIGURES, what, said, given, report.part, report.span())


def _balance(balance: _Field) -> _Balance | None:
    if not (found := _BALANCE.match(balance.lines[0].strip())):
        return None
    amount = EXACT.minus(_amount(found)) if found["mark"].upper() == "D" else _amount(found)
    return _Balance(amount, found["currency"] or "", _day(found["day"]))


def _no_balance(balance: _Field) -> Unreadable:
    return Unreadable(
        balance.line, Message("the balance is not a sign, a date, a currency and an amount"), balance.text
    )


def _amount(found: re.Match[str]) -> Decimal:
    return Decimal(found["amount"].replace(",", "."))


def _day(digits: str) -> date | None:
    """From YYMMDD. Banks that reckon with months of 30 days write 30 February."""
    year, month, day = 2000 + int(digits[:2]), int(digits[2:4]), int(digits[4:])
    if month == 2 and day <= 31:
        day = min(day, calendar.monthrange(year, month)[1])
    with suppress(ValueError):
        return date(year, month, day)
    return None


def _written(fields: list[_Field]) -> str:
    return "\n".join(each.text for each in fields)


# An entry becomes a record.

_STATEMENT_LINE = re.compile(
    rf"(?P<value_day>\d{{6}})(?P<entry_day>\d{{4}}| {{4}})?(?P<mark>[RE]?[CD])[A-Z]?[\n ]?{_AMOUNT} *"
    # The standard's codes begin with N, F or S. Where there is none, the reference must not pass for one.
    r"(?P<code>(?!NONREF|NOTPROVIDED|NL\d\d[A-Z]{4}\d{10})"
    r"(?:[NFS][A-Z0-9 ]{3}|[A-Z]{3}[A-Z ]|[A-Z][A-Z0-9 ]{3}(?=NONREF|//)))?"
    r"(?P<references>.*)",
    re.ASCII | re.IGNORECASE,
)
_REFERENCE_WIDTH = 16


def _entry(statement: _Statement, bookings: "_Bookings") -> Record | Unreadable:
    first, written = statement.entry[0], _written(statement.entry)
    if not (statement.currency or statement.is_interim):
        return Unreadable(first.line, Message("the statement has no opening balance `:60F:`"), written)
    found = _STATEMENT_LINE.match("\n".join(first.lines[:2]).lstrip())
    value_day = _day(found["value_day"]) if found else None
    day = _entry_day(found["entry_day"], value_day) if found and value_day else None
    # With neither a code nor a decimal mark, nothing shows that the amount has ended.
    if not (found and value_day and day) or (found["amount"].isdigit() and not found["code"]):
        return Unreadable(
            first.line, Message("the `:61:` line is not a date, a sign, an amount and a booking code"), written
        )
    mark, code, amount = found["mark"].upper(), (found["code"] or "").strip(), _amount(found)
    side = {"RC": "D", "RD": "C"}.get(mark, mark)
    statement.sums[side] = statement.sum_of(side).plus(_Sum(1, amount))
    statement.days.add(day)
    details = _details([line for each in statement.entry if each.tag == "86" for line in each.lines])
    customer, bank = _references(found["references"])
    references = (details.labelled.get("EREF"), customer, details.labelled.get("KREF"))
    is_return = code[1:].upper() == "RTI" or details.is_return or "/RTRN/" in first.text
    state: State = "waiting" if mark[0] == "E" else "reversal" if mark[0] == "R" or is_return else "booked"
    record = Record(
        line=first.line,
        reference=next((each for each in references if each and each.upper() not in NO_KEYS), ""),
        date=day.isoformat(),
        amount=EXACT.minus(amount) if side.endswith("D") else amount,
        currency=statement.currency,
        state=state,
        text=details.text,
        own={
            "account": statement.account,
            "statement": statement.number,
            "value_date": value_day.isoformat(),
            "code": code,
            "customer_reference": customer,
            "bank_reference": bank,
            "mandate": details.labelled.get("MREF") or details.labelled.get("MARF", ""),
            "party": details.name,
        },
        written=written,
    )
    return bookings.named(record, statement)


def _entry_day(digits: str | None, value_day: date) -> date | None:
    """It has no year, and lies nearest to the value date."""
    if not digits or not digits.strip("0 "):
        return value_day
    days = (_day(f"{(value_day.year + shift) % 100:02}{digits}") for shift in (0, -1, 1))
    return min(filter(None, days), key=lambda day: abs(day - value_day), default=None)


def _references(text: str) -> tuple[str, str]:
    """The customer's and the bank's."""
    customer, _, bank = text.partition("//")
    if customer[_REFERENCE_WIDTH - 1 : _REFERENCE_WIDTH] == " ":  # padded, and a name follows
        customer = customer[:_REFERENCE_WIDTH]
    # Some banks put only the label here, to say that the reference is in `:86:`.
    is_label = re.fullmatch(r"(?:[EKMP]REF|MARF)\+?", customer.strip())
    return "" if is_label else customer.strip(), bank.strip()


class _Bookings:
    """Gives an entry the name that it has in every file, and ignores it where one file shows it again."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def named(self, record: Record, statement: _Statement) -> Record:
        if len(self._seen) > 3 * _ENTRIES_REMEMBERED:
            self._seen.clear()
        bank = "" if record.own["bank_reference"].upper() in NO_KEYS else record.own["bank_reference"]
        booking = stable_id(bank, statement.chain, record.date, EXACT.normalize(record.amount or 0))
        alike = stable_id(booking, record.reference, record.state, "" if bank else record.text)
        page = (statement.number, statement.opening)
        position = sum(each.count for each in statement.sums.values())
        if not statement.is_interim and self._nth("place", alike, page, position, record.written) > 1:
            return replace(record, state="ignored")
        # Banks repeat references. Statements follow each other, but an interim report may list all of them again.
        nth = self._nth("alike", alike, statement.is_interim, statement.is_interim and bank and statement.start.line)
        if self._nth("name", alike, nth) > 1:
            return replace(record, state="ignored")
        return replace(record, own={**record.own, "booking": bank and f"{bank}/{stable_id(booking, nth)[:8]}"})

    def _nth(self, *what: object) -> int:
        name = stable_id(*what)
        self._seen[name] += 1
        return self._seen[name]


# SWIFT leaves the `:86:` field free; banks agree on a structure by country.

_NUMBERED = re.compile(r"\s*(\d{3})?([?~^<>])\d\d")  # `166?00Gutschrift?20EREF+…`
_PURPOSE = {*range(20, 30), *range(60, 64)}
_NAME = {32, 33}
_SUBFIELD_WIDTH = 27
_FULL_LINE = 61  # 65, less the tag in the first
_GERMAN = "EREF|KREF|MREF|CRED|DEBT|COAM|OAMT|SVWZ|ABWA|ABWE|IBAN|BIC|PURP|MTLG|ANAM|BNAM|TAN"
_DUTCH = (
    "EREF|KREF|MARF|MREF|PREF|IREF|CSID|CNTP|REMI|PURP|RTRN|TRTP|IBAN|BBAN|BIC|NAME|ADDR|"
    "ORDP|BENM|ULTC|ULTD|ULTB|ISDT|ACCW|CDTRREF|CHGS|EXCH|OCMT|SVCL|SWOC|SWOD|ID"
)
_LABEL = re.compile(rf"({_GERMAN})(?:\+|(?<!TAN):|: )")
_SLASHED_LABEL = re.compile(rf"/({_DUTCH})/")
_OTHER_LABEL = re.compile(r"/[A-Z]{4}/|[/\n]/[A-Z]{2,}/")  # `2026/INV/17` has none


@dataclass(frozen=True)
class _Details:
    """The `:86:` field."""

    text: str
    name: str  # of the other party
    labelled: dict[str, str]  # such as EREF
    is_return: bool = False


def _details(lines: list[str]) -> _Details:
    # Banks break lines and subfields wherever the width runs out, also inside a reference.
    joined = "".join(lines)
    if numbered := _NUMBERED.match(joined):
        _, *parts = re.split(rf"{re.escape(numbered[2])}(\d\d)", joined)
        subfields = list(zip(map(int, parts[::2]), parts[1::2], strict=True))
        purpose = [text for number, text in subfields if number in _PURPOSE]
        name = [text for number, text in subfields if number in _NAME]
        is_return = (numbered[1] in GERMAN_RETURNS and numbered[2] in "?>") or "/RTRN/" in "".join(purpose)
        return _Details(_words(purpose), _words(name), _labelled(_LABEL, "".join(purpose)), is_return)
    if _SLASHED_LABEL.search(joined):
        # A line that ends early, before a label, was not broken for its width.
        marked = lines[0] + "".join(
            f"\n{line}" if len(above) < _FULL_LINE and _OTHER_LABEL.match(f"\n{line}") else line
            for above, line in pairwise(lines)
        )
        found = _labelled(_SLASHED_LABEL, marked)
        labelled = {label: _OTHER_LABEL.split(text)[0].strip("/ ") for label, text in found.items()}
        return _Details(joined.strip(), labelled.get("NAME", ""), labelled, "RTRN" in labelled)
    return _Details(" ".join(line.strip() for line in lines).strip(), "", _labelled(_LABEL, joined))


def _words(subfields: Sequence[str]) -> str:
    """Only a full subfield goes on in the next, unless that begins with a label."""
    pieces = []
    for text, following in pairwise([*filter(None, subfields), ""]):
        goes_on = len(text) >= _SUBFIELD_WIDTH and not _LABEL.match(following)
        pieces.append(text if goes_on or text.endswith(" ") or following.startswith(" ") else f"{text} ")
    return "".join(pieces).strip()


def _labelled(label: re.Pattern[str], text: str) -> dict[str, str]:
    """Each label's text runs up to the next label. The first of two equal labels counts."""
    _, *parts = label.split(text)
    pairs = list(zip(parts[::2], parts[1::2], strict=True))
    return {name: value.strip() for name, value in reversed(pairs)}
