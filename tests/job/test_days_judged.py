"""Which days a run judges: ranges, `start`, dry runs and days that are not finished."""

import pytest
from harness import DAY, T


def test_a_range_changes_only_its_days_and_keeps_the_morning_s_report(job):
    job.sent(f"A,{T},1", "B,2026-06-02 10:00,1")
    job.booked()
    job.run()
    morning = job.page()
    job.booked("A,2026-06-03 01:00,1", "B,2026-06-03 01:00,1")
    run = job.run("--from", DAY, "--to", DAY)
    assert run.status == 0, run.output
    assert "runs/000002.html" in run.output
    assert job.findings() == [("B", "missing")]
    assert job.list("queue", "key") == ["B"]
    assert job.page() == morning
    run = job.run()
    assert run.status == 0, run.output


def test_a_range_before_the_first_day_is_not_green(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    run = job.run("--from", "2026-05-01", "--to", "2026-05-02")
    assert run.status == 3, run.output
    assert f"nothing was checked: its first day is {DAY}" in run.output


def test_a_range_after_unjudged_days_knows_their_last_booking_and_raises_no_stale_alert(job):
    job.configure(cadence="1h")
    rows = f"A,{DAY} 01:00,1", f"B,{DAY} 23:50,1"
    job.sent(*rows)
    job.booked(*rows)
    run = job.run("--from", "2026-06-02", at="2026-06-02T00:30")
    assert run.status == 0, run.output
    assert job.list("days", "last_success") == [f"{DAY}T23:50:00+02:00"]


def test_a_clean_range_is_clean_whatever_lies_outside_it(job):
    job.configure(cadence="1h")
    job.sent(f"A,{T},much", "B,2026-06-02 10:00,1")
    job.booked("B,2026-06-02 10:00,1")
    run = job.run()
    assert run.status == 3, run.output
    run = job.run("--from", "2026-06-02")
    assert run.status == 0, run.output
    assert "Action needed" not in job.page("runs/000002.html")


def test_a_day_can_be_rerun_after_its_logs_are_gone(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    before = job.figures()
    job.sent()
    job.booked()
    job.run("--from", DAY)
    assert job.figures() == before


def test_a_dry_run_stores_nothing(job):
    job.sent(f"A,{T},1")
    job.booked("A,2026-06-02 10:00,1")
    run = job.run("--dry-run")
    assert run.status == 0, run.output
    assert not (job.folder / "state").exists()


def test_an_earlier_clock_makes_a_dry_run_that_shows_what_was_known_then(job):
    job.sent(f"A,{T},1")
    job.booked("A,2026-06-02 10:00,1")
    job.run()
    before = job.figures()
    earlier = job.run(at="2026-06-02T06:00")
    assert earlier.status == 1, earlier.output
    assert "Dry run" in earlier.output
    assert "1 record was sent and not booked (A)" in earlier.output
    assert job.figures() == before
    assert len(job.rows("runs")) == 1


def test_uneven_histories_suggest_a_start(job):
    job.sent("old,2026-05-20 10:00,1", f"A,{T},1")
    job.booked(f"A,{T},1")
    run = job.run()
    assert f"start = {DAY}" in run.output


@pytest.mark.parametrize(("start", "status"), [("2026-06-10", 0), ("2027-06-01", 2)])
def test_a_start_may_lie_a_little_ahead_but_not_a_year(job, start, status):
    job.configure(start=start)
    job.sent(f"A,{T},1")
    job.booked()
    run = job.run()
    assert run.status == status, run.output


def test_an_unbooked_key_conflict_becomes_missing_when_its_grace_ends(job):
    job.sent(f"A,{T},1", f"A,{DAY} 10:05,2")
    job.booked()
    job.run(at=f"{DAY}T10:30")
    job.recon("close", "--kind", "key_conflict", "--reason", "corrected")
    run = job.run()
    assert run.status == 1, run.output
    assert job.findings() == [("A", "missing")]


def test_a_longer_grace_makes_a_finished_day_unfinished(job):
    job.sent(f"A,{T},1", f"A,{DAY} 10:05,2")
    job.booked()
    job.run(at="2026-06-02T04:00")
    job.configure(grace="2d")
    job.run(at="2026-06-02T05:00")
    job.run(at="2026-06-05T05:00")
    assert job.findings() == [("A", "missing")]
