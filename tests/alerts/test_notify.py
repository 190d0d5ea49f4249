"""Delivery to a real mail server, a webhook and a server that follows GitHub's API."""

import json
import time

import httpx
import pytest
from harness import RECON, ago, finished
from partners import Endpoint, GitHub, Receiver, mail_server

from recon.alerts import github_channel

PEOPLE = {"owner": "owner@example.com", "deputy": "deputy@example.com"}


@pytest.fixture(autouse=True)
def no_pause_between_writes(monkeypatch):
    monkeypatch.setattr(github_channel, "_WRITE_GAP", 0)


def lose_one(job, *channels, deadline="1h", **settings):
    top = PEOPLE | {"deadline": deadline, "notify": list(channels), "alerts": {"oldest_open": {"enabled": False}}}
    job.configure(top, **settings)
    job.sent(f"A,{ago(hours=5)},1")
    job.booked()
    job.run(at=ago(hours=2))


def heal(job):
    job.append("booked.csv", f"A,{ago(hours=1)},1")
    job.run(at=None)


def notify(job):
    return job.recon("notify", "--apply")


def hook_url(endpoint):
    return f"json://127.0.0.1:{endpoint.port}/secret-hook-path"


def on(github):
    return {"github": "o/r", "token": "gh-secret-token", "api_url": github.url}


def test_an_outage_reaches_the_owner_once_then_the_deputy_once(job, stack):
    inbox, hook = stack.enter_context(mail_server()), stack.enter_context(Endpoint())
    top = PEOPLE | {"notify": [{"url": inbox.url}, {"url": hook_url(hook)}]}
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
    job.configure(top | {"deadline": "1h"}, sent={"status": "http", "payload": "body"})
    job.run(at=ago(minutes=5))
    assert len(job.rows("queue")) == 11
    assert "would send" in job.recon("notify")
    assert (inbox, hook.calls) == ([], [])

    notify(job)
    assert "Nothing is due" in notify(job)
    ((to, mail),) = inbox
    assert (to, mail["subject"].startswith("recon: Action needed")) == ([PEOPLE["owner"]], True)
    assert "11 of the queue's messages" in json.loads(hook.calls[0].body)["message"]
    assert "private" not in mail.get_content()

    job.configure(top | {"deadline": "1m"}, sent={"status": "http", "payload": "body"})
    job.run(at=None)
    notify(job)
    notify(job)
    assert [to for to, _ in inbox] == [[PEOPLE["owner"]], [PEOPLE["deputy"]]]
    assert len(hook.calls) == 2


def test_an_acknowledged_alert_skips_the_deputy_and_its_end_is_told(job, stack):
    inbox = stack.enter_context(mail_server())
    lose_one(job, {"url": inbox.url})
    job.recon("ack", *job.list("alerts", "id"))
    notify(job)
    heal(job)
    notify(job)
    assert [(to, mail["subject"].split(": ")[1]) for to, mail in inbox] == [
        ([PEOPLE["owner"]], "Action needed"),
        ([PEOPLE["owner"]], "Resolved"),
    ]


def test_the_summary_goes_out_once_with_the_report(job, stack):
    inbox = stack.enter_context(mail_server())
    lose_one(job, {"url": inbox.url + "&to=boss@example.com", "summary": True}, deadline="9h")
    notify(job)
    notify(job)
    (summary,) = [mail for to, mail in inbox if to == ["boss@example.com"]]
    assert "Action needed" in summary["subject"]
    assert [part.get_filename() for part in summary.iter_attachments()] == ["000001.html"]


def test_a_failing_channel_stops_no_other_loses_nothing_and_shows_no_secret(job, stack):
    with Endpoint() as down:
        pass
    up = stack.enter_context(Endpoint())
    lose_one(job, {"url": hook_url(down)}, {"url": hook_url(up)})
    outcome = notify(job)
    assert (outcome.status, len(up.calls), "secret-hook-path" in outcome) == (3, 1, False)
    stack.enter_context(down)
    assert notify(job).status == 0
    assert (len(down.calls), len(up.calls)) == (1, 1)


def test_a_trial_reaches_every_channel(job, stack):
    inbox, github = stack.enter_context(mail_server()), stack.enter_context(GitHub())
    job.configure(PEOPLE | {"notify": [{"url": inbox.url}, on(github)]})
    assert job.recon("notify", "--test", "--apply").status == 0
    assert (len(inbox), [issue["state"] for issue in github.issues]) == (1, ["closed"])


def test_text_from_a_log_mentions_nobody_and_is_no_markup(job, stack):
    github, kind = stack.enter_context(GitHub()), "@all <!channel> [a](b) **c** #1"
    job.configure({"notify": [on(github)], "errors": {kind: {"owner": "x"}}}, sent={"error": "body"})
    job.sent(f'A,{ago(hours=5)},1,"{{""type"": ""{kind}""}}"', more="body")
    job.booked()
    job.run(at=None)
    notify(job)
    (body,) = [issue["body"] for issue in github.issues if "oldest_open" in issue["labels"]]
    assert "channel" in body and not any(markup in body for markup in ("@all", "<!channel", "[a]", "**", "#1"))


@pytest.mark.parametrize("disturbance", ["none", "killed at the issue", "killed at the comment", "closed pipe"])
def test_github_gets_one_issue_and_one_comment_per_step(job, stack, disturbance):
    github = stack.enter_context(GitHub(older=70))
    lose_one(job, on(github))
    if disturbance.startswith("killed"):
        target = "issues" if "issue" in disturbance else "comments"
        github.after = lambda call: (
            call.method == "POST" and call.path.endswith(target) and (process.kill(), time.sleep(0.2))
        )
        process = job.start("notify", "--apply")
        assert finished(process).status == -9
        github.after = lambda call: None
    elif disturbance == "closed pipe":
        job.process(*RECON, "notify", "--apply", command=["sh", "-c", '"$@" | head -1', "sh"])
        assert len(github.comments[71]) == 1
    assert notify(job).status == notify(job).status == 0
    heal(job)
    assert notify(job).status == notify(job).status == 0
    (issue,) = github.issues[70:]
    assert (issue["labels"], issue["state"]) == (["recon", "daily_difference"], "closed")
    assert [comment["body"].split()[0] for comment in github.comments[71]] == ["Overdue", "Resolved:"]


def test_github_s_rate_limit_is_waited_out_or_left_to_the_next_call(job, stack):
    github = stack.enter_context(GitHub())
    lose_one(job, on(github), deadline="9h")
    github.refusals = [(403, "{}", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + 3600})]
    outcome = notify(job)
    assert (outcome.status, "rate limit" in outcome, "gh-secret" in outcome, len(github.calls)) == (3, True, False, 1)
    github.refusals = [(429, "{}", {"retry-after": "0"})]
    assert (notify(job).status, len(github.issues)) == (0, 1)
