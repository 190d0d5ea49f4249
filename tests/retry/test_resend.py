"""`recon resend` against a real receiver."""

import threading
from contextlib import contextmanager

import pytest
from harness import RECON, ago, finished, source
from partners import Receiver

RETRY = {"dedupe_retention": "24h", "waits": ["0s", "0s", "0s"]}


@pytest.fixture
def receiver(job):
    with Receiver(job) as serving:
        yield serving


def failed(job, receiver, *keys, code=504, retry=RETRY, **resend):
    """Queue these keys: each was sent once, about half an hour ago, and answered with `code`."""
    job.configure(
        sent={"status": "http", "payload": "body"}, retry=retry, resend={"url": receiver.url + "/orders/{key}"} | resend
    )
    job.sent(*(f"{key},{ago(minutes=30 - n)},1,{code},order {key}" for n, key in enumerate(keys)), more="http,body")
    job.run(at=None)


def book_unlogged_and_hang_up(job, receiver):
    receiver.reply = None
    receiver.after = lambda call: job.booked()


def apply(job):
    return job.recon("resend", "--apply")


def test_without_apply_the_receiver_sees_no_request(job, receiver):
    failed(job, receiver, "A")
    outcome = job.recon("resend")
    assert "would resend A (attempt 2)" in outcome.output
    assert receiver.calls == []


def test_it_sends_the_stored_payload_and_key_with_the_configured_headers(job, receiver, monkeypatch):
    monkeypatch.setenv("TOKEN", "erp-secret")
    failed(job, receiver, "a/1", headers={"Authorization": "Bearer ${TOKEN}"})
    outcome = apply(job)
    assert outcome.status == 0, outcome.output
    (call,) = receiver.calls
    assert call.method == "POST"
    assert call.path == "/orders/a%2F1"
    assert call.body == "order a/1"
    assert receiver.keys == ["a/1"]
    assert call.headers["Authorization"] == "Bearer erp-secret"


def test_quote_key_quotes_the_header_and_leaves_the_address_alone(job, receiver):
    failed(job, receiver, "A", quote_key=True)
    receiver.reply = 504, "", {}
    apply(job)
    assert [(call.path, call.headers["Idempotency-Key"]) for call in receiver.calls] == [("/orders/A", '"A"')]


def test_a_resend_counts_as_an_attempt_and_its_booking_empties_the_queue(job, receiver):
    failed(job, receiver, "A")
    apply(job)
    assert job.rows("queue") == []
    assert sum(job.list("days", "attempts")) == 2


def resend_what_was_already_booked(job, receiver):
    """A was applied before its 504, and is logged only after the resend. Then B fails too."""
    failed(job, receiver, "A")
    receiver.book("A", log=False)
    apply(job)
    job.append("booked.csv", f"A,{ago(minutes=29)},1")
    job.append("sent.csv", f"B,{ago(minutes=5)},1,504,order B")
    apply(job)


def test_a_receiver_that_locks_duplicates_books_a_key_sent_twice_once(job, receiver):
    resend_what_was_already_booked(job, receiver)
    assert receiver.bookings == ["A", "B"]
    assert job.findings() == []
    assert job.rows("queue") == []
    assert "was booked twice" not in job.page()


def test_a_resend_that_is_booked_twice_stops_all_retries(job, receiver):
    receiver.locks_duplicates = False
    resend_what_was_already_booked(job, receiver)
    assert receiver.bookings == ["A", "A"]
    assert job.findings() == [("A", "duplicate")]
    assert job.list("queue", "key action") == [("B", "decide")]
    assert "was booked twice" in job.page()


def test_a_connection_dropped_after_the_booking_leads_to_a_safe_retry(job, receiver):
    failed(job, receiver, "A")
    book_unlogged_and_hang_up(job, receiver)
    outcome = apply(job)
    assert outcome.status == 3, outcome.output
    assert job.list("queue", "attempts action") == [(2, "retry")]
    receiver.reply = 201, "", {}
    apply(job)
    assert receiver.keys == ["A", "A"]
    assert receiver.bookings == ["A"]


def test_without_a_lasting_proof_a_dropped_connection_leads_to_a_person(job, receiver):
    failed(job, receiver, "A", retry={"waits": RETRY["waits"]})
    receiver.locks_duplicates = False
    book_unlogged_and_hang_up(job, receiver)
    outcome = apply(job)
    assert "Nothing is due" in outcome.output
    job.recon("confirm", *job.list("queue", "id"), "--reason", "nothing arrived")
    apply(job)
    apply(job)
    assert receiver.bookings == ["A"]
    assert job.list("queue", "action") == ["decide"]


