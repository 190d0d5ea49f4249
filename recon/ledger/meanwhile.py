"""Work on an SQLite ledger that goes on in a second thread, while the caller does its own."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

# With fewer, queries are short, and two threads would only hand the interpreter to and fro at each row.
MANY_FINDINGS = 200_000


@contextmanager
def flushing_log(connection: sa.Connection) -> Iterator[None]:
    """An outage leaves half a gigabyte in SQLite's log. What reaches the disk now, the commit need not wait for."""
    if connection.dialect.name != "sqlite":
        yield
        return
    with ThreadPoolExecutor(1) as pool:
        flushed = pool.submit(_flush, Path(f"{Path(connection.engine.url.database or '').resolve()}-wal"))
        yield
    flushed.result()  # a system may tell only the first who asks of a failed write


def _flush(log: Path) -> None:
    # Closing a file drops a process's locks on it, but SQLite has none on this one.
    with suppress(FileNotFoundError), log.open("rb") as file:
        os.fsync(file.fileno())


def commit_to_log(connection: sa.Connection) -> None:
    """Commits for good. Copying SQLite's log into the database is left to `copying_log`."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("pragma wal_autocheckpoint = 0")
    connection.commit()


@contextmanager
def copying_log(connection: sa.Connection) -> Iterator[None]:
    with ThreadPoolExecutor(1) as pool:
        if connection.dialect.name == "sqlite":
            pool.submit(_copy_log, connection.engine)  # if it fails, the log stays valid and is copied later
        yield


def _copy_log(engine: sa.Engine) -> None:
    with closing(engine.raw_connection()) as connection:
        connection.cursor().execute("pragma wal_checkpoint(passive)")


@contextmanager
def reading(connection: sa.Connection, read: Callable[[sa.Connection], None]) -> Iterator[None]:
    """Carries out `read`, on a large ledger while the caller goes on. All must be committed, and the lock held."""
    # A server may refuse a second connection: a role has a limit, or its password has expired since.
    if connection.dialect.name != "sqlite" or _findings_in(connection) < MANY_FINDINGS:
        read(connection)
        yield
        return

    def read_apart() -> None:
        with connection.engine.connect() as own:
            read(own)

    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(read_apart)
        yield
    done.result()


def _findings_in(connection: sa.Connection) -> int:
    return connection.exec_driver_sql("select max(rowid) from findings").scalar() or 0
