"""`recon resend` against a real receiver."""

import threading

import pytest
from harness import RECON, ago, finished
from partners import Receiver

RETRY = {"dedupe_retention": "24h", "waits": ["0s", "0s", "0s"]}


@pytest.fixture
def receiver(job):
    with Receiver(job) as serving:
        yield serving


def failed(job, receiver, *keys, code=504, retry=RETRY, **resend):
    job.configure(
        sent={"status": "http", "payload": "body"}, retry=retry, resend={"url": receiver.url + "/orders/{key}"} | resend
    )
    job.sent(*(f"{key},{ago(minutes=30 - n)},1,{code},order {key}" for n, key in enumerate(keys)), more="http,body")
    job.run(at=None)


def apply(job):
    return job.recon("resend", "--apply")


def test_without_apply_the_receiver_sees_no_request(job, receiver):
    failed(job, receiver, "A")
    assert "would resend A (attempt 2)" in job.recon("resend")
    assert receiver.calls == []


def test_it_sends_the_stored_payload_and_key_and_only_a_booking_ends_the_matter(job, receiver, monkeypatch):
    monkeypatch.setenv("TOKEN", "erp-secret")
    failed(job, receiver, "a/1", headers={"Authorization": "Bearer ${TOKEN}"})
    assert apply(job).status == 0
    (call,) = receiver.calls
    assert (call.method, call.path, call.body, receiver.keys) == ("POST", "/orders/a%2F1", "order a/1", ["a/1"])
    assert call.headers["Authorization"] == "Bearer erp-secret"
    assert job.rows("queue") == []
    assert sum(job.list("days", "attempts")) == 2


@pytest.mark.parametrize("locks", [True, False])
def test_a_key_sent_twice_books_once_or_else_stops_all_retries(job, receiver, locks):
    receiver.locks_duplicates = locks
    failed(job, receiver, "A")
    receiver.book("A", log=False)  # applied before the 504, and logged late
    apply(job)
    job.append("booked.csv", f"A,{ago(minutes=29)},1")
    job.append("sent.csv", f"B,{ago(minutes=5)},1,504,order B")
    apply(job)
    assert receiver.bookings == (["A", "B"] if locks else ["A", "A"])
    assert job.findings() == ([] if locks else [("A", "duplicate")])
    assert job.list("queue", "key action") == ([] if locks else [("B", "decide")])
    assert ("was booked twice" in job.page()) != locks


def test_a_connection_dropped_after_the_booking_leads_to_a_safe_retry(job, receiver):
    failed(job, receiver, "A")
    receiver.reply, receiver.after = None, lambda call: job.booked()  # its log lags
    assert apply(job).status == 3
    assert job.list("queue", "attempts action") == [(2, "retry")]
    receiver.reply = 201, "", {}
    apply(job)
    assert (receiver.keys, receiver.bookings) == (["A", "A"], ["A"])


def test_without_a_lasting_proof_a_dropped_connection_leads_to_a_person(job, receiver):
    failed(job, receiver, "A", retry={"waits": RETRY["waits"]})
    receiver.locks_duplicates, receiver.reply, receiver.after = False, None, lambda call: job.booked()
    assert "Nothing is due" in apply(job)
    job.recon("confirm", *job.list("queue", "id"), "--reason", "nothing arrived")
    apply(job)
    apply(job)
    assert (receiver.bookings, job.list("queue", "action")) == (["A"], ["decide"])


def test_started_twice_it_makes_each_due_attempt_once(job, receiver):
    failed(job, receiver, "A", "B", retry=RETRY | {"waits": ["1m", "5m"]})
    receiver.reply = 503, "", {}
    apply(job)
    assert "2 not due yet" in apply(job)
    assert receiver.keys == ["A", "B"]


