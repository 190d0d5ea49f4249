import pytest
from business_files import bookings, read, shown
from harness import T

from recon.errors import SourceError


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("119,00;S;;;3012;A;", "2025-12-30 119.00 EUR booked"),
        ("1.059,5;H;USD;;106;A;0", "2026-06-01 -1059.5 USD booked"),
        ("5;S;;;0107;A;G", "2025-07-01 -5 EUR reversal"),
        ("5;H;;23;3006;A;", "2026-06-30 5 EUR reversal"),
        ("5;S;;;2902;A;", 3),
        ("1.250;S;;;0106;A;", 3),
        ("5;;;;0106;A;", 3),
        ("5;S;;;0106;A", 3),
    ],
)
def test_a_row(tmp_path, row, cells):
    assert shown(read(tmp_path, "datev", bookings(row)), "date amount currency state") == [cells]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
def test_encodings(tmp_path, encoding):
    assert shown(read(tmp_path, "datev", bookings("1;S;;;0106;Ü€;").encode(encoding)), "reference") == ["Ü€"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (bookings().replace(";21;", ";16;"), "no Buchungsstapel"),
        (bookings(fiscal_year=""), "field 13"),
        (bookings() * 2, "line 3 begins a second batch"),
    ],
    ids=["accounts", "no year", "two batches"],
)
def test_a_file_whose_rows_would_be_misread_fails(tmp_path, text, why):
    with pytest.raises(SourceError, match=why):
        read(tmp_path, "datev", text)


def test_the_files_own_columns_can_be_named(job):
    job.configure(
        booked={"format": "datev", "key": None, "time": None, "value": None, "where": "\"BU-Schlüssel\" = '3'"}
    )
    job.write("booked.csv", bookings("1;S;;3;0106;A;", "1;S;;9;0106;B;"), "cp1252")
    job.sent(f"A,{T},1")
    assert job.run().status == 0
