"""`recon audit`: a month's evidence."""

import hashlib
import json

import pytest
from harness import DAY, Job, T


@pytest.fixture(scope="module")
def june(tmp_path_factory):
    """A is booked by a clock an hour behind, `lost` is closed, and `late` is booked in July."""
    job = Job(tmp_path_factory.mktemp("june"))
    job.sent(f"A,{T},1", f"lost,{DAY}T09:00:00Z,2", "late,2026-06-30 23:59,4", "july,2026-07-01 10:00,8")
    job.booked(f"A,{DAY} 09:00,1", "late,2026-07-01 00:02,4", "july,2026-07-01 10:00,8")
    job.run(at="2026-07-02")
    job.recon("close", "--kind", "missing", "--reason", "test <order>", "--by", "ops")
    return job


@pytest.fixture(scope="module")
def audit(june):
    return june.rows("audit", "--month", "2026-06")


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_the_totals_cover_the_messages_sent_in_the_month(audit):
    (totals,) = audit["totals"]
    assert totals["sent"] == 3
    assert totals["booked"] == 2
    assert totals["value_difference"] == "2.00"


def test_a_log_s_time_formats_are_counted(audit):
    assert audit["logs"][0]["time_formats"] == {"ISO 8601, Z": 1, "ISO 8601, no offset": 1}


def test_each_side_s_silent_days_are_listed(audit):
    assert len(audit["silent_days"]) == 28 + 29


def test_a_clock_offset_is_listed_with_its_day(audit):
    assert [(row["day"], row["offset_seconds"]) for row in audit["clock_offsets"]] == [(DAY, -3600)]


def test_logs_and_settings_are_identified_by_their_checksums(june, audit):
    assert sha256(june.folder / "sent.csv") in [row["sha256"] for row in audit["files"]]
    assert audit["settings"][0]["sha256"] == sha256(june.folder / "recon.toml")


def test_writable_logs_are_named(audit):
    assert {row["file"] for row in audit["writable_logs"]} == {"sent.csv", "booked.csv"}


def test_a_decision_is_listed_with_who_made_it(audit):
    assert [(row["key"], row["user"]) for row in audit["decisions"]] == [("lost", "ops")]


def test_what_was_not_booked_by_the_month_s_end_is_in_transit(audit):
    assert [row["key"] for row in audit["in_transit"]] == ["late", "lost"]


def test_the_page_shows_a_reason_as_text(june):
    outcome = june.recon("audit", "--month", "2026-06")
    assert outcome.status == 0, outcome.output
    assert "test &lt;order&gt;" in june.page("audit-2026-06.html")


def test_a_month_by_name_is_wrong_usage(june):
    outcome = june.recon("audit", "--month", "June")
    assert outcome.status == 2, outcome.output


def test_a_message_in_transit_has_the_value_of_all_its_lines(job):
    job.configure(sent={"parts": True})
    job.sent("A,2026-06-30 23:59,10", "A,2026-06-30 23:59,90")
    job.booked("A,2026-07-01 00:02,100")
    job.run(at="2026-07-01T06:00")
    assert [row["value"] for row in job.rows("audit", "--month", "2026-06")["in_transit"]] == ["100.00"]


def test_a_day_of_a_log_has_its_counts_and_its_first_and_last_time(job):
    job.sent("A,2026-06-01 10:00,1", "B,2026-06-01 11:00,1")
    job.booked("A,2026-06-01 10:00,1")
    job.run()
    logs = json.loads(job.recon("audit", "--month", "2026-06", "--format", "json").output)["logs"]
    assert [logs[0][name] for name in ("lines", "unreadable")] == [2, 0]
    assert [logs[0][name] for name in ("first", "last")] == ["2026-06-01T10:00:00+02:00", "2026-06-01T11:00:00+02:00"]
