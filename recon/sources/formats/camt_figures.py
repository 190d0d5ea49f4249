"""What a camt statement says about its own entries: its balances and its summary."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element

from recon.model.control import Control, Link, Proof, compared
from recon.model.message import Message
from recon.model.reasons import reason_of
from recon.model.values import EXACT
from recon.sources.formats.business import Unreadable
from recon.sources.formats.iso20022 import Malformed, Part, checked, date_at, is_debit, money_at, text_at, written
from recon.support.text import shortened

_OPENING, _CLOSING, _INTERIM = ("OPBD", "PRCD"), "CLBD", "ITBD"
_PAGINATIONS = ("StmtPgntn", "RptPgntn", "GrpHdr/MsgPgntn")
_SUMMARIES = {"TtlNtries": (False, True), "TtlCdtNtries": (False,), "TtlDbtNtries": (True,)}  # by `debit`


@dataclass
class _Tally:
    entries: int = 0
    payments: int = 0
    amount: Decimal = Decimal(0)


@dataclass(frozen=True)
class _Balance:
    code: str
    amount: Decimal
    currency: str
    day: date | None
    is_of_page: bool


@dataclass
class Figures:
    """Of one statement, or of one page of it."""

    is_known: bool = True  # or else an entry is unreadable, and is reported as that
    _tallies: dict[tuple[str, bool, bool], _Tally] = field(default_factory=lambda: defaultdict(_Tally))
    _days: set[date] = field(default_factory=set)

    def add(self, amount: Decimal, currency: str, when: str, *, debit: bool, booked: bool, payments: int) -> None:
        tally = self._tallies[currency, debit, booked]
        tally.entries += 1
        tally.payments += payments
        tally.amount = EXACT.add(tally.amount, amount)
        if booked and (day := _day(when)):
            self._days.add(day)

    def controls(self, statement: Part) -> Iterator[Control | Unreadable]:
        by_currency = defaultdict(list)
        for element in statement.element.iterfind("Bal"):
            try:
                if balance := _balance(element, text_at(statement.element, "Acct/Ccy")):
                    by_currency[balance.currency].append(balance)
            except Malformed as why:
                yield Unreadable(statement.line, reason_of(why), written(element))
        page = _page(statement)
        for currency, balances in by_currency.items() or [(text_at(statement.element, "Acct/Ccy"), [])]:
            yield from self._balances(statement, page, currency, balances)
        if self.is_known and not page:  # a page's summary may be that of all pages
            yield from self._summary(statement)

    def _balances(
        self, statement: Part, page: tuple[int, bool] | None, currency: str, balances: list[_Balance]
    ) -> Iterator[Control]:
        opening, closing = _ends(balances, page)
        if statement.element.tag != "Stmt" and (page or not (opening and closing and closing.code == _CLOSING)):
            return  # an intraday report may show only what is new since the last one
        currency = currency or next((own for own, _, _ in self._tallies), "")
        total = _total([t for (own, _, booked), t in self._tallies.items() if booked and own in ("", currency)])
        created = _day(text_at(statement.element, "FrToDt/ToDtTm", "CreDtTm"))
        last = (closing and closing.day) or max(self._days, default=opening and opening.day) or created
        since = min(opening.day, last) if opening and opening.day and last else None
        reached = EXACT.add(opening.amount, total.amount) if opening else None
        is_own = not page or any(each.is_of_page for each in balances) or bool(closing and reached == closing.amount)
        if opening and closing and reached is not None and is_own:
            figures = opening.amount, closing.amount
            if self.is_known:
                what, days = Message("the closing balance"), (since, last) if since and last else None
                yield compared(Proof.BALANCES, what, closing.amount, reached, _name(statement, currency), days)
        elif page:
            # Its balances are those of all pages. Page numbers stand in, so that the chain needs every page.
            number, is_last = page
            figures = (
                opening.amount if opening and number == 1 else Decimal(number - 1),
                closing.amount if closing and is_last else Decimal(number),
            )
        elif opening and reached is not None:
            figures = opening.amount, reached
        elif closing:
            figures = EXACT.subtract(closing.amount, total.amount), closing.amount
        else:
            return
        if last and (account := account_of(statement.element)):
            # Banks date an opening balance on the statement's first day, or on any day before.
            first = max(since or date.min, min([last, *self._days]))
            chain = f"{shortened(account, 40)} {shortened(currency, 8)}".strip()
            # A message's next page may be another account's.
            is_closed = closing and is_own and not closing.is_of_page and statement.element.find("StmtPgntn") is None
            goes_on = bool(page and not page[1] and not is_closed)
            yield Link(Proof.BALANCES, chain, *figures, first, last, total.entries, goes_on)

    def _summary(self, statement: Part) -> Iterator[Control | Unreadable]:
        """Banks differ in whether they count pending entries and a batch's payments, and in whether a sum is net."""
        for name, sides in _SUMMARIES.items():
            own = [(booked, tally) for (_, debit, booked), tally in self._tallies.items() if debit in sides]
            readings = [tally for _, tally in own], [tally for booked, tally in own if booked]
            totals = [_total(each) for each in readings]
            counts = [count for each in totals for count in (each.entries, each.payments)]
            gross = [_total([_Tally(amount=each.amount.copy_abs()) for each in tallies]).amount for tallies in readings]
            sums = [*gross, *(each.amount.copy_abs() for each in totals)]
            yield from checked(statement, f"TxsSummry/{name}/NbOfNtries", _name(statement), *counts)
            yield from checked(statement, f"TxsSummry/{name}/Sum", _name(statement), *sums)


