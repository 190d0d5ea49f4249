"""A morning's work on the served lists: whose it is, pairs, and looking a key up."""

import html
import re

import pytest
from harness import T

from recon.commands import pairing
from recon.config.load import load
from recon.web import deciding, pages
from recon.web.server import access_for, application

LISTS = ("/", "/findings", "/queue", "/alerts")
OWNER = "özlem@example.com"


class Person:
    def __init__(self, job):
        access = access_for(None, None, None, None, None, [])
        self.job, self.client = job, application(lambda: load(job.folder / "recon.toml"), access, 0).test_client()
        self.client.get(f"/?token={access.token}")
        self.client.post("/name", data=self.form("/name") | {"name": OWNER})

    def page(self, path, **query):
        answer = self.client.get(path, query_string=query or None)
        assert answer.status_code == 200, answer.text
        return answer.text.partition("<main")[2].partition("</main>")[0]

    def keys(self, path, **query):
        return re.findall('<a class="id"[^>]*>([^<]*)', self.page(path, **query))

    def form(self, path, *keys):
        page = self.page(path)
        ticks = {key: tick for tick, key in re.findall('name="chosen" value="([^"]*)"(?: aria-label="([^"]*)")?', page)}
        chosen = [ticks[key] for key in keys or ticks.keys() & {""}]
        return {"csrf": field(page, "csrf"), "chosen": chosen, "text": "checked"}

    def post(self, path, form, action, **more):
        return self.client.post(path, data=form | {"action": action} | more, follow_redirects=True)

    def decide(self, path, action, *keys, **more):
        return self.post(path, self.form(path, *keys), action, **more)

    def path_of(self, key):
        return f"/findings/{dict(self.job.list('findings', 'key id', '--state', 'all'))[key]}"


def field(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page)[1])


@pytest.fixture
def person(job):
    """2, 12 and Öl are lost, and X is unexpected."""
    job.configure({"owner": "Özlem@example.com", "deadline": "4h"})
    job.sent(f"OK + 1,{T},1", "2,2026-06-01 09:00,5", "12,2026-06-01 13:30:20,6", "Öl,2026-06-01 15:00,7")
    job.booked(f"OK + 1,{T},1", f"X,{T},5")
    job.run()
    return Person(job)


def test_work_is_the_assignee_s_or_else_the_owner_s(person):
    assert person.keys("/findings", assignee=OWNER, overdue="on") == ["Öl", "12", "2", "X"]
    person.decide("/findings", "assign", "12", to="Änne")
    for path in ("/findings", "/queue"):
        assert person.keys(path, assignee="änne") == ["12"]
        assert "12" not in person.keys(path, assignee=OWNER)
    assert "missing" in person.page("/", assignee="änne")
    person.decide("/findings", "unassign", "12")
    assert all("Nothing fits" in person.page(path, assignee="änne") for path in ("/", "/queue", "/alerts"))
    assert "Nothing waits" not in person.page("/")
    person.decide("/findings", "close", "2", "12", "Öl", "X")
    for alert in person.job.list("alerts", "id"):
        person.job.recon("ack", alert)
    assert f"Nothing waits for {OWNER}" in person.page("/")


def test_nobody_is_done_while_a_loss_has_no_owner(job):
    job.configure()
    job.sent(f"OK,{T},1", f"A,{T},1")
    job.booked(f"OK,{T},1")
    job.run()
    person = Person(job)
    assert "in nobody" in person.page("/")
    assert "Nothing waits" not in person.page("/")
    person.decide("/findings", "assign", "A", to="Änne")
    assert "Nothing waits" in person.page("/")


def test_a_refusal_keeps_the_backticks_of_a_key(job):
    job.configure()
    job.sent(f"OK,{T},1", f"`A`,{T},1")
    job.booked(f"OK,{T},1", f"X,{T},1")
    job.run()
    person = Person(job)
    person.decide("/findings", "pair", "`A`", "X")
    assert "`A`" in re.search('role="alert">(.*)', person.decide("/findings", "pair", "`A`", "X").text)[1]


def test_a_pair_that_a_run_of_some_days_finds_wrong_is_work_again(person):
    assert person.job.recon("pair", "12", "X", "--reason", "the same").status == 0
    assert person.keys("/findings", assignee=OWNER) == ["Öl", "2"]
    person.job.run("--from", "2026-06-01", "--to", "2026-06-01")
    assert "12 + X" in person.keys("/findings", assignee=OWNER)


def test_a_lookup_says_that_a_closing_ends(person):
    person.decide("/findings", "close", "12", reopen_on="2099-01-10")
    assert "10 Jan 2099" in person.page("/trace", key="12")


