"""Delivery to a real mail server, a webhook and a server that follows GitHub's API."""

import json
import re
import sqlite3
import time
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
import requests
from harness import RECON, ago, finished, interface
from partners import Endpoint, GitHub, Receiver, mail_server

from recon.alerts import github_channel

OWNER = "owner@example.com"
DEPUTY = "deputy@example.com"
PEOPLE = {"owner": OWNER, "deputy": DEPUTY}


@pytest.fixture(autouse=True)
def no_pause_between_writes(monkeypatch):
    monkeypatch.setattr(github_channel, "_WRITE_GAP", 0)


@pytest.fixture
def inbox():
    with mail_server() as server:
        yield server


@pytest.fixture
def hook():
    with Endpoint() as server:
        yield server


@pytest.fixture
def stopped_hook():
    with Endpoint() as server:
        pass
    return server


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


def lose_one(job, *channels, deadline="9h", **settings):
    """Raises one alert, two hours ago."""
    top = PEOPLE | {"deadline": deadline, "notify": list(channels), "alerts": {"oldest_open": {"enabled": False}}}
    job.configure(top | settings)
    job.sent(f"A,{ago(hours=5)},1")
    job.booked()
    job.run(at=ago(hours=2))


def heal(job):
    job.append("booked.csv", f"A,{ago(hours=1)},1")
    job.run(at=None)


def notify(job):
    """A call in which every delivery succeeds."""
    call = job.recon("notify", "--apply")
    assert call.status == 0, call.output
    return call


def recipients(inbox):
    return [to for to, _ in inbox]


def hook_url(endpoint):
    return f"json://127.0.0.1:{endpoint.port}/secret-hook-path"


def on(github):
    return {"github": "o/r", "token": "gh-secret-token", "api_url": github.url}


def suffer_outage(job, *channels):
    """The receiver takes one message and goes down, and eleven more get no answer."""
    job.configure(PEOPLE | {"notify": list(channels), "deadline": "1h"}, sent={"status": "http", "payload": "body"})
    job.sent(more="http,body")

    def send(key):
        try:
            code = httpx.post(receiver.url, headers={"Idempotency-Key": key}).status_code
        except httpx.ConnectError:
            code = 0
        job.append("sent.csv", f"{key},{ago(minutes=10)},1,{code},private")

    with Receiver(job) as receiver:
        send("before")
    for n in range(11):
        send(f"K{n}")
    job.run(at=ago(minutes=5))


def test_an_outage_is_one_mail_to_the_owner_without_payloads(job, inbox):
    suffer_outage(job, {"url": inbox.url})
    call = notify(job)
    assert recipients(inbox) == [[OWNER]], call.output
    _, mail = inbox[0]
    assert mail["subject"].startswith("recon: Action needed")
    assert "private" not in mail.get_content()


def test_an_outage_reaches_a_webhook(job, hook):
    suffer_outage(job, {"url": hook_url(hook)})
    call = notify(job)
    assert len(job.rows("queue")) == 11
    assert len(hook.calls) == 1, call.output
    assert "11 records failed or became overdue" in json.loads(hook.calls[0].body)["message"]


def test_without_apply_nothing_is_sent(job, inbox, hook):
    lose_one(job, {"url": inbox.url}, {"url": hook_url(hook)})
    plan = job.recon("notify")
    assert "would send" in plan.output
    assert inbox == []
    assert hook.calls == []


def test_an_alert_is_delivered_once(job, inbox):
    lose_one(job, {"url": inbox.url})
    notify(job)
    again = notify(job)
    assert "Nothing is due" in again.output
    assert recipients(inbox) == [[OWNER]]


def test_an_overdue_alert_goes_to_the_deputy_once(job, inbox, hook):
    channels = {"url": inbox.url}, {"url": hook_url(hook)}
    lose_one(job, *channels)
    notify(job)
    lose_one(job, *channels, deadline="1m")
    notify(job)
    notify(job)
    assert recipients(inbox) == [[OWNER], [DEPUTY]]
    assert len(hook.calls) == 2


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


def test_a_failing_channel_stops_no_other_and_shows_no_secret(job, hook, stopped_hook):
    lose_one(job, {"url": hook_url(stopped_hook)}, {"url": hook_url(hook)})
    call = job.recon("notify", "--apply")
    assert call.status == 3, call.output
    assert len(hook.calls) == 1
    assert "secret-hook-path" not in call.output


def test_the_next_call_delivers_only_what_had_failed(job, hook, stopped_hook):
    lose_one(job, {"url": hook_url(stopped_hook)}, {"url": hook_url(hook)})
    job.recon("notify", "--apply")
    with stopped_hook as restarted:
        notify(job)
    assert len(restarted.calls) == 1
    assert len(hook.calls) == 1


def test_a_trial_reaches_every_channel(job, inbox, github):
    job.configure(PEOPLE | {"notify": [{"url": inbox.url}, on(github)]})
    call = job.recon("notify", "--test", "--apply")
    assert call.status == 0, call.output
    assert len(inbox) == 1
    assert [issue["state"] for issue in github.issues] == ["closed"]


def test_text_from_a_log_mentions_nobody_and_is_no_markup(job, github):
    error_type = "@all <!channel> [a](b) **c** #1"
    job.configure({"notify": [on(github)], "errors": {error_type: {"owner": "x"}}}, sent={"error": "body"})
    job.sent(f'A,{ago(hours=5)},1,"{{""type"": ""{error_type}""}}"', more="body")
    job.booked()
    job.run(at=None)
    notify(job)
    (body,) = [issue["body"] for issue in github.issues if "oldest_open" in issue["labels"]]
    assert "channel" in body
    for markup in ("@all", "<!channel", "[a]", "**", "#1"):
        assert markup not in body


