"""Tables as sources, on real servers."""

import socket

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
    for _ in range(2):
        run = job.run()
        assert run.status == 0, run.output
    day = job.day_row()
    assert day["booked"] == 1
    assert day["booked_value"] == "1.234"


def test_a_late_commit_is_found(job, table):
    job.configure(booked=table.source())
    job.sent(f"A,{T},1", f"B,{T},1")
    table.execute(row("B", at=f"{DAY} 11:00:00"))
    with table.engine.begin() as slow:
        slow.execute(sa.text(row("A")))
        job.run()
        assert job.findings() == [("A", "missing")]
    run = job.run(at="2026-06-10T06:00")
    assert run.status == 0, run.output
    assert job.day("booked") == 2


def test_a_deleted_row_stays_booked(job, table):
    job.configure(booked=table.source())
    job.sent(f"A,{T},1")
    table.execute(row("A"))
    job.run()
    table.execute("delete from inbox")
    run = job.run(at="2026-06-10T06:00")
    assert run.status == 0, run.output
    assert job.day("booked") == 1


def test_a_snapshot_replaces_the_window(job, table):
    job.configure(booked=table.source(snapshot=True))
    job.sent(f"A,{T},2")
    table.execute(row("A"))
    run = job.run()
    assert run.status == 1, run.output
    table.execute("update inbox set total = 2")
    run = job.run()
    assert run.status == 0, run.output


def test_a_source_is_read_only(job, table):
    table.execute(row("A"))
    job.configure(booked=table.source(query="delete from inbox returning *"))
    job.sent()
    run = job.run()
    assert "booked FAILED" in run.output
    assert table.execute("select count(*) from inbox") == [(1,)]


def test_an_absent_sqlite_file_is_not_created(job):
    job.configure(booked={"url": "sqlite:///erp.sqlite", "query": "select 1"})
    job.sent()
    run = job.run()
    assert run.status == 3, run.output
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
    run = job.run()
    assert run.status == 3, run.output
    lines = job.lines("booked")
    assert lines.state == "failed"
    assert 0 < lines.total < 30_000
    assert job.findings() == []
    table.execute(view.format(1))
    run = job.run()
    assert run.status == 0, run.output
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
    assert run.status == 3, run.output
    assert "booked FAILED" in run.output
    assert "time" in run.output


def test_a_slow_query_is_not_held_to_the_connect_time_out(job, mariadb):
    query = f"select 'A' as `key`, '{T}' as time, sleep(2) as value"
    job.configure(booked={"url": mariadb.new_database() + "?connect_timeout=1", "query": query})
    job.sent(f"A,{T},0")
    run = job.run()
    assert run.status == 0, run.output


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
        assert run.status == status, run.output
        shown += run.output + job.recon("preview").output + job.recon("sources").output
    stored = b"".join(path.read_bytes() for path in job.folder.rglob("*") if path.is_file())
    assert b"s3cr3t" not in stored + shown.encode()


def test_an_edited_query_keeps_the_rows_that_the_receiver_had_purged(job, table):
    job.configure(booked=table.source())
    job.sent(f"A,{T},1")
    for statement in (row("A"), "delete from inbox"):
        table.execute(statement)
        job.run()
    job.configure(booked=table.source(query=QUERY.replace("select", "SELECT")))
    run = job.run()
    assert run.status == 0, run.output
