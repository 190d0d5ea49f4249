"""A day without records is a gap where the source is usually busy, or an export was missed."""

import os
from datetime import datetime

import pytest

FRIDAY = "2026-06-05T06:00"


def orders(day, count=12, time="10:00"):
    return [f"K{day}-{number},2026-06-{day:02} {time},1" for number in range(count)]


def deliver(job, days, sides=("sent", "booked"), count=12):
    for day in days:
        for side in sides:
            job.sent(*orders(day, count), file=f"{side}-{day}.csv")


def gaps(job):
    return job.list("findings", "side day", "--kind", "gap")


@pytest.fixture
def busy(job):
    """Monday to Wednesday."""
    deliver(job, [1, 2, 3])


def test_a_day_without_either_log_is_incomplete(job, busy):
    run = job.run("--quiet", at=FRIDAY)
    assert run.status == 3, run
    assert "sent* has no record on 2026-06-04" in run.output
    assert "did not arrive, or the system was down" in run.output
    assert gaps(job) == [("booked", "2026-06-04"), ("sent", "2026-06-04")]
    assert job.day("status", "2026-06-04") == "incomplete"
    assert job.list("alerts", "rule") == ["source_failed"]


def test_the_gap_heals_when_the_logs_arrive(job, busy):
    job.run(at=FRIDAY)
    deliver(job, [4])
    run = job.run(at=FRIDAY)
    assert run.status == 0, run


def test_messages_in_a_booked_gap_are_missing_only_once_it_is_closed(job, busy):
    deliver(job, [4], ["sent"])
    job.run(at=FRIDAY)
    assert job.list("findings", "kind") == ["gap"]
    job.recon("close", "--kind", "gap", "--reason", "the ERP was down")
    run = job.run(at=FRIDAY)
    assert run.status == 1, run
    assert job.day("missing status", "2026-06-04") == (12, "difference")


def test_a_straggler_before_a_booked_gap_waits_and_an_earlier_loss_does_not(job, busy):
    job.append("sent-3.csv", "LATE,2026-06-03 23:59,1", "LOST,2026-06-03 12:00,1")
    deliver(job, [4], ["sent"])
    job.run(at=FRIDAY)
    assert job.findings() == [("LOST", "missing"), (None, "gap")]
    assert job.day("pending status", "2026-06-03") == (1, "incomplete")


def test_bookings_in_a_sent_gap_or_just_after_it_are_not_unexpected(job, busy):
    job.booked(*orders(4), "LATE,2026-06-05 00:01,1", file="booked-4.csv")
    job.run(at=FRIDAY)
    assert job.list("findings", "kind") == ["gap"]


def test_a_receiver_that_catches_up_heals_its_silent_day(job, read, busy):
    deliver(job, [4], ["sent"])
    assert read(at=FRIDAY).gaps == [("booked", "2026-06-04")]
    job.booked(*(row.replace("06-04 10:00", "06-05 05:00") for row in orders(4)), file="booked-5.csv")
    night = read(at=FRIDAY)
    assert night.is_calm, night


def test_failed_attempts_in_a_gap_are_queued_for_a_retry(job):
    job.configure(sent={"status": "s"}, retry={"idempotent": True})
    deliver(job, [1, 2, 3], ["booked"])
    job.sent(*(f"{row},{503 if day == 4 else 200}" for day in range(1, 5) for row in orders(day)), more="s")
    job.run(at=FRIDAY)
    assert job.list("queue", "action") == ["retry"] * 12


def test_every_day_of_a_long_silence_is_a_gap(job, read, busy):
    night = read(at="2026-06-07T06:00")
    assert [day for side, day in night.gaps if side == "sent"] == ["2026-06-04", "2026-06-05", "2026-06-06"]


def test_a_gap_outlasts_lookback(job, busy):
    job.run(at=FRIDAY)
    run = job.run(at="2026-09-01T06:00")
    assert run.status == 3, run
    assert job.day("status", "2026-06-04") == "incomplete"


def test_after_the_first_week_the_same_weekday_is_compared(job, read):
    deliver(job, [1, 2, 3, 4, 5, 8, 9, 11, 12])
    job.configure(top={"lookback": "7d"})
    night = read(at="2026-06-15T06:00")
    assert night.gaps == [("booked", "2026-06-10"), ("sent", "2026-06-10")]


