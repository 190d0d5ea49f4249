"""Rows that are deleted from a table or an export, or corrected in place."""

import sqlite3
from contextlib import closing

import pytest
from harness import DAY

from recon.config.source import Source
from recon.sources.formats.database import is_bounded_by_time

WINDOW = "select * from t where time >= :since"


def row(key, minute, value=1, day=DAY):
    return f"{key},{day} 10:{minute:02},{value}"


A, B, C, D, E = (row(key, minute) for minute, key in enumerate("ABCDE"))


def table(job, *rows):
    """The table now has just these rows: key, time, value, and perhaps doc and state."""
    with closing(sqlite3.connect(job.folder / "erp.db")) as db, db:
        db.execute("create table if not exists t (key, time, value, doc, state)")
        db.execute("delete from t")
        db.executemany("insert into t values (?, ?, ?, ?, ?)", [[*each.split(","), None, None][:5] for each in rows])


def query(text=WINDOW, **settings):
    return {"url": "sqlite:///erp.db", "query": text} | settings


def vanished(*keys):
    return [(key, "vanished") for key in keys]


def test_a_deleted_row_still_counts_and_is_a_finding_until_it_is_back(job):
    job.configure(booked=query())
    job.sent(A, B)
    table(job, A, B)
    job.run()
    table(job)
    assert job.run("--dry-run").status == 1
    assert job.findings() == []
    assert job.run("--from", "2026-06-02").status == 0
    assert job.run().status == 1
    assert job.findings() == vanished("A", "B")
    assert job.day("booked vanished status") == (2, 2, "difference")
    assert job.list("days", "vanished", "--day", DAY, "--by", "type") == [2]
    assert job.rows("queue") == []
    figures = job.figures()
    job.run()
    assert job.figures() == figures
    table(job, A, row("B", 30))  # B is entered again
    assert job.run().status == 0
    assert job.day("booked vanished") == (2, 0)
    assert job.run(at="2026-07-20T06:00").status == 0  # both have left the window


@pytest.mark.parametrize(("snapshot", "findings"), [(True, [("B", "missing")]), (False, [])])
def test_snapshot_decides_what_a_deletion_means(job, snapshot, findings):
    job.sent(A, B, C)
    job.booked(A, B, C)
    job.run()
    job.booked(A, C)
    job.run()
    assert job.list("findings", "key kind file line") == [("B", "vanished", "booked.csv", 3)]
    job.configure(booked={"snapshot": snapshot})
    job.run()
    assert job.findings() == findings


def test_a_row_that_was_set_aside_before_is_asked_for_again(job):
    """As release 0.2.0 left such rows."""
    job.configure(booked=query(snapshot=False))
    job.sent(A, B)
    for rows in ((A, row("B", 1, 9)), (B,)):
        table(job, *rows)
        job.run()
    assert job.findings() == [("B", "duplicate")]
    job.configure(booked=query())
    job.run()
    assert job.findings() == vanished("A")


def test_snapshot_false_reads_nothing_again():
    settings = {"path": "booked*", "key": "key", "time": "time"}
    assert Source(**settings, snapshot=False).rules_hash() == Source(**settings).rules_hash()


def test_corrections_replace_and_each_further_loss_is_found(job):
    job.configure(booked=query(id="doc", status="state", statuses={"booked": "53", "waiting": "64"}))
    job.sent(*(row(key, 0) for key in ("value", "earlier", "status", "other", "twice", "no_id")))
    twice = f"{row('twice', 1)},,53"
    old = [f"{row('value', 1, 9)},1,53", f"{row('earlier', 9, 9)},2,53", f"{row('status', 1)},,64"]
    table(job, *old, f"{row('other', 1)},4,53", twice, twice, f"{row('no_id', 1, 9)},,53")
    job.run()
    new = [f"{row('value', 1)},1,53", f"{row('earlier', 1)},2,53", f"{row('status', 2)},,53"]
    new += [f"{row('other', 1)},5,53", f"{row('no_id', 1)},,53"]
    table(job, *new, twice)
    job.run()
    assert job.list("findings", "key kind bookings") == [
        ("other", "duplicate", 2),
        ("other", "vanished", 1),
        ("twice", "duplicate", 2),
        ("twice", "vanished", 1),
    ]
    job.recon("close", *job.list("findings", "id"), "--reason", "known")
    assert job.run().status == 0
    table(job, *new)
    job.run()
    assert job.list("findings", "key kind bookings") == [("twice", "vanished", 2)]


