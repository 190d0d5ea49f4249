import pytest
from business_files import read, shown, statement

ENTRY = ":61:260601C1,NTRF"


@pytest.mark.parametrize(
    ("lines", "reference"),
    [
        (f"{ENTRY}NONREF\n:86:166?00Gutschrift?20ER\nEF+RE-2026?2\n1-0001?22SVWZ+Danke?32Name", "RE-2026-0001"),
        (f"{ENTRY}NONREF\n:86:159?20EREF+RE 1?21MTLG:Grund", "RE 1"),
        (f"{ENTRY}EREF//9\n/TRCD/00100/\n:86:/EREF/2026/\n17//CNTP/NL1/B/Name///REMI/USTD//x/", "2026/17"),
        (f"{ENTRY}OWN-1//BANK\n:86:166?20EREF+NOTPROVIDED", "OWN-1"),
        (f"{ENTRY}KREF+\n:86:191?20KREF+BATCH-1?21SVWZ+x", "BATCH-1"),
        (f"{ENTRY}LONGER-THAN-SIXTEEN-1//BANK", "LONGER-THAN-SIXTEEN-1"),
        (f"{ENTRY}NONREF          Name", ""),
    ],
)
def test_the_reference(tmp_path, lines, reference):
    assert shown(read(tmp_path, "mt940", statement(lines)), "reference") == [reference]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("2512310102DR12,5", "2026-01-02 -12.5 booked"),
        ("2601021231C300,", "2025-12-31 300 booked"),
        ("2602300302RCR1,", "2026-03-02 -1 reversal"),
        ("260601RD1,", "2026-06-01 1 reversal"),
        ("260601C12.50", 5),
        ("261301C1,", 5),
    ],
)
def test_date_sign_and_state(tmp_path, line, cells):
    records = read(tmp_path, "mt940", statement(f":61:{line}NTRFA", f"{ENTRY}B"))
    assert shown(records, "date amount state") == [cells, "2026-06-01 1 booked"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_swift_blocks_and_encodings(tmp_path, encoding):
    wrapped = "{1:F01X}{2:O940X}{4:\n" + statement(f"{ENTRY}A", ":86:Grüße").rstrip() + "}{5:{CHK:1}}"
    records = read(tmp_path, "mt940", (wrapped * 2).replace("\n", "\r\n").encode(encoding))
    assert [(each.line, each.text) for each in records] == [(6, "Grüße"), (14, "Grüße")]


def test_a_statement_that_breaks_off_costs_its_last_entry(tmp_path):
    cut = statement(f"{ENTRY}A", f"{ENTRY}B").partition(":62F:")[0]
    assert shown(read(tmp_path, "mt940", cut + statement(f"{ENTRY}C") + cut), "reference") == ["A", 6, "C", "A", 19]


@pytest.mark.parametrize("rest", [f"{ENTRY}B", "{1:F01X}{4:", ":2"])
def test_what_is_left_of_another_statement_is_unreadable(tmp_path, rest):
    assert shown(read(tmp_path, "mt940", statement(f"{ENTRY}A") + rest), "reference") == ["A", 8]
