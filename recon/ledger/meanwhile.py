"""Work on an SQLite ledger that goes on in a second thread, while the caller does its own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from recon.support.files import sync_to_disk

S = TypeVar("S")
T = TypeVar("T")

# With fewer, a second connection costs more than it saves.
MANY_FINDINGS = 2000


@contextmanager
def flushing_wal(connection: sa.Connection) -> Iterator[None]:
    """An outage leaves half a gigabyte in SQLite's WAL. What reaches the disk now, the commit need not wait for."""
    if connection.dialect.name != "sqlite":
        yield
        return
    with ThreadPoolExecutor(1) as pool:
        flushed = pool.submit(_flush, Path(f"{Path(connection.engine.url.database or '').resolve()}-wal"))
        yield
    flushed.result()  # a failed write may be reported to one fsync only, so SQLite's own might miss it


def _flush(wal: Path) -> None:
    # Closing a file drops a process's locks on it, but SQLite has none on this one.
    with suppress(FileNotFoundError):
        sync_to_disk(wal)


def commit_to_wal(connection: sa.Connection) -> None:
    """Commits for good. Copying SQLite's WAL into the database is left to `copying_wal`."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("pragma wal_autocheckpoint = 0")
    connection.commit()


@contextmanager
def copying_wal(connection: sa.Connection) -> Iterator[None]:
    with ThreadPoolExecutor(1) as pool:
        if connection.dialect.name == "sqlite":
            pool.submit(_copy_wal, connection.engine)  # if it fails, the WAL stays valid and is copied later
        yield


def _copy_wal(engine: sa.Engine) -> None:
    with closing(engine.raw_connection()) as connection:
        connection.cursor().execute("pragma wal_checkpoint(passive)")


def one_ahead(prepare: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
    """Each item, prepared while the caller stores the one before. There is at least one."""
    ready = prepare(items[0])
    with ThreadPoolExecutor(1) as pool:
        for item in items[1:]:
            following = pool.submit(prepare, item)
            yield ready
            ready = following.result()
    yield ready


def read_ahead(connection: sa.Connection, pool: Executor, read: Callable[[sa.Connection], T]) -> Callable[[], T]:
    """Returns what gives the result, for the caller's own thread. All must be committed, and the lock held."""
    if _is_worth_a_thread(connection):
        return pool.submit(_read_apart, connection.engine, read).result
    return partial(read, connection)


def _is_worth_a_thread(connection: sa.Connection) -> bool:
    # A server may refuse a second connection: a role has a limit, or its password has expired since.
    if connection.dialect.name != "sqlite":
        return False
    return (connection.exec_driver_sql("select max(rowid) from findings").scalar() or 0) >= MANY_FINDINGS


def _read_apart(engine: sa.Engine, read: Callable[[sa.Connection], T]) -> T:
    with engine.connect() as own:
        return read(own)
