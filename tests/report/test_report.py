"""What the report says."""

import re
from datetime import date, datetime, timedelta

from harness import DAY, T

MORNING_AFTER = "2026-06-02T06:00"


def words(page):
    return " ".join(re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def test_an_outage_is_one_entry_with_its_money_and_its_window(job):
    job.configure(owner="ops", sent={"currency": "cur"})
    job.sent(*(f"K{n},{DAY} 14:{n:02},1000.50,EUR" for n in range(10, 40)), more="cur")
    job.booked()
    job.run(at=MORNING_AFTER)
    page = words(re.search('<section id="todo">.*?</section>', job.page(), re.DOTALL)[0])
    assert page.count("30 records were sent and not booked") == 1
    assert "30,015.00" in page
    assert "since 1 Jun 2026 14:10" in page


def test_a_record_under_two_keys_is_shown_as_twins_on_an_offsetting_day(job):
    job.sent(f"SO-0042,{T},5", f"other,{DAY} 18:00,7")
    job.booked(f"so42,{DAY} 12:00,5", f"stray,{DAY} 12:00,7")
    job.run(at=MORNING_AFTER)
    page = words(job.page())
    assert page.count("probable twin") == 2
    assert "The totals agree" in page


def test_a_failed_source_is_never_green(job):
    job.sent(f"A,{T},1")
    job.run(at=MORNING_AFTER)
    assert "Not everything could be checked" in re.search("<title>.*</title>", job.page())[0]


def test_a_failed_source_leads_the_to_do_list(job):
    job.sent(f"A,{T},1", f"B,{T},much")
    job.run(at=MORNING_AFTER)
    page = words(job.page())
    assert page.index("A source failed, so") < page.index("1 line is unreadable")


def test_a_german_report_has_german_dates_and_amounts(job):
    job.configure({"language": "de"})
    job.sent(f"A,{T},1234.5")
    job.booked()
    job.run(at=MORNING_AFTER)
    assert 'lang="de"' in job.page()
    assert "Montag, 1. Juni 2026" in job.page()
    assert "1.234,50" in job.page()


def test_with_more_findings_than_are_listed_the_page_is_small_and_each_kind_keeps_its_samples(job, monkeypatch):
    monkeypatch.setattr("recon.report.exports.MOST_IN_WORKBOOK", 10)
    job.sent(*(f"K{n},{T},1" for n in range(6000)), f"twice,{T},1")
    job.booked(f"twice,{T},1", f"twice,{T},1")
    job.run()
    assert len(job.page().encode()) < 3_000_000
    page = words(job.page())
    assert "6,000 records" in page
    assert "twice" in page
    assert "recon findings" in page


def test_the_history_links_each_run_s_report_newest_first(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    job.run("--from", DAY, "--to", DAY)
    assert re.findall(r'href="(runs/\d+.html)"', job.page("history.html")) == ["runs/000002.html", "runs/000001.html"]


def test_rendering_again_shows_a_decision_and_leaves_the_run_s_own_report_alone(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    job.recon("close", "--kind", "missing", "--reason", "entered by phone")
    job.recon("report")
    assert "entered by phone" in job.page()
    assert "entered by phone" not in job.page("runs/000001.html")


def lost_from(start, minutes):
    return [f"K{n},{datetime.fromisoformat(start) + timedelta(minutes=n)},1" for n in range(minutes + 1)]


def test_an_outage_has_its_true_ends_and_leaves_out_a_stray_loss(job):
    unharmed = [f"OK-{row}" for row in lost_from(f"{DAY} 16:16", 200)]
    job.sent(*lost_from(f"{DAY} 13:45", 150), f"stray,{DAY} 17:40,1", *unharmed)
    job.booked(*unharmed)
    job.run(at=MORNING_AFTER)
    assert "all 151 records from 1 Jun 2026 13:45 to 1 Jun 2026 16:15" in words(job.page())


def test_an_outage_across_midnight_is_one(job):
    job.sent(*lost_from("2026-05-31 23:58", 500))
    job.booked()
    job.run(at=MORNING_AFTER)
    page = words(job.page())
    assert page.count("Likely an outage") == 1
    assert "all 501 records since 31 May 2026 23:58" in page


def test_a_small_loss_of_last_night_keeps_its_row_and_evidence_among_large_older_ones(job, monkeypatch):
    monkeypatch.setattr("recon.report.finding_views.MOST_LISTED", 25)
    monkeypatch.setattr("recon.report.finding_views.SAMPLES_PER_KIND", 8)
    day = date.fromisoformat(DAY)
    older = [f"L{age}-{n},{day - timedelta(age)}T10:00:00Z,{100 + n}" for age in (3, 2, 1) for n in range(60)]
    job.sent(*older, f"A,{DAY}T09:00:00Z,1", f"SMALL,{DAY}T10:00:00Z,5")
    job.booked(f"A,{DAY}T09:00:01Z,1")
    job.configure()
    job.run()
    missing = job.page("index.html").partition('id="kind-missing"')[2]
    assert '<span class="id">SMALL</span><small class="whence">' in missing
