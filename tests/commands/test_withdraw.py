"""`recon withdraw` takes back what a file gave."""

import pytest
from harness import DAY

A = f"A,{DAY} 10:00,1"
B = f"B,{DAY} 10:01,1"
C = f"C,{DAY} 10:02,1"


@pytest.fixture
def matched(job):
    job.sent(A)
    job.booked(A)
    job.run()


def test_a_withdrawn_file_is_taken_back_and_skipped_under_any_name(job):
    job.sent(A)
    job.booked(A)
    job.booked(B, C, file="booked-test.csv")
    run = job.run()
    assert run.status == 1, run.output
    outcome = job.recon("withdraw", "booked-test.csv", "--reason", "from the test system")
    assert "withdrew 2 events" in outcome.output
    job.booked(B, C, file="booked-again.csv.gz")
    run = job.run("--reread")
    assert run.status == 0, run.output


def test_a_file_that_was_never_read_cannot_be_withdrawn(job, matched):
    outcome = job.recon("withdraw", "never-read.csv", "--reason", "x")
    assert outcome.status == 2, outcome.output


def test_a_run_names_a_withdrawn_file_that_it_skips(job, matched):
    job.recon("withdraw", "booked.csv", "--reason", "wrong file")
    run = job.run()
    assert "booked.csv is skipped" in run.output
    assert job.findings() == [("A", "missing")]


def test_a_withdrawal_can_be_undone_once(job, matched):
    job.recon("withdraw", "booked.csv", "--reason", "wrong file")
    job.run()
    outcome = job.recon("withdraw", "booked.csv", "--undo", "--reason", "it was right")
    assert outcome.status == 0, outcome.output
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("booked") == 1
    outcome = job.recon("withdraw", "booked.csv", "--undo", "--reason", "again")
    assert outcome.status == 2, outcome.output


def test_withdrawing_twice_does_not_take_the_previous_log_of_that_name(job, matched):
    job.booked("X,2026-06-02 10:00,1")
    job.run()
    outcome = job.recon("withdraw", "booked.csv", "--reason", "wrong")
    assert outcome.status == 0, outcome.output
    outcome = job.recon("withdraw", "booked.csv", "--reason", "wrong")
    assert outcome.status == 2, outcome.output
    run = job.run()
    assert run.status == 0, run.output
