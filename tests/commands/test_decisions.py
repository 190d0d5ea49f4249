"""`recon close` and `reopen`, and the reason that a decision needs."""

import re

import pytest
from harness import DAY, T

from recon.commands.decide import signed
from recon.errors import UsageError


@pytest.fixture
def job(job):
    """A is booked twice. B and C are missing, and so is D on the next day."""
    job.sent(f"A,{T},1", f"B,{T},1", f"C,{T},1", "D,2026-06-02 10:00,1")
    job.booked(f"A,{T},1", f"A,{T},1")
    job.run()
    return job


def close_d(job):
    (finding,) = job.list("findings", "id", "--key", "D")
    outcome = job.recon("close", finding, "--reason", "cancelled by phone", "--by", "ops")
    assert outcome.status == 0, outcome.output
    job.run()
    return finding


def test_a_closed_finding_is_kept_with_who_when_and_why(job):
    finding = close_d(job)
    (row,) = job.rows("findings", "--state", "closed")
    assert row["id"] == finding
    assert row["closed_by"] == "ops"
    assert row["closed_reason"] == "cancelled by phone"
    assert row["closed_at"]


def test_closing_explains_the_day_and_takes_the_message_off_the_queue(job):
    close_d(job)
    day = job.day_row("2026-06-02")
    assert day["missing"] == 1
    assert day["status"] == "explained"
    assert job.list("queue", "key") == ["B", "C"]


def test_reopening_brings_back_the_difference_and_the_queued_message(job):
    finding = close_d(job)
    job.recon("reopen", finding)
    assert job.day("status", "2026-06-02") == "difference"
    assert job.list("queue", "key") == ["B", "C", "D"]


def test_a_day_s_findings_of_one_kind_are_closed_at_once(job):
    outcome = job.recon("close", "--day", DAY, "--kind", "missing", "--reason", "outage")
    assert "Closed 2 findings" in outcome.output
    assert job.findings() == [("A", "duplicate"), ("D", "missing")]


def test_closing_all_of_an_interface_s_findings_makes_the_next_run_clean(job):
    job.recon("close", "--interface", "orders", "--reason", "known")
    run = job.run()
    assert run.status == 0, run.output


def test_a_closed_finding_opens_again_when_its_bookings_change(job):
    job.recon("close", "--kind", "duplicate", "--reason", "known")
    job.append("booked.csv", "A,2026-06-02 09:00,1")
    job.run()
    assert job.list("findings", "key bookings closed_by", "--kind", "duplicate") == [("A", 3, None)]


def test_a_message_can_leave_the_queue_before_it_is_missing(job):
    job.configure(sent={"status": "value", "value": None})
    job.sent("E,2026-06-03 05:59,422")
    job.run()
    job.recon("close", *job.list("queue", "id", "--key", "E"), "--reason", "a test order")
    for clock in ("2026-06-03T06:30", "2026-06-04T06:00"):
        job.run(at=clock)
        assert job.rows("queue", "--key", "E") == []
        assert job.findings("--key", "E") == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["--reason", "all of them"],
        ["0123456789abcdef", "--reason", "x"],
        ["--day", DAY],
        ["--day", DAY, "--reason", " "],
    ],
)
def test_an_unclear_decision_changes_nothing(job, arguments):
    outcome = job.recon("close", *arguments)
    assert outcome.status == 2, outcome.output
    assert len(job.findings()) == 4


def test_a_decision_outlasts_an_unreadable_line_of_its_key(job):
    job.recon("close", "--kind", "duplicate", "--reason", "refunded")
    for value in ("much", 1):
        job.sent(f"A,{DAY} 10:30,{value}", file="sent-2.csv")
        job.run()
        assert job.findings("--state", "closed") == [("A", "duplicate")]


def test_a_message_that_was_called_off_stays_closed_after_a_failed_retry(job):
    job.configure(sent={"status": "value", "value": None})
    job.sent("E,2026-06-03 05:59,503")
    job.run()
    job.recon("close", *job.list("queue", "id", "--key", "E"), "--reason", "a test order")
    job.append("sent.csv", "E,2026-06-03 06:10,503")
    for clock in ("2026-06-03T06:30", "2026-06-04T06:00"):
        job.run(at=clock)
    assert job.list("findings", "key closed_reason", "--state", "closed") == [("E", "a test order")]


@pytest.mark.parametrize("command", [["close", "--reason", "known"], ["ack"]])
def test_without_a_selection_the_advice_names_only_options_that_the_command_has(job, command):
    outcome = job.recon(*command)
    advised = re.findall(r"--\w+", outcome.output)
    assert outcome.status == 2, outcome.output
    assert advised
    assert set(advised) <= set(re.findall(r"--\w+", job.recon(command[0], "--help").output))


@pytest.mark.parametrize("placeholder", ["...", "…", " "])
def test_the_placeholder_of_a_pasted_command_is_no_reason(placeholder):
    with pytest.raises(UsageError, match="must say something"):
        signed("operator", placeholder)


def test_a_reason_keeps_its_dots():
    assert signed("operator", "Closed that day.").reason == "Closed that day."
