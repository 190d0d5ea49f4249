"""What fails a source although none of its lines is wrong, and what stays calm."""

import os
import shutil
import time

import pytest
from harness import MORNING, RECON, UNPRIVILEGED, T, ago

ORDER = f"<Order><key>A</key><time>{T}</time><value>1</value></Order>"


def two_shares(job, second="n2/*.csv"):
    job.configure(sent={"path": ["n1/*.csv", second]})
    job.sent(f"A,{T},1", file="n1/s.csv")
    job.booked(f"A,{T},1")


@pytest.mark.parametrize("pattern", ["n2/deep/*.csv", "n2/**/*.csv", "n2/*/s.csv"])
def test_a_folder_that_cannot_be_listed_fails_the_source(job, pattern):
    two_shares(job, pattern)
    closed = job.sent(f"LOST,{T},1", file="n2/deep/s.csv").parent
    closed.chmod(0)
    run = job.process("run", "--as-of", MORNING, command=[*UNPRIVILEGED, *RECON])
    closed.chmod(0o700)
    assert run.status == 3 and "n2/deep" in run.output and "cannot be listed" in run.output, run


def test_a_share_fails_while_it_is_unmounted_but_not_before_its_first_file(job):
    two_shares(job)
    assert job.run().status == 0
    job.sent(f"A,{T},1", file="n2/s.csv")
    job.append("n2/s.csv", f"A,{T}:05,1")
    assert job.run().status == 0
    job.remove("n2/s.csv")
    assert "n2 is gone or empty" in job.run().output
    job.write("n2/.keep", "")
    assert job.run().status == 0
    shutil.rmtree(job.folder / "n2")
    assert job.run().status == 3
    job.configure(sent={"path": "n1/*.csv"})
    assert job.run().status == 0


def test_a_file_dated_days_ahead_fails_until_it_is_touched(job):
    path = job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    os.utime(path, (time.time() + 2 * 86400,) * 2)
    run = job.run()
    assert run.status == 3 and "touch sent.csv" in run.output, run
    path.touch()
    assert job.run().status == 0


def test_one_log_serves_both_sides_only_if_they_read_it_differently(job):
    job.sent(f"A,{T},1,out", f"A,{T},1,in", more="way")
    job.configure(booked={"path": "*.csv"})
    run = job.run()
    assert run.status == 3 and "sent.csv is read the same way" in run.output, run
    job.configure(sent={"where": "way = 'out'"}, booked={"path": "*.csv", "where": "way = 'in'"})
    assert job.run().status == 0


@pytest.mark.parametrize(("link", "target", "path"), [("b.csv", "sent.csv", "b.csv"), ("here", ".", "here/sent.csv")])
def test_a_link_to_the_sent_log_is_no_booked_log(job, link, target, path):
    job.sent(f"A,{T},1")
    (job.folder / link).symlink_to(target)
    job.configure(booked={"path": path})
    run = job.run()
    assert run.status == 3 and f"{path} is read the same way" in run.output, run


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("<D><Head><key>batch 2</key></Head></D>", None),
        ('<s:Envelope xmlns:s="urn:x"><s:Body><s:Fault/></s:Body></s:Envelope>', "SOAP fault"),
        ("<Error>Login failed</Error>", "begins with <Error>, not <D>"),
        ("<D><Sale><key>LOST</key></Sale></D>", "key's field at d.sale.key"),
    ],
)
def test_xml_without_records_is_quiet_only_if_it_looks_like_the_other_files(job, content, complaint):
    job.configure(sent={"records": "Order"})
    job.write("sent1.xml", content)
    job.write("sent2.xml", f"<D>{ORDER}<Head><key>batch 1</key></Head></D>")
    job.booked(f"A,{T},1")
    run = job.run()
    assert run.status == (3 if complaint else 0) and (complaint or "") in run.output, run


def test_misspelled_records_are_no_empty_log(job):
    job.configure(sent={"records": "Orders"})
    job.write("sent.xml", f"<D>{ORDER}</D>")
    job.booked()
    assert "`records` misses" in job.run().output


def test_a_time_over_a_year_ahead_and_a_key_over_4_kib_are_unreadable(job):
    job.sent(f"{'k' * 4096},{T},1", f"{'k' * 4097},{T},1", f"B,{ago(days=-370)},1", f"C,{ago(days=-360)},1")
    job.booked(f"{'k' * 4096},{T},1")
    assert job.run().status == 3
    assert job.list("findings", "kind line") == [("unreadable", 3), ("unreadable", 4)]
