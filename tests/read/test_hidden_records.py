"""Damage after which a file still looks whole, although records are missing."""

import io
import zipfile

import pytest
from harness import T


def zipped(*keys):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for key in keys:
            archive.writestr(f"{key}.csv", f"key,time,value\n{key},{T},5\n")
    return packed.getvalue()


def with_a_long_comment(packed):
    at = packed.index(b"PK\x01\x02") + 32
    return packed[:at] + b"\xff" + packed[at + 1 :]


def statement(key):
    return f":20:X\n:25:1\n:60F:C260601EUR0,\n:61:2606010601C5,NTRF{key}\n:86:rent\n:62F:C260601EUR5,\n-\n"


@pytest.mark.parametrize(
    "packed", [zipped("B") + zipped("A"), with_a_long_comment(zipped("A", "B"))], ids=["two zips", "wrong length"]
)
def test_a_zip_whose_index_leaves_out_a_file_fails(job, packed):
    job.write("sent.zip", packed)
    job.booked(f"A,{T},5")
    outcome = job.run()
    assert outcome.status == 3
    assert "index leaves out" in outcome.output


def test_a_statement_that_breaks_off_within_a_line_is_noticed_when_another_follows(job):
    job.configure(sent={"format": "mt940", "key": None, "time": None, "value": None})
    job.write("sent.sta", statement("A").partition("nt\n")[0] + statement("B"))
    job.booked(f"A,{T},5", f"B,{T},5")
    assert job.run().status == 3
    assert job.findings() == [(None, "unreadable")]


def test_a_selected_line_is_no_mere_header(job):
    log = {"context": r"^(?P<time>\S+ \S+)", "select": "SEND", "pattern": r"SEND (?P<key>\w+)=(?P<value>\d+)"}
    job.configure(sent=log)
    job.write("sent.log", f"{T} SEND A=5\n{T} SEND B=?\n{T} idle\n")
    job.booked(f"A,{T},5")
    assert job.run().status == 3
    assert job.findings() == [(None, "unreadable")]
