"""What databases and Parquet writers really give."""

import os
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from uuid import UUID
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import DAY, MORNING, T

from recon.config.source import Source
from recon.sources.first_release import read_as_first_release
from recon.sources.formats import database
from recon.sources.formats.batch import Request
from recon.sources.formats.database import names, statement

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
    with pytest.raises(database.SourceError, match="longer than `timeout`"):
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
    with pytest.raises(database.SourceError, match="do not sort"):
        statement(
            source("sqlite:///db", "select * from t where at > :since", time_format="%d.%m.%Y"), "sqlite", *WINDOW
        )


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
        with pytest.raises(database.SourceError, match="written to while"):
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
    with monkeypatch.context() as older:
        older.setattr(Source, "rules_hash", lambda own, *rest: rules_hash(own.model_copy(update={"url": None}), *rest))
        older.setattr(
            database,
            "read",
            lambda *given, spelling=None: read_as_first_release(*given) if not spelling else present(*given, spelling),
        )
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
