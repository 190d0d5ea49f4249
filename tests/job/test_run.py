"""The run as a whole: its exit status, ranges, dry runs and failed sources."""

import os
import sys
from datetime import datetime
from decimal import Decimal

import pytest
from harness import DAY, MORNING, T, interface, source

import recon


def test_a_clean_night_is_quiet_and_a_second_run_changes_nothing(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    assert vars(job.run("--quiet")) == {"status": 0, "output": ""}
    before = job.figures()
    assert job.run().status == 0
    assert job.figures() == before
    assert job.list("runs", "state exit_status") == [("finished", 0)] * 2
    assert "Nothing needs a person" in job.recon("log", 1)


def test_an_absent_log_is_incomplete_and_no_flood_of_losses(job):
    job.sent(*(f"K{n},{T},1" for n in range(50)))
    run = job.run("--quiet")
    assert (run.status, "no file matches `path` booked*" in run) == (3, True)
    assert (job.day("status missing"), job.findings(), job.rows("queue")) == (("incomplete", 0), [], [])
    assert "Not everything could be checked" in job.page()


def test_while_a_source_has_failed_finished_days_and_findings_stand(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    before = job.rows("days", "--day", DAY), job.rows("findings"), job.rows("queue")
    job.remove("sent.csv")
    job.append("booked.csv", "B,2026-06-03 09:00,1", "X,2026-06-03 09:00,1")
    assert job.run(at="2026-06-04T06:00").status == 3
    assert (job.rows("days", "--day", DAY), job.rows("findings"), job.rows("queue")) == before
    assert job.day("status", "2026-06-03") == "incomplete"
    job.sent("X,2026-06-03 09:00,1")
    assert job.run(at="2026-06-04T07:00").status == 0
    assert job.list("days", "status") == ["idle", "idle", "ok", "ok"]


def test_other_interfaces_go_on(job):
    job.configure({"interface": [interface(booked={"path": "gone.csv"}), interface(name="invoices")]})
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    assert job.run().status == 3
    assert job.list("days", "interface status", "--day", DAY) == [("invoices", "ok"), ("orders", "incomplete")]
    assert job.run("--interface", "invoices").status == 0
    assert job.run("--interface", "invoice").status == 2


def test_a_range_changes_only_its_days_and_keeps_the_morning_s_report(job):
    job.sent(f"A,{T},1", "B,2026-06-02 10:00,1")
    job.booked()
    job.run()
    morning = job.page()
    job.booked("A,2026-06-03 01:00,1", "B,2026-06-03 01:00,1")
    run = job.run("--from", DAY, "--to", DAY)
    assert (run.status, "runs/000002.html" in run) == (0, True)
    assert (job.findings(), job.list("queue", "key"), job.page()) == ([("B", "missing")], ["B"], morning)
    assert job.run().status == 0


def test_a_day_can_be_rerun_after_its_logs_are_gone(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    before = job.figures()
    job.sent()
    job.booked()
    job.run("--from", DAY)
    assert job.figures() == before


def test_a_dry_run_and_an_earlier_clock_store_nothing(job):
    job.sent(f"A,{T},1")
    job.booked("A,2026-06-02 10:00,1")
    assert job.run("--dry-run").status == 0
    assert not (job.folder / "state").exists()
    job.run()
    before = job.figures()
    earlier = job.run(at="2026-06-02T06:00")
    assert (earlier.status, "Dry run" in earlier, "1 missing (A)" in earlier) == (1, True, True)
    assert (job.figures(), len(job.rows("runs"))) == (before, 1)


def test_a_periodic_export_vouches_only_up_to_its_writing(job):
    job.configure(booked={"max_age": "26h"})
    job.sent(f"old,{DAY} 08:00,1", f"young,{DAY} 11:00,1")
    written = datetime.fromisoformat(f"{DAY}T12:00+02:00").timestamp()
    os.utime(job.booked(), (written, written))
    job.run(at="2026-06-02T06:00")
    assert (job.findings(), job.day("pending")) == ([("old", "missing")], 1)
    late = job.run()
    assert (late.status, "`max_age`" in late) == (3, True)


def test_uneven_histories_suggest_a_start(job):
    job.sent("old,2026-05-20 10:00,1", f"A,{T},1")
    job.booked(f"A,{T},1")
    assert f"start = {DAY}" in job.run()


def test_several_sources_on_one_side_are_separate_events(job):
    job.configure(booked=[source("booked", name=name, path=f"{name}.csv") for name in ("north", "south")])
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1", f"B,{T},1", file="north.csv")
    job.booked(f"B,{T},1", file="south.csv")
    job.run()
    assert job.findings() == [("B", "duplicate")]


@pytest.mark.parametrize(
    "flags", [["--from", "June"], ["--from", "2026-06-02", "--to", DAY], ["--as-of", "2199-01-01"], ["--frobnicate"]]
)
def test_wrong_usage_exits_2_and_stores_nothing(job, flags):
    assert job.run(*flags, at=None).status == 2
    assert not (job.folder / "state").exists()


def test_an_internal_error_exits_3_not_1(job):
    broken = "import recon.job, recon.cli; recon.job.run = None; recon.cli.main()"
    process = job.start("run", command=[sys.executable, "-c", broken], env={"RECON_DEBUG": ""})
    output, _ = process.communicate()
    assert (process.returncode, "internal error" in output, "Traceback" in output) == (3, True, False)


def test_help_imports_no_heavy_library(job):
    imports = job.process("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Usage: recon" in imports
    assert [
        name for name in ("pyarrow", "duckdb", "pandas", "sqlalchemy", "pydantic", "numpy") if name in imports
    ] == []


def test_trace_shows_a_key_s_events_with_file_and_line(job):
    job.configure(booked={"key_strip_zeros": True})
    job.sent(f"7,{T},1", f"42,{T},1")
    job.booked(f"0042,{DAY} 10:01,1", f"042,{DAY} 10:02,1")
    job.run()
    assert job.list("trace", "side file line", "0042") == [
        ("booked", "booked.csv", 2),
        ("booked", "booked.csv", 3),
        ("sent", "sent.csv", 3),
    ]
    assert "duplicate, open" in job.recon("trace", "42")


def test_the_python_api_returns_data_frames(job):
    job.sent(f"A,{T},0.10", f"B,{T},0.20")
    job.booked(f"A,{T},0.10")
    result = recon.run(job.folder / "recon.toml", as_of=MORNING)
    assert (result.exit_status, result.report.name) == (1, "index.html")
    assert result.days["sent_value"].sum() == Decimal("0.30")
    assert list(result.findings["key"]) == list(result.queue["key"]) == ["B"]
    dry = recon.run(job.folder / "recon.toml", as_of="2026-06-01T11:00")
    assert (dry.report, list(dry.days["status"]), len(dry.findings)) == (None, ["pending"], 0)
    with pytest.raises(recon.UsageError, match="from_day"):
        recon.run(job.folder / "recon.toml", from_day="June")
    assert recon.__all__ == ["ReconError", "Result", "UsageError", "run"]


def test_a_run_says_what_it_did_not_count(job):
    job.configure(booked={"where": "key = 'none'"})
    job.sent(f"A,{T},1", "B,2126-06-01 10:00,1")
    job.booked(f"A,{T},1")
    run = job.run()
    assert "booked: every line is filtered" in run
    assert "1 event dated in the future, first at sent.csv:3" in run
    early = job.run("--from", "2026-05-01", "--to", "2026-05-02")
    assert (early.status, f"nothing was checked: its first day is {DAY}" in early) == (3, True)


def test_a_line_without_a_date_is_named_in_the_summary(job):
    job.sent(f"A,{T},1", "Total,,1")
    job.booked(f"A,{T},1")
    run = job.run()
    assert ("1 unreadable (sent.csv:3)" in run, "`where`" in run) == (True, True)


def test_listings_find_a_key_as_it_was_logged_and_refuse_a_backward_range(job):
    job.configure(sent={"key_strip_zeros": True})
    job.sent(f"0042,{T},1")
    job.booked()
    job.run()
    assert job.list("findings", "key", "--key", "0042") == job.list("queue", "key", "--key", "0042") == ["42"]
    assert job.recon("trace", "0042").output.count("missing, open") == 1
    assert job.recon("days", "--from", "2026-06-02", "--to", DAY).status == 2


def test_an_unbooked_key_conflict_becomes_missing_when_its_grace_ends(job):
    job.sent(f"A,{T},1", f"A,{DAY} 10:05,2")
    job.booked()
    job.run(at=f"{DAY}T10:30")
    job.recon("close", "--kind", "key_conflict", "--reason", "corrected")
    assert (job.run().status, job.findings()) == (1, [("A", "missing")])


def test_a_withdrawn_export_vouches_for_nothing(job):
    job.configure(booked={"max_age": "26h"})
    job.sent(f"A,{T},1", "B,2026-06-02 10:00,1")
    written = datetime.fromisoformat(f"{DAY}T12:00+02:00").timestamp()
    os.utime(job.booked(f"A,{T},1"), (written, written))
    job.booked("X,2026-06-02 10:00,1", file="booked-test.csv")
    job.run()
    job.recon("withdraw", "booked-test.csv", "--reason", "from the test system")
    assert "longer ago than `max_age`" in job.run()
    job.remove("booked.csv")
    assert "is withdrawn, so none meets `max_age`" in job.run()


def test_a_range_after_unjudged_days_knows_their_last_booking_and_raises_no_stale_alert(job):
    job.configure(cadence="1h")
    rows = f"A,{DAY} 01:00,1", f"B,{DAY} 23:50,1"
    job.sent(*rows)
    job.booked(*rows)
    assert job.run("--from", "2026-06-02", at="2026-06-02T00:30").status == 0
    assert job.list("days", "last_success") == [f"{DAY}T23:50:00+02:00"]


def test_a_clean_range_is_clean_whatever_lies_outside_it(job):
    job.configure(cadence="1h")
    job.sent(f"A,{T},much", "B,2026-06-02 10:00,1")
    job.booked("B,2026-06-02 10:00,1")
    assert job.run().status == 3
    assert job.run("--from", "2026-06-02").status == 0
    assert "Action needed" not in job.page("runs/000002.html")


def test_a_longer_grace_makes_a_finished_day_unfinished(job):
    job.sent(f"A,{T},1", f"A,{DAY} 10:05,2")
    job.booked()
    job.run(at="2026-06-02T04:00")
    job.configure(grace="2d")
    job.run(at="2026-06-02T05:00")
    job.run(at="2026-06-05T05:00")
    assert job.findings() == [("A", "missing")]


@pytest.mark.parametrize(("start", "status"), [("2026-06-10", 0), ("2027-06-01", 2)])
def test_a_start_may_lie_a_little_ahead_but_not_a_year(job, start, status):
    job.configure(start=start)
    job.sent(f"A,{T},1")
    job.booked()
    assert job.run().status == status


@pytest.mark.parametrize("arguments", [["trace", "M\udcfc"], ["audit", "--month", "2026-06", "--output", "."]])
def test_an_unusable_argument_is_wrong_usage(job, arguments):
    assert job.recon(*arguments).status == 2
