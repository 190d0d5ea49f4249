"""Each rule just within its limit, and just beyond it."""

import pytest
from harness import DAY, T

both_sides = pytest.mark.parametrize("beyond", [False, True])
HTTP = {"status": "http"}


def fires(job, rule, at=f"{DAY}T13:00"):
    job.run(at=at)
    return bool(job.rows("alerts", "--rule", rule))


@both_sides
def test_daily_difference(job, beyond):
    job.configure(alerts={"daily_difference": {"limit": 1}})
    job.sent(*(f"K{n},{T},1" for n in range(1 + beyond)))
    job.booked()
    assert fires(job, "daily_difference") == beyond


@both_sides
def test_queue_growth(job, beyond):
    job.configure(sent=HTTP)
    job.sent(*(f"K{n},{T},1,503" for n in range(10)), f"L,{DAY} 11:00:0{int(not beyond)},1,503", more="http")
    job.booked()
    assert fires(job, "queue_growth") == beyond


@both_sides
def test_oldest_open(job, beyond):
    job.configure(sent=HTTP, hours="10:00-11:00, 14:00-18:00")
    job.sent(f"A,{T},1,503", more="http")
    job.booked()
    assert fires(job, "oldest_open", f"{DAY}T15:00:0{int(beyond)}") == beyond


@both_sides
@pytest.mark.parametrize(("cadence", "limit"), [("30m", "11:30"), ("1m", "11:00")])
def test_stale_success(job, beyond, cadence, limit):
    job.configure(cadence=cadence)
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    assert fires(job, "stale_success", f"{DAY}T{limit}:0{int(beyond)}") == beyond


@both_sides
def test_rate_limited(job, beyond):
    job.configure(sent=HTTP)
    fine = [f"K{n},{T},1" for n in range(19 - beyond)]
    job.sent(*(f"{row},200" for row in fine), f"L,{DAY} 10:59,1,429", more="http")
    job.booked(*fine)
    assert fires(job, "rate_limited") == beyond
    assert not fires(job, "rate_limited", "2026-06-03T00:00")


@both_sides
def test_retries_exhausted(job, beyond):
    job.configure(sent=HTTP)
    job.sent(*(f"A,{DAY} 10:0{n},1,503" for n in range(3 + beyond)), more="http")
    job.booked()
    assert fires(job, "retries_exhausted") == beyond


@both_sides
def test_receiver_backlog(job, beyond):
    job.sent(*(f"K{hour},{DAY} {hour}:30,1" for hour in (10, 11, 12)))
    job.booked(*([] if beyond else [f"K10,{DAY} 11:40,1"]))
    assert fires(job, "receiver_backlog") == beyond


@both_sides
def test_clock_skew(job, beyond):
    job.sent(f"A,{DAY} 10:01:0{int(beyond)},1")
    job.booked(f"A,{T},1")
    assert fires(job, "clock_skew") == beyond


@both_sides
def test_source_failed(job, beyond):
    job.sent()
    job.booked(*["garbage"] * beyond)
    assert fires(job, "source_failed") == beyond


def test_a_receiver_an_hour_behind_is_named_and_causes_no_loss(job):
    job.sent("A,2026-06-02 00:20:00,1", "B,2026-06-02 09:00:00,1")
    job.booked(f"A,{DAY} 23:20:04,1", "B,2026-06-02 08:00:02,1")
    assert "clock is about 1h behind" in job.run()
    assert (job.findings(), job.list("alerts", "rule")) == ([], ["clock_skew"])


def test_an_alert_keeps_its_id_rests_while_a_source_has_failed_and_comes_back_as_a_new_one(job):
    job.configure({"owner": "ops", "deadline": "4h"}, deputy="lead", alerts={"oldest_open": {"enabled": False}})
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    assert job.list("alerts", "owner deputy due") == [("ops", "lead", "2026-06-03T10:00:00+02:00")]
    (first,) = job.list("alerts", "id")
    job.remove("booked.csv")
    job.run(at="2026-06-04")
    assert job.list("alerts", "rule") == ["daily_difference", "source_failed"]
    assert first in job.list("alerts", "id")
    job.booked(f"A,{T},1")
    assert job.run(at="2026-06-05").status == 0
    job.append("booked.csv", f"A,{T},1")
    job.run(at="2026-06-06")
    assert len({first, *job.list("alerts", "id")}) == 2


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
