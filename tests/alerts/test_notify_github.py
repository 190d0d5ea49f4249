"""Delivery to a server that follows GitHub's API."""

import json
import time

import pytest
from harness import RECON, ago, finished, interface
from notifying import heal, lose_one, notify, on
from partners import GitHub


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