def test_an_export_s_ends_and_other_files_explain_what_it_lacks(job):
    job.sent(A, B, C, D, E)
    job.booked(A, B, C, D, E)
    job.run()
    job.booked(B, D)  # A has rolled off, C has moved, and E may not be written yet
    job.booked(C, file="booked-old.csv")
    assert job.run().status == 0
    job.remove("booked-old.csv")
    job.append("sent.csv", row("F", 9))
    job.append("booked.csv", row("F", 9))
    job.run()
    assert job.findings() == vanished("E")


@pytest.mark.parametrize("end", [b"\xff\n", b"B,2026-0"])
def test_nothing_has_left_a_half_written_export(job, end):
    job.sent(A, B, C, D)
    job.booked(A, B, C, D)
    job.run()
    job.write("booked.csv", f"key,time,value\n{D}\n{A}\n".encode() + end)
    job.run()
    assert "vanished" not in job.list("findings", "kind")
    job.booked(D, A, B)
    job.run()
    assert job.findings("--kind", "vanished") == vanished("C")


def test_under_latest_a_newer_row_is_ordinary_and_a_deleted_key_is_not(job):
    job.configure(booked=query(), match="latest")
    job.sent(A, B, row("A", 10, 2), row("B", 10, 2))
    table(job, A, B)
    job.run()
    table(job, row("A", 11, 2), row("B", 11, 2))
    assert job.run().status == 0
    table(job, row("A", 11, 2))
    job.run()
    assert job.list("findings", "key kind bookings") == [("B", "vanished", 1)]


def test_under_sum_a_deleted_piece_is_found_and_outlasts_prune_and_new_settings(job):
    job.configure(booked=query(), match="sum")
    job.sent(row("A", 0, 5), B)
    table(job, row("A", 1, 2), row("A", 2, 3), B)
    job.run()
    table(job, row("A", 2, 3), B)
    job.run()
    assert job.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    job.configure(booked=query(key_strip_zeros=True), match="sum")
    job.run()
    assert job.list("findings", "key kind booked_value") == [("A", "vanished", "2.00")]


def test_a_sent_row_can_be_corrected_but_not_taken_back(job):
    job.configure(sent=query())
    table(job, row("A", 0, 9), B, C)
    job.booked(A, B)
    job.run()
    table(job, A, row("B", 1, 7))
    run = job.run()
    assert job.findings() == [("B", "value_mismatch"), ("C", "missing")]
    assert "has lost 1 event" in run.output


def test_a_purged_table_and_a_rolling_export_give_no_finding(job):
    export = {"name": "export", "path": "booked*", "key": "key", "time": "time", "value": "value"}
    purged = query(name="table", key="key", time="time", value="value", snapshot=False)
    job.configure(booked=[export, purged])
    nights = {name: [] for name in "XT"}
    for night in range(1, 9):
        for name, rows in nights.items():
            rows += [row(f"{name}{night}-{n}", n, day=f"2026-06-{night:02}") for n in range(3)]
        job.sent(*nights["X"], *nights["T"])
        job.booked(*nights["X"][-7:])
        table(job, *nights["T"][-4:])
        run = job.run(at=f"2026-06-{night + 1:02}T06:00")
        assert run.status == 0, run.output
        assert "has lost" not in run.output


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("t.time between :since and :until", True),
        (":since <= time", True),
        ("changed >= :since", False),
        ("time >= :since and changed >= :since", False),
        ("time < :until", False),
    ],
)
def test_only_the_time_column_itself_makes_a_window_certain(where, expected):
    source = Source(**query(f"select * from t where {where}"), key="key", time="time")
    assert is_bounded_by_time(source, "sqlite") is expected


def test_an_export_s_first_and_last_row_can_be_corrected(job):
    job.sent(A, B, C)
    job.booked(row("A", 0, 9), B, row("C", 2, 9))
    job.run()
    job.booked(A, B, C)
    assert job.run().status == 0
    job.booked(B, C, row("A", 9))  # at another time, it is a second booking
    job.run()
    assert job.findings() == [("A", "duplicate")]
