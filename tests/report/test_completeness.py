"""What the report and the audit say about what was not seen."""

import html
import json
import re
import shlex

from harness import DAY, T, interface

MORNING_AFTER = "2026-06-02T06:00"


def section(job, name):
    found = re.search(f'<section id="{name}">.*?</section>', job.page(), re.DOTALL)[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", found)).split())


def close_as_told(job):
    command = re.search('recon (close .*?"…")', section(job, "todo"))[1]
    return job.recon(*shlex.split(command.replace("…", "checked with the ERP")))


def with_a_booked_gap(job):
    rows = [f"K{day}-{n},2026-06-0{day} 10:{n:02},1" for day in (1, 2, 3, 4) for n in range(11)]
    job.sent(*rows)
    job.booked(*rows[1:33], "stray,2026-06-01 11:00,1")
    job.run(at="2026-06-05T06:00")
    (gap,) = job.rows("findings", "--kind", "gap")
    return gap


def with_a_loss(job):
    job.sent(f"A,{T},1", f"lost,{T},2")
    job.booked(f"A,{T},1")
    job.run(at=MORNING_AFTER)


def test_a_gap_is_listed_with_its_side_and_days(job):
    gap = with_a_booked_gap(job)
    assert (gap["side"], gap["first_day"], gap["last_day"]) == ("booked", "2026-06-04", "2026-06-04")
    assert gap["reason"] in job.recon("findings").output


def test_a_gap_leads_the_report_with_its_cause_and_its_command(job):
    gap = with_a_booked_gap(job)
    assert "No: the logs have 1 gap." in section(job, "sources")
    assert "booked* has no record on 2026-06-04" in section(job, "sources")
    assert f"recon close {gap['id']}" in section(job, "sources")
    assert "The receiver's log has a gap on this day" in section(job, "day")
    assert re.findall(r'id="kind-(\w+)"', job.page()) == ["gap", "missing", "unexpected"]


def test_yes_when_every_source_reaches_the_day(job):
    with_a_loss(job)
    assert "Yes." in section(job, "sources")


def test_a_source_that_ends_before_the_day_is_a_calm_doubt(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    assert job.run(at="2026-06-03T06:00").status == 0
    assert "Yes." not in section(job, "sources")
    assert "has no record since 1 Jun 2026 10:00" in section(job, "sources")
    assert "Not everything could be checked" not in job.page()


def test_a_weekend_is_no_doubt(job):
    job.configure(hours="Mon-Fri")
    job.sent("A,2026-06-05 10:00,1")
    job.booked("A,2026-06-05 10:00,1")
    job.run(at="2026-06-08T06:00")
    assert "Yes." in section(job, "sources")


def test_a_source_without_any_record_is_a_doubt(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run(at=MORNING_AFTER)
    assert "Yes." not in section(job, "sources")
    assert "“booked” has no record at all" in section(job, "sources")


def test_an_interface_that_the_run_left_out_is_a_doubt(job):
    job.configure(top={"interface": [interface(), interface(name="stock")]})
    with_a_loss(job)
    job.run("--interface", "orders", at="2026-06-02T07:00")
    assert "Yes." not in section(job, "sources")
    assert "stock shop → erp · It was not checked in this run." in section(job, "sources")


def test_findings_of_an_unconfigured_interface_stay_until_closed(job):
    with_a_loss(job)
    job.configure(name="other", sent={"path": "none.csv"}, booked={"path": "nothing.csv"})
    job.sent(file="none.csv")
    job.sent(file="nothing.csv")
    job.run()
    assert 'formerly = { name = "orders", direction = "shop->erp" }' in section(job, "todo")
    assert "lost" in section(job, "records")
    assert close_as_told(job).status == 0
    assert job.findings() == []


def test_findings_before_start_stay_until_closed(job):
    with_a_loss(job)
    job.configure(start="2026-06-02")
    job.run()
    assert "1 is from before start" in section(job, "todo")
    assert close_as_told(job).status == 0
    assert job.findings() == []


def test_without_a_status_nothing_says_that_the_sender_saw_success(job):
    with_a_loss(job)
    trace = job.recon("trace", "lost").output
    assert "not booked or paid: ask the other side" in job.rows("queue")[0]["advice"]
    assert " ok " not in trace
    assert "success" not in trace + section(job, "records") + section(job, "queue") + section(job, "day")


def test_with_a_status_the_advice_says_that_the_sender_saw_success(job):
    job.configure(sent={"status": "status"})
    job.sent(f"lost,{T},2,200", more="status")
    job.booked()
    job.run()
    assert "The sender saw success" in job.rows("queue")[0]["advice"]


def test_the_audit_lists_a_closed_gap(job):
    gap = with_a_booked_gap(job)
    job.recon("close", gap["id"], "--reason", "the ERP was down")
    job.recon("audit", "--month", DAY[:7])
    assert "is not complete" in job.page("audit-2026-06.html")
    assert "the ERP was down" in job.page("audit-2026-06.html").partition('<section id="lost_events">')[0]


def test_the_audit_lists_lost_events(job):
    with_a_loss(job)
    job.remove("**/*.parquet", "sent.csv")
    job.sent("B,2026-06-02 10:00,1", file="sent-2.csv")
    job.run()
    audit = json.loads(job.recon("audit", "--month", DAY[:7], "--format", "json").output)
    assert [(row["file"], row["events"]) for row in audit["lost_events"]] == [("sent.csv", 2)]


def test_a_failed_database_is_named_without_its_options(job):
    job.configure(booked={"url": "sqlite:///absent/erp.db?timeout=4711", "query": "select 1"})
    job.sent(f"A,{T},1")
    job.run()
    assert "sqlite:///absent/erp.db" in section(job, "sources")
    assert "recon preview" in section(job, "sources")
    assert "timeout=4711" not in job.page()
