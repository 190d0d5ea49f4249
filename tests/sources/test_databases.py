"""Tables as sources, on real servers."""

import os
import socket
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote
from uuid import UUID
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa
from harness import DAY, MORNING, T
from servers import PASSWORD

from recon.config.source import Source
from recon.model.reasons import SourceError
from recon.sources.first_release import read_as_first_release
from recon.sources.formats import database
from recon.sources.formats.batch import Request
from recon.sources.formats.database import names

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


def insertion(key, value=1, state=53, at=f"{T}:00"):
    return f"insert into inbox values ('{key}', '{at}', {value}, 'd{key}', {state})"


def test_a_row_updated_in_place_is_one_document(job, table):
    job.configure(booked=table.source(id="doc", status="state", statuses=STATUSES))
    job.sent(f"A,{T},1.2340")
    table.execute(insertion("A", 1.234, state=64))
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
    table.execute(insertion("B", at=f"{DAY} 11:00:00"))
    with table.engine.begin() as slow:
        slow.execute(sa.text(insertion("A")))
        job.run()
        assert job.findings() == [("A", "missing")]
    run = job.run(at="2026-06-10T06:00")
    assert run.status == 0, run.output
    assert job.day("booked") == 2


def test_a_deleted_row_stays_booked(job, table):
    job.configure(booked=table.source())
    job.sent(f"A,{T},1")
    table.execute(insertion("A"))
    job.run()
    table.execute("delete from inbox")
    job.run(at="2026-06-10T06:00")
    assert job.findings() == [("A", "vanished")]
    assert job.day("booked") == 1


def test_a_snapshot_replaces_the_window(job, table):
    job.configure(booked=table.source(snapshot=True))
    job.sent(f"A,{T},2")
    table.execute(insertion("A"))
    run = job.run()
    assert run.status == 1, run.output
    table.execute("update inbox set total = 2")
    run = job.run()
    assert run.status == 0, run.output


def test_a_source_is_read_only(job, table):
    table.execute(insertion("A"))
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
@pytest.mark.slow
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
    table.execute(insertion("A"))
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
    job.configure(booked=table.source(snapshot=False))
    job.sent(f"A,{T},1")
    for statement in (insertion("A"), "delete from inbox"):
        table.execute(statement)
        job.run()
    job.configure(booked=table.source(query=QUERY.replace("select", "SELECT"), snapshot=False))
    run = job.run()
    assert run.status == 0, run.output


# What databases and Parquet writers really give.

KEY = UUID("123e4567-e89b-42d3-a456-426614174000")
WINDOW = [datetime(2026, month, 20, tzinfo=ZoneInfo("Europe/Berlin")) for month in (5, 6)]


def settings(url, query, **more):
    return {"url": url, "query": query, "key": "k", "time": "at", "value": None} | more


def source(url, query, **more):
    return Source.model_validate({name: value for name, value in settings(url, query, **more).items() if value})


def batches(url, query, columns="k", **more):
    return database.read(Request(source(url, query, **more), columns.split(), 1), Path(), *WINDOW)


def read(*arguments, **more):
    return [row for batch in batches(*arguments, **more) for row in pa.table(batch.columns).to_pylist()]


def test_postgresql_in_german_and_sql_ascii_as_source_and_ledger(job, postgres):
    postgres.execute("create database old encoding 'SQL_ASCII' template template0")
    postgres.execute("alter database old set datestyle = 'German'")
    url, body = f"{postgres.url}/old", '{"a":10.10,  "ä": 1e2}'
    query = f"""select '{body}'::json body, '"ä"'::json k, '{T}+02'::timestamptz at, 'infinity'::timestamp ends"""
    (row,) = read(url, query, "body k ends", payload="body")
    assert row == {"body": body, "k": "ä", "ends": "infinity"}
    job.configure({"database": url}, booked=settings(url, query))
    job.sent(f"ä,{T},1")
    for _ in range(2):
        assert job.run().status == 0


def test_mysql_timestamps_passwords_and_binary_keys(mariadb):
    url = mariadb.new_database()
    mariadb.execute(
        "create table t (k binary(16), at timestamp, local datetime, epoch bigint)",
        f"insert into t values (x'{KEY.hex}', from_unixtime(1780300800), '{T}', 1780300800)",
        "create user euro@localhost identified by 'ä€'",
        "grant select on *.* to euro@localhost",
        url=url,
    )
    url = url.replace("root@", "euro:ä€@") + "?init_command=set time_zone='-05:00'"
    assert read(url, "select * from t", "k at local") == [{"k": str(KEY), "at": f"{T}:00+02:00", "local": f"{T}:00"}]
    assert read(url, "select * from t where epoch between :since and :until", time="epoch", time_format="epoch_s")


