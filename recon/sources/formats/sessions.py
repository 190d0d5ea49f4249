"""A source's connection, as read-only and as bounded in time as each database and driver can make it."""

import os
import socket
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import Any
from urllib.parse import quote

import sqlalchemy as sa

from recon.config.database import database_engine

_LONGEST_WAIT = 2**31 // 1000  # seconds; servers and drivers count milliseconds in 32 bits
_NO_SIDE_FILES = ("SQLITE_READONLY_DIRECTORY", "SQLITE_CANTOPEN")


@contextmanager
def session(url: sa.URL, seconds: int) -> Iterator[sa.Connection]:
    seconds = min(seconds, _LONGEST_WAIT)
    engine = database_engine(url, "url", read_timeout=seconds)
    if options := _connect_options(engine.driver, seconds):
        sa.event.listen(engine, "do_connect", lambda _dialect, _record, _arguments, own: own.update(options | own))
    with ExitStack() as stack:
        stack.callback(engine.dispose)
        connection = stack.enter_context(engine.connect())
        driver: Any = connection.connection.driver_connection
        if engine.driver == "pysqlite":
            stack.enter_context(_after(seconds, driver.interrupt))
        elif engine.driver == "psycopg":
            # `statement_timeout` starts anew with each fetch, and a frozen server does not keep it.
            line = stack.enter_context(socket.socket(fileno=os.dup(driver.fileno())))
            stack.enter_context(_after(seconds, lambda: line.shutdown(socket.SHUT_RDWR)))
        elif engine.driver == "pyodbc":
            driver.timeout = seconds
        elif engine.dialect.name == "oracle":
            driver.call_timeout = seconds * 1000
        for statement in _statements(engine.dialect, seconds):
            connection.exec_driver_sql(statement)
        yield connection


def _connect_options(driver: str, seconds: int) -> dict[str, object]:
    """Without SQL Server's read-only intent, which forbids nothing and may lead to a replica that lags."""
    options: dict[str, dict[str, object]] = {
        "pyodbc": {"readonly": True, "timeout": 10},
        "pymssql": {"login_timeout": 10, "timeout": seconds},
    }
    return options.get(driver, {})


def _statements(dialect: sa.Dialect, seconds: int) -> list[str]:
    """A shorter limit that the server already has stays."""
    if dialect.name == "postgresql":
        return [
            "set transaction read only",
            "set local datestyle = 'ISO'",  # the only style in which psycopg reads a timestamptz
            f"select set_config(name, least(nullif(setting::int, 0), {seconds * 1000})::text, true)"
            " from pg_settings where name = 'statement_timeout'",
        ]
    if dialect.name in ("mysql", "mariadb"):
        is_mariadb = getattr(dialect, "is_mariadb", False)
        name, limit = ("max_statement_time", seconds) if is_mariadb else ("max_execution_time", seconds * 1000)
        return [
            "set session transaction read only",
            f"set session {name} = if(@@{name} > 0 and @@{name} < {limit}, @@{name}, {limit})",
        ]
    return ["set transaction read only"] if dialect.name == "oracle" else []


@contextmanager
def _after(seconds: int, interrupt: Callable[[], None]) -> Iterator[None]:
    def fire() -> None:
        with suppress(OSError, sqlite3.Error):  # it is closed already
            interrupt()

    timer = Timer(seconds, fire)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def read_only(url: sa.URL) -> tuple[sa.URL, Callable[[], bool]]:
    """The URL to open, and a test that what has been read through it so far can be trusted."""
    if url.get_backend_name() != "sqlite":
        return url, lambda: True
    file = Path(url.database or "").resolve()
    url = url.set(database=f"file:{quote(str(file))}").update_query_dict({"mode": "ro", "uri": "true"})
    before = _stamp(file)
    if not _lacks_side_files(file):
        return url, lambda: True
    # Without a -wal file every commit is in the main file. It is read without locks, so it must not change.
    return url.update_query_dict({"immutable": "1"}), lambda: _stamp(file) == before


def _stamp(file: Path) -> tuple[int, ...] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _lacks_side_files(file: Path) -> bool:
    """In WAL mode SQLite needs them even to read, and only a user who may write to the folder can make them."""
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as probe:
            probe.execute("pragma schema_version")
    except sqlite3.Error as error:
        unfinished = any(Path(f"{file}-{suffix}").exists() for suffix in ("wal", "journal"))
        return error.sqlite_errorname in _NO_SIDE_FILES and not unfinished
    return False