@pytest.mark.parametrize(
    "settings", [{"hours": "Mon-Wed 06:00-20:00"}, {"holidays": "DE-BY"}, {"expect_traffic": False}, {"grace": "3d"}]
)
def test_a_day_that_need_not_have_records_yet_is_no_gap(job, read, busy, settings):
    job.configure(**settings)  # 4 June 2026 is Corpus Christi
    night = read(at=FRIDAY)
    assert night.is_calm, night


def test_a_quiet_source_has_no_gap_however_often_its_files_repeat_each_other(job, read):
    for copy in range(4):
        rows = [row for day in (1, 2, 3) for row in orders(day, 4)] + [f"own{copy},2026-06-0{1 + copy % 3} 11:00,1"]
        job.sent(*rows[copy:], *rows[:copy], file=f"sent-{copy}.csv")
        job.sent(*rows[copy:], *rows[:copy], file=f"booked-{copy}.csv")
    night = read(at=FRIDAY)
    assert night.is_calm, night


def test_many_small_files_make_a_busy_day(job, read):
    for day in (1, 2, 3):
        for part in (0, 1):
            job.sent(*orders(day)[part::2], file=f"sent-{day}-{part}.csv")
    deliver(job, [1, 2, 3], ["booked"])
    night = read(at=FRIDAY)
    assert ("sent", "2026-06-04") in night.gaps


def test_pruned_days_still_show_what_is_usual(job, busy):
    job.run(at="2026-06-04T06:00")
    job.recon("prune", "--before", "2026-06-04", "--apply")
    job.run(at=FRIDAY)
    assert gaps(job) == [("booked", "2026-06-04"), ("sent", "2026-06-04")]


def test_a_day_with_an_open_gap_is_not_pruned(job, busy):
    deliver(job, [4], ["sent"])
    job.run(at=FRIDAY)
    outcome = job.recon("prune", "--before", "2026-06-05", "--apply")
    assert outcome.status == 3, outcome
    assert "2026-06-04 waits for records" in outcome.output


def test_an_export_that_was_overwritten_unread_is_a_gap(job, read):
    job.configure(sent={"max_age": "26h"}, booked={"max_age": "26h"})
    for day in (1, 3):
        written = datetime.fromisoformat(f"2026-06-0{day + 1}T02:00+02:00").timestamp()
        for path in (job.sent(*orders(day, 1)), job.booked(*orders(day, 1))):
            os.utime(path, (written, written))
        night = read(at=f"2026-06-0{day + 1}T04:30")
    assert "no export was seen between 2026-06-02 02:00 and 2026-06-04 02:00" in night.reasons
    assert night.gaps == [("booked", "2026-06-02"), ("sent", "2026-06-02")]


def test_a_stray_line_from_1999_makes_one_row(job):
    job.sent("OLD,1999-01-01 10:00,1", *orders(1, 1))
    job.booked(*orders(1, 1))
    job.run()
    assert len(job.rows("days")) == 32  # and those of `lookback`
    assert job.list("findings", "key day") == [("OLD", "1999-01-01")]


def test_a_job_that_paused_checks_the_days_since_its_last_run(job, read, busy):
    job.configure(top={"lookback": "3d"})
    read(at="2026-06-04T06:00")
    deliver(job, range(5, 20))
    assert read(at="2026-06-20T06:00").gaps == [("booked", "2026-06-04"), ("sent", "2026-06-04")]


def test_a_first_run_passes_over_an_old_silence_for_good(job, read, busy):
    job.configure(top={"lookback": "3d"})
    deliver(job, range(5, 20))
    assert read(at="2026-06-20T06:00").is_calm
    assert read(at="2026-06-20T07:00").is_calm


@pytest.mark.parametrize("settings", [{"holidays": "DE-BY"}, {"end": "2026-06-03"}, {"expect_traffic": False}])
def test_a_gap_heals_when_the_settings_say_that_nothing_was_due(job, read, busy, settings):
    assert read(at=FRIDAY).gaps
    job.configure(**settings)
    assert read(at=FRIDAY).is_calm


def test_the_gaps_of_a_wrong_clock_cannot_be_closed_and_heal(job, busy, monkeypatch):
    job.run(at="2026-06-08T06:00")
    monkeypatch.setattr("recon.commands.decide.now", lambda: int(datetime(2026, 6, 4, 12).timestamp() * 1e6))
    assert "has not begun" in job.recon("close", "--kind", "gap", "--reason", "nothing came").output
    assert job.run(at="2026-06-04T12:00").status == 0


def test_a_silence_that_lasts_holds_back_todays_keys(job, busy):
    deliver(job, [4, 5], ["sent"])
    job.run(at="2026-06-05T18:00")
    assert job.list("findings", "kind day") == [("gap", "2026-06-04")]


