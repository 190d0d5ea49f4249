"""Assigning, commenting, selecting by time, dry runs, and the report after a decision."""

import re

import pytest
from harness import DAY, T

OUTAGE = ("--since", f"{DAY}T13:00", "--until", f"{DAY}T14:30")


@pytest.fixture
def job(job):
    """A, B and C are missing."""
    job.configure(owner="ops", deadline="1h")
    job.sent(f"A,{T},1", f"B,{DAY} 13:00,1", f"C,{DAY} 14:30,1", f"D,{T},1")
    job.booked(f"D,{T},1")
    job.run()
    return job


def reported(job, *decision):
    outcome = job.recon(*decision)
    assert outcome.status == 0, outcome
    job.recon("report")
    return job.page()


def section(page, name):
    return re.search(f'<section id="{name}".*?</section>', page, re.S)[0]


def test_assignee_and_comments_outlast_closing_and_healing(job):
    (finding,) = job.list("findings", "id", "--key", "A")
    job.recon("assign", finding, "--to", "accounts")
    page = reported(job, "comment", finding, "--text", "<asked> the shop", "--by", "ops")
    assert "accounts" in page and "&lt;asked&gt; the shop" in page
    job.recon("close", finding, "--reason", "by hand")
    job.recon("comment", finding, "--text", "too soon", "--by", "audit")
    job.recon("reopen", finding)
    job.append("booked.csv", f"A,{T},1")
    job.run()
    (row,) = job.rows("findings", "--state", "healed")
    assert row["assignee"] == "accounts"
    assert [(each["by"], each["text"]) for each in row["comments"]] == [
        ("ops", "<asked> the shop"),
        ("audit", "too soon"),
    ]


def test_a_dry_run_lists_the_hours_of_an_outage_and_changes_nothing(job):
    before = job.figures(), job.rows("alerts")
    outcome = job.recon("close", *OUTAGE, "--reason", "by hand", "--dry-run")
    assert re.findall(r"missing  (\w)", outcome.output) == ["B", "C"]
    assert (job.figures(), job.rows("alerts")) == before
    job.recon("close", *OUTAGE, "--reason", "by hand")
    assert job.list("findings", "key") == job.list("queue", "key") == ["A"]


def test_placeholders_and_doubtful_times_are_refused(job):
    for command in (
        ("assign", *OUTAGE, "--to", "…"),
        ("comment", *OUTAGE, "--text", " ... "),
        ("close", *OUTAGE, "--reason", "by hand", "--by", "…"),
        ("close", "--until", DAY, "--reason", "by hand"),
    ):
        assert job.recon(*command).status == 2, command


def test_the_report_follows_closing_reopening_and_acknowledging(job):
    raised = job.list("alerts", "rule")
    page = reported(job, "close", "--day", DAY, "--reason", "by hand")
    assert "Action needed" not in page and "overdue" not in section(page, "todo")
    assert job.list("alerts", "rule") == []
    page = reported(job, "reopen", "--day", DAY)
    assert "Action needed" in page and "has waited since Monday 10:00" in page
    assert job.list("alerts", "rule") == raised
    assert "audit acknowledged an alert" in reported(job, "ack", "--rule", "oldest_open", "--by", "audit")


def test_closing_everything_does_not_hide_a_failed_source(job):
    job.write("booked.csv", "other,columns\n1,2\n")
    job.run()
    assert "Not everything could be checked" in reported(job, "close", "--kind", "missing", "--reason", "by hand")
    assert "source_failed" in job.list("alerts", "rule")


def test_an_undone_pair_is_not_green_before_the_next_run(job):
    job.append("booked.csv", f"X,{T},3")
    job.run()
    job.recon("pair", "A", "B", "C", "X", "--reason", "one payment")
    assert job.run().status == 0
    assert "must be checked again" not in job.page()
    assert "Not everything could be checked" in reported(job, "unpair", "X")


def test_the_to_do_list_has_the_deadline_of_the_queue(job):
    todo, queue = (
        re.findall(r"ops</[td]d>.*?(<time.*?</time>)", section(job.page(), each), re.DOTALL)
        for each in ("todo", "queue")
    )
    assert len(todo) == 1 and todo == queue
