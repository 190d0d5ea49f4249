"""A closing and a double booking outlast ids, settings and events, and cover no more than was seen."""

import sqlite3
from contextlib import closing

import pytest
from harness import DAY, T

NOON, EVENING = f"{DAY}T15:00", f"{DAY}T18:00"
RETRY = {"dedupe_retention": "24h"}
SENT = {"status": "http", "payload": "body"}
BOOKED = {"status": "status", "statuses": {"booked": ["ok"], "reversal": ["undo"]}}


def close(job, *keys):
    ids = [id_ for id_, key in job.list("queue", "id key") if key in keys]
    assert job.recon("close", *ids, "--reason", "entered by hand").status == 0
    return ids


def actions(job):
    return dict(job.list("queue", "key action"))


@pytest.mark.parametrize("way", ["once", "sum", "latest", "uncounted", "pruned"])
def test_a_closed_loss_opens_for_other_content_or_a_success(job, way):
    job.configure(sent=SENT, match=way if way in ("sum", "latest") else "once", expect_traffic=False)
    again = {"RETRIED": "1,503,a", "SUCCESS": "1,200,a", "VALUE": "2,503,a", "BODY": "1,503,b"}
    rows = [f"{key},{T},1,503,a" for key in again]
    job.sent(*rows, f"TWICE,{T},1,200,a", f"QUIET,{T},1,200,a", more="http,body")
    job.booked()
    job.run()
    close(job, *again, "TWICE", "QUIET")
    if way == "uncounted":  # as by release 0.2.0
        with closing(sqlite3.connect(next(job.folder.rglob("*.sqlite*")))) as ledger, ledger:
            ledger.execute("update findings set sendings = null, succeeded_at = null")
    if way == "pruned":
        assert job.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    rows = [f"{key},2026-06-04 10:00,{rest}" for key, rest in (again | {"TWICE": "1,200,a"}).items()]
    job.sent(*rows, more="http,body", file="sent2.csv")
    job.run(at="2026-06-06T06:00")
    unknowable = {"BODY"} if way == "pruned" else set()
    assert set(job.list("findings", "key")) == {"SUCCESS", "VALUE", "BODY", "TWICE"} - unknowable


def test_a_closed_reversal_opens_when_it_is_sent_again_and_lost(job):
    job.configure(booked=BOOKED)
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1,ok", f"A,{DAY} 11:00,1,undo", more="status")
    job.run()
    job.recon("close", "--kind", "reversed", "--reason", "it will be sent again")
    job.append("sent.csv", "A,2026-06-03 07:00,1")
    job.run(at="2026-06-05T06:00")
    assert job.findings() == [("A", "reversed")]


@pytest.mark.parametrize(
    ("settings", "late", "key", "other"),
    [
        ({"sent": SENT | {"key_strip_zeros": True}}, None, "42", "43"),
        ({"sent": SENT | {"key": "body"}}, None, "a", "b"),
        ({"sent": SENT, "key_reuse_after": "2d"}, None, None, "043"),
        ({"sent": SENT, "match": "latest"}, None, None, "043"),
        ({"sent": SENT | {"key_strip_zeros": True}}, f"42,{DAY} 09:00,1,504,a", "42", "43"),
        ({"sent": SENT, "name": "renamed"}, None, "042", "043"),
        ({"sent": SENT}, f"042,{DAY} 10:30,1,200,a\n042,{DAY} 11:00,1,504,a", "042", "043"),
    ],
)
def test_a_closed_message_is_never_to_be_retried_and_its_neighbour_is(job, settings, late, key, other):
    retry = {"idempotent": True}
    job.configure(sent=SENT, retry=retry)
    job.sent(f"042,{T},1,504,a", f"043,{T},1,504,b", more="http,body")
    job.booked()
    job.run(at=NOON)
    close(job, "042")
    job.configure(retry=retry, **settings)
    if late:
        job.sent(late, more="http,body", file="sent2.csv")
    job.run(at=EVENING)
    assert actions(job) == {other: "retry"} | ({key: "decide"} if key else {})


def test_a_closed_group_calls_off_its_members_until_a_person_reopens_it(job):
    job.configure(sent=SENT, retry=RETRY)
    job.sent(f"A,{T},5,504,a", more="http,body")
    job.booked(f"X,{T},1")
    job.run(at=NOON)
    job.recon("pair", "A", "X", "--reason", "same order")
    job.run(at=NOON)
    (group,) = job.list("findings", "id")
    job.recon("close", group, "--reason", "rest entered by hand")
    job.recon("unpair", "A")
    job.run(at=EVENING)
    assert actions(job) == {"A": "decide"}


def test_reopening_by_hand_undoes_a_closing(job):
    job.configure(sent=SENT, retry=RETRY)
    job.sent(f"A,{T},5,504,a", more="http,body")
    job.booked()
    job.run(at=NOON)
    job.recon("reopen", *close(job, "A"))
    assert actions(job) == {"A": "retry"}


def repeated(job, match, *bookings):
    job.configure(sent=SENT, booked=BOOKED, retry=RETRY | {"idempotent": True}, match=match, expect_traffic=False)
    job.sent(f"D,{T},10,504,d", f"D,{DAY} 10:01,10,200,d", f"A,{DAY} 12:00,10,504,a", more="http,body")
    job.booked(*(f"D,{DAY} 10:0{minute},{rest}" for minute, rest in enumerate(bookings)), more="status")
    job.run(at=NOON)


@pytest.mark.parametrize(
    ("match", "bookings", "action"),
    [
        ("once", ["10,ok", "10,ok", "10,undo"], "decide"),
        ("once", ["10,ok", "10,undo", "10,ok"], "retry"),
        ("sum", ["10,ok", "10,ok", "10,undo"], "decide"),
        ("sum", ["4,ok", "6,ok", "1,ok"], "retry"),
        ("latest", ["10,ok", "10,ok"], "decide"),
        ("latest", ["9,ok", "10,ok"], "retry"),
    ],
)
def test_what_counts_as_a_repeat_that_was_booked_twice(job, match, bookings, action):
    repeated(job, match, *bookings)
    assert actions(job) == {"A": action}


def test_only_trust_lifts_a_double_booking_and_only_that_one(job):
    repeated(job, "once", "10,ok", "10,ok")
    job.recon("close", "--kind", "duplicate", "--reason", "credited")
    job.append("sent.csv", "B,2026-06-03 05:00,1,504,b")
    job.run()
    assert job.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    job.run()
    assert "`recon trust`" in job.rows("queue", "--key", "B")[0]["advice"]
    assert "Dry run" in job.recon("trust", "--reason", "mended", "--dry-run").output
    assert actions(job)["B"] == "decide"
    assert job.recon("trust", "--reason", "mended").status == 0
    job.run("--reread")
    assert actions(job)["B"] == "retry"
    assert job.recon("trust", "--reason", "mended").status == 2
    job.append("sent.csv", "E,2026-06-03 05:00,1,504,e", "E,2026-06-03 05:01,1,200,e")
    job.append("booked.csv", "E,2026-06-03 05:00,1,ok", "E,2026-06-03 05:01,1,ok")
    job.run()
    assert actions(job)["B"] == "decide"


def test_retention_proves_nothing_after_a_gap_in_the_sent_log(job):
    job.configure(sent=SENT, retry=RETRY, start=DAY)
    job.sent(f"A,{T},1,504,a", more="http,body")
    job.booked()
    job.run(at=NOON)
    assert actions(job) == {"A": "retry"}
    job.append("sent.csv", "OLD,2026-05-20 10:00,1,200,backdated")
    job.run(at=EVENING)
    assert actions(job) == {"A": "decide"}
