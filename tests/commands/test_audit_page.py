"""The audit states nothing that it cannot know, and reads well on paper and in German."""

import html
import re
import shlex
import subprocess
from datetime import UTC, datetime

import pytest
from harness import DAY, Job, T
from playwright.sync_api import sync_playwright
from servers import program

from recon.commands.audit.page import ACTIONS
from recon.model.decision import DecisionKind

JULY = "2026-07-03"
LONG_KEY = "K" * 300
LONG_PATH = "sent-" + "x" * 200 + ".csv"
LONG_REASON = "because " * 250 + "THE END"


def page(job, section=None, month="2026-06"):
    """The words that a reader sees."""
    outcome = job.recon("audit", "--month", month)
    assert outcome.status == 0, outcome.output
    body = job.page(f"audit-{month}.html").partition("<body>")[2].partition("<script>")[0]
    if section:
        body = body.partition(f'<section id="{section}">')[2].partition("</section>")[0]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())


def audit(job, month="2026-06"):
    return job.rows("audit", "--month", month)


def limits(job, month="2026-06"):
    return [(row["limit"], row["first_day"][-2:], row["last_day"][-2:]) for row in audit(job, month)["limits"]]


def one_record(job, day=DAY):
    job.sent(f"A,{day} 10:00,1")
    job.booked(f"A,{day} 10:00,1")


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """10,050 losses are closed at once, and one more afterwards."""
    job = Job(tmp_path_factory.mktemp("busy"))
    losses = (f"L{number},{T},1" for number in range(10_050))
    job.sent(f"A,{T},1", *losses, f"{LONG_KEY},2026-06-30 10:00,1234567.89", file=LONG_PATH)
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    job.recon("ack", "--interface", "orders")
    job.recon("close", "--day", DAY, "--reason", "a test load")
    job.recon("close", "--day", "2026-06-30", "--reason", LONG_REASON)
    return job


@pytest.mark.slow
def test_a_bulk_decision_is_one_entry_beside_whole_reasons_and_named_alerts(busy):
    decisions = page(busy, "decisions")
    assert decisions.count("a test load") == 1
    assert "10,050 missing" in decisions
    assert LONG_REASON in decisions
    assert "1 Jun 2026: 10,051 sent, 1 booked" in decisions


@pytest.mark.slow
def test_the_page_counts_all_in_transit_and_its_command_lists_them(busy):
    in_transit = page(busy, "in_transit")
    assert "2,000 of 10,051 are shown" in in_transit
    command = re.search("recon (.*?) --format json", in_transit)[1]
    assert len(busy.rows(*shlex.split(command))["in_transit"]) == 10_051


@pytest.mark.xdist_group("browser")
def test_the_print_opens_with_one_page_and_is_short_and_nothing_leaves_it(busy):
    page(busy)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        tab.goto((busy.folder / "out/audit-2026-06.html").as_uri())
        for media, width in (("screen", 360), ("print", 703)):  # a phone, and A4 within its margins
            tab.emulate_media(media=media)
            tab.set_viewport_size({"width": width, "height": 800})
            edges = "[...document.querySelectorAll('td')].map(cell => cell.getBoundingClientRect().right)"
            assert max(tab.evaluate(edges)) <= width
        printed = tab.pdf(prefer_css_page_size=True)
    text = subprocess.run([program("pdftotext"), "-layout", "-", "-"], input=printed, capture_output=True).stdout
    opening, *sheets = text.decode().split("\f")[:-1]
    assert re.search("open at end.*10,051.*Who decided.*Not signed", opening, re.S)
    assert "The month's totals" not in opening
    assert len(sheets) <= 4
    assert "25 of 10,051 are shown" in "".join(sheets)


def test_a_later_withdrawal_is_listed_in_the_month_that_it_changed(job):
    one_record(job)
    job.sent(f"wrong,{T},1", file="sent-wrong.csv")
    job.sent("other,2026-07-01 10:00,1", file="sent-july.csv")
    job.run(at=JULY)
    for name in ("sent-wrong.csv", "sent-july.csv"):
        assert job.recon("withdraw", name, "--reason", "from the test system").status == 0
    assert "file withdrawn sent-wrong.csv" in page(job, "decisions")
    assert "sent-july.csv" not in page(job, "decisions")
    assert limits(job) == [("provisional", "01", "30")]
    job.run(at=JULY)
    assert job.recon("prune", "--before", "2026-07-01", "--apply").status == 0
    assert "file withdrawn sent-wrong.csv" in page(job, "decisions")


def test_a_pruned_month_does_not_know_what_was_in_transit(job):
    job.sent("A,2026-06-30 23:59,1", f"B,{T},1")
    job.booked("A,2026-07-01 00:01,1", f"B,{T},1")
    job.run(at=JULY)
    assert limits(job) == []
    assert "month's end 1 " in page(job, "in_transit")
    job.recon("prune", "--before", "2026-07-02", "--apply")
    assert limits(job) == [("pruned", "01", "30")]
    assert "month's end not known" in page(job, "in_transit")
    assert "logged nothing 0" in page(job)
    assert "Records before 2 Jul 2026" in page(job, "decisions")


def test_days_before_any_data_and_after_the_last_run_are_not_silent(job):
    one_record(job, "2026-06-10")
    job.run(at="2026-06-12T06:00")
    assert limits(job) == [("before_data", "01", "09"), ("not_read", "12", "30")]
    assert set(re.findall(r"(\d+) Jun", page(job, "silent_days"))) == {"11"}
    assert "does not cover the whole month" in page(job)
    assert "month's end not known" in page(job, "in_transit")
    assert "not judged" in page(job, "totals", "2026-05")


def test_days_that_no_run_covered_are_named(job):
    one_record(job)
    job.run("--from", DAY, "--to", "2026-06-02", at=JULY)
    assert limits(job) == [("not_judged", "03", "30")]


def test_an_unfinished_month_says_so(job):
    one_record(job)
    job.configure(top={"timezone": "UTC"})
    assert "This month is not over" in page(job, month=f"{datetime.now(UTC):%Y-%m}")
    assert "This month is not over" not in page(job)


def test_every_decision_has_its_words():
    assert set(DecisionKind) <= set(ACTIONS)


def test_the_german_page_has_no_english_and_no_iso_date(job):
    job.configure(top={"language": "de"})
    job.sent(f"A,{T},1", "B,02.06.2026,2")
    job.booked("A,01.06.2026,1")
    job.run(at=JULY)
    job.recon("ack", "--interface", "orders")
    job.recon("assign", "--kind", "missing", "--to", "Buchhaltung")
    job.recon("comment", "--kind", "missing", "--text", "Lager gefragt")
    job.recon("close", "--kind", "missing", "--reason", "Testlauf")
    job.remove("**/*.parquet", "sent.csv")
    job.sent("C,2026-06-03 10:00,1", file="sent-3.csv")
    job.run(at=JULY)
    text = re.sub(r"\S+\.(?:csv|parquet)|\w+\*|recon (?:audit .*? json|sign .*? …)", "", page(job))
    assert audit(job)["gaps"]
    assert re.search("zugewiesen .*? an Buchhaltung .*? kommentiert .*? Lager gefragt", text)
    assert "Alarm zur Kenntnis genommen" in text
    assert re.findall(r"\d{4}-\d\d|\b(?:sent|booked|missing|close|ack|offset|day|date|the|is|of)\b", text) == []
