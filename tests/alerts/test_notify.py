"""Delivery to a real mail server, a webhook and a server that follows GitHub's API."""

import json
import time

import httpx
import pytest
from harness import RECON, ago, finished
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


def lose_one(job, *channels, deadline="9h"):
    """Raises one alert, two hours ago."""
    top = PEOPLE | {"deadline": deadline, "notify": list(channels), "alerts": {"oldest_open": {"enabled": False}}}
    job.configure(top)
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
    assert "11 of the queue's messages" in json.loads(hook.calls[0].body)["message"]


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
    assert [part.get_filename() for part in summary.iter_attachments()] == ["000001.html"]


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
