"""Input past a stated limit is refused by name, within a cap on memory and processor time."""

import gzip
import io
import sys
import zipfile

import openpyxl
import pytest
from harness import RECON, T

MIB = 2**20
# In a process of its own, since a child's peak memory starts at its parent's.
CAPPED = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
status = subprocess.call(sys.argv[1:])
assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 900 * (2**20 if sys.platform == "darwin" else 2**10)
sys.exit(status)
"""


def endless(start):
    """A gibibyte without a line end, in little space."""
    return gzip.compress(start.encode()) + gzip.compress(b"x" * 8 * MIB) * 128


def long_keys():
    key = gzip.compress(b"x" * 10_000_000)
    return gzip.compress(b"key,time,value\n") + b"".join(
        key + gzip.compress(f"{n},{T},1\n".encode()) for n in range(20)
    )


def zip_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.getinfo("xl/sharedStrings.xml").file_size = 3 * 2**30
    return file.getvalue()


def far_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    return file.getvalue()


CASES = {
    "sent.csv.gz": (lambda: endless("key,time,value\n"), "16 MiB"),
    "sent-quote.csv": (lambda: b'key,time,value\n"' + (b"x" * 999 + b"\n") * 20_000, "16 MiB"),
    "sent.jsonl.gz": (lambda: endless('{"key": "'), "16 MiB"),
    "sent.json.gz": (lambda: endless('[{"key": "'), "16 MiB"),
    "sent.xml.gz": (lambda: endless("<a><r><key>"), "16 MiB"),
    "sent-keys.csv.gz": (long_keys, "4 KiB"),
    "sent-columns.csv": (lambda: b"key,time,value" + b"," * 8_000_000 + f"\nA,{T},1\n".encode(), "limit of 16,384"),
    "sent-deep.json": (lambda: b"[" * MIB, "limit of 200"),
    "sent-deep.xml": (lambda: b"<a>" * MIB, "limit of 200"),
    "sent-entity.xml": (lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity declarations"),
    "sent-bomb.xlsx": (zip_bomb, "2 GiB"),
    "sent-wide.xlsx": (far_cell, "50,000,000 cells"),
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_input_past_a_limit_is_refused(job, name):
    content, limit = CASES[name]
    job.configure(sent={"records": "r"} if ".xml" in name else {})
    (job.folder / name).write_bytes(content())
    job.booked(f"A,{T},1")
    run = job.process("run", command=[sys.executable, "-c", CAPPED, *RECON])
    assert run.status == 3, run.output
    assert limit in run.output
