"""What fails a source although its lines look whole, and what stays calm."""

import io
import os
import shutil
import time
import zipfile

import pytest
from harness import MORNING, RECON, UNPRIVILEGED, T, ago

ORDER = f"<Order><key>A</key><time>{T}</time><value>1</value></Order>"


def two_shares(job, second="n2/*.csv"):
    job.configure(sent={"path": ["n1/*.csv", second]})
    job.sent(f"A,{T},1", file="n1/s.csv")
    job.booked(f"A,{T},1")


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["n2/deep/*.csv", "n2/**/*.csv", "n2/*/s.csv"])
def test_a_folder_that_cannot_be_listed_fails_the_source(job, pattern):
    two_shares(job, pattern)
    closed = job.sent(f"LOST,{T},1", file="n2/deep/s.csv").parent
    closed.chmod(0)
    run = job.process("run", "--as-of", MORNING, command=[*UNPRIVILEGED, *RECON])
    closed.chmod(0o700)
    assert run.status == 3 and "n2/deep" in run.output and "cannot be listed" in run.output, run


def test_a_share_fails_while_it_is_unmounted_but_not_before_its_first_file(job, read):
    two_shares(job)
    assert read().is_calm
    job.sent(f"A,{T},1", file="n2/s.csv")
    job.append("n2/s.csv", f"A,{T}:05,1")
    assert read().is_calm
    job.remove("n2/s.csv")
    assert "n2 is gone or empty" in read().errors
    job.write("n2/.keep", "")
    assert read().is_calm
    shutil.rmtree(job.folder / "n2")
    assert read().errors
    job.configure(sent={"path": "n1/*.csv"})
    assert read().is_calm


def test_a_file_dated_days_ahead_fails_until_it_is_touched(job, read):
    path = job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    os.utime(path, (time.time() + 2 * 86400,) * 2)
    night = read()
    assert "touch sent.csv" in night.errors
    path.touch()
    assert read().is_calm


def test_one_log_serves_both_sides_only_if_they_read_it_differently(job, read):
    job.sent(f"A,{T},1,out", f"A,{T},1,in", more="way")
    job.configure(booked={"path": "*.csv"})
    night = read()
    assert "sent.csv is read the same way" in night.errors
    job.configure(sent={"where": "way = 'out'"}, booked={"path": "*.csv", "where": "way = 'in'"})
    assert read().is_calm


@pytest.mark.parametrize(("link", "target", "path"), [("b.csv", "sent.csv", "b.csv"), ("here", ".", "here/sent.csv")])
def test_a_link_to_the_sent_log_is_no_booked_log(job, read, link, target, path):
    job.sent(f"A,{T},1")
    (job.folder / link).symlink_to(target)
    job.configure(booked={"path": path})
    night = read()
    assert f"{path} is read the same way" in night.errors


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("<D><Head><key>batch 2</key></Head></D>", None),
        ('<s:Envelope xmlns:s="urn:x"><s:Body><s:Fault/></s:Body></s:Envelope>', "SOAP fault"),
        ("<Error>Login failed</Error>", "begins with <Error>, not <D>"),
        ("<D><Sale><key>LOST</key></Sale></D>", "key's field at d.sale.key"),
    ],
)
def test_xml_without_records_is_quiet_only_if_it_looks_like_the_other_files(job, read, content, complaint):
    job.configure(sent={"records": "Order"})
    job.write("sent1.xml", content)
    job.write("sent2.xml", f"<D>{ORDER}<Head><key>batch 1</key></Head></D>")
    job.booked(f"A,{T},1")
    night = read()
    assert complaint in night.errors if complaint else night.is_calm, night


def test_misspelled_records_are_no_empty_log(job, read):
    job.configure(sent={"records": "Orders"})
    job.write("sent.xml", f"<D>{ORDER}</D>")
    job.booked()
    assert "`records` misses" in read().errors


def test_a_time_over_a_year_ahead_and_a_key_over_4_kib_are_unreadable(job):
    job.sent(f"{'k' * 4096},{T},1", f"{'k' * 4097},{T},1", f"B,{ago(days=-370)},1", f"C,{ago(hours=-20)},1")
    job.booked(f"{'k' * 4096},{T},1")
    assert job.run().status == 3
    assert job.list("findings", "kind line") == [("unreadable", 3), ("unreadable", 4)]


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
def test_a_zip_whose_index_leaves_out_a_file_fails(job, read, packed):
    job.write("sent.zip", packed)
    job.booked(f"A,{T},5")
    night = read()
    assert "index leaves out" in night.errors


def test_a_statement_that_breaks_off_within_a_line_is_noticed_when_another_follows(job):
    job.configure(sent={"format": "mt940", "key": None, "time": None, "value": None})
    job.write("sent.sta", statement("A").partition("nt\n")[0] + statement("B"))
    job.booked(f"A,{T},5", f"B,{T},5")
    assert job.run().status == 3
    assert job.findings() == [(None, "gap"), (None, "unreadable")]


def test_a_selected_line_is_no_mere_header(job):
    log = {"context": r"^(?P<time>\S+ \S+)", "select": "SEND", "pattern": r"SEND (?P<key>\w+)=(?P<value>\d+)"}
    job.configure(sent=log)
    job.write("sent.log", f"{T} SEND A=5\n{T} SEND B=?\n{T} idle\n")
    job.booked(f"A,{T},5")
    assert job.run().status == 3
    assert job.findings() == [(None, "unreadable")]
