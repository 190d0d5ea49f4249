"""Looking again only at a crowded day's changed keys leaves the ledger as looking at all of them would."""

import os
import random
from datetime import timedelta

import pytest
from harness import DAY, T, ago
from partners import Receiver
from test_planted_faults import COLUMNS, FAULTS, HARMLESS, NIGHTS, details, traffic, write

from recon.config.load import load
from recon.ledger import queue, results
from recon.match import review
from recon.sources.cells.events import SAMPLES_PER_FILE
from recon.workspace import read_only

RULES = [{}, {"match": "sum"}, {"fields": {"unit": "currency"}}]


@pytest.fixture
def reviews(monkeypatch):
    """Every day counts as crowded, however many of its keys have changed."""
    monkeypatch.setattr(review, "CROWDED", 1)
    monkeypatch.setattr(review, "COST_OF_A_KEY", 0)
    made, replace_queue = [], results.replace_queue

    def watched(ledger, interface_id, under_review, messages):
        made.append(under_review)
        replace_queue(ledger, interface_id, under_review, messages)

    monkeypatch.setattr(results, "replace_queue", watched)
    return made


def configure(job, fields=None, **rule):
    both = {"status": "status", "currency": "currency"} | ({"fields": fields} if fields else {})
    booked = both | {"statuses": {"booked": "B", "reversal": "R"}}
    job.configure(sent=both, booked=booked, start="2026-10-23", expect_traffic=False, **rule)


def stragglers(job, seed, **rule):
    """A third of the rows come days late. Meanwhile lines break, a source fails, and people close findings."""
    dice = random.Random(seed)
    sent, booked, _ = traffic(dice, dice.choices(FAULTS + HARMLESS + ("missing",) * 5, k=120))
    configure(job, **rule)
    turns = {side: [dice.choice([0] * 8 + [1, 2, 4, 5]) for _ in rows] for side, rows in enumerate((sent, booked))}
    seen = []
    for turn in range(6):
        for side, (name, rows) in enumerate((("sent", sent), ("booked", booked))):
            due = [row for row, own in zip(rows, turns[side], strict=True) if (own if row[1] else 0) == turn]
            write(job, f"{name}-{turn}.csv", due)
        if turn == 1:
            job.append("booked-1.csv", f"K{dice.randrange(120)},2026-10-24 10:00,much,B,€")
        if turn == 2:
            (job.folder / "booked-9.csv").symlink_to("an unmounted share")
        if turn == 3:
            (job.folder / "booked-9.csv").unlink()
            write(job, "booked-9.csv", [])
            closed = dice.sample(job.list("findings", "id"), 4)
            job.recon("close", *closed, "--reason", "agreed")
        if turn == 4:
            job.recon("reopen", closed[0], "--reason", "not agreed")
            job.sent(f"K1,{booked[0][0].isoformat()},1,B,€", more=COLUMNS, file="booked-2.csv")
        job.run(at=(NIGHTS[-1] + timedelta(minutes=turn)).isoformat())
        states = job.list("findings", "id state day first_day last_day file line", "--state", "all")
        seen.append(
            (job.figures(), states, job.list("queue", "key attempts action"), [detail for _, detail in details(job)])
        )
    return seen


@pytest.mark.parametrize("seed", range(int(os.environ.get("RECON_EXAMPLES", "3"))))
def test_changed_keys_give_what_whole_days_give(job, twin, monkeypatch, reviews, seed):
    rule = RULES[seed % len(RULES)]
    by_key = stragglers(job, seed, **rule)
    assert sum(bool(each.days_of_keys) for each in reviews) >= 2
    monkeypatch.setattr(review, "CROWDED", 10_000)
    assert by_key == stragglers(twin, seed, **rule)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_late_booking_has_only_the_changed_keys_looked_at(job, request, reviews, database):
    if database == "postgresql":
        job.configure({"database": request.getfixturevalue("postgres").new_database()})
    job.sent(f"LATE,{T},1", f"LOST,{T},2", f"AGAIN,{T},3")
    job.booked()
    job.run()
    job.append("booked.csv", f"LATE,{T},1")
    job.append("sent.csv", f"AGAIN,{DAY} 15:00,3")
    job.run()
    assert reviews[-1].keys == {"LATE", "AGAIN"}
    assert job.findings() == [("AGAIN", "missing"), ("LOST", "missing")]
    assert sorted(job.list("queue", "key attempts")) == [("AGAIN", 2), ("LOST", 1)]
    assert job.day("sent booked missing attempts") == (3, 1, 2, 4)


