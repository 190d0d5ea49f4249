"""Statements (camt.053), reports (052) and notifications (054). An entry's records always add up to the entry."""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from xml.etree.ElementTree import Element

from recon.config.source import NO_KEYS, State
from recon.model.control import Control, Proof, compared
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.reasons import reason_of
from recon.model.values import EXACT
from recon.sources.formats.batch import Request, Typed
from recon.sources.formats.business import GERMAN_RETURNS, Record, Unreadable
from recon.sources.formats.camt_figures import Figures, account_of
from recon.sources.formats.iso20022 import (
    Kind,
    Malformed,
    Part,
    checked,
    date_at,
    is_debit,
    money_at,
    parts,
    remittance,
    text_at,
    written,
)
from recon.sources.places.content import Content
from recon.support.text import shortened

COLUMNS = (
    *("booking", "bank_reference", "account", "statement", "value_date", "code", "entry_text"),
    *("batch_id", "instruction_id", "party", "party_account", "mandate", "return_reason"),
    *("instructed_amount", "instructed_currency"),
)

_MESSAGES = ("BkToCstmrAcctRpt", "BkToCstmrStmt", "BkToCstmrDbtCdtNtfctn")
_STATEMENTS = ("Rpt", "Stmt", "Ntfctn")
_KIND = Kind(
    Message("camt.052, 053 or 054"),
    (*_MESSAGES, *(f"{name}V01" for name in _MESSAGES)),
    {*_STATEMENTS, "Ntry", "TxDtls"},
)
recognises = _KIND.recognises

_STATES: dict[str, State] = {"BOOK": "booked", "PDNG": "waiting", "FUTR": "waiting", "INFO": "ignored"}
# ISO's sub-families for what was returned, recalled or unpaid, and the German banks' own codes for it.
_RETURN = re.compile(
    r"\w+/\w+/(RRTN|XRTN|RPCR|UPDD|PRDD|RCDD|ARET|AREV|UPCQ|XPCQ|CQRV|UPCT)$"
    rf"|NRTI\b|N[A-Z]{{3}}\+({'|'.join(sorted(GERMAN_RETURNS))})\b"
)
_IS_REVERSAL = {"true": True, "1": True, "false": False, "0": False, "": False}
# From what was booked to what was asked for.
_DETAIL_AMOUNTS = ("Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt")
_INSTRUCTED = "AmtDtls/InstdAmt/Amt"
_BATCH_TOTAL = "NtryDtls/Btch/TtlAmt"
_ENTRIES_REMEMBERED = 100_000


@dataclass(frozen=True)
class _Head:
    """What an entry says before its details."""

    amount: Decimal
    debit: bool
    currency: str
    status: State
    reversal: bool
    date: str
    bank_reference: str
    account: str
    statement: str
    value_date: str
    code: str
    is_return: bool


def records(content: Content, request: Request) -> Iterator[Record | Unreadable | Control]:
    names, figures = _BookingNames(), Figures()
    entries: dict[Element, _Entry] = {}  # those that are open
    for part in parts(content, request.source.encoding, _KIND):
        if part.element.tag == "Ntry":
            yield from entries.pop(part.element, _Entry(names)).end(part, figures)
        elif part.element.tag == "TxDtls" and "Ntry" in part.above:
            yield from entries.setdefault(part.above["Ntry"], _Entry(names)).add(part)
        elif part.element.tag == "TxDtls":
            yield Unreadable(part.line, Message("TxDtls stands outside an entry"), written(part.element))
        elif part.element.tag in _STATEMENTS:
            yield from figures.controls(part)
            figures = Figures()


