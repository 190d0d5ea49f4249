"""`recon close --reopen-on`."""

import shutil

import pytest
from harness import DAY, T

BEFORE, THEN = "2026-06-03T23:59", "2026-06-04T00:01"


@pytest.fixture
def job(job):
    job.configure(expect_traffic=False)
    job.sent(f"A,{T},1", f"OK,{T},1")
    job.booked(f"OK,{T},1")
    job.run()
    return job


def close(job, day="2026-06-04", kind="missing"):
    return job.recon("close", "--kind", kind, "--reason", "promised", *(["--reopen-on", day] if day else []))


def test_it_opens_on_that_day_of_the_business_zone_and_stays_open(job):
    assert "Closed 1 finding until 2026-06-04" in close(job).output
    assert job.list("findings", "key reopen_on", "--state", "closed") == [("A", "2026-06-04")]
    assert job.run(at=BEFORE).status == 0
    assert job.run("--dry-run", at=THEN).status == 1
    assert job.findings() == []
    assert job.run(at=THEN).status == 1
    figures = job.figures()
    assert job.list("findings", "key closed_by reopen_on") == [("A", None, None)]
    assert job.list("queue", "key") == ["A"]
    assert job.rows("alerts")
    for at in (THEN, BEFORE):
        job.run(at=at)
        assert job.figures() == figures
    close(job, day=None)
    assert job.run(at="2026-06-05T06:00").status == 0


def test_pruning_spares_what_will_open_again(job):
    close(job, "2026-09-01")
    job.run(at="2026-08-01")
    assert job.recon("prune", "--before", "2026-06-20", "--apply").status == 0
    assert job.list("trace", "key", "A") == ["A"]
    assert job.list("trace", "key", "OK") == []


@pytest.mark.parametrize("runs", [[THEN], [BEFORE, THEN]])
def test_what_has_healed_stays_healed(job, runs):
    close(job)
    job.append("booked.csv", f"A,{DAY} 11:00,1")
    assert {job.run(at=at).status for at in runs} == {0}
    assert job.list("findings", "state", "--state", "all") == ["healed"]


@pytest.mark.parametrize("day", ["2026-06-03", "2026-05-01", "soon"])
def test_the_day_must_be_after_the_last_run(job, day):
    assert close(job, day).status == 2
    assert job.findings() == [("A", "missing")]


def test_an_unreadable_line_counts_again(job):
    job.append("booked.csv", "B,never,1")
    job.run()
    close(job, day=None)
    close(job, kind="unreadable")
    assert job.run(at=BEFORE).status == 0
    assert job.run(at=THEN).status == 3


def test_a_removed_interface_s_finding_opens_too(job):
    close(job)
    job.configure(name="other", expect_traffic=False)
    job.run(at=THEN)
    assert job.list("findings", "interface key") == [("orders", "A"), ("other", "A")]


def test_the_message_that_returns_is_not_resent(job):
    job.configure(expect_traffic=False, sent={"status": "http"}, retry={"give_up_after": "30d"})
    job.sent(f"A,{T},1,503", f"B,{T},2,503", more="http")
    job.booked()
    job.run()
    job.recon("confirm", "--interface", "orders", "--reason", "asked")
    (own,) = job.list("queue", "id", "--key", "A")
    job.recon("close", own, "--reason", "promised", "--reopen-on", "2026-06-04")
    job.run(at=THEN)
    assert job.list("queue", "key action") == [("A", "decide"), ("B", "retry")]


def test_the_report_and_the_audit_say_until_when(job):
    close(job)
    job.recon("report")
    job.recon("audit", "--month", "2026-06")
    assert "opens again on" in job.page("index.html")
    assert "opens again on" in job.page("audit-2026-06.html")


def test_a_gap_comes_back_as_if_a_person_had_reopened_it(job, twin):
    days = [f"2026-05-{day}" for day in range(25, 32)] + ["2026-06-01", "2026-06-02", "2026-06-03"]
    rows = [f"{day}/{number},{day} 01:00,1" for day in days for number in range(12)]
    shutil.rmtree(job.folder / "state")
    for each in (job, twin):
        each.configure()
        each.sent(*rows)
        each.booked(*(row for row in rows if not row.startswith("2026-06-01")))
        each.run()
    assert close(job, kind="gap").status == close(twin, day=None, kind="gap").status == 0
    assert job.run(at=BEFORE).status == twin.run(at=BEFORE).status == 1
    assert twin.recon("reopen", "--kind", "gap").status == 0
    assert job.run(at=THEN).status == twin.run(at=THEN).status == 3
    for listing, fields in (("findings", "kind key day"), ("days", "day status missing"), ("queue", "key action")):
        assert job.list(listing, fields) == twin.list(listing, fields)
