"""Old and open workbooks, months in other languages, short rows, and amounts in a currency's smallest unit."""

import gzip
import io
import struct
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from harness import T
from reading import batches, events, rows

from recon.model.reasons import SourceError
from recon.sources.cells import months

XLS = Path(__file__).with_name("errors.xls").read_bytes()  # saved by LibreOffice, with the cells of ODS
COLUMNS = ("key", "time", "value")


def ods(*lines):
    body = "".join(f"<table:table-row{repeat}>{cells}</table:table-row>" for repeat, cells in lines)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="S">{body}</table:table></office:body>')
    return file.getvalue()


def cell(text, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def day(text):
    return cell("", f'office:value-type="date" office:date-value="{text}"')


ERROR = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
ODS = ods(
    ("", "".join(map(cell, COLUMNS))),
    ("", cell("007") + day("2026-06-01T10:00:00") + cell("1,23", 'office:value-type="float" office:value="1.234"')),
    ("", cell("B") + day("2026-06-01") + cell("#DIV/0!", ERROR)),
    ("", cell("C") + day("2026-06-01") + cell("#N/A", ERROR)),
    (' table:number-rows-repeated="1048572"', '<table:table-cell table:number-columns-repeated="16384"/>'),
)
FAR_ODS = ods((' table:number-rows-repeated="1000000"', cell("x") * 51))
FAR_XLS = XLS.replace(struct.pack("<4H", 0xFD, 10, 3, 0), struct.pack("<4H", 0xFD, 10, 65535, 65535))


@pytest.fixture
def file(tmp_path):
    def write(content, name="sent.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "content"), [("a.xls", XLS), ("a.ods", ODS), ("b.xls", gzip.compress(XLS))], ids=["xls", "ods", "gzip"]
)
def test_a_workbook_keeps_its_types_and_errors(file, name, content):
    assert rows(batches(file(content, name), {}, COLUMNS)) == [
        (2, ["007", "2026-06-01 10:00:00", "1.234"]),
        (3, ["B", "2026-06-01", "#DIV/0!"]),
        (4, ["C", "2026-06-01", "#N/A"]),
    ]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("\n<HTML><table>", "HTML"),
        ("<table>".encode("utf-16"), "HTML"),
        ('<?xml version="1.0"?><Workbook>', "XML"),
        ("key\ttime\n", "it is text"),
        (b"", "not a whole"),
        (XLS[:3000], "not a whole"),
        (ODS[:-50], "not a whole"),
        (FAR_XLS, "50,000,000 cells"),
        (FAR_ODS, "50,000,000 cells"),
    ],
    ids=range(9),
)
def test_what_is_no_workbook_or_too_large_is_called_that(file, content, reason):
    with pytest.raises(SourceError, match=reason):
        batches(file(content, "a.xls"), {})


def test_month_names_with_one_meaning(file):
    may = ["28 maj 2026", "28. Mai 2026 09:15", "28 de mayo de 2026", "28 МАЯ 2026 г.", "2026. május 28."]
    may += ["28 Μαΐου 2026", "28. toukokuuta 2026", "28-mag-2026", "28 de maig del 2026", "28 Mayıs 2026"]
    others = {"3 févr. 2026": (2, 3), "3. Jänner 2026": (1, 3), "3 d’abril de 2026": (4, 3), "3. Mrz 2026": (3, 3)}
    texts = [*may, *others, "3 listopada 2025", "3 lip 2025", "3 Things 2026"]
    found, counts = events(file("key,time,value\n" + "".join(f"A,{each},1\n" for each in texts)), {}, "day reason")
    expected = [date(2026, 5, 28)] * len(may) + [date(2026, *each) for each in others.values()]
    assert [each for each, _ in found] == [*expected, None, None, None]
    assert counts.failed == 3
    assert "several meanings" in found[-2][1]
    own = file("key,time,value\nA,03 févr. 26,1\n")
    assert events(own, {"time_format": "%d %b %y"}, "day")[0] == [date(2026, 2, 3)]


def test_english_months_load_no_languages(file, monkeypatch):
    monkeypatch.setattr(months, "_european", None)
    log = file("key,time,value\nA,Jun  1 09:15:02,1\nB,Mon Jun 1 09:15:02 2026,1\nC,Monday June 1 2026,1\n")
    assert events(log, {}, "day")[0] == [date(2026, 6, 1)] * 3


@pytest.mark.parametrize("chunk_size", [1, 1000])
@pytest.mark.parametrize(
    ("body", "read", "failed"),
    [
        ("A,T,1\n\nB,T,2\n", 2, 0),
        ("A,T,1\nB,T,2\nC,T,3", 3, 0),
        ("A,T,1,x\n", 1, 0),
        ("A,T,1\nB,T,2\nC,T", 2, 1),
        ("A,T,1", 0, 1),
        ("A,T,1\n", 0, 1),
        ("A,T,1,x", 0, 1),
        ("A,T\nB,T\n", 0, 2),
        ("A,T,1\n" * 300 + "B,T,2,x,y\n", 1, 300),
        ("A,T,1,x,y\nB,T,2\nC,T,3\n", 1, 2),
    ],
    ids=range(10),
)
def test_rows_that_are_all_equally_short(file, body, read, failed, chunk_size):
    _, counts = events(file("key,time,value,note,more\n" + body.replace("T", T)), {}, chunk_size=chunk_size)
    assert (counts.processed, counts.failed) == (read, failed)


def test_short_rows_are_judged_again_when_their_file_grows(job):
    job.configure()
    job.sent(f"A,{T},1", f"B,{T},2")
    log = f"key,time,value,note\nA,{T},1\n"
    statuses = []
    for more in ("", f"B,{T},2\n", f"C,{T},3,x\n"):
        job.write("booked.csv", log := log + more)
        statuses.append(job.run().status)
    assert statuses == [3, 0, 3]


def test_scale_by_currency(file):
    amounts = ["800,jpy", "1290,EUR", "-1500,KWD", "5,", "5,Yen", "x,EUR"]
    log = file("key,time,value,cur\n" + "".join(f"A,{T},{each}\n" for each in amounts))
    found, counts = events(log, {"scale": "currency", "currency": "cur"}, "value")
    assert found == [800, Decimal("12.90"), Decimal("-1.5"), None, None, None]
    assert counts.failed == 3


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"scale": "currency"}, "needs `currency`"),
        ({"scale": "cents"}, "from 0 to 8"),
        ({"scale": "currency", "currency": "cur", "trailer": "(?P<sum>.*)"}, "has no currency"),
    ],
)
def test_a_scale_that_cannot_work_is_refused(file, settings, reason):
    with pytest.raises(ValueError, match=reason):
        events(file(""), settings)
