"""The same records in every format and spelling give the same figures."""

import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import DAY, T, source
from reading import events

from recon.model.event import LineCounts
from recon.model.reasons import SourceError

PLAIN = f"key,time,value\n007,{T},1234.50\nMü,{T},-2\n"
RECORDS = [{"key": "007", "time": T, "value": 1234.5}, {"key": "Mü", "time": T, "value": -2}]
XML = "".join(f'<n:Row id="{r["key"]}"><n:value>{r["value"]}</n:value></n:Row>' for r in RECORDS)


def workbook(*rows, notes=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(notes)
    sheet = book.create_sheet("Orders")
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


FILES = {
    "crlf and bom": ("sent.csv", "\ufeff" + PLAIN.replace("\n", "\r\n"), {}),
    "cr": ("sent.csv", PLAIN.replace("\n", "\r"), {}),
    "no last line end": ("sent.csv", PLAIN.strip(), {}),
    "tabs": ("sent.tsv", PLAIN.replace(",", "\t"), {}),
    "rotated and packed": ("sent.csv.2.gz", PLAIN.replace(",", "|"), {}),
    "utf-16": ("sent.csv", PLAIN.encode("utf-16"), {"encoding": "utf-16"}),
    "german": (
        "sent.csv",
        'Export\n\n KEY ;Time;Value;;\n"007";1.6.2026 10:00;1.234,50 €;;\n;;;;\nMü;01.06.2026 10:00;2,00-\n'.encode(
            "cp1252"
        ),
        {"encoding": "cp1252"},
    ),
    "decomposed key": ("sent.csv", PLAIN.replace("Mü", " Mu\u0308\xa0"), {}),
    "line break in a cell": ("sent.csv", f'key,time,value,note\n007,{T},1234.5,"a\n""b"""\nMü,{T},-2,\n', {}),
    "no header": ("sent.csv", PLAIN.partition("\n")[2], {"columns": ["key", "time", "value"]}),
    "by position": ("sent.csv", PLAIN.replace("value", ""), {"value": "#3"}),
    "cents and signs": (
        "sent.csv",
        f"key,day,clock,value,sh\n007,{DAY},10:00,123450,S\nMü,{DAY},10:00,200,H\n",
        {"time": ["day", "clock"], "scale": 2, "negative_when": "sh = 'H'"},
    ),
    "derived": (
        "sent-2026.csv",
        "month 06\nref,day,value\nno. 007,01,1234.5\nno. Mü,01,-2\n",
        {
            "derive": {"time": "_file[6:9] || '-' || _preamble[7:8] || '-' || day"},
            "key": "ref",
            "key_pattern": r"no\. (.*)",
        },
    ),
    "json lines": ("sent.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS)), {}),
    "nested json lines": (
        "sent.ndjson",
        "\n".join(json.dumps({"Order": {"id": r["key"]}, "log.time": T, "value": r["value"]}) for r in RECORDS),
        {"key": "order.id", "time": "log.time"},
    ),
    "json list": ("sent.json", json.dumps(RECORDS, indent=1), {}),
    "json records with an ancestor's field": (
        "sent.json",
        json.dumps({"d": {"results": RECORDS, "at": T}}),
        {"records": "d.results", "time": "d.at"},
    ),
    "text": (
        "sent.log",
        f"{T} sent 007 for 1234.50\n{T} idle\n{T} sent Mü for -2\n",
        {"select": " sent ", "pattern": r"(?P<time>.{16}) sent (?P<key>\S+) for (?P<value>\S+)"},
    ),
    "xlsx": (
        "sent.xlsx",
        workbook(
            ["Title"],
            [],
            [None, "Key", "Time", "Value"],
            [None, "007", datetime(2026, 6, 1, 10), 1234.5],
            [],
            [None, "Mü", T, "-2,00"],
        ),
        {},
    ),
    "parquet": (
        "sent.parquet",
        parquet(
            order=[{"id": "007"}, {"id": "Mü"}],
            time=[datetime(2026, 6, 1, 8, tzinfo=UTC)] * 2,
            value=[Decimal("1234.500"), Decimal(-2)],
        ),
        {"key": "order.id"},
    ),
    "xml": (
        "sent.xml",
        f'<n:Log xmlns:n="urn:x"><n:Batch><n:At>{T}</n:At>{XML}</n:Batch></n:Log>',
        {"records": "Batch.Row", "key": "@id", "time": "Batch.At"},
    ),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_as_it_is_saved_matches_the_clean_one(job, case):
    name, content, settings = FILES[case]
    day = date.fromisoformat(DAY)
    for chunk_size in (1, 1000):
        found, counts = events(job.write(name, content), settings, "key day value", chunk_size)
        assert found == [("007", day, Decimal("1234.5")), ("Mü", day, -2)]
        assert (counts.processed, counts.failed) == (2, 0)


def test_every_one_of_them_is_previewed_and_reconciled(job):
    sources = []
    for at, (name, content, settings) in enumerate(FILES.values()):
        job.write(f"{at}/{name}", content)
        sources.append(source("sent", name=f"s{at}", path=f"{at}/*", **settings))
    job.configure(sent=sources)
    job.write("booked.csv", PLAIN)
    assert job.recon("preview").output.count("2 read (0 without a key)") == len(FILES) + 1
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("sent sent_value status") == (2, "1232.50", "ok")


def test_typed_numbers_are_exact_and_never_ambiguous(job):
    job.write("sent.jsonl", f'{{"key": 1, "time": "{T}", "value": 12345678901234567.89}}\n')
    job.write("sent.xlsx", workbook(["key", "time", "value"], [2, T, 1.234], ["NA", T, 0.1]))
    job.booked(f"1,{T},12345678901234567.89", f"2,{T},1.2340", f"NA,{T},0.1")
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("sent_value") == "12345678901234569.224"


def test_two_sheets_that_fit_need_the_sheet_setting(job):
    file = job.write("sent.xlsx", workbook(["key", "time", "value"], ["A", T, 1], notes=["key", "time", "value"]))
    with pytest.raises(SourceError, match="set `sheet`: Sheet, Orders"):
        events(file, {})
    assert events(file, {"sheet": "orders"})[0] == ["A"]


@pytest.mark.parametrize(
    ("name", "content", "settings", "line"),
    [
        ("sent.jsonl", f'{json.dumps(RECORDS[0])}\n\n{{"key": \n', {}, 3),
        ("sent.json", json.dumps([RECORDS[0], {"key": "B", "time": "soon"}], indent=1), {}, 7),
        ("sent.log", f"007 {T}\nnoise\n", {"pattern": r"(?P<key>\S+) (?P<time>.+)(?P<value>)"}, 2),
        ("sent.xlsx", workbook([], ["key", "time", "value"], ["007", T], ["B", "soon"]), {}, 4),
        ("sent-error.xlsx", workbook(["key", "time", "value"], ["007", T, 1], ["B", T, "#DIV/0!"]), {}, 3),
        (
            "sent.xml",
            f'<a><r key="A" time="{T}"/>\n<r key="B"/></a>',
            {"records": "r", "key": "@key", "time": "@time"},
            2,
        ),
    ],
    ids=lambda value: value if str(value).startswith("sent") else "",
)
def test_a_bad_record_is_named_by_its_line_in_every_format(job, name, content, settings, line):
    found, counts = events(job.write(name, content), settings, "line outcome")
    assert [at for at, outcome in found if outcome == "unreadable"] == [line]
    assert counts == LineCounts(processed=1, filtered=0, failed=1)


@pytest.mark.parametrize("name", ["sent.json", "sent.xlsx", "sent.parquet"])
def test_a_file_in_another_format_is_refused(job, name):
    with pytest.raises(SourceError):
        events(job.write(name, PLAIN), {})


def test_a_document_saved_as_json_lines_names_the_setting(job):
    job.write("sent.jsonl", json.dumps(RECORDS, indent=1))
    job.booked()
    run = job.run()
    assert 'Set `format = "json"`' in run.output


# Paths that pick one of a repeated element, or join them all.

RECORD = f"<Tx><time>{T}</time><value>1</value><U>a</U><U/><U>b</U><S><R>c</R></S><S><R>d</R></S><One>e</One></Tx>"
REPEATING = {
    "xml": f"<D><Note>f</Note><Note>g</Note>{RECORD}</D>",
    "json": f"""{{"D": {{"Note": ["f", "g"], "Tx": [
        {{"time": "{T}", "value": 1, "U": ["a", null, "b"], "S": [{{"R": "c"}}, {{"R": "d"}}], "One": "e"}}]}}}}""",
}
CELLS = {"U.2": "b", "U.*": "a b", "S.1.R": "d", "S.*.R": "c d", "One.*": "e", "One.0": "e", "D.Note.*": "f g"}


@pytest.mark.parametrize(("ending", "records"), [("xml", "Tx"), ("json", "D.Tx")])
def test_a_number_picks_an_element_and_a_star_joins_them(job, ending, records):
    file = job.write(f"sent.{ending}", REPEATING[ending])
    assert events(file, {"records": records, "key": list(CELLS)})[0] == ["|".join(CELLS.values())]
