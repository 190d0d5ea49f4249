"""A small input that stands for gigabytes fails its own source, and nothing else."""

import io
import json
import struct
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import T, interface

from recon.sources.formats import xls

LONG, MANY = "x" * 32_000, 200_000
ODS = "application/vnd.oasis.opendocument.spreadsheet"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def related(kind, target):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    return f'<Relationships><Relationship Id="a" Type="{kinds}/{kind}" Target="{target}"/></Relationships>'


def shared_string(job):
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(1, MANY))
    members = {
        "_rels/.rels": related("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": related("worksheet", "worksheets/a.xml"),
        "xl/sharedStrings.xml": f"<sst><si><t>a</t></si><si><t>{LONG}</t></si></sst>",
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    job.write("sent.xlsx", zipped(members))
    return {}


def ods(job, text, times):
    cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{times}">{cell}</table:table-row>'
    content = f'<a><table:table table:name="a">{row}</table:table></a>'
    job.write("sent.ods", zipped({"mimetype": ODS, "META-INF/manifest.xml": "<a/>", "content.xml": content}))
    return {}


def parquet(job, **options):
    def repeated(text):
        return pa.DictionaryArray.from_arrays(pa.repeat(0, MANY).cast(pa.int32()), [text])

    columns = {"key": repeated("A"), "time": repeated(T), "value": repeated("1"), "note": repeated(LONG)}
    pq.write_table(pa.table(columns), job.folder / "sent.parquet", write_statistics=False, **options)
    return {"error": "note"}


def ancestor(job, name):
    job.write(name, json.dumps({"note": LONG, "time": T, "rows": [{"key": "A", "value": 1}] * MANY}) + "\n")
    return {"records": "rows", "error": "note"}


def xml_ancestor(job):
    rows = "<row><key>A</key><value>1</value></row>" * MANY
    job.write("sent.xml", f"<log><note>{LONG}</note><time>{T}</time>{rows}</log>")
    return {"records": "row", "time": "log.time", "error": "log.note"}


def preamble(job):
    job.write("sent.csv", f"{LONG}\nkey,time,value\n" + f"A,{T},1\n" * MANY)
    return {"error": "_preamble"}


def derived(job, rows, times):
    job.sent(*[f"A,{T},1"] * rows)
    return {"derive": {"note": f"repeat(key, {times})"}, "error": "note"}


CASES = {
    "xlsx": shared_string,
    "ods": lambda job: ods(job, LONG, MANY),
    "ods-spaces": lambda job: ods(job, '<text:s text:c="2000000000"/>', 1),
    "parquet": lambda job: parquet(job, store_schema=False),
    "parquet-categories": parquet,
    "json": lambda job: ancestor(job, "sent.json"),
    "jsonl": lambda job: ancestor(job, "sent.jsonl"),
    "xml": xml_ancestor,
    "preamble": preamble,
    "derive": lambda job: derived(job, MANY, len(LONG)),
    "derive-once": lambda job: derived(job, 3, 10**9),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_it_fails_its_source_and_the_other_interface_goes_on(job, case):
    other = interface({"path": "other.csv"}, name="other")
    job.configure({"interface": [interface(CASES[case](job)), other]})
    job.sent(f"A,{T},1", file="other.csv")
    job.booked(f"A,{T},1")
    outcome = job.run()
    assert outcome.status != 0
    assert "past the limit" in outcome.output
    assert not any(job.list("days", "sent", "--interface", "orders"))
    assert ("other", 1, 1) in job.list("days", "interface sent booked")


def test_the_shared_strings_of_an_old_workbook_are_measured_across_its_records():
    first = bytes(8) + struct.pack("<HBH", 2, 8, 1) + b"ab" + bytes(4) + struct.pack("<HB", 5, 0) + b"cde"
    second = b"\1" + "fg".encode("utf-16-le") + struct.pack("<HB", 1, 0) + b"h"
    assert list(xls.string_lengths([first, second])) == [2, 5, 1]
