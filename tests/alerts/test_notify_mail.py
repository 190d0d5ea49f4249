"""Delivery to a real mail server."""

import re
import sqlite3
from contextlib import closing

import pytest
from harness import ago
from notifying import DEPUTY, OWNER, PEOPLE, heal, lose_one, notify, recipients, suffer_outage


def test_an_outage_is_one_mail_to_the_owner_without_payloads(job, inbox):
    suffer_outage(job, {"url": inbox.url})
    call = notify(job)
    assert recipients(inbox) == [[OWNER]], call.output
    _, mail = inbox[0]
    assert mail["subject"].startswith("recon: Action needed")
    assert "private" not in mail.get_content()


def test_an_alert_is_delivered_once(job, inbox):
    lose_one(job, {"url": inbox.url})
    notify(job)
    again = notify(job)
    assert "Nothing is due" in again.output
    assert recipients(inbox) == [[OWNER]]


def test_an_acknowledged_alert_skips_the_deputy(job, inbox):
    lose_one(job, {"url": inbox.url}, deadline="1h")
    job.recon("ack", *job.list("alerts", "id"))
    call = notify(job)
    assert recipients(inbox) == [[OWNER]], call.output


def test_the_owner_is_told_when_an_alert_is_resolved(job, inbox):
    lose_one(job, {"url": inbox.url})
    notify(job)
    heal(job)
    call = notify(job)
    assert recipients(inbox) == [[OWNER], [OWNER]], call.output
    assert [mail["subject"].split(": ")[1] for _, mail in inbox] == ["Action needed", "Resolved"]


def test_the_summary_goes_out_once_with_the_report(job, inbox):
    lose_one(job, {"url": inbox.url + "&to=boss@example.com", "summary": True})
    notify(job)
    notify(job)
    (summary,) = [mail for to, mail in inbox if to == ["boss@example.com"]]
    assert "Action needed" in summary["subject"]
    assert [part.get_filename() for part in summary.iter_attachments()] == [f"recon-{summary['subject'][-11:-1]}.html"]


def test_mails_are_german_and_have_no_iso_date(job, inbox):
    lose_one(job, {"url": inbox.url + "&to=boss@example.com", "summary": True}, language="de")
    notify(job)
    (_, alert), (_, summary) = inbox
    assert re.fullmatch(
        r"recon: Handlungsbedarf: .*: \d\d\.\d\d\.\d{4}: 1 gesendet, 0 gebucht, 1 offener Befund", alert["subject"]
    )
    assert re.search(r"zuständig: owner@example.com, .*fällig: \d\d\.\d\d\.\d{4} ", alert.get_body().get_content())
    day = re.fullmatch(r"recon: Handlungsbedarf \((\d\d\.\d\d\.\d{4})\)", summary["subject"])[1]
    assert [part.get_filename() for part in summary.iter_attachments()] == [f"recon-{day}.html"]
    assert summary.get_body().get_content().startswith("1 Alarm ist offen.")


def test_a_german_mail_names_the_rule_and_the_failed_sides_in_german(job, inbox):
    job.configure(PEOPLE | {"notify": [{"url": inbox.url}], "language": "de"})
    job.run(at=None)
    notify(job)
    ((_, mail),) = inbox
    assert mail["subject"].endswith("nichts geprüft: gesendet, gebucht")
    assert "Regel: Quelle nicht vollständig lesbar," in mail.get_body().get_content()


def test_a_mail_without_a_recipient_fails_and_does_not_go_to_the_sender(job, inbox):
    lose_one(job, {"url": inbox.url, "summary": True}, owner="Operations")
    for flags in ([], ["--test"]):
        call = job.recon("notify", "--apply", *flags)
        assert call.status == 3, call.output
        assert "to=ADDRESS" in call.output
    assert inbox == []


@pytest.mark.parametrize(
    ("owner", "more"),
    [("Pat O'Neil <o'neil@example.com>", ""), ("Operations", "&to=o'neil@example.com")],
)
def test_an_apostrophe_stays_in_an_address(job, inbox, owner, more):
    lose_one(job, {"url": inbox.url + more}, owner=owner)
    notify(job)
    assert recipients(inbox) == [["o'neil@example.com"]]


@pytest.mark.parametrize(
    ("owner", "more"),
    [(f"{OWNER}, {DEPUTY}", ""), (None, f"&to={OWNER},{DEPUTY}"), (OWNER, f"&cc={DEPUTY}")],
)
def test_a_dead_address_repeats_nothing_for_the_others(job, inbox, owner, more):
    lose_one(job, {"url": inbox.url + more, "summary": True}, owner=owner)
    inbox.dead = [OWNER]
    assert [job.recon("notify", "--apply").status for _ in range(2)] == [3, 3]
    assert recipients(inbox) == [[DEPUTY]] * 2  # the alert and the summary
    inbox.dead = []
    notify(job)
    assert "Nothing is due" in notify(job).output
    assert recipients(inbox)[2:] == [[OWNER]] * 2


def test_a_resolved_alert_follows_a_corrected_address(job, inbox):
    inbox.dead = ["typo@example.com"]
    lose_one(job, {"url": inbox.url}, owner="typo@example.com")
    job.booked(f"A,{ago(hours=5)},1")
    job.run()
    assert job.recon("notify", "--apply").status == 3
    job.configure({"notify": [{"url": inbox.url}], "alerts": {"daily_difference": {"owner": OWNER}}})
    notify(job)
    assert "Nothing is due" in notify(job).output
    assert recipients(inbox) == [[OWNER]]


def test_records_that_name_no_single_address_count_for_all(job, inbox):
    lose_one(job, {"url": inbox.url, "summary": True}, owner=f"{OWNER}, {DEPUTY}")
    notify(job)
    (path,) = job.folder.rglob("ledger.*[eb3]")
    with closing(sqlite3.connect(path)) as ledger, ledger:
        assert ledger.execute("delete from deliveries where subject like '% to %'").rowcount == 4
    assert "Nothing is due" in notify(job).output
