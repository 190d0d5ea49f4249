"""New lines for days that are pruned, or before `start`, are a gap."""

import pytest
from harness import T

LATER = "2026-06-06T06:00"
ROWS = f"A,{T},1", "B,2026-06-05 10:00,1"


@pytest.fixture
def pruned(job):
    job.sent(*ROWS)
    job.booked(*ROWS)
    job.run(at=LATER)
    job.recon("prune", "--before", "2026-06-03", "--apply")


@pytest.mark.parametrize("file", ["sent.csv", "sent-late.csv"])
def test_a_new_event_for_a_pruned_day_is_a_gap_on_the_day_of_the_run(job, pruned, file):
    job.sent("LOST,2026-06-01 11:00,1", *ROWS, file=file)
    job.run(at=LATER)
    run = job.run(at="2026-06-07T06:00")
    assert run.status == 3, run
    assert f"{file} brings 1 new event for days before 2026-06-03" in run.output
    assert job.list("findings", "kind day") == [("gap", "2026-06-06")]


def test_an_export_that_repeats_pruned_events_is_calm(job, pruned):
    job.sent(*reversed(ROWS), file="sent-again.csv")
    run = job.run(at=LATER)
    assert run.status == 0, run


def test_a_closed_gap_opens_again_with_the_next_such_line(job, pruned):
    job.append("sent.csv", "LATE,2026-06-01 11:00,1")
    job.run(at=LATER)
    job.recon("close", "--kind", "gap", "--reason", "checked by hand")
    assert job.run(at=LATER).status == 0
    job.append("sent.csv", "LOST,2026-06-01 12:00,1")
    assert job.run(at=LATER).status == 3


@pytest.fixture
def started(job):
    job.configure(start="2026-06-03")
    job.sent(*ROWS)
    job.booked(*ROWS)
    assert job.run(at=LATER).status == 0
    job.append("sent.csv", "LOST,2026-06-02 11:00,1")


def test_a_backdated_line_is_a_gap(job, started):
    run = job.run(at=LATER)
    assert run.status == 3, run
    assert "Set `start = 2026-06-02`" in run.output


def test_an_earlier_start_judges_a_backdated_line(job, started):
    job.run(at=LATER)
    job.configure(start="2026-06-02")
    job.run(at=LATER)
    assert job.findings() == [("LOST", "missing")]