def test_resends_and_decisions_give_what_whole_days_give(job, twin, monkeypatch, reviews):
    sent_at = ago(days=3)

    def after_resends(each):
        with Receiver(each) as receiver:
            retry = {"waits": ["0s"], "give_up_after": "7d"}
            sent = {"status": "http", "payload": "body"}
            each.configure(sent=sent, retry=retry, resend={"url": receiver.url}, expect_traffic=False)
            keys = "BOOKED", "REFUSED", "CLOSED", "LATE", "LOST"
            each.sent(*(f"{key},{sent_at},1,504,order" for key in keys), more="http,body")
            each.run(at=None)
            ids = dict(each.list("queue", "key id"))
            each.recon("close", ids["CLOSED"], "--reason", "cancelled")
            each.append("booked.csv", f"LATE,{sent_at},1")
            for key, code in ("BOOKED", 201), ("REFUSED", 400):
                receiver.reply = code, "", {}
                each.recon("confirm", ids[key], "--reason", "never applied")
                each.recon("resend", "--apply")
        assert receiver.keys == ["BOOKED", "REFUSED"]
        assert each.list("queue", "key attempts action") == [("LOST", 1, "decide"), ("REFUSED", 2, "check")]
        days = each.list("days", "day status sent booked missing attempts", "--day", each.list("findings", "day")[0])
        return days, each.list("findings", "key kind state attempts", "--state", "all")

    by_key = after_resends(job)
    assert [each.keys for each in reviews if each.days_of_keys] == [{"LATE"}, {"BOOKED"}, {"REFUSED"}]
    monkeypatch.setattr(review, "CROWDED", 10_000)
    assert by_key == after_resends(twin)


def test_a_record_without_a_key_has_its_whole_day_looked_at(job, reviews):
    job.sent(f"LOST,{T},2")
    job.booked()
    job.run()
    job.append("booked.csv", f",{T},1")
    job.run()
    assert not reviews[-1].days_of_keys
    assert job.findings() == [("LOST", "missing"), (None, "no_key")]


def test_a_key_that_is_only_spelled_anew_is_looked_at(job, twin, reviews):
    def queue_after(each, *keys):
        each.configure(sent={"key_strip_zeros": True}, booked={"key_strip_zeros": True})
        each.booked(f"1,{T},1")
        for key in keys:
            each.sent(f"1,{T},1", f"{key},{T},1")
            each.run()
        with read_only(config := load(each.folder / "recon.toml")) as workspace:
            return [message.wire_key for message in queue.messages_of(workspace.ledger, config.interface[0].id)]

    assert queue_after(job, "07", "007") == queue_after(twin, "007") == ["007"]


def test_keys_wait_at_once_when_the_finding_of_their_unreadable_lines_opens_again(job, reviews):
    job.sent(f"OLD,{T},1", f"NEW,{T},1", f"LOST,{T},1", f"FINE,{T},1")
    job.booked(f"FINE,{T},1", *(f"{key},2026-06-02 10:00,much" for key in (*range(SAMPLES_PER_FILE), "OLD")))
    job.run()
    job.recon("close", "--kind", "unreadable", "--reason", "test data")
    job.run()
    assert job.day("missing pending") == (3, 0)
    job.append("booked.csv", "NEW,2026-06-02 11:00,much")
    job.run()
    assert reviews[-1].keys == {"OLD", "NEW"}
    assert job.day("missing pending") == (1, 2)
    assert job.list("queue", "key") == ["LOST"]
