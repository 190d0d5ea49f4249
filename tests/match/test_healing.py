"""Evidence that goes away heals nothing."""

import os
from datetime import datetime

import pytest
from harness import T

from recon.sources.cells.events import SAMPLES_PER_FILE


@pytest.fixture
def loss(job):
    job.sent(f"LOST,{T},1", "B,2026-06-02 10:00,1")
    job.booked("B,2026-06-02 10:00,1")


def test_a_later_start_leaves_a_loss_open_and_says_how_to_close_it(job, loss):
    job.run()
    job.configure(start="2026-06-02")
    run = job.run()
    assert run.status == 1, run
    assert "recon close --to 2026-06-01" in run.output
    job.recon("close", "--to", "2026-06-01", "--reason", "before we went live")
    assert job.run().status == 0


def test_an_earlier_attempt_before_start_heals_no_loss(job, loss):
    job.configure(start="2026-06-01")
    job.run()
    job.sent("LOST,2026-05-31 10:00,1", file="sent-may.csv")
    job.run()
    assert job.findings() == [("LOST", "missing")]


def test_an_unreadable_line_with_its_key_heals_no_loss(job, loss):
    job.run()
    job.append("booked.csv", f"LOST,{T},oops")
    job.run()
    assert job.findings() == [("LOST", "missing"), ("LOST", "unreadable")]


def test_an_older_export_heals_no_loss(job, loss):
    job.configure(booked={"max_age": "5d"})
    for written in ("2026-06-03T02:00+02:00", "2026-06-01T10:30+02:00"):
        instant = datetime.fromisoformat(written).timestamp()
        os.utime(job.folder / "booked.csv", (instant, instant))
        job.run()
    assert job.findings() == [("LOST", "missing")]


def test_withdrawing_the_only_file_of_the_first_day_heals_its_findings(job):
    job.sent(f"TEST,{T},1", f"BAD,{T},oops", file="sent-test.csv")
    job.sent("B,2026-06-02 10:00,1")
    job.booked("B,2026-06-02 10:00,1")
    job.run()
    job.recon("withdraw", "sent-test.csv", "--reason", "from the test system")
    run = job.run()
    assert run.status == 0, run


def test_keys_wait_at_once_when_the_finding_of_their_unreadable_lines_opens_again(job):
    job.sent(f"OLD,{T},1", f"NEW,{T},1", f"LOST,{T},1", f"FINE,{T},1")
    job.booked(f"FINE,{T},1", *(f"{key},2026-06-02 10:00,much" for key in (*range(SAMPLES_PER_FILE), "OLD")))
    job.run()
    job.recon("close", "--kind", "unreadable", "--reason", "test data")
    job.run()
    assert job.day("missing pending") == (3, 0)
    job.append("booked.csv", "NEW,2026-06-02 11:00,much")
    job.run()
    assert job.day("missing pending") == (1, 2)
    assert job.list("queue", "key") == ["LOST"]
