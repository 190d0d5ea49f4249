import pytest
from business_files import interchange, message, read, shown
from harness import T

EDIFACT = {"format": "edifact", "key": None, "time": None, "value": None}


@pytest.mark.parametrize(
    ("segments", "cells"),
    [
        ("DTM+137:20260530:102 CUX+2:EUR LIN+1 MOA+77:1 UNS+S MOA+79:8 MOA+77:9,520", "2026-05-30 9.520 EUR"),
        ("DTM+137:202605300000:102 UNS+S MOA+9:-5:USD TAX+7 MOA+86:1", "2026-05-30 -5 USD"),
        ("DTM+137:202605302200?+00:303", "2026-05-30T22:00:00+00:00  "),
        ("LIN+1 DTM+137:20200101:102", "2026-06-01T10:00:00  "),
        ("DTM+137:20260231:102", 2),
        ("UNS+S MOA+77:1.000,00", 2),
    ],
)
def test_date_and_total(tmp_path, segments, cells):
    records = read(tmp_path, "edifact", interchange(message("A", *segments.split())))
    assert shown(records, "date amount currency") == [cells]


def test_each_interchange_has_its_own_separators(tmp_path):
    usual = interchange(message("A?+?'??"))
    other = "UNA|*,# ~" + usual.translate(str.maketrans(":+?'", "|*#~"))
    assert shown(read(tmp_path, "edifact", other + usual), "reference") == ["A*~#", "A+'?"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
@pytest.mark.parametrize("width", [7, 8, 80])
def test_lines_may_be_wrapped_anywhere(tmp_path, encoding, width):
    data = ("UNA:+.? '" + interchange(*[message("Ü?'1")] * 9)).replace("\n", "").encode(encoding)
    wrapped = b"\r\n".join(data[at : at + width] for at in range(0, len(data), width))
    assert shown(read(tmp_path, "edifact", wrapped), "reference") == ["Ü'1"] * 9


def test_lines_are_counted_through_a_long_file(tmp_path):
    records = read(tmp_path, "edifact", interchange(*map(message, range(1500))).replace("\n", "\r\n"))
    assert [(each.line, each.reference) for each in records] == [(at + 2, str(at)) for at in range(1500)]


@pytest.mark.parametrize(("old", "new"), [("UNT+3+1'", ""), ("UNT+3", "UNT+4"), ("UNT+3+1", "UNT+3+2"), ("BGM", "?")])
def test_a_bad_message_costs_only_itself(tmp_path, old, new):
    text = interchange(message("A"), message("B").replace(old, new), message("C"))
    assert shown(read(tmp_path, "edifact", text), "reference") == ["A", 3, "C"]


def test_unz_tells_of_a_lost_message(tmp_path):
    text = interchange(message("A"), message("B")).replace(message("B"), "")
    assert shown(read(tmp_path, "edifact", text), "reference") == ["A", 4]


def test_an_order_without_amount_and_without_unz(job):
    job.configure(sent=EDIFACT, booked={"value": None})
    job.write("sent.edi", interchange(message("A")).partition("UNZ")[0])
    job.booked(f"A,{T},")
    assert job.run().status == 0
    assert (job.lines().processed, job.lines().failed) == (1, 0)


def test_a_credit_note_is_made_negative_and_a_cancellation_reverses(job):
    job.configure(booked=EDIFACT | {"negative_when": "document_code = '381'"})
    credit, invoice = (message(key, "UNS+S", "MOA+77:5") for key in "AB")
    job.write("booked.edi", interchange(credit.replace("380", "381"), invoice, invoice.replace("B+9", "B+1")))
    job.sent(f"A,{T},-5", f"B,{T},5")
    job.run()
    assert job.findings() == [("B", "reversed")]
