"""Looking again only at a crowded day's changed keys leaves the ledger as looking at all of them would."""

import random
from datetime import timedelta

import pytest
from harness import DAY, T
from test_planted_faults import COLUMNS, FAULTS, HARMLESS, NIGHTS, configure, details, traffic, write

from recon.config.load import load
from recon.ledger import queue, results
from recon.match import review
from recon.read.parse.events import SAMPLES_PER_FILE
from recon.workspace import read_only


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


def stragglers(job, seed, **top):
    """A third of the rows come days late. Meanwhile lines break, findings are closed and a file is withdrawn."""
    dice = random.Random(seed)
    sent, booked, _ = traffic(dice, dice.choices(FAULTS + HARMLESS + ("missing",) * 5, k=120))
    configure(job, **top)
    turns = {side: [dice.choice([0] * 6 + [1, 2, 3]) for _ in rows] for side, rows in enumerate((sent, booked))}
    seen = []
    for turn in range(5):
        for side, (name, rows) in enumerate((("sent", sent), ("booked", booked))):
            due = [row for row, own in zip(rows, turns[side], strict=True) if (own if row[1] else 0) == turn]
            write(job, f"{name}-{turn}.csv", due)
        if turn == 1:
            job.append("booked-1.csv", f"K{dice.randrange(120)},2026-10-24 10:00,much,B,€")
        if turn == 3:
            for finding in dice.sample(job.list("findings", "id"), 4):
                job.recon("close", finding, "--reason", "agreed")
        if turn == 4:
            job.sent(f"K1,{booked[0][0].isoformat()},1,B,€", more=COLUMNS, file="booked-2.csv")
        job.run(at=(NIGHTS[-1] + timedelta(minutes=turn)).isoformat())
        states = job.list("findings", "id state day first_day last_day file line", "--state", "all")
        seen.append((job.figures(), states, [detail for _, detail in details(job)]))
    return seen


@pytest.mark.parametrize("seed", range(2))
def test_changed_keys_give_what_whole_days_give(job, twin, monkeypatch, reviews, seed):
    by_key = stragglers(job, seed)
    assert sum(bool(each.days_of_keys) for each in reviews) >= 2
    monkeypatch.setattr(review, "CROWDED", 10_000)
    assert by_key == stragglers(twin, seed)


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
