"""Statements (camt.053), reports (052) and notifications (054). An entry's records always add up to the entry."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from xml.etree.ElementTree import Element

from recon.config.source import NO_KEYS, State
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.reasons import reason_of
from recon.model.values import EXACT
from recon.sources.formats.batch import Request
from recon.sources.formats.business import Record, Unreadable
from recon.sources.formats.iso20022 import Kind, Malformed, Part, money_at, parts, remittance, text_at, written
from recon.sources.places.content import Content
from recon.support.text import shortened

COLUMNS = (
    *("booking", "bank_reference", "account", "statement", "value_date", "code", "entry_text"),
    *("batch_id", "instruction_id", "party", "party_account", "mandate", "return_reason"),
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
_IS_DEBIT = {"DBIT": True, "CRDT": False}
_IS_REVERSAL = {"true": True, "1": True, "false": False, "0": False, "": False}
# From what was booked to what was asked for.
_DETAIL_AMOUNTS = ("Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt")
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


def records(content: Content, request: Request) -> Iterator[Record | Unreadable]:
    names = _BookingNames()
    entries: dict[Element, _Entry] = {}  # those that are open
    for part in parts(content, request.source.encoding, _KIND):
        if part.element.tag == "Ntry":
            yield from entries.pop(part.element, _Entry(names)).end(part)
        elif part.element.tag == "TxDtls" and "Ntry" in part.above:
            yield from entries.setdefault(part.above["Ntry"], _Entry(names)).add(part)
        elif part.element.tag == "TxDtls":
            yield Unreadable(part.line, Message("TxDtls stands outside an entry"), written(part.element))


class _BookingNames:
    """A name that an entry has in every file. The bank's reference alone will not do, because banks repeat it."""

    def __init__(self) -> None:
        self._seen: OrderedDict[tuple[str, State], int] = OrderedDict()

    def next(self, head: _Head) -> str:
        if head.bank_reference.upper() in ("", *NO_KEYS):
            return ""
        amount = head.amount.normalize(EXACT)
        alike = stable_id(head.bank_reference, head.account, head.date[:10], amount, head.currency, head.reversal)
        nth = self._seen[alike, head.status] = self._seen.get((alike, head.status), 0) + 1
        if len(self._seen) > _ENTRIES_REMEMBERED:
            self._seen.popitem(last=False)
        return f"{head.bank_reference}/{stable_id(alike, nth)[:8]}"


class _Entry:
    """Takes an entry's details one by one. The first waits, because only a second makes the entry a batch."""

    def __init__(self, names: _BookingNames) -> None:
        self._names = names
        self._first: Part | None = None
        self._count = 0
        self._head: _Head | None = None
        self._name = ""
        self._explained = Decimal(0)

    def add(self, detail: Part) -> Iterator[Record | Unreadable]:
        self._count += 1
        if self._first is None:
            self._first = detail
            return
        if self._count == 2:
            yield self._in_batch(self._first, 1)
        yield self._in_batch(detail, self._count)

    def end(self, entry: Part) -> Iterator[Record | Unreadable]:
        try:
            head = self._head_once(entry.element, entry)
            if self._count > 1 and head != _head(entry.element, entry):
                raise Malformed(Message("the entry's own fields stand after its details"))
        except Malformed as why:
            yield Unreadable(entry.line, reason_of(why), written(entry.element))
            return
        whole = _record(head, entry.line, self._name)
        own = {
            "entry_text": text_at(entry.element, "AddtlNtryInf"),
            "batch_id": text_at(entry.element, "NtryDtls/Btch/PmtInfId", "Btch/PmtInfId"),
        }
        whole = replace(whole, text=own["entry_text"], own={**whole.own, **own})
        if self._count <= 1:
            yield _with_detail(whole, head, self._first) if self._first else whole
        elif rest := EXACT.subtract(head.amount, self._explained):
            # The rest of a reversal, such as its fee, undoes nothing.
            own = {**whole.own, "booking": self._name and f"{self._name}/rest"}
            yield replace(whole, amount=rest, state=head.status, own=own)

    def _head_once(self, entry: Element, part: Part) -> _Head:
        if self._head is None:
            self._head = _head(entry, part)
            self._name = self._names.next(self._head)
        return self._head

    def _in_batch(self, detail: Part, position: int) -> Record | Unreadable:
        try:
            head = self._head_once(detail.above["Ntry"], detail)
            amount = _share(detail.element, head)
        except Malformed as why:
            return Unreadable(detail.line, reason_of(why), written(detail.element))
        self._explained = EXACT.add(self._explained, amount or 0)
        record = _record(head, detail.line, self._name and f"{self._name}/{position}")
        return _with_detail(replace(record, amount=amount), head, detail)


