"""camt and pain: no money vanishes, and none counts twice."""

import tempfile
from decimal import Decimal
from pathlib import Path

import pytest
from harness import DAY, T
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import batches, rows

from recon.model.chains import breaks
from recon.model.control import Check, Link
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


def faults(*texts, file_format="camt"):
    """What the files' figures give: each fault, and the two balances of each break."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        for text in texts:
            (path := Path(folder, "a")).write_text(text)
            read_ = batches(path, CAMT | {"format": file_format}, ["amount"])
            found += [each for batch in read_ for each in batch.controls]
    links = [each for each in found if isinstance(each, Link)]
    chains = ([each for each in links if each.chain == chain] for chain in {each.chain for each in links})
    broken = [(before.closing, after.opening) for chain in chains for before, after in breaks(chain)]
    return [str(each.fault) for each in found if isinstance(each, Check) and each.fault] + broken


def sheet(day, balances, *amounts, kind=statement, account="DE1", more=""):
    """`balances` is such as "OPBD=0 CLBD=5", with a currency or a subtype after a further "="."""
    date, head = f"<Dt>2026-06-0{day}</Dt>", f"<Id>S</Id><Acct><Id><IBAN>{account}</IBAN></Id></Acct>{more}"
    for code, amount, other in ([*each.split("="), "EUR"][:3] for each in balances.split()):
        subtype, currency = ("<SubTp><Cd>INTM</Cd></SubTp>", "EUR") if other == "INTM" else ("", other)
        head += f"<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry>{subtype}</Tp>{money(amount, currency)}"
        head += f"<Dt>{date}</Dt></Bal>"
    return kind(head, *(each if isinstance(each, str) else entry(each, date=date) for each in amounts))


def pages(*balances):
    """A statement of 2 June from 5 to 11, between its neighbours."""
    numbers = "<StmtPgntn><PgNb>{}</PgNb><LastPgInd>{}</LastPgInd></StmtPgntn>"
    own = [sheet(2, each, n, more=numbers.format(n, n == 3)) for n, each in enumerate(balances, 1)]
    return [FIRST, *own, sheet(3, "OPBD=11 CLBD=11")]


FIRST = sheet(1, "OPBD=10 CLBD=5", -5)
PAGED = [
    pages("OPBD=5 ITBD=6", "ITBD=6 ITBD=8", "ITBD=8 CLBD=11"),
    pages("OPBD=5 CLBD=6=INTM", "OPBD=6=INTM CLBD=8=INTM", "OPBD=8=INTM CLBD=11"),
    pages("OPBD=5 CLBD=6", "OPBD=6 CLBD=8", "OPBD=8 CLBD=11"),
    pages(*["OPBD=5 CLBD=11"] * 3),
    pages("OPBD=5", "", "CLBD=11"),
]
SUMMARY = "<TxsSummry><TtlNtries><NbOfNtries>{}</NbOfNtries><Sum>{}</Sum></TtlNtries></TxsSummry>"


@pytest.mark.parametrize(
    "files",
    [
        [FIRST, FIRST, sheet(2, "PRCD=5 CLBD=-2 CLAV=99 ITBD=77", -7)],
        [FIRST, sheet(2, "OPBD=5 CLBD=6", 1, entry(9, status="PDNG"), entry(9, status="INFO"))],
        [FIRST, sheet(2, "OPBD=70 CLBD=71", 1, account="DE2"), sheet(2, "OPBD=5 CLBD=6 OPBD=3=USD CLBD=3=USD", 1)],
        [FIRST, sheet(2, "PRCD=5 ITBD=8", 2, kind=report), sheet(2, "OPBD=5 CLBD=8", 1, 2)],
        [sheet(2, "PRCD=5 CLBD=6", 1, kind=report), sheet(2, "OPBD=5 CLBD=8", 1, 2), sheet(3, "OPBD=8 CLBD=8")],
        [FIRST, sheet(2, "CLBD=6", 1), sheet(3, "OPBD=6 CLBD=6")],
        [sheet(1, "", 3, -1, more=SUMMARY.format(2, 4))],
        *PAGED,
    ],
)
def test_healthy_statements_have_no_fault(files):
    assert faults(*files) == []


@pytest.mark.parametrize("files", PAGED)
@pytest.mark.parametrize("lost", [1, 2, 3])
def test_a_lost_page_breaks_the_chain(files, lost):
    assert len(faults(*files[:lost], *files[lost + 1 :])) == 1


def test_figures_that_disagree_give_both_numbers():
    assert faults(sheet(1, "OPBD=10 CLBD=5", -4)) == [
        "the closing balance is stated as 5.00, but the records give 6.00"
    ]
    assert faults(FIRST, sheet(3, "OPBD=7 CLBD=7")) == [(5, 7)]
    assert faults(sheet(1, "", 3, more=SUMMARY.format(2, 3))) == [
        "TxsSummry/TtlNtries/NbOfNtries is stated as 2, but the records give 1"
    ]
    shares = [detail("A", money(1))] * 3
    assert faults(statement(entry(3, batch(2), *shares))) == ["Btch/NbOfTxs is stated as 2, but the records give 3"]
    assert faults(statement(entry(9, batch(9), *shares))) == []
    assert "TtlAmt is stated as 4.00" in faults(statement(entry(3, batch(3, "<TtlAmt>4</TtlAmt>"), *shares)))[0]


def test_a_bad_balance_costs_no_entry():
    found = read(FIRST.replace(">10<", ">1,0<"))
    assert found == [(2, ["", "-5"]), (1, 'Amt "1,0" is no amount')]


def test_an_order_s_figures_are_checked_at_both_levels():
    figures = "<NbOfTxs>{}</NbOfTxs><CtrlSum>{}</CtrlSum>"

    def order(*stated):
        text = ORDER.replace("<NbOfTxs>1</NbOfTxs>", figures.format(*stated[:2]))
        return text.replace("<PmtInf>", "<PmtInf>" + figures.format(*stated[2:]))

    assert faults(order(1, "5.00", 1, 5), file_format="pain") == []
    assert faults(order(2, 6, 0, 4), file_format="pain") == [
        "NbOfTxs is stated as 0, but the records give 1",
        "CtrlSum is stated as 4.00, but the records give 5.00",
        "GrpHdr/NbOfTxs is stated as 2, but the records give 1",
        "GrpHdr/CtrlSum is stated as 6.00, but the records give 5.00",
    ]
    assert read(order(2, 6, 0, 4), file_format="pain") == [(2, ["A", "-5"])]


def test_an_order_is_not_missing_before_it_is_due(job):
    job.configure(sent=CAMT | {"format": "pain"}, booked=CAMT)
    job.write("sent.xml", ORDER.replace("<PmtInf>", "<PmtInf><ReqdExctnDt>2026-12-01+01:00</ReqdExctnDt>"))
    job.write("booked.xml", statement(entry(1, detail("B"))))
    job.run()
    assert job.findings() == [("B", "unexpected")]


def test_an_order_may_be_the_booked_side(job):
    job.configure(booked=CAMT | {"format": "pain"})
    job.sent(f"A,{DAY} 08:00,-5")
    job.write("booked.xml", ORDER)
    assert job.run().status == 0


def batch(count, more=""):
    return f"<Btch><PmtInfId>P1</PmtInfId><NbOfTxs>{count}</NbOfTxs>{more}</Btch>"


def coded(code):
    return f"<BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>IDDT</Cd><SubFmlyCd>{code}</SubFmlyCd></Fmly></Domn></BkTxCd>"


@pytest.mark.parametrize(
    ("text", "states"),
    [
        (entry(-5, detail("A"), more=coded("UPDD")), "reversal"),
        (entry(5, detail("NOTPROVIDED", coded("RRTN"))), "reversal"),
        (entry(-5, more="<BkTxCd><Prtry><Cd>NDDT+109+9002</Cd></Prtry></BkTxCd>"), "reversal"),
        (entry(5, detail("A"), more=coded("ESDD")), "booked"),
        (entry(-5, detail("A"), more=coded("UPDD"), status="PDNG"), "waiting"),
        (
            entry(-6, detail("A", money(-5)), detail("A", money(-1) + coded("CHRG")), more=coded("UPDD")),
            "reversal booked",
        ),
    ],
)
def test_a_return_is_known_by_its_code(text, states):
    assert [cells[0] for _, cells in read(statement(text), "state")] == states.split()


def test_one_detail_of_a_batch_has_its_own_amount():
    one, whole = entry(350, batch(3), detail("A", money(100))), entry(350, batch(3), detail("", money(350)))
    assert [cells for _, cells in read(statement(one, whole))] == [["A", "100"], ["", "250"], ["", "350"]]


def test_the_instructed_amount_is_else_the_booked_one():
    asked = '<AmtDtls><InstdAmt><Amt Ccy="USD">100</Amt></InstdAmt></AmtDtls>'
    text = statement(entry(-92, detail("A", asked)), entry(92, more=asked), entry(7, detail("B")))
    found = [cells for _, cells in read(text, "instructed_amount instructed_currency")]
    assert found == [["-100", "USD"], ["100", "USD"], ["7", "EUR"]]


def test_a_detail_s_bank_reference_tells_payments_apart(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},5", f"B,{T},5")
    for name, date, refs in (("1", f"<DtTm>{DAY}T11:00:00</DtTm>", "12"), ("2", f"<Dt>{DAY}</Dt>", "13")):
        details = (
            detail(k).replace("<Refs>", f"<Refs><AcctSvcrRef>{r}</AcctSvcrRef>")
            for k, r in zip("AB", refs, strict=True)
        )
        job.write(f"booked{name}.xml", statement(*(entry(5, each, date=date) for each in details)))
    job.run()
    assert job.findings() == [("B", "duplicate")]


def test_a_booking_outranks_its_pending_entry(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},5")
    job.write("booked053.xml", statement(entry(5, detail("A"), ref="1")))
    job.write(
        "booked052.xml", report(entry(5, detail("A"), ref="1", status="PDNG", date=f"<DtTm>{DAY}T14:00:00</DtTm>"))
    )
    assert job.run().status == 0
    assert job.day("booked") == 1


@pytest.mark.parametrize("order", ["34", "43"])
def test_a_batch_that_is_a_sum_and_also_detailed_counts_once(job, order):
    job.configure(booked=CAMT)
    job.sent(*(f"{key},{T},{value}" for key, value in zip("ABCDEFG", range(1, 8), strict=True)))
    a, b, c, d, e, f, g = (detail(key, money(value)) for value, key in enumerate("ABCDEFG", 1))
    files = {
        "3": statement(entry(3, ref="1"), entry(7, batch(2)), entry(11, batch(2), f, ref="2"), entry(7, ref="3")),
        "4": report(entry(3, a, b, ref="1"), entry(7, batch(2), c, d), entry(11, e, f, ref="2"), entry(7, g, ref="3")),
    }
    for kind in order:
        job.write(f"booked05{kind}.xml", files[kind].replace("AcctRpt", "DbtCdtNtfctn").replace("Rpt>", "Ntfctn>"))
        status = job.run().status
    assert (status, job.findings(), Decimal(job.day("booked_value"))) == (0, [], 28)


def test_a_batch_s_fee_counts_once_beside_its_sum(job):
    job.configure(booked=CAMT)
    job.sent(f"A,{T},1", f"B,{T},2")
    job.write("booked053.xml", statement(entry(10, ref="1"), entry(20, ref="2")))
    job.write("booked054.xml", report(entry(10, detail("A", money(1)), detail("B", money(2)), ref="1")))
    job.run()
    assert (len(job.findings()), Decimal(job.day("booked_value"))) == (2, 30)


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


def test_a_late_notification_replaces_its_sum_on_an_old_day(job):
    job.configure(booked=CAMT, expect_traffic=False)
    days = [f"2026-06-{day:02}" for day in range(2, 28)]
    job.sent(f"A,{T},1", f"B,{T},2", *(f"K{day},{day} 08:00,1" for day in days))
    later = (entry(1, detail(f"K{day}"), ref=day, date=f"<Dt>{day}</Dt>") for day in days)
    job.write("booked053.xml", statement(entry(3, ref="1"), *later))
    assert job.run(at="2026-06-28T06:00").status == 1
    job.write("booked054.xml", report(entry(3, detail("A", money(1)), detail("B", money(2)), ref="1")))
    assert job.run(at="2026-06-28T07:00").status == 0
    assert sum(Decimal(row["booked_value"] or 0) for row in job.rows("days")) == 29


def test_a_return_without_a_key_is_found_and_in_the_total(job):
    job.configure(sent=CAMT | {"format": "pain", "time_format": "%Y-%m-%dT%H:%M:%S"}, booked=CAMT)
    job.write("sent.xml", ORDER.replace("<PmtInf>", f"<PmtInf><ReqdExctnDt>{DAY}</ReqdExctnDt>"))
    job.write("booked.xml", statement(entry(-5, detail("A")), entry(-30, more=coded("UPDD"))))
    job.run()
    assert [kind for _, kind in job.findings()] == ["no_key"]
    assert sum(Decimal(row["booked_value"] or 0) for row in job.rows("days")) == -35


def gaps(job, *files):
    job.configure(booked=CAMT)
    job.sent()
    for number, text in enumerate(files):
        job.write(f"booked{number}.xml", text)
    job.run()
    return [row["reason"] for row in job.rows("findings") if row["kind"] == "gap"]


@pytest.mark.parametrize("files", PAGED)
def test_a_lost_last_page_is_a_gap_until_it_arrives(job, files):
    files = [each.replace("2026-06-01", "2026-05-31").replace("2026-06-02", DAY) for each in files]
    (gap,) = gaps(job, *files[:3])
    assert "a page that did not arrive" in gap
    assert gaps(job, *files[:4]) == []


def test_a_message_s_next_page_may_be_another_account_s(job):
    header = "<GrpHdr><MsgPgntn><PgNb>1</PgNb><LastPgInd>false</LastPgInd></MsgPgntn></GrpHdr>"
    assert gaps(job, FIRST.replace("<Stmt>", f"{header}<Stmt>")) == []


@pytest.mark.parametrize(
    ("family", "own", "state"),
    [
        ("XRTN", "", "reversal"),
        ("OTHR", "NRTI+109+9002", "reversal"),
        ("DAJT", "NDDT+199", "reversal"),
        ("CHRG", "NRTI+109", "booked"),
        ("ESDD", "NDDT+171", "booked"),
    ],
)
def test_either_of_an_entry_s_two_codes_tells_a_return(family, own, state):
    iso = f"<Domn><Cd>PMNT</Cd><Fmly><Cd>IDDT</Cd><SubFmlyCd>{family}</SubFmlyCd></Fmly></Domn>"
    code = f"<BkTxCd>{iso}<Prtry><Cd>{own}</Cd></Prtry></BkTxCd>"
    found = read(statement(entry(-5, detail("A"), more=code), entry(-5, detail("A", code))), "state")
    assert [cells for _, cells in found] == [[state]] * 2
