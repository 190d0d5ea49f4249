"""Payment orders: credit transfers (pain.001) and direct debits (pain.008)."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from recon.read.formats.batch import Request
from recon.read.formats.business import Record, Unreadable
from recon.read.formats.iso20022 import Kind, Malformed, Part, money_at, parts, remittance, text_at, written
from recon.read.places.content import Content

COLUMNS = ("message_id", "batch_id", "instruction_id", "due_date", "account", "party", "party_account", "mandate")

_MESSAGES = ("CstmrCdtTrfInitn", "CstmrDrctDbtInitn")
_TRANSFER, _DEBIT = "CdtTrfTxInf", "DrctDbtTxInf"
_KIND = Kind(
    "pain.001 or pain.008",
    _MESSAGES,
    {("PmtInf", _TRANSFER), ("PmtInf", _DEBIT), *((message, "PmtInf") for message in _MESSAGES)},
)
recognises = _KIND.recognises


def records(content: Content, request: Request) -> Iterator[Record | Unreadable]:
    for part in parts(content, request.source.encoding, _KIND):
        if part.element.tag == "PmtInf":
            continue
        try:
            yield _payment(part)
        except Malformed as why:
            yield Unreadable(part.line, str(why), written(part.element))


def _message(part: Part) -> Element:
    return next(part.above[name] for name in _MESSAGES if name in part.above)


def _payment(part: Part) -> Record:
    payment, batch, message = part.element, part.above["PmtInf"], _message(part)
    money = money_at(payment, "Amt/InstdAmt") or money_at(payment, "Amt/EqvtAmt/Amt") or money_at(payment, "InstdAmt")
    if not money:
        raise Malformed("the payment has no amount")
    outgoing = payment.tag == _TRANSFER
    own, other = ("Dbtr", "Cdtr") if outgoing else ("Cdtr", "Dbtr")
    return Record(
        line=part.line,
        reference=text_at(payment, "PmtId/EndToEndId"),
        date=text_at(message, "GrpHdr/CreDtTm"),
        amount=-money.amount if outgoing else money.amount,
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
