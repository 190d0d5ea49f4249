"""`recon move-ledger`, between SQLite and a real PostgreSQL."""

import signal

import pytest
import sqlalchemy as sa
from filelock import FileLock
from harness import T, finished
from interruptions import interrupted

from recon.config.load import load
from recon.ledger import tables
from recon.workspace import read_only

FILE = "sqlite:///moved/ledger.sqlite"


def work(job, database=None):
    job.configure({"database": database})
    job.sent(f"A,{T},1", f"Ö%s,{T},2.5", f"C,{T},3")
    job.booked(f"A,{T},1", f"A,{T},1")
    job.run()
    assert job.recon("comment", "--kind", "missing", "--text", "asked").status == 0
    assert job.recon("close", "--kind", "duplicate", "--reason", "known", "--reopen-on", "2026-07-01").status == 0
    return content(job)


def content(job):
    with read_only(load(job.folder / "recon.toml")) as workspace:
        return {
            name: sorted(map(repr, workspace.ledger.execute(sa.select(table))))
            for name, table in tables.metadata.tables.items()
            if table is not tables.identity
        }


def test_there_and_back_with_every_row(job, postgres):
    before = work(job)
    for day, url in enumerate([postgres.new_database().replace("admin@", "admin:s3cret-word@"), FILE], start=4):
        moved = job.recon("move-ledger", url)
        assert (moved.status, "set `database`" in moved.output) == (0, True), moved
        for command in ("run", "findings", "close --kind missing --reason late", "move-ledger sqlite:///again"):
            refusal = job.recon(*command.split())
            assert (refusal.status, "has moved this ledger" in refusal.output) == (3, True), refusal
            assert "s3cret" not in moved.output + refusal.output
        job.configure({"database": url})
        assert content(job) == before
        assert job.recon("assign", "--kind", "missing", "--to", "ops").status == 0
        assert job.run(at=f"2026-06-0{day}T06:00").status in (1, 3)
        assert len(content(job)["runs"]) == len(before["runs"]) + 1
        before = content(job)
    assert (job.folder / "moved/ledger.sqlite").stat().st_mode & 0o077 == 0


@pytest.mark.slow
@pytest.mark.parametrize("to_postgres", [True, False])
@pytest.mark.parametrize(
    ("point", "outcome"),
    [
        ("executed insert into findings*", "empty"),
        ("executed insert into findings* > committed", "unused copy"),
        ("executed insert into findings* > renamed *format.json", "moved"),
    ],
)
def test_after_a_kill_just_one_ledger_works_and_it_is_whole(job, postgres, to_postgres, point, outcome):
    old, new = (None, postgres.new_database()) if to_postgres else (postgres.new_database(), FILE)
    before = work(job, old)
    assert finished(interrupted(job, point, signal.SIGKILL, "move-ledger", new)).status == -signal.SIGKILL
    working, refused = (new, old) if outcome == "moved" else (old, new)
    job.configure({"database": refused})
    assert job.recon("close", "--kind", "missing", "--reason", "late").status == 3
    job.configure({"database": working})
    assert content(job) == before
    if outcome == "empty":
        assert job.recon("move-ledger", new).status == 0
        job.configure({"database": new})
        assert content(job) == before


def test_a_move_that_is_refused_changes_nothing(job, twin, postgres):
    taken = postgres.new_database()
    before, others = work(job), work(twin, taken)
    for url in (taken, "sqlite:///state/ledger.sqlite"):
        assert "is not empty" in job.recon("move-ledger", url).output
    absent = job.recon("move-ledger", postgres.url.replace("admin@", "admin:s3cret-word@") + "/absent")
    assert (absent.status, "stays where it is" in absent.output, "s3cret" in absent.output) == (3, True, False)
    assert job.recon("move-ledger", "no URL").status == 2
    with FileLock(job.folder / "state/lock"):
        assert "holds the lock" in job.recon("move-ledger", FILE).output
    assert (content(job), content(twin)) == (before, others)


def test_the_refusal_after_a_changed_database_names_the_way(job):
    work(job)
    job.configure({"database": FILE})
    assert "recon move-ledger" in job.run().output
    job.configure()
    assert job.recon("move-ledger", FILE).status == 0
