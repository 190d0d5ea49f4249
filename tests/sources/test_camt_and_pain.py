"""camt and pain: no money vanishes, and none counts twice."""

import tempfile
from decimal import Decimal
from pathlib import Path

import pytest
from harness import DAY, T
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import batches, rows

from recon.model.reasons import SourceError

CAMT = {"format": "camt", "key": None, "time": None, "value": None}
ORDER = f"""<Document><CstmrCdtTrfInitn><GrpHdr><CreDtTm>{DAY}T09:00:00</CreDtTm><NbOfTxs>1</NbOfTxs></GrpHdr><PmtInf>
<CdtTrfTxInf><PmtId><EndToEndId>A</EndToEndId></PmtId><Amt><InstdAmt Ccy="EUR">5</InstdAmt></Amt></CdtTrfTxInf>
</PmtInf></CstmrCdtTrfInitn></Document>"""


def money(amount, currency="EUR"):
    amount = Decimal(amount)
    return f'<Amt Ccy="{currency}">{abs(amount)}</Amt><CdtDbtInd>{"DBIT" if amount < 0 else "CRDT"}</CdtDbtInd>'


def detail(key, more=""):
    return f"\n<TxDtls><Refs><EndToEndId>{key}</EndToEndId></Refs>{more}</TxDtls>"


def entry(amount, *details, status="BOOK", ref="", date=f"<Dt>{DAY}</Dt>", more=""):
    head = f"{money(amount)}{more}<Sts><Cd>{status}</Cd></Sts><BookgDt>{date}</BookgDt><AcctSvcrRef>{ref}</AcctSvcrRef>"
    return f"\n<Ntry>{head}<NtryDtls>{''.join(details)}</NtryDtls></Ntry>"


def statement(*entries):
    return f"<Document><BkToCstmrStmt><Stmt>{''.join(entries)}</Stmt></BkToCstmrStmt></Document>"


def report(*entries):
    return f"<Document><BkToCstmrAcctRpt><Rpt>{''.join(entries)}</Rpt></BkToCstmrAcctRpt></Document>"


def read(text, columns="reference amount", file_format="camt", chunk_size=1000):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a")).write_bytes(text if isinstance(text, bytes) else text.encode())
        return rows(batches(path, CAMT | {"format": file_format}, columns.split(), chunk_size))


def test_a_lone_detail_has_the_amount_of_its_entry():
    assert read(statement(entry(92, detail("A", money(100, "USD"))))) == [(2, ["A", "92"])]


def test_the_rest_of_a_batch_is_a_record_without_a_key():
    details = detail("A", money(100)), detail("B", money(-30)), detail("C", money(9, "USD"))
    assert read(statement(entry(78, *details))) == [
        (3, ["A", "100"]),
        (4, ["B", "-30"]),
        (5, ["C", ""]),
        (2, ["", "8"]),
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (entry(1, status="HELD"), 'Sts "HELD" is none of'),
        (entry(1).replace(">1<", ">1,5<"), 'Amt "1,5" is no amount'),
        (entry(1).replace("CRDT", "C"), "neither CRDT nor DBIT"),
        (detail("A"), "outside an entry"),
    ],
)
def test_a_bad_entry_is_unreadable_and_the_next_is_read(text, reason):
    (line, why), good = read(statement(text, entry(2)))
    assert (line, reason in why, good) == (2, True, (3, ["", "2"]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDER, "no camt.052, 053 or 054, but <CstmrCdtTrfInitn>"),
        (statement(entry(1))[:-20], "breaks off"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + statement(), "entity declarations"),
        (statement("<a>" * 300), "deeper"),
    ],
)
def test_a_file_that_is_no_whole_statement_fails(text, message):
    with pytest.raises(SourceError, match=message):
        read(text)


def test_only_one_payment_is_held_at_a_time(monkeypatch):
    monkeypatch.setattr("recon.sources.formats.iso20022.LONGEST_LINE", 10_000)
    assert len(read(statement(entry(2000, *[detail("A", money(1))] * 2000)))) == 2000
    with pytest.raises(SourceError, match="longer than the limit"):
        read(statement(entry(1, detail("A", "<Ustrd>x</Ustrd>" * 10_000))))


def test_the_fee_of_a_reversed_batch_is_booked():
    batch = entry(-5, detail("A", money(-1)), detail("B", money(-1)), more="<RvslInd>true</RvslInd>")
    found = [cells for _, cells in read(statement(batch), "amount state")]
    assert found == [["-1", "reversal"], ["-1", "reversal"], ["-3", "booked"]]