class _BookingNames:
    """A name that an entry has in every file. The bank's reference alone will not do, because banks repeat it.

    A batch's details and its rest add to the name. By that, sql/keys/documents.sql tells which entry they belong to.
    """

    def __init__(self) -> None:
        self._seen: OrderedDict[tuple[str, State], int] = OrderedDict()

    def next(self, head: _Head, reference: str, amount: Decimal) -> str:
        if not reference:
            return ""
        size = amount.normalize(EXACT)
        alike = stable_id(reference, head.account, head.date[:10], size, head.currency, head.reversal)
        nth = self._seen[alike, head.status] = self._seen.get((alike, head.status), 0) + 1
        if len(self._seen) > _ENTRIES_REMEMBERED:
            self._seen.popitem(last=False)
        return f"{reference}/{stable_id(alike, nth)[:8]}"


class _Entry:
    """Takes an entry's details one by one. The first waits, because it may be all of the entry."""

    def __init__(self, names: _BookingNames) -> None:
        self._names = names
        self._first: Part | None = None
        self._count = 0
        self._shown: Counter[Element | None] = Counter()  # the details of each NtryDtls
        self._head: _Head | None = None
        self._name: str | None = None
        self._explained = Decimal(0)

    def add(self, detail: Part) -> Iterator[Record | Unreadable]:
        self._count += 1
        self._shown[detail.above.get("NtryDtls")] += 1
        if self._first is None:
            self._first = detail
            return
        if self._count == 2:
            yield self._in_batch(self._first, 1)
        yield self._in_batch(detail, self._count)

    def end(self, entry: Part, figures: Figures) -> Iterator[Record | Unreadable | Control]:
        try:
            head = self._head = self._head or _head(entry.element, entry)
            if self._count > 1 and head != _head(entry.element, entry):
                raise Malformed(Message("the entry's own fields stand after its details"))
        except Malformed as why:
            figures.is_known = False
            yield Unreadable(entry.line, reason_of(why), written(entry.element))
            return
        stated = sum(_stated_count(each) or 0 for each in entry.element.iterfind("NtryDtls"))
        booked, payments = head.status == "booked", max(stated, self._count, 1)
        figures.add(head.amount, head.currency, head.date, debit=head.debit, booked=booked, payments=payments)
        yield from self._records(entry, head, stated)
        yield from self._checks(entry, head, stated)

    def _records(self, entry: Part, head: _Head, stated: int) -> Iterator[Record | Unreadable]:
        first = self._first
        own = {"entry_text": text_at(entry.element, "AddtlNtryInf"), "batch_id": _batch_id(entry.element)}
        if first and self._count == 1 and stated > 1 and _is_one_of_several(first.element, head):
            yield self._in_batch(first, 1)
        elif self._count <= 1:
            reference = _reference(first.element, "Refs/AcctSvcrRef") if first and stated <= 1 else ""
            batch_id = own["batch_id"] if stated > 1 or not first else ""
            whole = _record(head, entry.line, self._name_once(head, reference or batch_id), head.amount)
            whole = replace(whole, text=own["entry_text"], own={**whole.own, **own})
            whole = _with_instructed(whole, entry.element, head.debit, _INSTRUCTED)
            yield _with_detail(whole, head, first) if first else whole
            return
        if amount := EXACT.subtract(head.amount, self._explained):
            rest = _record(head, entry.line, f"{self._name}/rest" if self._name else "", amount)
            # The rest of a reversal, such as its fee, undoes nothing.
            yield replace(rest, state=head.status, text=own["entry_text"], own={**rest.own, **own})

    def _checks(self, entry: Part, head: _Head, stated: int) -> Iterator[Control | Unreadable]:
        """A batch may show fewer details than it counts. Those that hold prove nothing about the file."""
        name, batches = (
            shortened(f"{head.statement} {head.bank_reference}".strip(), 80),
            entry.element.findall("NtryDtls"),
        )
        for batch in batches:
            if (count := _stated_count(batch)) is not None and self._shown[batch] > max(count, 1):
                yield compared(Proof.CONTROL_FIGURES, Message.verbatim("Btch/NbOfTxs"), count, self._shown[batch], name)
        total = entry.element.find(_BATCH_TOTAL)
        is_whole = len(batches) == 1 and 1 < stated == self._count
        if is_whole and total is not None and total.get("Ccy", head.currency) == head.currency:
            checks = checked(entry, _BATCH_TOTAL, name, self._explained.copy_abs(), head.amount.copy_abs())
            yield from (each for each in checks if isinstance(each, Unreadable) or each.fault)

    def _name_once(self, head: _Head, otherwise: str) -> str:
        if self._name is None:
            reference = next((each for each in (head.bank_reference, otherwise) if _is_given(each)), "")
            self._name = self._names.next(head, reference, head.amount)
        return self._name

    def _in_batch(self, detail: Part, position: int) -> Record | Unreadable:
        try:
            head = self._head = self._head or _head(detail.above["Ntry"], detail)
            amount = _share(detail.element, head)
        except Malformed as why:
            return Unreadable(detail.line, reason_of(why), written(detail.element))
        self._explained = EXACT.add(self._explained, amount or 0)
        entry = self._name_once(
            head, _batch_id(detail.above["Ntry"]) or _batch_id(detail.above.get("NtryDtls", detail.element))
        )
        reference = "" if _is_given(head.bank_reference) else _reference(detail.element, "Refs/AcctSvcrRef")
        if entry:
            name = f"{entry}/{position}" + (f".{stable_id(reference)[:8]}" if reference else "")
        else:
            name = self._names.next(head, reference, amount or Decimal(0))
        return _with_detail(_record(head, detail.line, name, amount), head, detail)