def _head(entry: Element, part: Part) -> _Head:
    statement = next((part.above[name] for name in _STATEMENTS if name in part.above), Element(""))
    money, debit = money_at(entry, "Amt"), _is_debit(entry)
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
        date=_date(entry, "BookgDt") or _date(entry, "ValDt") or text_at(statement, "CreDtTm"),
        bank_reference=text_at(entry, "AcctSvcrRef"),
        account=text_at(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id"),
        statement=text_at(statement, "Id"),
        value_date=_date(entry, "ValDt"),
        code="/".join(
            text for path in ("Cd", "Fmly/Cd", "Fmly/SubFmlyCd") if (text := text_at(entry, f"BkTxCd/Domn/{path}"))
        )
        or text_at(entry, "BkTxCd/Prtry/Cd"),
    )


def _date(entry: Element, name: str) -> str:
    day = text_at(entry, f"{name}/Dt")
    has_zone = day[10:11] in ("Z", "+", "-")  # XML allows one after a date
    return text_at(entry, f"{name}/DtTm") or (day[:10] if has_zone else day)


def _is_debit(element: Element) -> bool | None:
    sign = text_at(element, "CdtDbtInd")
    if sign and sign not in _IS_DEBIT:
        raise Malformed(Message('CdtDbtInd "{cell}" is neither CRDT nor DBIT', cell=shortened(sign, 40)))
    return _IS_DEBIT.get(sign)


def _share(detail: Element, head: _Head) -> Decimal | None:
    """None if the detail has no amount in the account's currency: its money is then in the entry's rest."""
    debit = _is_debit(detail)
    for path in _DETAIL_AMOUNTS:
        if (money := money_at(detail, path)) and money.currency in ("", head.currency):
            return EXACT.minus(money.amount) if (head.debit if debit is None else debit) else money.amount
    return None


def _record(head: _Head, line: int, booking: str) -> Record:
    return Record(
        line=line,
        reference="",
        date=head.date,
        amount=head.amount,
        currency=head.currency,
        state="reversal" if head.reversal and head.status == "booked" else head.status,
        own={
            "booking": booking,
            "bank_reference": head.bank_reference,
            "account": head.account,
            "statement": head.statement,
            "value_date": head.value_date,
            "code": head.code,
        },
    )


def _with_detail(record: Record, head: _Head, part: Part) -> Record:
    detail = part.element
    undoes = head.reversal or detail.find("RtrInf") is not None
    debit = record.amount < 0 if record.amount else head.debit
    other = "Cdtr" if debit != undoes else "Dbtr"  # a return keeps the roles of the payment
    batch_id = text_at(detail, "Refs/PmtInfId") or text_at(part.above.get("NtryDtls", detail), "Btch/PmtInfId")
    own = {
        "batch_id": batch_id,
        "instruction_id": text_at(detail, "Refs/InstrId"),
        "party": text_at(detail, f"RltdPties/{other}/Nm", f"RltdPties/{other}/Pty/Nm"),
        "party_account": text_at(detail, f"RltdPties/{other}Acct/Id/IBAN", f"RltdPties/{other}Acct/Id/Othr/Id"),
        "mandate": text_at(detail, "Refs/MndtId"),
        "return_reason": text_at(detail, "RtrInf/Rsn/Cd", "RtrInf/Rsn/Prtry"),
    }
    reference = text_at(detail, "Refs/EndToEndId")
    # Without a key, a return could cancel nothing, and its money would be in no total.
    returned = undoes and record.state == "booked" and reference.upper() not in ("", *NO_KEYS)
    return replace(
        record,
        reference=reference,
        state="reversal" if returned else record.state,
        text=remittance(detail) or text_at(detail, "AddtlTxInf") or record.text,
        own={**record.own, **own},
    )
