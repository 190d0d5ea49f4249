"""With `overlap = false`, two files with the same bytes are a copy or a batch that was booked twice."""

import pytest
from harness import T


@pytest.fixture
def identical(job):
    job.configure(booked={"overlap": False})
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1", file="booked-a.csv")
    job.booked(f"A,{T},1", file="booked-b.csv")
    return job.run()


def test_they_are_a_gap_that_names_both(job, identical):
    assert identical.status == 3, identical
    assert "booked-a.csv and booked-b.csv have the same bytes" in identical.output
    assert job.findings() == [(None, "gap")]


def test_removing_the_copy_heals_it(job, identical):
    job.remove("booked-b.csv")
    run = job.run()
    assert run.status == 0, run


def test_withdrawing_the_copy_by_name_keeps_the_other(job, identical):
    job.recon("withdraw", "booked-b.csv", "--reason", "a copy")
    run = job.run()
    assert run.status == 0, run
    assert job.day("booked") == 1


def test_closing_it_counts_both(job, identical):
    (gap,) = job.list("findings", "id")
    job.recon("close", gap, "--reason", "imported twice")
    job.run()
    first = job.figures()
    job.run()
    assert job.findings() == [("A", "duplicate")]
    assert job.figures() == first


def test_a_log_and_its_rotation_are_no_gap(job, read):
    job.configure(booked={"overlap": False})
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.booked(f"A,{T},1", file="booked.csv.1")
    night = read()
    assert night.is_calm, night


@pytest.mark.parametrize("was_copy", [True, False])
def test_identical_files_that_are_both_cleaned_up_stay_a_gap(job, was_copy):
    first, later = "A,2026-06-01 10:00,1", "B,2026-06-02 10:00,1"
    job.configure(booked={"overlap": False})
    job.sent(first, later)
    job.booked(first, file="booked-a.csv")
    job.booked(first, file="booked-b.csv")
    job.booked(later, file="booked-c.csv")
    job.run()
    job.remove("booked-[ab].csv")
    for _ in range(2):
        assert job.run().status == 3
    if was_copy:
        job.booked(first, file="booked-a.csv")
    else:
        job.recon("close", *job.list("findings", "id"), "--reason", "booked twice")
    for _ in range(2):
        job.run()
        assert job.list("findings", "key bookings") == ([] if was_copy else [("A", 2)])
