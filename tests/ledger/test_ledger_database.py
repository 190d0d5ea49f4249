"""The `database` setting: PostgreSQL as the ledger, and a database that is not ours."""

import sqlite3
from contextlib import closing

from harness import T


def work_two_nights(job):
    """Awkward text, a decision, a late booking, and every command that writes to the ledger."""
    job.sent(f"A,{T},1,200", f"B%s,{T},2.5,504", f"C,{T},x\0,200", f",{T},1,200", f"D,{T},1,200", more="http")
    job.booked(f"A,{T},1", f"A,{T},1")
    run = job.run()
    assert run.status == 3, run.output
    for decision in (("assign", "--to", "ops"), ("comment", "--text", "seen")):
        job.recon(*decision, "--kind", "duplicate")
    assert job.list("findings", "assignee", "--kind", "duplicate") == ["ops"]
    assert "Dry run" in job.recon("close", "--kind", "duplicate", "--reason", "known", "--dry-run").output
    outcome = job.recon("close", "--kind", "duplicate", "--reason", "known")
    assert outcome.status == 0, outcome.output
    job.append("booked.csv", f"D,{T},1")
    run = job.run(at="2026-06-04T06:00")
    assert run.status == 3, run.output
    for command in ("audit --month 2026-06", "report", "prune --before 2026-06-02 --apply", "ack --interface orders"):
        outcome = job.recon(*command.split())
        assert outcome.status == 0, outcome.output


def test_a_postgresql_ledger_gives_the_same_as_sqlite(job, twin, postgres):
    job.configure({"database": postgres.new_database()}, sent={"status": "http"})
    twin.configure(sent={"status": "http"})
    work_two_nights(job)
    work_two_nights(twin)
    assert job.figures() == twin.figures()
    assert job.list("alerts", "id summary") == twin.list("alerts", "id summary")


def test_a_postgresql_ledger_holds_the_lock_across_machines(job, twin, postgres):
    from recon.config.load import load
    from recon.workspace import writing

    url = postgres.new_database()
    for each in (job, twin):
        each.configure({"database": url})
    with writing(load(twin.folder / "recon.toml")):
        run = job.run()
    assert run.status == 3, run.output
    assert "holds the lock" in run.output


def test_one_connection_to_postgresql_is_enough(job, postgres):
    postgres.execute("create role frugal login connection limit 1", "create database frugal owner frugal")
    job.configure({"database": postgres.url.replace("admin@", "frugal@") + "/frugal"})
    job.sent(f"LOST,{T},1", f"A,{T},1")
    job.booked(f"A,{T},1")
    run = job.run()
    assert run.status == 1, run.output
    assert "LOST" in job.page("index.json")


def test_a_database_with_other_tables_is_not_taken_over(job):
    with closing(sqlite3.connect(job.folder / "app.sqlite")) as other:
        other.execute("create table runs (distance)")
    job.configure({"database": "sqlite:///app.sqlite"})
    run = job.run()
    assert "already has a table `runs`" in run.output
