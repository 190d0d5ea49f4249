"""Each rule just within its limit, and just beyond it."""

import pytest
from harness import DAY, T

HTTP = {"status": "http"}


def alerts_raised(job, rule, at=f"{DAY}T13:00"):
    job.run(at=at)
    return len(job.rows("alerts", "--rule", rule))


@pytest.mark.parametrize(("lost", "alerts"), [(1, 0), (2, 1)])
def test_daily_difference_fires_above_its_limit(job, lost, alerts):
    job.configure(alerts={"daily_difference": {"limit": 1}})
    job.sent(*(f"K{n},{T},1" for n in range(lost)))
    job.booked()
    assert alerts_raised(job, "daily_difference") == alerts


@pytest.mark.parametrize(("eleventh_at", "alerts"), [("11:00:01", 0), ("11:00:00", 1)])
def test_queue_growth_fires_on_more_than_ten_failures_within_an_hour(job, eleventh_at, alerts):
    job.configure(sent=HTTP)
    job.sent(*(f"K{n},{T},1,503" for n in range(10)), f"L,{DAY} {eleventh_at},1,503", more="http")
    job.booked()
    assert alerts_raised(job, "queue_growth") == alerts


@pytest.mark.parametrize(("clock", "alerts"), [("15:00:00", 0), ("15:00:01", 1)])
def test_oldest_open_fires_after_two_working_hours(job, clock, alerts):
    job.configure(sent=HTTP, hours="10:00-11:00, 14:00-18:00")
    job.sent(f"A,{T},1,503", more="http")
    job.booked()
    assert alerts_raised(job, "oldest_open", f"{DAY}T{clock}") == alerts


@pytest.mark.parametrize(
    ("cadence", "clock", "alerts"),
    [("30m", "11:30:00", 0), ("30m", "11:30:01", 1), ("1m", "11:00:00", 0), ("1m", "11:00:01", 1)],
)
def test_stale_success_fires_after_three_cadences_but_not_within_an_hour(job, cadence, clock, alerts):
    job.configure(cadence=cadence)
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    assert alerts_raised(job, "stale_success", f"{DAY}T{clock}") == alerts


def one_429_among(job, calls):
    job.configure(sent=HTTP)
    fine = [f"K{n},{T},1" for n in range(calls - 1)]
    job.sent(*(f"{row},200" for row in fine), f"L,{DAY} 10:59,1,429", more="http")
    job.booked(*fine)


@pytest.mark.parametrize(("calls", "alerts"), [(20, 0), (19, 1)])
def test_rate_limited_fires_above_five_percent(job, calls, alerts):
    one_429_among(job, calls)
    assert alerts_raised(job, "rate_limited") == alerts


def test_rate_limited_ends_once_the_429_is_old(job):
    one_429_among(job, 19)
    assert alerts_raised(job, "rate_limited") == 1
    assert alerts_raised(job, "rate_limited", "2026-06-03T00:00") == 0


@pytest.mark.parametrize(("attempts", "alerts"), [(3, 0), (4, 1)])
def test_retries_exhausted_fires_when_the_third_retry_has_failed(job, attempts, alerts):
    job.configure(sent=HTTP)
    job.sent(*(f"A,{DAY} 10:0{n},1,503" for n in range(attempts)), more="http")
    job.booked()
    assert alerts_raised(job, "retries_exhausted") == alerts


@pytest.mark.parametrize(("bookings", "alerts"), [([f"K10,{DAY} 11:40,1"], 0), ([], 1)])
def test_receiver_backlog_fires_when_it_grows_three_hours_running(job, bookings, alerts):
    job.sent(*(f"K{hour},{DAY} {hour}:30,1" for hour in (10, 11, 12)))
    job.booked(*bookings)
    assert alerts_raised(job, "receiver_backlog") == alerts


@pytest.mark.parametrize(("sent_at", "alerts"), [("10:01:00", 0), ("10:01:01", 1)])
def test_clock_skew_fires_when_a_booking_precedes_its_message_by_over_a_minute(job, sent_at, alerts):
    job.sent(f"A,{DAY} {sent_at},1")
    job.booked(f"A,{T},1")
    assert alerts_raised(job, "clock_skew") == alerts


@pytest.mark.parametrize(("lines", "alerts"), [([], 0), (["garbage"], 1)])
def test_source_failed_fires_on_garbage_but_not_on_a_log_without_records(job, lines, alerts):
    job.sent()
    job.booked(*lines)
    assert alerts_raised(job, "source_failed") == alerts


def test_a_receiver_an_hour_behind_is_named_and_causes_no_loss(job):
    job.sent("A,2026-06-02 00:20:00,1", "B,2026-06-02 09:00:00,1")
    job.booked(f"A,{DAY} 23:20:04,1", "B,2026-06-02 08:00:02,1")
    run = job.run()
    assert "clock is about 1h behind" in run.output
    assert job.findings() == []
    assert job.list("alerts", "rule") == ["clock_skew"]