@pytest.mark.parametrize("killed", [False, True])
def test_a_second_start_or_a_kill_in_mid_call_repeats_no_attempt(job, receiver, killed):
    failed(job, receiver, "A", "B", retry=RETRY | {"waits": ["1m", "5m"]})
    calling, go_on = threading.Event(), threading.Event()
    receiver.reply, receiver.after = (503, "", {}), lambda call: (calling.set(), go_on.wait(120))
    first = job.start("resend", "--apply")
    assert calling.wait(120)
    assert "holds the lock" in job.process("resend", "--apply")
    if killed:
        first.kill()
    go_on.set()
    finished(first)
    apply(job)
    assert receiver.keys == ["A", "B"]


def test_a_closed_pipe_does_not_stop_it_halfway(job, receiver):
    failed(job, receiver, *"ABCDE")
    piped = job.process(*RECON, "resend", "--apply", command=["sh", "-c", '"$@" | head -1', "sh"])
    assert (piped.output.count("\n"), receiver.keys) == (1, list("ABCDE"))
    assert job.recon("log").output.count("resent") == 5


def test_what_was_booked_or_closed_since_the_last_run_is_not_sent(job, receiver):
    failed(job, receiver, *"ABCD")
    job.append("booked.csv", f"A,{ago(minutes=1)},1", f"B,{ago(minutes=-20)},1")
    job.recon("close", *job.list("queue", "id", "--key", "C"), "--reason", "cancelled")
    apply(job)
    assert receiver.keys == ["D"]


@pytest.mark.parametrize("obstacle", ["a source has failed", "an unreadable line is open", "`payload` is empty"])
def test_it_sends_nothing_while_it_cannot_see(job, receiver, obstacle):
    failed(job, receiver, "A")
    if "source" in obstacle:
        job.remove("booked.csv")
    elif "line" in obstacle:
        job.append("booked.csv", "garbage")
    else:
        job.write("sent.csv", (job.folder / "sent.csv").read_text().replace("order A", ""))
        job.run("--reread", at=None)
    outcome = apply(job)
    assert (outcome.status, obstacle in outcome, receiver.calls) == (3, True, [])


def test_it_follows_no_redirect_and_honours_a_429(job, receiver):
    failed(job, receiver, "A", "B")
    receiver.reply = 429, "", {"Retry-After": "3600"}
    assert "asks to slow down" in apply(job)
    receiver.reply = 307, "", {"Location": "/elsewhere"}
    apply(job)
    assert [call.path for call in receiver.calls] == ["/orders/A", "/orders/B"]


def test_a_poll_s_done_is_shown_and_closes_nothing(job, receiver):
    meaning = {"status_field": "job.state", "status_values": {"done": "posted"}}
    failed(job, receiver, "A", code=202, status_url=receiver.url + "/jobs/{key}", **meaning)
    receiver.reply = 200, '{"job": {"state": "posted"}}', {}
    apply(job)
    apply(job)
    assert [(call.method, call.path) for call in receiver.calls] == [("GET", "/jobs/A")]
    assert job.list("queue", "action poll") == [("poll", "done")]


def test_an_attempt_that_overwrites_the_last_one_voids_a_confirmation(job, receiver):
    job.configure(sent={"status": "http", "payload": "body", "snapshot": True}, resend={"url": receiver.url})
    job.sent(f"A,{ago(minutes=60)},1,504,order", more="http,body")
    job.run(at=None)
    assert "1 may now be retried" in job.recon("confirm", "--interface", "orders", "--reason", "never applied")
    job.sent(f"A,{ago(minutes=10)},1,504,order", more="http,body")
    apply(job)
    assert (receiver.calls, job.list("queue", "action")) == ([], ["decide"])


def test_renaming_an_interface_does_not_send_what_was_closed(job, receiver):
    failed(job, receiver, "A", "B")
    job.recon("close", *job.list("queue", "id", "--key", "A"), "--reason", "cancelled")
    settings = job.folder / "recon.toml"
    settings.write_text(settings.read_text().replace("shop->erp", "shop -> erp"))
    assert "without the decisions of orders shop->erp" in job.run(at=None)
    assert "A is not sent: it was closed" in apply(job)
    assert receiver.keys == ["B"]
