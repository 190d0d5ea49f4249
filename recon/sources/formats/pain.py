"""Payment orders: credit transfers (pain.001) and direct debits (pain.008)."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from recon.model.message import Message
from recon.model.reasons import reason_of
from recon.model.values import EXACT
from recon.sources.formats.batch import Request
from recon.sources.formats.business import Record, Unreadable
from recon.sources.formats.iso20022 import Kind, Malformed, Part, money_at, parts, remittance, text_at, written
from recon.sources.places.content import Content

COLUMNS = ("message_id", "batch_id", "instruction_id", "due_date", "account", "party", "party_account", "mandate")

_MESSAGES = ("CstmrCdtTrfInitn", "CstmrDrctDbtInitn", "pain.001.001.02", "pain.008.001.01")
_TRANSFER, _DEBIT = "CdtTrfTxInf", "DrctDbtTxInf"
_KIND = Kind(Message("pain.001 or pain.008"), _MESSAGES, {"PmtInf", _TRANSFER, _DEBIT})
recognises = _KIND.recognises


def records(content: Content, request: Request) -> Iterator[Record | Unreadable]:
    count = 0
    for part in parts(content, request.source.encoding, _KIND):
        if part.element.tag in _MESSAGES:
            yield from _shortfall(part, count)
            count = 0
        elif part.element.tag != "PmtInf":
            count += 1
            try:
                yield _payment(part)
            except Malformed as why:
                yield Unreadable(part.line, reason_of(why), written(part.element))


def _shortfall(message: Part, count: int) -> Iterator[Unreadable]:
    stated = text_at(message.element, "GrpHdr/NbOfTxs")
    if re.fullmatch("[0-9]{1,15}", stated) and int(stated) > count:
        reason = Message("NbOfTxs says {stated} payments, but the message has {count:d}", stated=stated, count=count)
        yield Unreadable(message.line, reason, written(message.element))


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
            "due_date": text_at(batch, "ReqdExctnDt/Dt", "ReqdExctnDt/DtTm", "ReqdExctnDt", "ReqdColltnDt"),
            "account": text_at(batch, f"{own}Acct/Id/IBAN", f"{own}Acct/Id/Othr/Id"),
            "party": text_at(payment, f"{other}/Nm"),
            "party_account": text_at(payment, f"{other}Acct/Id/IBAN", f"{other}Acct/Id/Othr/Id"),
            "mandate": text_at(payment, "DrctDbtTx/MndtRltdInf/MndtId"),
        },
    )