def test_started_twice_it_makes_each_due_attempt_once(job, receiver):
    failed(job, receiver, "A", "B", retry=RETRY | {"waits": ["1m", "5m"]})
    receiver.reply = 503, "", {}
    apply(job)
    outcome = apply(job)
    assert "2 not due yet" in outcome.output
    assert receiver.keys == ["A", "B"]


@contextmanager
def resend_in_mid_call(job, receiver):
    """A process whose first call the receiver holds until the block ends."""
    calling = threading.Event()
    go_on = threading.Event()

    def hold(call):
        calling.set()
        go_on.wait(120)

    receiver.reply = 503, "", {}
    receiver.after = hold
    process = job.start("resend", "--apply")
    try:
        assert calling.wait(120)
        yield process
    finally:
        go_on.set()
        finished(process)


@pytest.mark.slow
def test_a_second_start_in_mid_call_is_refused_and_repeats_no_attempt(job, receiver):
    failed(job, receiver, "A", "B", retry=RETRY | {"waits": ["1m", "5m"]})
    with resend_in_mid_call(job, receiver):
        outcome = job.process("resend", "--apply")
        assert "holds the lock" in outcome.output
    apply(job)
    assert receiver.keys == ["A", "B"]


@pytest.mark.slow
def test_a_kill_in_mid_call_repeats_no_attempt(job, receiver):
    failed(job, receiver, "A", "B", retry=RETRY | {"waits": ["1m", "5m"]})
    with resend_in_mid_call(job, receiver) as process:
        process.kill()
    apply(job)
    assert receiver.keys == ["A", "B"]


@pytest.mark.slow
def test_a_closed_pipe_does_not_stop_it_halfway(job, receiver):
    failed(job, receiver, *"ABCDE")
    piped = job.process(*RECON, "resend", "--apply", command=["sh", "-c", '"$@" | head -1', "sh"])
    assert piped.output.count("\n") == 1
    assert receiver.keys == list("ABCDE")
    assert job.recon("log").output.count("resent") == 5


def test_what_was_booked_or_closed_since_the_last_run_is_not_sent(job, receiver):
    failed(job, receiver, *"ABCD")
    job.append("booked.csv", f"A,{ago(minutes=1)},1", f"B,{ago(minutes=-20)},1")
    job.recon("close", *job.list("queue", "id", "--key", "C"), "--reason", "cancelled")
    apply(job)
    assert receiver.keys == ["D"]


def lose_the_booking_log(job):
    job.remove("booked.csv")


def log_garbage(job):
    job.append("booked.csv", "garbage")


def lose_the_payload(job):
    job.write("sent.csv", (job.folder / "sent.csv").read_text().replace("order A", ""))
    job.run("--reread", at=None)


@pytest.mark.parametrize(
    ("mishap", "obstacle"),
    [
        (lose_the_booking_log, "a source has failed"),
        (log_garbage, "an unreadable line is open"),
        (lose_the_payload, "`payload` is empty"),
    ],
)
def test_it_sends_nothing_while_it_cannot_see(job, receiver, mishap, obstacle):
    failed(job, receiver, "A")
    mishap(job)
    outcome = apply(job)
    assert outcome.status == 3, outcome.output
    assert obstacle in outcome.output
    assert receiver.calls == []


def test_a_429_stops_the_round_and_holds_its_message_back(job, receiver):
    failed(job, receiver, "A", "B")
    receiver.reply = 429, "", {"Retry-After": "3600"}
    outcome = apply(job)
    assert "asks to slow down" in outcome.output
    assert receiver.keys == ["A"]
    receiver.reply = 201, "", {}
    apply(job)
    assert receiver.keys == ["A", "B"]


def test_it_follows_no_redirect(job, receiver):
    failed(job, receiver, "A")
    receiver.reply = 307, "", {"Location": "/elsewhere"}
    apply(job)
    assert [call.path for call in receiver.calls] == ["/orders/A"]


def test_a_poll_s_done_is_shown_and_closes_nothing(job, receiver):
    meaning = {"status_field": "job.state", "status_values": {"done": "posted"}}
    failed(job, receiver, "A", code=202, status_url=receiver.url + "/jobs/{key}", **meaning)
    receiver.reply = 200, '{"job": {"state": "posted"}}', {}
    apply(job)
    apply(job)
    assert [(call.method, call.path) for call in receiver.calls] == [("GET", "/jobs/A")]
    assert job.list("queue", "action poll") == [("poll", "done")]