@pytest.mark.parametrize(
    ("server", "query"),
    [
        ("postgres", "select pg_sleep(600) k"),
        ("mariadb", "select sleep(600) k"),
        (None, "with recursive n(i) as (select 1 union all select i from n) select count(*) k from n"),
    ],
)
def test_an_endless_query_times_out(request, tmp_path, server, query):
    (tmp_path / "db").touch()
    url = request.getfixturevalue(server).new_database() if server else f"sqlite:///{tmp_path}/db"
    with pytest.raises(SourceError, match="longer than `timeout`"):
        read(url, query, timeout="1s")


def test_any_error_of_a_driver_fails_only_its_source(job, mariadb):
    job.configure(booked=settings(mariadb.new_database() + "?charset=none", "select 1"))
    job.sent(f"A,{T},1")
    assert "booked FAILED" in job.run().output


@pytest.mark.parametrize(
    ("time_format", "cell", "condition"),
    [
        ("epoch_s", 1780300800, "at >= :since and t.at < :until"),
        ("epoch_ms", "1780300800000", "at between :since and :until"),
        ("%Y%m%d", 20260601, ":since <= at and :until > at"),
        ("epoch_s", 1780300800, "datetime(at, 'unixepoch') between :since and :until"),
        ("epoch_s", 1780300800, "at >= 0 + strftime('%s', :since) and iso < :until"),
    ],
)
def test_sqlite_bounds_have_the_form_of_their_column(tmp_path, time_format, cell, condition):
    with closing(sqlite3.connect(tmp_path / "db")) as db, db:
        db.execute("create table t (k, at, iso)")
        db.execute("insert into t values ('A', ?, ?), ('old', 1, '2001-01-01')", (cell, T))
    assert read(f"sqlite:///{tmp_path}/db", f"select * from t where {condition}", time_format=time_format) == [
        {"k": "A"}
    ]


def test_sqlite_times_that_do_not_sort_are_refused():
    with pytest.raises(SourceError, match="do not sort"):
        read("sqlite:///db", "select * from t where at > :since", time_format="%d.%m.%Y")


def test_a_quoted_colon_is_no_parameter(postgres, mariadb):
    query = "select ' :a \\:b' k, $$it's :c$$ -- isn't :since\n where now() > :until::date - 99999 /* :d */"
    assert read(postgres.new_database(), query) == [{"k": " :a :b"}]
    assert not names(query, "postgresql", "since")
    assert read(mariadb.new_database(), "select 'it\\'s :a' k # :b") == [{"k": "it's :a"}]


@contextmanager
def only_reading(folder):
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


def test_a_wal_database_is_read_without_the_right_to_write_but_not_across_a_change():
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "db"
        with closing(sqlite3.connect(file)) as db:
            db.executescript("pragma journal_mode = wal; create table t (k); insert into t values ('A'), ('B')")
        expected = read(f"sqlite:///{file}", "select * from t")
        with closing(sqlite3.connect(file)) as db:
            db.execute("select * from t").fetchall()  # the last to close removes the side files
        with only_reading(file.parent):
            assert read(f"sqlite:///{file}", "select * from t") == expected == [{"k": "A"}, {"k": "B"}]
            begun = batches(f"sqlite:///{file}", "select * from t")
            next(begun)
        with closing(sqlite3.connect(file)) as db:
            db.executescript("insert into t values (zeroblob(9000))")
        with pytest.raises(SourceError, match="written to while"):
            list(begun)


def test_parquet_as_spark_writes_it(job):
    table = {
        "key": pa.array([KEY.bytes], pa.uuid()),
        "time": pa.array([datetime(2026, 5, 31, 22, 30)]),
        "value": pa.array([1234.56], pa.float32()),
    }
    pq.write_table(pa.table(table), job.folder / "sent.parquet", use_deprecated_int96_timestamps=True)
    job.booked(f"{KEY},{T},1234.56")
    assert job.run().status == 0
    assert job.day("sent sent_value") == (1, "1234.56")


