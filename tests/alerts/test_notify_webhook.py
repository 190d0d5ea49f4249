"""Delivery to a webhook."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from notifying import hook_url, lose_one, notify, suffer_outage


def test_an_outage_reaches_a_webhook(job, hook):
    suffer_outage(job, {"url": hook_url(hook)})
    call = notify(job)
    assert len(job.rows("queue")) == 11
    assert len(hook.calls) == 1, call.output
    assert "11 records failed or became overdue" in json.loads(hook.calls[0].body)["message"]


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
