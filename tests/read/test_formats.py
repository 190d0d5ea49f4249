"""The same records in every format and spelling give the same figures."""

import io
import json
from datetime import UTC, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import DAY, Lines, T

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
    job.configure({"chunk_size": 1 if len(case) % 2 else 1000}, sent=settings)
    job.write(name, content)
    job.write("booked.csv", PLAIN)
    sent_side, _, _ = job.recon("preview").output.partition("booked")
    assert "2 read (0 without a key)" in sent_side
    run = job.run()
    assert run.status == 0, run.output
    day = job.day_row()
    assert day["sent"] == 2
    assert day["sent_value"] == "1232.50"
    assert day["status"] == "ok"


def test_typed_numbers_are_exact_and_never_ambiguous(job):
    job.write("sent.jsonl", f'{{"key": 1, "time": "{T}", "value": 12345678901234567.89}}\n')
    job.write("sent.xlsx", workbook(["key", "time", "value"], [2, T, 1.234], ["NA", T, 0.1]))
    job.booked(f"1,{T},12345678901234567.89", f"2,{T},1.2340", f"NA,{T},0.1")
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("sent_value") == "12345678901234569.224"


def test_two_sheets_that_fit_need_the_sheet_setting(job):
    job.write("sent.xlsx", workbook(["key", "time", "value"], ["A", T, 1], notes=["key", "time", "value"]))
    job.booked(f"A,{T},1")
    run = job.run()
    assert "set `sheet`: Sheet, Orders" in run.output
    job.configure(sent={"sheet": "orders"})
    run = job.run()
    assert run.status == 0, run.output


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
    job.configure(sent=settings)
    job.write(name, content)
    job.booked()
    run = job.run()
    assert run.status == 3, run.output
    assert job.list("findings", "file line", "--kind", "unreadable") == [(name, line)]
    assert job.lines() == Lines("partially_succeeded", total=2, processed=1, filtered=0, failed=1)


@pytest.mark.parametrize("name", ["sent.json", "sent.xlsx", "sent.parquet"])
def test_a_file_in_another_format_fails_its_source(job, name):
    job.write(name, PLAIN)
    job.booked()
    run = job.run()
    assert f"sent FAILED: {name}" in run.output


def test_a_document_saved_as_json_lines_names_the_setting(job):
    job.write("sent.jsonl", json.dumps(RECORDS, indent=1))
    job.booked()
    run = job.run()
    assert 'Set `format = "json"`' in run.output