def _is_given(reference: str) -> bool:
    return reference.upper() not in ("", *NO_KEYS)


def _batch_id(element: Element) -> str:
    return text_at(element, "NtryDtls/Btch/PmtInfId", "Btch/PmtInfId")


def _is_one_of_several(detail: Element, head: _Head) -> bool:
    """A batch's only detail may also describe the batch as a whole."""
    try:
        share = _share(detail, head)
    except Malformed:
        return True
    return share != head.amount and bool(share or _reference(detail, "Refs/EndToEndId"))


def _head(entry: Element, part: Part) -> _Head:
    statement = next((part.above[name] for name in _STATEMENTS if name in part.above), Element(""))
    money, debit = money_at(entry, "Amt"), is_debit(entry)
    if money is None or debit is None:
        raise Malformed(Message("the entry lacks Amt or CdtDbtInd"))
    # A statement is of booked entries. A report or a notification has to say.
    status = text_at(entry, "Sts/Cd", "Sts/Prtry", "Sts") or ("BOOK" if statement.tag == "Stmt" else "")
    if status not in _STATES:
        raise Malformed(
            Message('Sts "{cell}" is none of {names}', cell=shortened(status, 40), names=", ".join(_STATES))
        )
    if (reversal := _IS_REVERSAL.get(text_at(entry, "RvslInd").lower())) is None:
        raise Malformed(Message("RvslInd is neither true nor false"))
    return _Head(
        amount=EXACT.minus(money.amount) if debit else money.amount,
        debit=debit,
        currency=money.currency or text_at(statement, "Acct/Ccy"),
        status=_STATES[status],
        reversal=reversal,
        date=date_at(entry, "BookgDt") or date_at(entry, "ValDt") or text_at(statement, "CreDtTm"),
        bank_reference=text_at(entry, "AcctSvcrRef"),
        account=account_of(statement),
        statement=text_at(statement, "Id"),
        value_date=date_at(entry, "ValDt"),
        code=_code(entry),
        is_return=_is_return(entry),
    )


def _code(element: Element) -> str:
    levels = (text_at(element, f"BkTxCd/Domn/{path}") for path in ("Cd", "Fmly/Cd", "Fmly/SubFmlyCd"))
    return "/".join(filter(None, levels)) or text_at(element, "BkTxCd/Prtry/Cd")