def test_a_loss_has_one_deadline_on_every_page(job):
    job.configure({"owner": "shop", "deadline": "4h"})
    job.sent(f"OK,{T},1", f"A,{T},1")
    job.booked(f"OK,{T},1")
    job.run()
    person, (due,) = Person(job), job.list("queue", "due")
    for path in (*LISTS, person.path_of("A"), "/report"):
        overdue = re.findall('datetime="([^"]*)">[^<]*</time> <b class="late">', person.page(path))
        assert {each[:16] for each in overdue} == {due[:16]}, path


def test_every_list_takes_times_of_day(person):
    noon = {"from": "2026-06-01", "from_time": "12:00", "to": "2026-06-01"}
    for path in ("/findings", "/queue"):
        assert person.keys(path, **noon, to_time="13:30") == ["12"]
    for path in ("/", "/alerts"):
        assert "Nothing fits" not in person.page(path, **noon, to_time="13:30")
        assert "Nothing fits" in person.page(path, **noon, to_time="13:29")
    for path in LISTS:
        refusal = person.client.get(path, query_string=noon | {"to_time": "11:00", "text": "typed"})
        assert (refusal.status_code, "ends before" in refusal.text, field(refusal.text, "text")) == (400, True, "typed")


def test_all_that_fit_are_taken_in_parts_up_to_a_stated_limit(person, monkeypatch):
    monkeypatch.setattr(deciding, "_IDS_IN_A_QUERY", 1)
    path = "/queue?text=2"
    assert (
        person.decide(path, "confirm", all=field(person.page(path), "all")).text.count(">Confirmed as never booked<")
        == 2
    )
    assert "Closed 2 findings" in person.decide(path, "close", all=field(person.page(path), "all")).text
    monkeypatch.setattr(pages, "MOST_AT_ONCE", 1)
    assert "At most 1 can be taken" in person.page("/findings")


def test_a_form_that_arrives_twice_is_saved_once(person):
    form = person.form("/findings", "2")
    assert [person.post("/findings", form, "comment").status_code for _ in range(2)] == [200, 200]
    assert person.page(person.path_of("2")).count(">checked</q>") == 1


def test_a_pair_needs_both_sides_and_few_members(person, monkeypatch):
    assert "a sent and a booked" in person.decide("/findings", "pair", "2", "12").text
    assert person.job.recon("pair", "2", "12", "--reason", "oops").status == 2
    monkeypatch.setattr(pairing, "MOST_PAIRED", 2)
    assert "A pair holds at most" in person.decide("/findings", "pair", "2", "12", "X").text
    assert person.decide("/findings", "pair", "12", "X", agreed="other sums").status_code == 422
    assert person.keys("/queue") == ["2", "12", "Öl"]


def test_a_pair_shows_at_once_and_is_undone(person):
    path = person.path_of("X")
    stale = person.form(path)
    assert "Paired by" in person.decide("/findings", "pair", "2", "X").text
    assert person.post(path, stale, "close").status_code == 409
    assert person.keys("/findings", assignee=OWNER) == ["Öl", "12"]
    assert not any("Not everything could" in person.client.get(each).text for each in (*LISTS, "/report"))
    assert "undid the pair" in person.decide(path, "unpair").text
    person.job.run()
    assert person.keys("/queue") == ["2", "12", "Öl"]


def test_a_healed_finding_shows_its_booking(person):
    person.job.append("booked.csv", "12,2026-06-02 05:00,6")
    person.decide("/findings", "pair", "2", "X")
    person.job.run()
    for key, booking in (("12", "booked.csv:4"), ("2", "booked.csv:3")):
        page = person.page(person.path_of(key))
        assert (booking in page, "Do not send it again" in page) == (True, True)


def test_the_exact_key_comes_first_and_a_lookup_gives_its_verdict(person):
    assert person.keys("/findings", text="2") == ["2", "12"]
    assert person.keys("/findings", text="öL") == ["Öl"]
    assert person.keys("/trace", key="2") == ["2"]
    assert "missing · open" in person.page("/trace", key="2")
    assert "Both sides have it" in person.page("/trace", key="OK + 1")
    assert person.keys("/trace", key="ok") == ["OK + 1"]
    assert "sent.csv:4" in person.page("/trace", key="12 + X")
    person.job.append("sent.csv", "BROKEN,never,1")
    person.job.run()
    assert "unreadable · open" in person.page("/trace", key="BROKEN")


def test_the_current_report_is_the_live_one(person):
    assert person.client.get("/reports/index.html").location == "/report"


def test_a_lookup_takes_no_parked_document_for_a_booking(person):
    statuses = {"booked": ["1"], "waiting": ["7"]}
    person.job.configure(booked={"status": "value", "statuses": statuses}, grace="30d")
    person.job.sent(f"PARKED,{T},7")
    person.job.booked(f"PARKED,{T},7")
    person.job.run()
    assert "does not prove it booked" in person.page("/trace", key="PARKED")