def read_as_released(job, monkeypatch, *nights):
    rules_hash, present = Source.rules_hash, database.read

    def first_release(*given, spelling=None):
        return present(*given, spelling=spelling) if spelling else read_as_first_release(*given)

    with monkeypatch.context() as older:
        older.setattr(Source, "rules_hash", lambda own, *rest: rules_hash(own.model_copy(update={"url": None}), *rest))
        older.setattr(database, "read", first_release)
        for night in nights:
            job.run(at=night)


def test_a_payload_archived_in_the_former_spelling_is_replaced_and_a_purged_row_stays(job, postgres, monkeypatch):
    url = postgres.new_database()
    rows = f"insert into t values ('A', '{T}', '[10.10]'), ('B', '{T}', '[10.10]')"
    postgres.execute("create table t (k text, at timestamp, body json)", rows, url=url)
    job.configure(sent=settings(url, "select * from t", payload="body"))
    job.booked(f"A,{T},1")
    read_as_released(job, monkeypatch, MORNING)
    postgres.execute("delete from t where k = 'B'", url=url)
    job.run()
    assert job.findings() == [("B", "missing")]
    assert job.day("attempts") == 2


@pytest.mark.parametrize("nights", [[MORNING], [MORNING, "2026-07-20T06:00", "2026-07-21T06:00"]])
def test_a_row_whose_key_and_time_are_both_spelled_anew_counts_once(job, mariadb, monkeypatch, nights):
    url = mariadb.new_database()
    rows = f"insert into t values (x'{KEY.hex}', from_unixtime(1780300800))"
    mariadb.execute("create table t (k binary(16), at timestamp)", rows, url=url)
    job.configure(booked=settings(f"{url}?init_command=set time_zone='-05:00'", "select * from t where at >= :since"))
    job.sent(f"{KEY},{T},1")
    read_as_released(job, monkeypatch, *nights)
    assert len(job.findings()) == 2
    job.run("--from", DAY, at=nights[-1])
    assert job.findings() == []
    assert job.day("booked") == 1


# PostgreSQL's cells are the same, whether they come as text or by way of Python's objects.

ROWS = 300
MOMENT = "timestamptz '2026-10-24 20:00Z' + i * interval '200 s' + i % 3 * round(i / 7.0, i % 7) * interval '1 s'"
ODD = "(array['infinity', '-infinity', '0044-03-15 BC', '10000-01-01', '0001-01-01', '1880-01-01', '9999-12-31 23:59'])"
CELLS = [
    "repeat('ä ', i % 3)",
    "i::char(5)",
    "md5(i::text)::uuid",
    "(i - 150)::int2",
    "i * 9999999999999999",
    "round((i - 150) / 7e4, i % 30 - 3)",
    "(array['NaN', '1e-30', '-0.00', '1e40'])[i % 5]::numeric",
    "i / 4e0::float8",
    "i % 2 = 0",
    "array[i, 1.10]",
    "to_json(i)",
    "null::timestamptz",
    *(f"({MOMENT})::{kind}" for kind in ("date", "timestamp", "timestamptz")),
    *(f"coalesce({ODD}[i / 30], '2026-06-01')::{kind}" for kind in ("date", "timestamp", "timestamptz")),
]


def every_type(url, chunk_size):
    cells = ", ".join(f"case when i % 11 > 0 then {cell} end c{at}" for at, cell in enumerate(CELLS))
    query = f"select 1 unwanted, {cells} from generate_series(1, {ROWS}) i"
    source = Source.model_validate({"url": url, "query": query, "key": "c0", "time": "c1"})
    request, now = Request(source, [f"c{at}" for at in range(len(CELLS))], chunk_size), datetime.now(UTC)
    return [
        (batch.text(row), [name for name, marks in batch.typed.items() if marks[row].as_py()])
        for batch in database.read(request, Path(), now, now)
        for row in range(len(batch.lines))
    ]


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/St_Johns", "<+02>-02"])
def test_later_fetches_give_what_the_first_would(postgres, zone):
    url = f"{postgres.url}/postgres?options={quote(f'-c timezone={zone}')}"
    in_one_fetch = every_type(url, ROWS + 1)
    assert len(in_one_fetch) == ROWS
    for chunk_size in (13, 100):
        assert every_type(url, chunk_size) == in_one_fetch