@pytest.mark.parametrize(
    ("rows", "heals"),
    [
        (["X,2026-06-03 23:30,1,new,"], False),
        (["X,2026-06-01 10:00,1,new,2026-06-04"], False),
        (["X,2026-06-03 12:00,1,new,"], True),
        (["X,2026-06-04 12:00,1,new,2026-06-30"], True),
        (["X,2026-06-04 12:00,1,new,", "X,2026-06-05 01:00,1,storno,"], True),
    ],
)
def test_a_booked_gap_waits_for_the_keys_that_were_due_in_it(job, read, rows, heals):
    job.configure(sent={"status": "s", "statuses": {"ok": ["new"], "cancelled": ["storno"]}, "due": "due"})
    job.sent(*(f"{row},new," for day in range(1, 5) for row in orders(day)), *rows, more="s,due")
    deliver(job, [1, 2, 3], ["booked"])
    job.booked(*(row.replace("06-04 10:00", "06-05 05:00") for row in orders(4)), file="booked-5.csv")
    assert read(at=FRIDAY).gaps == ([] if heals else [("booked", "2026-06-04")])


def export(job, name, rows, written):
    for side in ("sent", "booked"):
        job.write(f"{side}{name}.csv", "\n".join(["key,time,value", *rows, ""]), written=written)


def test_one_absent_hourly_file_is_a_gap_until_it_arrives(job):
    def hour(day, hour):
        rows = [f"K{day}-{hour}-{minute},2026-06-0{day} {hour:02}:{minute:02},1" for minute in range(0, 60, 4)]
        return f"-{day}-{hour}", rows

    job.configure(sent={"max_age": "70m"}, booked={"max_age": "70m"})
    export(job, "-old", [row for day in (1, 2, 3) for at in range(24) for row in hour(day, at)[1]], "2026-06-04T00:00")
    for at in (0, 1, 3, 4):
        export(job, *hour(4, at), f"2026-06-04T{at + 1:02}:00")
    for _ in range(2):
        assert "covers 2026-06-04 02:00 to 2026-06-04 02:50" in job.run(at="2026-06-04T05:30").output
        assert gaps(job) == [("booked", "2026-06-04"), ("sent", "2026-06-04")]
    export(job, *hour(4, 2), "2026-06-04T05:40")
    assert job.run(at="2026-06-04T05:45").status == 0


def test_a_rolling_export_may_skip_a_night_with_a_quiet_day(job, read):
    job.configure(sent={"max_age": "26h"}, booked={"max_age": "26h"})
    export(job, "", orders(1, 1), "2026-06-02T02:00")
    read(at="2026-06-02T06:00")
    export(job, "", orders(1, 1) + orders(3, 1), "2026-06-04T02:00")
    assert read(at="2026-06-04T06:00").is_calm


def test_no_export_is_expected_on_a_day_off_or_after_the_end(job, read):
    ages = {"sent": {"max_age": "26h"}, "booked": {"max_age": "26h"}}
    export(job, "", orders(5, 1), "2026-06-05T21:00")
    job.configure(hours="Mon-Fri", **ages)
    assert read(at="2026-06-08T06:00").is_calm
    assert "max_age" in read(at="2026-06-09T06:00").errors
    job.configure(end="2026-06-05", **ages)
    assert read(at="2026-06-09T06:00").is_calm
    job.remove("*.csv")
    assert read(at="2026-06-10T06:00").is_calm


def test_a_missed_export_makes_no_gap_of_the_quiet_days_after_it(job, read):
    job.configure(sent={"max_age": "26h"}, booked={"max_age": "26h"})
    export(job, "", orders(1, 1), "2026-06-02T02:00")
    read(at="2026-06-02T06:00")
    export(job, "", [], "2026-06-04T02:00")
    for _ in range(2):
        assert read(at="2026-06-04T06:00").gaps == [("booked", "2026-06-02"), ("sent", "2026-06-02")]


def test_a_closed_gap_stays_closed_after_a_run_with_an_earlier_clock(job):
    rows = [f"K{day}-{n},2026-05-{day} 10:00,1" for day in range(10, 32) for n in range(12)]
    for write in (job.sent, job.booked):
        write(*rows, "A,2026-06-02 10:00,1")
    assert job.run().status == 3
    job.recon("close", "--kind", "gap", "--reason", "a holiday")
    job.run(at="2026-05-31T23:00")
    assert job.run().status == 0
