"""A run's exit status, and what its summary says."""

import shutil

from harness import T, ago, source

from recon.model.vocabulary import Side
from recon.sources.cells.events import SAMPLES_PER_FILE


def test_a_clean_night_is_quiet_and_its_log_says_that_all_is_well(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    run = job.run("--quiet")
    assert run.status == 0, run.output
    assert run.output == ""
    outcome = job.recon("log", 1)
    assert "Nothing needs a person" in outcome.output


def test_a_second_run_changes_no_figure(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    before = job.figures()
    run = job.run()
    assert run.status == 0, run.output
    assert job.figures() == before
    assert job.list("runs", "state exit_status") == [("finished", 0)] * 2


def test_several_sources_on_one_side_are_separate_events(job):
    job.configure(booked=[source("booked", name=name, path=f"{name}.csv") for name in ("north", "south")])
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1", f"B,{T},1", file="north.csv")
    job.booked(f"B,{T},1", file="south.csv")
    job.run()
    assert job.findings() == [("B", "duplicate")]


def test_a_run_says_when_every_line_is_filtered(job):
    job.configure(booked={"where": "key = 'none'"})
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    run = job.run()
    assert "booked: every line is filtered" in run.output


def test_a_run_names_the_first_booking_dated_in_the_future(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1", f"B,{ago(days=-30)},1")
    run = job.run()
    assert "1 event dated in the future, first at booked.csv:3" in run.output


def test_a_line_without_a_date_is_named_in_the_summary(job):
    job.sent(f"A,{T},1", "Total,,1")
    job.booked(f"A,{T},1")
    run = job.run()
    assert "1 line is unreadable (sent.csv:3)" in run.output
    assert "`where`" in run.output


def test_ids_do_not_depend_on_which_side_is_read_first(job, monkeypatch):
    bad = [f"B{number},{T},x{number}" for number in range(SAMPLES_PER_FILE + 1)]
    job.sent(f"A,{T},1", *bad)
    job.booked(f"A,{T},1", *bad)
    job.configure()
    job.run()
    first = job.list("findings", "id")

    def booked_first(read_side, _):
        booked = read_side(Side.BOOKED)
        return read_side(Side.SENT) + booked

    monkeypatch.setattr("recon.read.stage._both_sides", booked_first)
    shutil.rmtree(job.folder / "state")
    job.run()
    assert len(first) == 2 * len(bad)
    assert job.list("findings", "id") == first
