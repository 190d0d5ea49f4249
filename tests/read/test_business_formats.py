"""What all business formats share, shown on pain."""

import pytest
from harness import DAY, T

from recon.sources.formats.registry import business_format_of

PAIN = {"format": "pain", "key": None, "time": None, "value": None}


def order(*payments):
    body = "".join(
        f'<DrctDbtTxInf><PmtId><EndToEndId>{key}</EndToEndId></PmtId><InstdAmt Ccy="EUR">{amount}</InstdAmt>'
        f"<RmtInf><Ustrd>Invoice RE-{key}</Ustrd></RmtInf></DrctDbtTxInf>\n"
        for key, amount in payments
    )
    header = f"<GrpHdr><CreDtTm>{DAY}T10:00:00</CreDtTm></GrpHdr>"
    return f"<Document><CstmrDrctDbtInitn>{header}<PmtInf>\n{body}</PmtInf></CstmrDrctDbtInitn></Document>"


@pytest.mark.parametrize(("side", "other", "kind"), [("sent", "booked", "missing"), ("booked", "sent", "unexpected")])
def test_path_and_format_are_enough_on_either_side(job, side, other, kind):
    job.configure(**{side: PAIN})
    job.write(f"{side}.xml", order(("A", "1.250"), ("B", "2"), ("NOTPROVIDED", "3")))
    job.sent(f"A,{T},1.25", file=f"{other}.csv")
    job.run()
    assert job.findings() == [("B", kind), (None, "no_key")]


def test_own_settings_come_first(job):
    own = {
        "key": "text",
        "key_pattern": r"RE-(\w+)",
        "where": "reference <> 'B'",
        "derive": {"twice": "2 * amount::int"},
    }
    job.configure(booked=PAIN | own | {"value": "twice", "statuses": {"ignored": "waiting"}})
    job.write("booked.xml", order(("A", "1"), ("B", "2"), ("NONREF", "3")))
    job.sent(f"A,{T},2")
    job.run()
    assert job.findings() == [(None, "no_key")]


def test_an_unknown_column_is_refused_with_those_that_exist(job):
    job.configure(sent=PAIN | {"type": "kind"})
    job.write("sent.xml", order(("A", "1")))
    job.booked(f"A,{T},1")
    assert "no column `kind`. It has: reference, date, amount" in job.run().output


def test_a_format_is_recognised_by_its_start():
    assert business_format_of(order().encode()) == business_format_of(order().encode("utf-16")) == "pain"
    assert business_format_of(b"key,payload\nA,<CstmrDrctDbtInitn>") is None
