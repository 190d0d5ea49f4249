"""What the report says, and the files beside it."""

import csv
import json
import re

import openpyxl
import pytest
from harness import DAY, T

MORNING_AFTER = "2026-06-02T06:00"
HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", "\x1b[2Jwipe", "007"]


def words(page):
    return " ".join(re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def test_an_outage_is_one_entry_with_its_money_and_its_window(job):
    job.configure(owner="ops", sent={"currency": "cur"})
    job.sent(*(f"K{n},{DAY} 14:{n:02},1000.50,EUR" for n in range(10, 40)), more="cur")
    job.booked()
    job.run(at=MORNING_AFTER)
    page = words(job.page())
    assert page.count("30 messages were sent and not booked") == 1
    assert "30,015.00" in page
    assert re.search("between 14:10 and 14:39", page)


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


def test_a_message_names_its_setting_as_code_and_keeps_a_cell_as_text(job):
    job.sent(f"A,{T},1", "B,`<i>soon</i>`,1")
    job.booked(f"A,{T},1")
    job.run()
    assert "<code>time_format</code>" in job.page() and "<i>soon" not in job.page()


def test_german(job):
    job.configure({"language": "de"})
    job.sent(f"A,{T},1234.5")
    job.booked()
    job.run(at=MORNING_AFTER)
    assert all(text in job.page() for text in ('lang="de"', "Montag, 1. Juni 2026", "1.234,50"))


def test_text_from_a_log_stays_text_everywhere(job):
    job.sent(*(f"{key},{T},-1.5" for key in HOSTILE))
    job.booked()
    shown = job.run().output + job.recon("findings").output + job.recon("queue").output + job.recon("log").output
    assert "\x1b" not in shown + job.page()
    assert "<img" not in job.page() and "&lt;img src=x" in job.page()
    listed = list(csv.DictReader(job.recon("findings", "--format", "csv").output.splitlines()))
    assert ("'=1+1", "-1.50") in [(row["key"], row["sent_value"]) for row in listed]
    head, *rows = openpyxl.load_workbook(job.folder / "out/index.xlsx")["findings"].rows
    key, value = ([cell.value for cell in head].index(name) for name in ("key", "sent_value"))
    assert {(row[key].data_type, row[value].value) for row in rows} == {("s", -1.5)}
    assert {"007", "=1+1"} < {row[key].value for row in rows}
    assert sorted(row["key"] for row in json.loads(job.page("index.json"))["findings"]) == sorted(HOSTILE)


@pytest.mark.parametrize("allowed", [False, True])
def test_payloads_and_raw_lines_need_a_setting_and_are_redacted(job, allowed):
    job.configure({"report_payloads": allowed}, sent={"payload": "body", "redact": r"DE\d+"})
    job.sent(f"A,{T},1,payee DE8937", f"B,{T},much,sender DE8937", more="body")
    job.booked()
    job.run()
    published = job.page() + job.page("index.json")
    assert ("payee ***" in published, "sender ***" in published) == (allowed, allowed)
    for command in ("queue", "findings", "trace A"):
        published += job.recon(*command.split(), "--format", "json").output
    assert "DE8937" not in published


def test_with_100_000_findings_the_page_is_small_and_each_kind_keeps_its_samples(job):
    job.sent(*(f"K{n},{T},1" for n in range(100_000)), f"twice,{T},1")
    job.booked(f"twice,{T},1", f"twice,{T},1")
    job.run()
    assert len(job.page().encode()) < 3_000_000
    assert all(text in words(job.page()) for text in ("100,000 messages", "twice", "recon findings"))


def test_reports_are_kept_and_linked_and_can_be_rendered_again(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    job.run("--from", DAY, "--to", DAY)
    assert re.findall(r'href="(runs/\d+.html)"', job.page("history.html")) == ["runs/000002.html", "runs/000001.html"]
    job.recon("close", "--kind", "missing", "--reason", "entered by phone")
    job.recon("report")
    assert ("entered by phone" in job.page(), "entered by phone" in job.page("runs/000001.html")) == (True, False)


def test_redaction_reaches_a_source_error_and_escaped_json(job):
    redact = [r"DE\d+", "Müller", r"cust/\d+"]
    job.configure(sent={"status": "http", "error": "error", "redact": redact}, booked={"redact": redact})
    job.sent(rf'A,{T},1,422,"{{""detail"": ""M\u00fcller cust\/4711 blocked""}}"', more="http,error")
    job.booked()
    job.run()
    job.write("booked-2.csv", f"A,{T},1,DE8937\n")
    shown = job.run().output + job.page() + job.recon("preview").output + job.recon("queue").output
    assert "*** *** blocked" in job.page()
    assert not any(secret in shown for secret in ("DE8937", "Müller", "cust/4711"))
