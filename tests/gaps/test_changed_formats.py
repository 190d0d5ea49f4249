"""Logs that arrive, but no longer say what the settings look for."""

import json

import pytest

REFUNDS = {"where": "msg = 'refund'"}


def lines(day, count, hour=8, **fields):
    times = (f"2026-06-0{day} {hour:02}:{minute:02}" for minute in range(count))
    return [json.dumps({"time": time, "key": f"K{time}", "value": 1} | fields) for time in times]


@pytest.fixture
def log(job):
    job.configure(sent=REFUNDS)
    job.booked()
    job.append("sent.jsonl", *lines(1, 3, msg="refund"), *lines(1, 9, hour=9, msg="ping"))


@pytest.mark.parametrize("nightly", [True, False])
@pytest.mark.parametrize("name", ["sent.jsonl", "sent-{}.jsonl"])
def test_ten_lines_without_the_field_are_a_gap_however_they_arrive(job, read, log, nightly, name):
    for hour in (8, 9):
        assert not nightly or read().is_calm
        job.append(name.format(hour), *lines(2, 5, hour, message="refund"))
    night = read()
    assert night.gaps == [("sent", "2026-06-02")]
    assert "`msg` is absent from 10 lines" in night.reasons


@pytest.mark.parametrize("where", ["message = 'refund'", "coalesce(nullif(msg, ''), message) = 'refund'"])
def test_it_heals_when_the_settings_name_the_new_field(job, read, log, where):
    job.append("sent.jsonl", *lines(2, 10, message="refund"))
    assert read().gaps
    job.configure(sent={"where": where})
    assert read().is_calm


def test_it_stays_when_the_old_format_returns_or_the_lines_roll_out(job, log):
    job.run()
    job.write("sent.jsonl", "\n".join([*lines(2, 10, message="refund"), ""]))
    job.run()
    job.write("sent.jsonl", "\n".join([*lines(2, 10, hour=12, msg="ping"), ""]))
    assert "`msg` is absent" in job.run().output


def test_a_field_of_the_records_is_not_sought_in_other_lines(job, read):
    job.configure(sent=REFUNDS | {"currency": "cur"})
    job.booked()
    job.append("sent.jsonl", *lines(1, 3, msg="refund", cur="EUR"), *lines(1, 20, hour=9, msg="ping"))
    assert read().is_calm
    job.append("sent.jsonl", *lines(2, 10, msg="refund", currency="EUR"))
    assert "`cur` is absent" in read().reasons


def test_a_field_that_comes_and_goes_is_no_gap(job, read, log):
    job.append("sent.jsonl", *lines(1, 1, hour=10), *lines(1, 1, hour=11, msg="ping"), *lines(2, 20))
    assert read().is_calm


def test_an_interface_that_has_never_given_a_record_has_a_gap(job, read):
    job.configure(sent={"where": "key = 'B'"})
    job.sent()
    job.booked()
    assert read().is_calm
    job.append("sent.csv", "A,2026-06-01 10:00,1")
    assert read().gaps == read(at="2026-06-05T06:00").gaps == [("sent", "2026-06-03")]
    job.append("sent.csv", "B,2026-06-01 10:00,1")
    assert read(at="2026-06-05T06:00").is_calm


def test_a_misspelt_field_that_would_never_be_compared_is_a_gap(job, read):
    job.configure(sent={"currency": "curency", "error": "error"})
    job.booked()
    job.append("sent.jsonl", *lines(2, 10, currency="EUR"))
    night = read()
    assert night.gaps == [("sent", "2026-06-02")]
    assert "has the field `curency`" in night.reasons
    job.configure(sent={"currency": "currency"})
    assert read().is_calm
