"""An alert from night to night: when it stays, ends and comes back."""

import pytest
from harness import DAY, T


@pytest.fixture
def alert_id(job):
    """Of the daily_difference alert that a lost message has raised."""
    job.configure({"owner": "ops", "deadline": "4h"}, deputy="lead", alerts={"oldest_open": {"enabled": False}})
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    (raised,) = job.list("alerts", "id")
    return raised


def test_an_alert_has_an_owner_a_deputy_and_a_due_time(job, alert_id):
    assert job.list("alerts", "owner deputy due") == [("ops", "lead", "2026-06-03T10:00:00+02:00")]


def test_an_alert_stays_open_under_its_id_while_a_source_has_failed(job, alert_id):
    job.remove("booked.csv")
    job.run(at="2026-06-04")
    assert job.list("alerts", "rule") == ["daily_difference", "source_failed"]
    assert alert_id in job.list("alerts", "id")


def test_both_alerts_are_resolved_when_the_failed_source_returns_with_the_booking(job, alert_id):
    job.remove("booked.csv")
    job.run(at="2026-06-04")
    job.booked(f"A,{T},1")
    run = job.run(at="2026-06-05")
    assert run.status == 0, run.output
    assert job.rows("alerts") == []


def test_a_resolved_alert_comes_back_as_a_new_one(job, alert_id):
    job.booked(f"A,{T},1")
    run = job.run(at="2026-06-05")
    assert run.status == 0, run.output
    job.append("booked.csv", f"A,{T},1")
    job.run(at="2026-06-06")
    (new_id,) = job.list("alerts", "id")
    assert new_id != alert_id


def test_a_failed_source_is_announced_although_a_line_was_unreadable_before(job):
    job.sent(f"A,{T},1", f"B,{T},much")
    job.booked(f"A,{T},1")
    job.run()
    job.recon("ack", "--interface", "orders", "--by", "ops")
    job.remove("booked.csv")
    job.run()
    assert job.list("alerts", "rule acknowledged_by") == [("source_failed", "ops"), ("source_failed", None)]


def test_an_unreadable_line_neither_resolves_nor_repeats_its_day_s_alert(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1", f"A,{T},1")
    for rows in ([], [f"A,{DAY} 11:00,much"], [f"A,{DAY} 11:00,1"]):
        job.sent(*rows, file="sent-2.csv")
        job.run()
    assert job.list("alerts", "state", "--state", "all", "--rule", "daily_difference") == ["open"]
