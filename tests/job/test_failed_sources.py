"""A source that is absent or stale never looks like a loss, nor like a clean night."""

import os
from datetime import datetime

import pytest
from harness import DAY, T, interface


@pytest.fixture
def only_orders_broken(job):
    job.configure({"interface": [interface(booked={"path": "gone.csv"}), interface(name="invoices")]})
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")


@pytest.fixture
def exported_at_noon(job):
    job.configure(booked={"max_age": "26h"})
    job.sent(f"old,{DAY} 08:00,1", f"young,{DAY} 11:00,1")
    written = datetime.fromisoformat(f"{DAY}T12:00+02:00").timestamp()
    os.utime(job.booked(), (written, written))


def test_an_absent_log_is_incomplete_and_no_flood_of_losses(job):
    job.sent(*(f"K{n},{T},1" for n in range(50)))
    run = job.run("--quiet")
    assert run.status == 3, run.output
    assert "no file matches `path` booked*" in run.output
    day = job.day_row()
    assert day["status"] == "incomplete"
    assert day["missing"] == 0
    assert job.findings() == []
    assert job.rows("queue") == []
    assert "Not everything could be checked" in job.page()


def test_while_a_source_has_failed_finished_days_and_findings_stand(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    finished_day = job.day_row()
    findings = job.rows("findings")
    queue = job.rows("queue")

    job.remove("sent.csv")
    job.append("booked.csv", "B,2026-06-03 09:00,1", "X,2026-06-03 09:00,1")
    run = job.run(at="2026-06-04T06:00")
    assert run.status == 3, run.output
    assert job.day_row() == finished_day
    assert job.rows("findings") == findings
    assert job.rows("queue") == queue
    assert job.day("status", "2026-06-03") == "incomplete"

    job.sent("X,2026-06-03 09:00,1")
    run = job.run(at="2026-06-04T07:00")
    assert run.status == 0, run.output
    assert job.list("days", "status") == ["idle", "idle", "ok", "ok"]


def test_other_interfaces_go_on_when_one_fails(job, only_orders_broken):
    run = job.run()
    assert run.status == 3, run.output
    assert job.list("days", "interface status", "--day", DAY) == [("invoices", "ok"), ("orders", "incomplete")]


def test_a_run_of_one_interface_is_clean_although_another_has_failed(job, only_orders_broken):
    job.run()
    run = job.run("--interface", "invoices")
    assert run.status == 0, run.output


def test_a_periodic_export_vouches_only_up_to_its_writing(job, exported_at_noon):
    job.run(at="2026-06-02T06:00")
    assert job.findings() == [("old", "missing")]
    assert job.day("pending") == 1


def test_an_export_older_than_max_age_fails_its_source(job, exported_at_noon):
    job.run(at="2026-06-02T06:00")
    run = job.run()
    assert run.status == 3, run.output
    assert "`max_age`" in run.output


def test_a_withdrawn_export_vouches_for_nothing(job):
    job.configure(booked={"max_age": "26h"})
    job.sent(f"A,{T},1", "B,2026-06-02 10:00,1")
    written = datetime.fromisoformat(f"{DAY}T12:00+02:00").timestamp()
    os.utime(job.booked(f"A,{T},1"), (written, written))
    job.booked("X,2026-06-02 10:00,1", file="booked-test.csv")
    job.run()
    job.recon("withdraw", "booked-test.csv", "--reason", "from the test system")
    run = job.run()
    assert "longer ago than `max_age`" in run.output
    job.remove("booked.csv")
    run = job.run()
    assert "is withdrawn, so none meets `max_age`" in run.output
