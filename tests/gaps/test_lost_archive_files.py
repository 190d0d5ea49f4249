"""A lost archive file is rebuilt from its log, or is a gap."""

import sqlite3
from contextlib import closing

import pytest
from harness import T

from recon.model.vocabulary import Side


def archived(job, side):
    return sorted(job.folder.glob(f"state/archive/*/{side}/*.parquet"))


@pytest.fixture
def doubled(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1", f"B,{T},1", file="booked-1.csv")
    job.booked("A,2026-06-01 11:00,1", file="booked-2.csv")
    job.run()


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"rot")])
def test_the_next_run_rebuilds_it_from_its_log(job, doubled, damage):
    before = job.figures()
    for path in archived(job, "sent") + archived(job, "booked"):
        damage(path)
    run = job.run()
    assert run.status == 1, run
    assert job.figures() == before


@pytest.fixture
def lost(job, doubled):
    """The second booking's log and archive file. Returns what puts each back."""
    kept = {path: path.read_bytes() for path in (job.folder / "booked-2.csv", archived(job, "booked")[1])}
    for path in kept:
        path.unlink()
    return list(kept.items())


def test_without_its_log_it_is_a_gap_and_heals_nothing(job, lost):
    run = job.run()
    assert run.status == 3, run
    assert "It held 1 event of booked-2.csv" in run.output
    assert job.findings() == [("A", "duplicate"), (None, "gap")]


def test_closing_the_gap_heals_nothing_either(job, lost):
    job.run()
    job.recon("close", "--kind", "gap", "--reason", "no backup")
    run = job.run()
    assert run.status == 1, run
    assert job.findings() == [("A", "duplicate")]


@pytest.mark.parametrize("which", [0, 1], ids=["log", "archive file"])
def test_putting_either_back_fills_the_gap(job, lost, which):
    job.run()
    path, content = lost[which]
    path.write_bytes(content)
    job.run()
    assert job.findings() == [("A", "duplicate")]
    assert job.day("booked") == 3


@pytest.mark.parametrize(("deleted", "gaps"), [("nothing", 0), ("A", 1)])
def test_a_table_rebuilds_it_unless_rows_were_deleted(job, read, deleted, gaps):
    job.configure(booked={"url": "sqlite:///erp.db", "query": "select * from t"})
    job.sent(f"A,{T},1", f"B,{T},1")
    with closing(sqlite3.connect(job.folder / "erp.db", isolation_level=None)) as erp:
        erp.execute("create table t (key, time, value)")
        erp.executemany("insert into t values (?, ?, 1)", [("A", T), ("B", T)])
        read()
        erp.execute("delete from t where key = ?", [deleted])
    (events,) = read.archive.catalog.counted(Side.BOOKED)
    read.archive.path(events.segment).unlink()
    night = read()
    assert len(night.gaps) == gaps
    assert night.rows["booked"] == 2 - gaps
