"""Tables as sources, and PostgreSQL as the ledger, on real servers."""

import socket
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from harness import DAY, T
from servers import PASSWORD

QUERY = "select * from inbox where at >= :since and at < :until"
STATUSES = {"booked": "53", "waiting": "64"}


class Table:
    def __init__(self, url):
        self.url = url
        self.engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
        self.execute("create table inbox (ref text, at timestamp, total decimal(12, 3), doc text, state integer)")

    def execute(self, statement):
        with self.engine.begin() as connection:
            result = connection.execute(sa.text(statement))
            return result.all() if result.returns_rows else None

    def source(self, **settings):
        return {"url": self.url, "query": QUERY, "key": "ref", "time": "at", "value": "total"} | settings


@pytest.fixture(params=["sqlite", "postgres", "mariadb"])
def table(request, tmp_path):
    if request.param == "sqlite":
        return Table(f"sqlite:///{tmp_path}/erp.sqlite")
    return Table(request.getfixturevalue(request.param).new_database())


def row(key, value=1, state=53, at=f"{T}:00"):
    return f"insert into inbox values ('{key}', '{at}', {value}, 'd{key}', {state})"


def test_a_row_updated_in_place_is_one_document(job, table):
    job.configure(booked=table.source(id="doc", status="state", statuses=STATUSES))
    job.sent(f"A,{T},1.2340")
    table.execute(row("A", 1.234, state=64))
    job.run()
    assert job.list("queue", "key cause") == [("A", "accepted")]
    table.execute("update inbox set state = 53")
    assert job.run().status == job.run().status == 0
    assert job.day("booked booked_value") == (1, "1.234")


def test_a_late_commit_is_found_and_a_deleted_row_stays(job, table):
    job.configure(booked=table.source())
    job.sent(f"A,{T},1", f"B,{T},1")
    table.execute(row("B", at=f"{DAY} 11:00:00"))
    with table.engine.begin() as slow:
        slow.execute(sa.text(row("A")))
        job.run()
        assert job.findings() == [("A", "missing")]
    table.execute("delete from inbox where ref = 'B'")
    assert job.run(at="2026-06-10T06:00").status == 0
    assert job.day("booked") == 2


def test_a_snapshot_replaces_the_window(job, table):
    job.configure(booked=table.source(snapshot=True))
    job.sent(f"A,{T},2")
    table.execute(row("A"))
    assert job.run().status == 1
    table.execute("update inbox set total = 2")
    assert job.run().status == 0


def test_a_source_is_read_only(job, table):
    table.execute(row("A"))
    job.configure(booked=table.source(query="delete from inbox returning *"))
    job.sent()
    assert "booked FAILED" in job.run()
    assert table.execute("select count(*) from inbox") == [(1,)]


def test_an_absent_sqlite_file_is_not_created(job):
    job.configure(booked={"url": "sqlite:///erp.sqlite", "query": "select 1"})
    job.sent()
    assert job.run().status == 3
    assert not (job.folder / "erp.sqlite").exists()


@pytest.mark.parametrize(
    ("server", "numbers", "hang_up"),
    [
        ("postgres", "generate_series(1, 30000) seq", "pg_terminate_backend(pg_backend_pid())::int"),
        ("mariadb", "seq_1_to_30000", "hang_up()"),
    ],
)
def test_a_connection_lost_mid_read_fails_the_source_and_the_next_run_is_whole(job, request, server, numbers, hang_up):
    table = Table(request.getfixturevalue(server).new_database())
    if server == "mariadb":
        table.execute("create function hang_up() returns int begin kill connection_id(); return 1; end")
    total = "case when seq = 25000 then {} else 1 end"
    view = f"create or replace view v as select seq as ref, '{T}' as at, {total} as total from {numbers}"
    table.execute(view.format(hang_up))
    job.configure({"chunk_size": 1000}, booked=table.source(query="select * from v"))
    job.sent(*(f"{n},{T},1" for n in range(1, 30_001)))
    assert job.run().status == 3
    state, total, *_ = job.lines("booked")
    assert (state, 0 < total < 30_000, job.findings()) == ("failed", True, [])
    table.execute(view.format(1))
    assert job.run().status == 0
    assert job.day("booked") == 30_000


@pytest.mark.parametrize(
    "url", ["postgresql://u:${PW}@{}/db?connect_timeout=2", "mysql://u:${PW}@{}/db?connect_timeout=1"]
)
def test_a_server_that_never_answers_times_out(job, url, monkeypatch):
    monkeypatch.setenv("PW", PASSWORD)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        job.configure(booked={"url": url.replace("{}", f"127.0.0.1:{silent.getsockname()[1]}"), "query": QUERY})
        job.sent(f"A,{T},1")
        run = job.run()
    assert (run.status, "booked FAILED" in run, "time" in run) == (3, True, True)


def test_a_slow_query_is_not_held_to_the_connect_time_out(job, mariadb):
    query = f"select 'A' as `key`, '{T}' as time, sleep(2) as value"
    job.configure(booked={"url": mariadb.new_database() + "?connect_timeout=1", "query": query})
    job.sent(f"A,{T},0")
    assert job.run().status == 0


def test_no_password_reaches_output_or_a_stored_file(job, mariadb, monkeypatch):
    table = Table(mariadb.new_database())
    mariadb.execute(
        f"create user reader@localhost identified by '{PASSWORD}'", "grant select on *.* to reader@localhost"
    )
    table.execute(row("A"))
    job.configure(booked=table.source(url=table.url.replace("root@", "reader:${PW}@")))
    job.sent(f"A,{T},1")
    shown = ""
    for password, status in ((PASSWORD + "x", 3), (PASSWORD, 0)):
        monkeypatch.setenv("PW", password)
        run = job.run()
        assert run.status == status
        shown += run.output + job.recon("preview").output + job.recon("sources").output
    stored = b"".join(path.read_bytes() for path in job.folder.rglob("*") if path.is_file())
    assert b"s3cr3t" not in stored + shown.encode()


def test_a_postgresql_ledger_gives_the_same_as_sqlite(job, twin, postgres):
    job.configure({"database": postgres.new_database()}, sent={"status": "http"})
    twin.configure(sent={"status": "http"})
    for each in (job, twin):
        each.sent(f"A,{T},1,200", f"B%s,{T},2.5,504", f"C,{T},x\0,200", f",{T},1,200", f"D,{T},1,200", more="http")
        each.booked(f"A,{T},1", f"A,{T},1")
        assert each.run().status == 3
        assert each.recon("close", "--kind", "duplicate", "--reason", "known").status == 0
        each.append("booked.csv", f"D,{T},1")
        assert each.run(at="2026-06-04T06:00").status == 3
        for command in (
            "audit --month 2026-06",
            "report",
            "prune --before 2026-06-02 --apply",
            "ack --interface orders",
        ):
            assert each.recon(*command.split()).status == 0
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
    assert (run.status, "holds the lock" in run) == (3, True)


def test_a_database_with_other_tables_is_not_taken_over(job):
    with closing(sqlite3.connect(job.folder / "app.sqlite")) as other:
        other.execute("create table runs (distance)")
    job.configure({"database": "sqlite:///app.sqlite"})
    assert "already has a table `runs`" in job.run()


def test_an_edited_query_keeps_the_rows_that_the_receiver_had_purged(job, table):
    job.configure(booked=table.source())
    job.sent(f"A,{T},1")
    for statement in (row("A"), "delete from inbox"):
        table.execute(statement)
        job.run()
    job.configure(booked=table.source(query=QUERY.replace("select", "SELECT")))
    assert job.run().status == 0