@pytest.fixture
def busy_github(job):
    """It has 70 older issues, and is to be told of an overdue alert."""
    with GitHub(older=70) as server:
        lose_one(job, on(server), deadline="1h")
        yield server


def comment_openings(github):
    return [comment["body"].split()[0] for comment in github.comments[71]]


def test_github_gets_one_issue_and_one_comment_per_step(job, busy_github):
    notify(job)
    notify(job)
    heal(job)
    notify(job)
    notify(job)
    (issue,) = busy_github.issues[70:]
    assert issue["labels"] == ["recon", "daily_difference"]
    assert issue["state"] == "closed"
    assert comment_openings(busy_github) == ["Overdue", "Resolved:"]


@pytest.mark.parametrize("written", ["issues", "comments"])
def test_a_kill_just_after_a_write_to_github_repeats_nothing(job, busy_github, written):
    def kill_before_answering(call):
        if call.method == "POST" and call.path.endswith(written):
            process.kill()
            time.sleep(0.2)

    busy_github.after = kill_before_answering
    process = job.start("notify", "--apply")
    killed = finished(process)
    assert killed.status == -9, killed.output
    busy_github.after = lambda call: None
    notify(job)
    assert len(busy_github.issues) == 71
    assert comment_openings(busy_github) == ["Overdue"]


def test_a_closed_pipe_neither_stops_nor_repeats_a_delivery(job, busy_github):
    job.process(*RECON, "notify", "--apply", command=["sh", "-c", '"$@" | head -1', "sh"])
    assert comment_openings(busy_github) == ["Overdue"]
    again = notify(job)
    assert "Nothing is due" in again.output
    assert len(busy_github.issues) == 71


def test_a_long_rate_limit_is_left_to_the_next_call(job, github):
    lose_one(job, on(github))
    github.refusals = [(403, "{}", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + 3600})]
    call = job.recon("notify", "--apply")
    assert call.status == 3, call.output
    assert "rate limit" in call.output
    assert "gh-secret" not in call.output
    assert len(github.calls) == 1
    notify(job)
    assert len(github.issues) == 1


def test_a_short_rate_limit_is_waited_out(job, github):
    lose_one(job, on(github))
    github.refusals = [(429, "{}", {"retry-after": "0"})]
    notify(job)
    assert len(github.issues) == 1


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


def test_a_long_message_is_split_to_what_teams_takes(job, hook, monkeypatch):
    post = requests.post
    monkeypatch.setattr(requests, "post", lambda _, **options: post(hook.url, **options))  # it knows https only
    url = f"workflows://127.0.0.1:{hook.port}/workflow/signature?image=no"
    lose_one(job, {"url": url}, owner="Operations " * 120)
    notify(job)
    texts = [json.loads(call.body)["attachments"][0]["content"]["body"][-1]["text"] for call in hook.calls]
    assert max(map(len, texts)) <= 1000
    assert " ".join(texts).count("Operations") == 120


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("{url}/?key=${{VALUE}}&x=1", "a+b&c#d%"),
        ("{url}/?key=${{VALUE}}&x=1", "a%2Bb%26c%23d%25"),
        ("{url}/?${{VALUE}}", "key=a%2Bb%26c%23d%25&x=1"),
        ("${{VALUE}}", "{url}/?key=a%2Bb%26c%23d%25&x=1"),
    ],
)
def test_a_variable_in_a_query_arrives_whole(job, hook, monkeypatch, template, value):
    monkeypatch.setenv("VALUE", value.format(url=hook.url))
    job.configure({"heartbeat_url": template.format(url=hook.url)})
    job.run(at=None)
    assert parse_qs(urlsplit(hook.calls[0].path).query) == {"key": ["a+b&c#d%"], "x": ["1"]}


def intercept(github, special):
    usual = github.answer
    github.answer = lambda call: special(call) or usual(call)


def test_a_renamed_repository_is_followed(job, github):
    def renamed(call):
        if "/old/" in call.path:
            return 301 if call.method == "GET" else 307, "", {"Location": call.path.replace("/old/", "/r/")}
        return None

    intercept(github, renamed)
    lose_one(job, on(github) | {"github": "o/old"})
    heal(job)
    notify(job)
    assert [issue["state"] for issue in github.issues] == ["closed"]


def test_a_redirect_to_another_server_is_not_followed(job, github, hook):
    lose_one(job, on(github))
    github.refusals = [(301, "", {"Location": hook.url})]
    assert "another host" in job.recon("notify", "--apply").output
    assert hook.calls == []


def test_a_locked_issue_blocks_no_other_alert_and_is_closed_in_the_end(job, github):
    locked = 403, json.dumps({"message": "Unable to create comment because issue is locked."}), {}
    intercept(github, lambda call: call.method == "POST" and call.path.endswith("/1/comments") and locked)
    lose_one(job, on(github), deadline="1h", interface=[interface(), interface(name="invoices")])
    call = job.recon("notify", "--apply")
    assert call.status == 3, call.output
    assert "issue is locked" in call.output
    assert len(github.comments[2]) == 1
    heal(job)
    notify(job)
    assert [issue["state"] for issue in github.issues] == ["closed", "closed"]


def test_a_deleted_issue_is_not_created_just_to_be_closed(job, github):
    lose_one(job, on(github))
    notify(job)
    github.issues.clear()
    heal(job)
    assert "deleted" in notify(job).output
    assert "Nothing is due" in notify(job).output
    assert github.issues == []
