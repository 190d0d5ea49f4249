"""Payment orders: credit transfers (pain.001) and direct debits (pain.008)."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from xml.etree.ElementTree import Element

from recon.model.control import Check
from recon.model.message import Message
from recon.model.reasons import reason_of
from recon.model.values import EXACT
from recon.sources.formats.batch import Request
from recon.sources.formats.business import Record, Unreadable
from recon.sources.formats.iso20022 import (
    Kind,
    Malformed,
    Part,
    checked,
    date_at,
    money_at,
    parts,
    remittance,
    text_at,
    written,
)
from recon.sources.places.content import Content
from recon.support.text import shortened

COLUMNS = ("message_id", "batch_id", "instruction_id", "due_date", "account", "party", "party_account", "mandate")

_MESSAGES = ("CstmrCdtTrfInitn", "CstmrDrctDbtInitn", "pain.001.001.02", "pain.008.001.01")
_TRANSFER, _DEBIT = "CdtTrfTxInf", "DrctDbtTxInf"
_KIND = Kind(Message("pain.001 or pain.008"), _MESSAGES, {"PmtInf", _TRANSFER, _DEBIT})
recognises = _KIND.recognises


@dataclass
class _Totals:
    count: int = 0
    amount: Decimal | None = Decimal(0)  # whatever the currencies. None once a payment is unreadable

    def add(self, payment: Record | Unreadable) -> None:
        self.count += 1
        amount = payment.amount if isinstance(payment, Record) else None
        self.amount = None if amount is None or self.amount is None else EXACT.add(self.amount, amount.copy_abs())

    def checks(self, part: Part, header: str, identifier: str) -> Iterator[Check | Unreadable]:
        name = shortened(text_at(part.element, header + identifier), 40)
        yield from checked(part, f"{header}NbOfTxs", name, self.count)
        if self.amount is not None:
            yield from checked(part, f"{header}CtrlSum", name, self.amount)


def records(content: Content, request: Request) -> Iterator[Record | Unreadable | Check]:
    message, batch = _Totals(), _Totals()
    for part in parts(content, request.source.encoding, _KIND):
        if part.element.tag in _MESSAGES:
            yield from message.checks(part, "GrpHdr/", "MsgId")
            message, batch = _Totals(), _Totals()
        elif part.element.tag == "PmtInf":
            yield from batch.checks(part, "", "PmtInfId")
            batch = _Totals()
        else:
            payment: Record | Unreadable
            try:
                payment = _payment(part)
            except Malformed as why:
                payment = Unreadable(part.line, reason_of(why), written(part.element))
            message.add(payment)
            batch.add(payment)
            yield payment


def _message(part: Part) -> Element:
    return next(part.above[name] for name in _MESSAGES if name in part.above)


def _payment(part: Part) -> Record:
    payment, batch, message = part.element, part.above.get("PmtInf", Element("")), _message(part)
    money = money_at(payment, "Amt/InstdAmt") or money_at(payment, "Amt/EqvtAmt/Amt") or money_at(payment, "InstdAmt")
    if not money:
        raise Malformed(Message("the payment has no amount"))
    outgoing = payment.tag == _TRANSFER
    own, other = ("Dbtr", "Cdtr") if outgoing else ("Cdtr", "Dbtr")
    return Record(
        line=part.line,
        reference=text_at(payment, "PmtId/EndToEndId"),
        date=text_at(message, "GrpHdr/CreDtTm"),
        amount=EXACT.minus(money.amount) if outgoing else money.amount,
        currency=money.currency,
        text=remittance(payment),
        own={
            "message_id": text_at(message, "GrpHdr/MsgId"),
            "batch_id": text_at(batch, "PmtInfId"),
            "instruction_id": text_at(payment, "PmtId/InstrId"),
            "due_date": date_at(batch, "ReqdExctnDt") or date_at(batch, "ReqdColltnDt"),
            "account": text_at(batch, f"{own}Acct/Id/IBAN", f"{own}Acct/Id/Othr/Id"),
            "party": text_at(payment, f"{other}/Nm"),
            "party_account": text_at(payment, f"{other}Acct/Id/IBAN", f"{other}Acct/Id/Othr/Id"),
            "mandate": text_at(payment, "DrctDbtTx/MndtRltdInf/MndtId"),
        },
    )