def account_of(statement: Element) -> str:
    return text_at(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id")


def _name(statement: Part, currency: str = "") -> str:
    names = account_of(statement.element), currency, text_at(statement.element, "Id")
    return " ".join(shortened(name, 40) for name in names if name)


def _total(tallies: list[_Tally]) -> _Tally:
    total = _Tally(sum(each.entries for each in tallies), sum(each.payments for each in tallies))
    for each in tallies:
        total.amount = EXACT.add(total.amount, each.amount)
    return total


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text[:10])
    except ValueError:
        return None
    return day if 1970 < day.year < 2100 else None


def _balance(element: Element, currency: str) -> _Balance | None:
    """None if it is no booked balance."""
    code = text_at(element, "Tp/CdOrPrtry/Cd", "Tp/Cd")
    if code not in (*_OPENING, _CLOSING, _INTERIM):
        return None
    money, debit = money_at(element, "Amt"), is_debit(element)
    if money is None or debit is None:
        raise Malformed(Message("the balance lacks Amt or CdtDbtInd"))
    amount = EXACT.minus(money.amount) if debit else money.amount
    is_of_page = code == _INTERIM or text_at(element, "Tp/SubTp/Cd") == "INTM"
    return _Balance(code, amount, money.currency or currency, _day(date_at(element, "Dt")), is_of_page)


def _page(statement: Part) -> tuple[int, bool] | None:
    """Its number and whether it is the last. None for a statement in one piece."""
    holders = statement.element, *statement.above.values()
    found = (pages for each in holders for path in _PAGINATIONS for pages in each.iterfind(path))
    pages = next(found, Element(""))
    text, is_last = text_at(pages, "PgNb"), text_at(pages, "LastPgInd").lower() not in ("false", "0", "no")
    number = max(int(text), 1) if text.isdecimal() and len(text) <= 5 else 1
    return None if number == 1 and is_last else (number, is_last)


def _ends(balances: list[_Balance], page: tuple[int, bool] | None) -> tuple[_Balance | None, _Balance | None]:
    """The balances before and after the entries. Interim ones stand at the breaks between pages."""
    ordered = sorted(balances, key=lambda each: each.day or date.min)
    openings = [each for code in _OPENING for each in ordered if each.code == code]
    closings = [each for each in reversed(ordered) if each.code == _CLOSING]
    opening, closing = (min(each, key=lambda one: not one.is_of_page, default=None) for each in (openings, closings))
    interim = [each for each in ordered if each.code == _INTERIM]
    if interim and (page[0] > 1 if page else not opening):
        opening = interim.pop(0)
    if interim and (not page[1] if page else not closing):
        closing = interim.pop()
    return opening, closing