def _is_return(element: Element) -> bool:
    """The bank's own code may say more than ISO's beside it. A return's fee undoes nothing."""
    code = _code(element)
    return not code.endswith("/CHRG") and any(map(_RETURN.match, (code, text_at(element, "BkTxCd/Prtry/Cd"))))


def _reference(element: Element, path: str) -> str:
    text = text_at(element, path)
    return text if _is_given(text) else ""


def _stated_count(details: Element) -> int | None:
    text = text_at(details, "Btch/NbOfTxs")
    return int(text) if re.fullmatch("[0-9]{1,15}", text) else None


def _with_instructed(record: Record, element: Element, debit: bool, *paths: str) -> Record:
    """The first amount that is there. One that is no number costs only those who use the column."""
    found = next((each for path in paths for each in element.iterfind(path) if each.text), None)
    if found is None:
        return record
    amount, currency = f"{'-' if debit else ''}{(found.text or '').lstrip('+')}", found.get("Ccy", "").strip().upper()
    own = {"instructed_amount": Typed(amount), "instructed_currency": currency or record.currency}
    return replace(record, own={**record.own, **own})


def _share(detail: Element, head: _Head) -> Decimal | None:
    """None if the detail has no amount in the account's currency: its money is then in the entry's rest."""
    debit = is_debit(detail)
    for path in _DETAIL_AMOUNTS:
        if (money := money_at(detail, path)) and money.currency in ("", head.currency):
            return EXACT.minus(money.amount) if (head.debit if debit is None else debit) else money.amount
    return None


def _record(head: _Head, line: int, booking: str, amount: Decimal | None) -> Record:
    undoes = head.reversal or head.is_return
    return Record(
        line=line,
        reference="",
        date=head.date,
        amount=amount,
        currency=head.currency,
        state="reversal" if undoes and head.status == "booked" else head.status,
        own={
            "booking": booking,
            "bank_reference": head.bank_reference,
            "account": head.account,
            "statement": head.statement,
            "value_date": head.value_date,
            "code": head.code,
            "instructed_amount": "" if amount is None else Typed(f"{amount:f}"),
            "instructed_currency": head.currency,
        },
    )


def _with_detail(record: Record, head: _Head, part: Part) -> Record:
    detail = part.element
    is_return = _is_return(detail) or (head.is_return and not _code(detail).endswith("/CHRG"))
    undoes = head.reversal or detail.find("RtrInf") is not None or is_return
    sign = text_at(detail, "CdtDbtInd")
    debit = record.amount < 0 if record.amount else sign == "DBIT" if sign else head.debit
    record = _with_instructed(record, detail, debit, _INSTRUCTED, *(_DETAIL_AMOUNTS if record.amount is None else ()))
    other = "Cdtr" if debit != undoes else "Dbtr"  # a return keeps the roles of the payment
    batch_id = text_at(detail, "Refs/PmtInfId") or text_at(part.above.get("NtryDtls", detail), "Btch/PmtInfId")
    own = {
        "bank_reference": head.bank_reference
        if _is_given(head.bank_reference)
        else text_at(detail, "Refs/AcctSvcrRef") or head.bank_reference,
        "batch_id": batch_id,
        "instruction_id": text_at(detail, "Refs/InstrId"),
        "party": text_at(detail, f"RltdPties/{other}/Nm", f"RltdPties/{other}/Pty/Nm"),
        "party_account": text_at(detail, f"RltdPties/{other}Acct/Id/IBAN", f"RltdPties/{other}Acct/Id/Othr/Id"),
        "mandate": text_at(detail, "Refs/MndtId"),
        "return_reason": text_at(detail, "RtrInf/Rsn/Cd", "RtrInf/Rsn/Prtry"),
    }
    return replace(
        record,
        reference=text_at(detail, "Refs/EndToEndId"),
        state="reversal" if undoes and head.status == "booked" else head.status,
        text=remittance(detail) or text_at(detail, "AddtlTxInf") or record.text,
        own={**record.own, **own},
    )
