from datetime import UTC, datetime

import pytest
from harness import DAY, T
from hypothesis import given
from hypothesis import strategies as st

from recon.config.actions import Retry
from recon.model.clock import HOUR, MINUTE, SECOND, instant_of
from recon.retry.answers import problem, retry_after
from recon.retry.rules import Circumstances, cause_of, next_step

SENT = instant_of(datetime(2026, 6, 1, 8, tzinfo=UTC))


def step(policy=None, age=HOUR, disproved=False, **facts):
    message = {"key": "A", "cause": "unknown", "code": 504, "attempts": 1, "first_at": SENT, "last_at": SENT}
    message |= dict.fromkeys(("varied", "held", "confirmed", "polled_at", "retry_after", "method", "wire_key"))
    return next_step(message | facts, Circumstances(Retry(**policy or {}), SENT + age, disproved))


@pytest.mark.parametrize(
    ("codes", "cause"),
    [
        ((202,), "accepted"),
        ((200, 204, 299), "silent_loss"),
        ((409,), "conflict"),
        ((0, 100, 408, 429, 500, 504, 599, 600), "unknown"),
        ((301, 400, 404, 422, 499, 501, 505), "refused"),
    ],
)
def test_what_an_answer_means(codes, cause):
    assert {cause_of(Retry(), None, "failed", code, False) for code in codes} == {cause}


@pytest.mark.parametrize(
    ("situation", "action"),
    [
        ({}, "decide"),
        ({"method": "PATCH"}, "decide"),
        ({"method": "PUT"}, "retry"),
        ({"policy": {"method": "put"}, "method": "POST"}, "decide"),
        ({"policy": {"idempotent": True}}, "retry"),
        ({"policy": {"dedupe_retention": "61m"}}, "retry"),
        ({"policy": {"dedupe_retention": "1h"}}, "decide"),
        ({"confirmed": True}, "retry"),
        ({"method": "PUT", "disproved": True}, "decide"),
        ({"confirmed": True, "disproved": True}, "retry"),
        ({"method": "PUT", "attempts": 3}, "retry"),
        ({"method": "PUT", "attempts": 4}, "decide"),
        ({"method": "PUT", "age": 24 * HOUR}, "decide"),
        ({"method": "PUT", "varied": True}, "decide"),
        ({"method": "PUT", "key": "A\r\nX: y"}, "decide"),
        ({"method": "PUT", "key": "Müller"}, "decide"),
        ({"policy": {"codes": {504: {"cause": "unknown", "waits": ["1s"]}}}}, "decide"),
    ],
)
def test_a_retry_needs_a_proof_and_a_chain_that_has_not_ended(situation, action):
    assert step(**situation).action == action


def test_the_wait_is_the_later_of_the_chain_s_and_retry_after():
    waits = [step(method="PUT", attempts=n, retry_after="120").not_before - SENT for n in (1, 2, 3)]
    assert waits == [2 * MINUTE, 5 * MINUTE, 15 * MINUTE]


@pytest.mark.parametrize(
    "text", ["3600", "Mon, 01 Jun 2026 09:00:00 GMT", "Monday, 01-Jun-26 09:00:00 GMT", "Mon Jun  1 09:00:00 2026"]
)
def test_every_form_of_retry_after(text):
    assert retry_after(text, SENT) == SENT + 3600 * SECOND


@given(st.text() | st.from_regex(r"Mon, \d\d Jun \d{2,4} \d\d:\d\d:\d\d \S+", fullmatch=True), st.text())
def test_a_malformed_answer_raises_nothing_and_makes_no_retry_safe(header, body):
    assert step(retry_after=header).action == "decide"
    assert step(method="PUT", retry_after=header).not_before >= SENT + MINUTE
    assert problem("{" + body) is None or body.strip().endswith("}")


def test_problem_members_of_the_wrong_type_are_ignored():
    assert problem('{"type": 7, "title": "No stock", "detail": []}') == ("about:blank", "No stock", None)


def test_the_queue_joins_the_sender_s_answers_with_the_receiver_s_log(job):
    job.configure(
        {"errors": {"urn:stock": {"owner": "stock", "deadline": "1h"}}, "owner": "ops"},
        sent={"status": "http", "error": "body"},
    )
    answers = {"booked": [504], "lost": [200], "slow": [202], "refused": [422], "unsure": [504, 422], "mute": [""]}
    body = '"{""type"": ""urn:stock""}"'
    job.sent(
        *(
            f"{key},{T}:0{n},1,{code},{body * (key == 'refused')}"
            for key, codes in answers.items()
            for n, code in enumerate(codes)
        ),
        *(f"recovered,{T},1,503,", f"recovered,{DAY} 10:01,1,200,"),
        more="http,body",
    )
    job.booked(f"booked,{T},1")
    job.run(at=f"{DAY}T10:30")
    assert job.list("queue", "key cause action owner") == [
        ("mute", "unknown", "decide", "ops"),
        ("refused", "refused", "fix", "stock"),
        ("slow", "accepted", "poll", "ops"),
        ("unsure", "conflict", "check", "ops"),
    ]
    job.run()
    assert job.list("queue", "key", "--action", "investigate") == ["lost", "recovered"]
    assert job.list("queue", "due", "--key", "refused") == [f"{DAY}T11:00:00+02:00"]
    assert ("oldest_open", "stock") in job.list("alerts", "rule owner")