@pytest.mark.parametrize(
    ("code", "header", "polls"),
    [(202, "3600", 1), (503, "Fri, 31 Dec 2100 23:59:59 GMT", 1), (429, "3600", 1), (202, "soon", 2)],
)
def test_a_poll_s_retry_after_puts_off_the_next_poll(job, receiver, code, header, polls):
    failed(job, receiver, "A", code=202, retry={"poll_after": "0s"}, status_url=receiver.url + "/jobs/{key}")
    receiver.reply = code, "", {"Retry-After": header}
    apply(job)
    apply(job)
    assert len(receiver.calls) == polls


def test_an_attempt_that_overwrites_the_last_one_voids_a_confirmation(job, receiver):
    job.configure(sent={"status": "http", "payload": "body", "snapshot": True}, resend={"url": receiver.url})
    job.sent(f"A,{ago(minutes=60)},1,504,order", more="http,body")
    job.run(at=None)
    outcome = job.recon("confirm", "--interface", "orders", "--reason", "never applied")
    assert "1 may now be retried" in outcome.output
    job.sent(f"A,{ago(minutes=10)},1,504,order", more="http,body")
    apply(job)
    assert receiver.calls == []
    assert job.list("queue", "action") == ["decide"]


def test_renaming_an_interface_does_not_send_what_was_closed(job, receiver):
    failed(job, receiver, "A", "B")
    job.recon("close", *job.list("queue", "id", "--key", "A"), "--reason", "cancelled")
    settings = job.folder / "recon.toml"
    settings.write_text(settings.read_text().replace("shop->erp", "shop -> erp"))
    run = job.run(at=None)
    assert "without the decisions of orders shop->erp" in run.output
    outcome = apply(job)
    assert "A is not sent: it was closed" in outcome.output
    assert receiver.keys == ["B"]


@pytest.mark.parametrize(("idempotent", "sent"), [(False, []), (True, ["A"])])
def test_a_gap_in_the_sent_log_holds_back_a_retry_that_is_not_idempotent(job, receiver, idempotent, sent):
    settings = {"status": "http", "payload": "body"}
    retry = RETRY | {"idempotent": idempotent}
    job.configure(sent=settings, start=ago(days=2)[:10], retry=retry, resend={"url": receiver.url + "/orders/{key}"})
    job.sent(f"A,{ago(minutes=30)},1,504,order A", more="http,body")
    job.run(at=None)
    job.append("sent.csv", f"OLD,{ago(days=9)},1,200,backdated")
    apply(job)
    assert receiver.keys == sent


@pytest.mark.parametrize("booked_as", ["RE-1", "RE-9 RE-1"])
def test_a_row_from_a_clock_that_is_ahead_holds_back_every_key_it_names(job, receiver, booked_as):
    job.configure(
        match="sum",
        key_reuse_after="300d",
        sent={"status": "http", "payload": "body"},
        booked={"key_pattern": r"(RE-\d+)", "several_keys": True},
        retry=RETRY,
        resend={"url": receiver.url + "/orders/{key}"},
    )
    job.sent(*(f"{key},{ago(minutes=30)},1,504,order" for key in ("RE-1", "RE-2")), more="http,body")
    job.booked(f"{booked_as},{ago(minutes=-20)},1")
    assert "RE-1 is not sent" in apply(job).output
    assert receiver.keys == ["RE-2"]


@pytest.mark.parametrize("settings", [{}, {"match": "latest"}, {"key_reuse_after": "30d"}])
def test_a_cancellation_that_came_after_the_last_run_holds_back_its_message(job, receiver, settings):
    sent = [
        source("sent", name="calls", status="http", payload="body"),
        source("void", name="voids", status="status", statuses={"cancelled": ["void"]}),
    ]
    job.sent(more="status", file="void.csv")
    job.configure(sent=sent, retry={"idempotent": True, "waits": ["0s"]}, resend={"url": receiver.url}, **settings)
    at = ago(minutes=30)
    job.sent(*(f"{key},{at},1,504,{key}" for key in ("LATER", "TIED", "AHEAD", "KEPT")), more="http,body")
    job.run(at=None)
    job.append("void.csv", f"LATER,{ago(minutes=1)},1,void", f"TIED,{at},1,void", f"AHEAD,{ago(minutes=-9)},1,void")
    apply(job)
    assert [call.body for call in receiver.calls] == ["KEPT"]