def test_a_statement_without_entries_has_no_records():
    assert read(statement()) == []


def test_an_entry_counts_once_however_often_it_is_shown(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},5", f"B,{T},7", f"C,{T},9")
    timed = f"<DtTm>{DAY}T11:00:00</DtTm>"
    pending = entry(7, detail("B"), status="PDNG", ref="2")
    job.write(
        "booked052.xml", report(entry(5, detail("A"), ref="1", date=timed), pending, entry(9, detail("C"), ref="3"))
    )
    job.write("booked053.xml", statement(*(entry(f"{n}.00", detail(k), ref=r) for n, k, r in ("5A1", "7B2", "9C3"))))
    assert job.run().status == 0
    assert Decimal(job.day("booked_value")) == 21


def test_equal_payments_with_two_bank_references_are_a_duplicate(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},5")
    for ref in "12":
        job.write(f"booked{ref}.xml", statement(entry(5, detail("A"), ref=ref)))
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_a_repeated_bank_reference_hides_no_entry(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},5")
    twins = [entry(5, detail("A"), ref="1", date=f"<DtTm>{DAY}T{hour}:00:00</DtTm>") for hour in (11, 12)]
    job.write("booked.xml", statement(*twins, entry(1, ref="1"), entry(2, ref="1")))
    job.run()
    assert Decimal(job.day("booked_value")) == 13


@pytest.mark.parametrize(
    "undoing", [entry(5, detail("A"), more="<RvslInd>1</RvslInd>"), entry(5, detail("A", "<RtrInf/>"))]
)
def test_a_transfer_that_comes_back_is_reversed(job, undoing):
    job.configure(sent=CAMT | {"format": "pain"}, booked=CAMT)
    job.write("sent.xml", ORDER)
    job.write("booked.xml", statement(entry(-5, detail("A")), undoing))
    job.run()
    assert job.findings() == [("A", "reversed")]


def test_a_reversal_of_an_unseen_payment_is_in_the_total(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},5")
    job.write("booked.xml", statement(entry(5, detail("A")), entry(-30, detail("B"), more="<RvslInd>1</RvslInd>")))
    job.run()
    assert job.findings() == [("B", "unexpected")]
    assert [row["booked_value"] for row in job.rows("days") if row["sent"]] == ["-25.00"]


def test_an_order_with_fewer_payments_than_it_says_is_reported():
    assert read(ORDER.replace(">1<", ">2<"), file_format="pain") == [
        (2, ["A", "-5"]),
        (1, "NbOfTxs says 2 payments, but the message has 1"),
    ]


AMOUNTS = st.decimals(-(10**12), 10**12, places=5)
SHARES = st.one_of(st.just(""), st.builds(money, AMOUNTS, st.sampled_from(["EUR", "USD"])))


@given(AMOUNTS, st.lists(SHARES, max_size=6))
def test_the_records_of_an_entry_add_up_to_it(amount, shares):
    found = read(statement(entry(amount, *(detail("K", share) for share in shares))))
    assert sum(Decimal(cells[1] or 0) for _, cells in found) == amount
    assert [cells[0] for _, cells in found].count("K") == len(shares)


SEEDS = {
    "camt": statement(entry(3, detail("A", money(1)), detail("B", money(1)), ref="1"), entry(-1, detail("C"))),
    "pain": ORDER,
}


@st.composite
def mutated(draw):
    """Pieces between tags are dropped, moved or replaced, and whole elements put in, so that much stays XML."""
    file_format = draw(st.sampled_from(sorted(SEEDS)))
    pieces = SEEDS[file_format].replace("<", "\0<").replace(">", ">\0").encode().split(b"\0")
    elements = [entry(1), detail("D"), statement(), ORDER, "<Ntry/>", "<Amt>NaN</Amt>", "<CdtTrfTxInf/>", "1e999", ""]
    new = st.sampled_from([each.encode() for each in elements]) | st.sampled_from(pieces) | st.binary(max_size=3)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(pieces) - 1))
        pieces[at : at + draw(st.integers(0, 1))] = [draw(new)]
    return file_format, b"".join(pieces)


@pytest.mark.slow
@settings(max_examples=300)
@given(mutated())
def test_a_mutated_file_is_read_or_refused_whatever_the_chunk_size(case):
    def outcome(chunk_size):
        try:
            return read(case[1], "reference date amount state party", case[0], chunk_size)
        except SourceError as error:
            return str(error)

    assert outcome(1) == outcome(1000)
