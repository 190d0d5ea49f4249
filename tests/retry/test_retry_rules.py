from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from harness import DAY, T
from hypothesis import given
from hypothesis import strategies as st

from recon.config.actions import Retry
from recon.model.clock import HOUR, MINUTE, SECOND, instant_of
from recon.model.queue import QueuedMessage
from recon.model.vocabulary import Cause, Outcome
from recon.retry.rules import Circumstances, cause_of, error_in_words, next_step, problem, quoted_key, retry_after

SENT = instant_of(datetime(2026, 6, 1, 8, tzinfo=UTC))
TIMED_OUT = QueuedMessage(
    id="1",
    interface_id="1",
    key="A",
    day=date(2026, 6, 1),
    cause=Cause.UNKNOWN,
    entered_at=SENT,
    attempts=1,
    first_at=SENT,
    last_at=SENT,
    outcome=Outcome.FAILED,
    code=504,
)


def step(policy=None, age=HOUR, disproved=False, confirmed=False, **facts):
    known = Circumstances(Retry(**policy or {}), SENT + age, disproved)
    return next_step(replace(TIMED_OUT, **facts), known, confirmed)


@pytest.mark.parametrize(
    ("codes", "cause"),
    [
        ((202,), "accepted"),
        ((200, 204, 299), "silent_loss"),
        ((409,), "conflict"),
        ((0, 100, 408, 429, 444, 460, 499, 500, 504, 599, 600), "unknown"),
        ((301, 400, 404, 422, 498, 501, 505), "refused"),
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
        ({"method": "PUT", "withheld": True}, "decide"),
        ({"method": "PUT", "key": "A\r\nX: y"}, "decide"),
        ({"method": "PUT", "key": "Müller"}, "decide"),
        ({"policy": {"codes": {504: {"cause": "unknown", "waits": ["1s"]}}}}, "decide"),
    ],
)
def test_a_retry_needs_a_proof_and_a_chain_that_has_not_ended(situation, action):
    assert step(**situation).action == action


@pytest.mark.parametrize(("attempts", "minutes"), [(1, 2), (2, 5), (3, 15)])
def test_the_wait_is_the_later_of_the_chain_s_and_retry_after(attempts, minutes):
    assert step(method="PUT", attempts=attempts, retry_after="120").not_before == SENT + minutes * MINUTE


@pytest.mark.parametrize(
    "text", ["3600", "Mon, 01 Jun 2026 09:00:00 GMT", "Monday, 01-Jun-26 09:00:00 GMT", "Mon Jun  1 09:00:00 2026"]
)
def test_every_form_of_retry_after(text):
    assert retry_after(text, SENT) == SENT + 3600 * SECOND


ANY_RETRY_AFTER = st.text() | st.from_regex(r"Mon, \d\d Jun \d{2,4} \d\d:\d\d:\d\d \S+", fullmatch=True)


@given(ANY_RETRY_AFTER)
def test_no_retry_after_makes_a_retry_safe(header):
    assert step(retry_after=header).action == "decide"


@given(ANY_RETRY_AFTER)
def test_no_retry_after_shortens_the_wait(header):
    assert step(method="PUT", retry_after=header).not_before >= SENT + MINUTE


@given(st.text().filter(lambda text: not text.strip().endswith("}")))
def test_a_body_that_breaks_off_is_no_problem_report(body):
    assert problem("{" + body) is None


def test_problem_members_of_the_wrong_type_are_ignored():
    assert problem('{"type": 7, "title": "No stock", "detail": []}') == ("about:blank", "No stock", None, True)


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ('{"status": 422, "message": "No stock"}', None),
        ('{"status": "error", "error": "No stock"}', None),
        ('{"status": "No stock"}', None),
        ('{"detail": [{"msg": "No stock"}]}', None),
        ('{"type": "invalid_request", "message": "No stock"}', "invalid_request"),
        ('{"title": "Invalid", "status": 400, "errors": {"item": ["No stock"]}}', "about:blank"),
        ('{"status": 404, "instance": "/orders/1"}', "about:blank"),
    ],
)
def test_a_json_error_keeps_its_message_wherever_that_is(error, kind):
    details = problem(error)
    assert (details and details.type) == kind
    assert error_in_words(error) == error


def test_a_problem_is_told_by_its_title_and_detail():
    assert error_in_words('{"title": "No stock", "detail": "Item 7", "trace": "x"}') == "No stock: Item 7"
    assert error_in_words('{"title": "No stock", "status": 422}') == "No stock"


@pytest.mark.parametrize(
    ("key", "sent"), [("A", '"A"'), ('a"b\\c', r'"a\"b\\c"'), ('"A"', '"A"'), ('"A" "B"', r'"\"A\" \"B\""')]
)
def test_a_key_is_quoted_once_and_escaped(key, sent):
    assert quoted_key(key) == sent


def answered(job, *codes):
    """One attempt a second at the message A, which is never booked."""
    job.configure(sent={"status": "http"})
    job.sent(*(f"A,{T}:0{second},1,{code}" for second, code in enumerate(codes)), more="http")
    job.booked()


@pytest.mark.parametrize(
    ("codes", "cause", "action"),
    [
        ([""], "unknown", "decide"),
        ([422], "refused", "fix"),
        ([202], "accepted", "poll"),
        ([504, 422], "conflict", "check"),
    ],
)
def test_a_message_that_did_not_succeed_is_queued_at_once(job, codes, cause, action):
    answered(job, *codes)
    run = job.run(at=f"{DAY}T10:30")
    assert job.list("queue", "cause action") == [(cause, action)], run.output


@pytest.mark.parametrize("codes", [[200], [503, 200]])
def test_a_success_without_a_booking_is_queued_only_after_its_grace(job, codes):
    answered(job, *codes)
    run = job.run(at=f"{DAY}T10:30")
    assert job.rows("queue") == [], run.output
    run = job.run()
    assert job.list("queue", "key", "--action", "investigate") == ["A"], run.output


def test_a_booked_message_is_not_queued_whatever_its_answer(job):
    answered(job, 504)
    job.booked(f"A,{T},1")
    run = job.run(at=f"{DAY}T10:30")
    assert job.rows("queue") == [], run.output


def test_an_error_type_has_its_own_owner_deadline_and_alert(job):
    people = {"owner": "ops", "errors": {"urn:stock": {"owner": "stock", "deadline": "1h"}}}
    job.configure(people, sent={"status": "http", "error": "body"})
    job.sent(f'A,{T},1,422,"{{""type"": ""urn:stock""}}"', f"B,{T},1,422,", more="http,body")
    job.booked()
    run = job.run()
    assert job.list("queue", "key owner") == [("A", "stock"), ("B", "ops")], run.output
    assert job.list("queue", "due", "--key", "A") == [f"{DAY}T11:00:00+02:00"]
    assert ("oldest_open", "stock") in job.list("alerts", "rule owner")
