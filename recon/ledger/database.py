"""Opens the ledger: connection, format version and lock."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from recon.config.database import database_engine, database_url
from recon.config.settings import Config
from recon.errors import Busy, ReconError, UsageError
from recon.ledger import tables
from recon.support.text import first_line

# Oldest first. A test compares this with the migrations, which spares every start the import of Alembic.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008", "0009", "0010", "0011", "0012", "0013")

_ROWS_AT_ONCE = 2000
_ADVISORY_LOCK = 0x7265636F6E
_BUSY = "another recon command holds the lock. Try again when it has finished"


def ledger_url(config: Config) -> sa.URL:
    if not config.database:
        return sa.URL.create("sqlite", database=str(config.resolve(config.state_dir) / "ledger.sqlite"))
    return url_of(config.database, "database", config)


def url_of(template: str, setting: str, config: Config) -> sa.URL:
    url = database_url(template, setting, config.file.parent)
    if url.get_backend_name() not in ("sqlite", "postgresql"):
        raise UsageError(f"`{setting}` must be an SQLite or PostgreSQL URL")
    return url


def is_absent(url: sa.URL) -> bool:
    return url.get_backend_name() == "sqlite" and not Path(url.database or "").exists()


@lru_cache(maxsize=8)
def _engine(url: sa.URL, immutable: bool) -> sa.Engine:
    """It holds no connection. It is kept for its compiled statements, which a server needs for every page."""
    engine = database_engine(url, "database")
    if engine.dialect.name == "sqlite":
        if immutable:
            sa.event.listen(engine, "do_connect", _open_immutable)
        sa.event.listen(engine, "connect", _prepare_sqlite)
        sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("begin"))
    else:
        engine = engine.execution_options(isolation_level="REPEATABLE READ")
        sa.event.listen(engine, "before_cursor_execute", _without_nul, retval=True)
    return engine


@contextmanager
def connected(url: sa.URL, immutable: bool = False) -> Iterator[sa.Connection]:
    engine = _engine(url, immutable)
    if engine.dialect.name == "sqlite":
        Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
    try:
        with engine.connect() as connection:
            yield connection
    except sa.exc.DBAPIError as error:
        place = url.database if engine.dialect.name == "sqlite" else "`database`"
        raise ReconError(f"the ledger ({place}) cannot be used: {first_line(error)}") from error


@contextmanager
def for_reading(url: sa.URL) -> Iterator[sa.Connection]:
    """SQLite needs side files even to read. Where it cannot make them, it reads without locks."""
    file = Path(url.database or "").resolve()  # the side files lie beside a link's target
    if url.get_backend_name() != "sqlite" or os.access(file.parent, os.W_OK) or Path(f"{file}-wal").exists():
        with connected(url) as connection:
            yield connection
        return
    written = file.stat().st_mtime_ns
    with connected(url, immutable=True) as connection:
        yield connection
    if file.stat().st_mtime_ns != written:
        raise ReconError(f"another recon command changed the ledger ({file}) while it was read. Try again")


def _open_immutable(_dialect: object, _record: object, arguments: list[Any], options: dict[str, Any]) -> None:
    arguments[0] = f"{Path(arguments[0]).absolute().as_uri()}?immutable=1"
    options["uri"] = True


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # the driver's own transactions would leave out reads and migrations
    for pragma in (
        "busy_timeout = 10000",
        "page_size = 65536",  # the largest: the WAL is written, checked and copied page by page
        "journal_mode = wal",
        "synchronous = full",
        "cache_size = -16384",  # KiB; with more, scanning and storing a million rows is slower
    ):
        connection.execute(f"pragma {pragma}")


def _without_nul(_connection: object, _cursor: object, statement: str, parameters: Any, *_: object) -> tuple[str, Any]:
    """PostgreSQL's text cannot hold the NUL that a crashed writer leaves in a log."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, str):
            return value.replace("\x00", "\ufffd")
        if isinstance(value, dict):
            return {name: cleaned(each) for name, each in value.items()}
        return type(value)(map(cleaned, value)) if isinstance(value, list | tuple) else value

    return statement, cleaned(parameters)


def stored_revision(connection: sa.Connection) -> str | None:
    """Nothing for an empty database."""
    if not sa.inspect(connection).has_table("recon_version"):
        return None
    revision = connection.exec_driver_sql("select version_num from recon_version").scalar()
    if revision is not None and revision not in REVISIONS:
        raise ReconError(
            f"the ledger has format {revision}, from a newer recon; this one knows {REVISIONS[-1]}. Upgrade recon"
        )
    return revision


def migrate(connection: sa.Connection) -> None:
    revision = stored_revision(connection)
    if revision is None:
        _create(connection)
    elif revision != REVISIONS[-1]:
        from alembic import command

        command.upgrade(alembic_config(connection), "head")


def _create(connection: sa.Connection) -> None:
    """What the migrations would build; a test holds the two equal."""
    if taken := sorted(tables.metadata.tables.keys() & set(sa.inspect(connection).get_table_names())):
        raise UsageError(
            f"`database` already has a table `{taken[0]}`. Give the ledger a database or schema of its own"
        )
    tables.metadata.create_all(connection, checkfirst=False)
    connection.execute(tables.identity.insert(), {"id": uuid4().hex})
    connection.exec_driver_sql("create table recon_version (version_num varchar(32) primary key)")
    connection.exec_driver_sql(f"insert into recon_version values ('{REVISIONS[-1]}')")


@contextmanager
def empty_ledger(scratch: Path) -> Iterator[sa.Connection]:
    with connected(sa.URL.create("sqlite", database=str(scratch / "ledger"))) as connection:
        tables.metadata.create_all(connection)
        yield connection


@contextmanager
def upgraded_view(connection: sa.Connection, scratch: Path) -> Iterator[sa.Connection]:
    """An older ledger in today's format, for a command that only reads. The stored one stays as it is."""
    if connection.dialect.name == "postgresql":
        migrate(connection)  # in a transaction that is never committed
        yield connection
        return
    stored: Any = connection.connection.driver_connection
    with closing(sqlite3.connect(scratch / "upgraded")) as blank:  # only a blank file takes pages of any size
        stored.backup(blank)
    with connected(sa.URL.create("sqlite", database=str(scratch / "upgraded"))) as copy:
        migrate(copy)
        yield copy


def ledger_id(connection: sa.Connection) -> str:
    """It ties the ledger to its archive."""
    return str(connection.execute(sa.select(tables.identity.c.id)).scalar_one())


def renew_id(connection: sa.Connection) -> None:
    """No other copy of this ledger fits the archive afterwards."""
    connection.execute(tables.identity.update().values(id=uuid4().hex, moved_to=None))


def copy(source: sa.Connection, empty: sa.Connection) -> int:
    """Makes a ledger with every row of `source`, but with an id of its own. Returns the number of rows."""
    _create(empty)
    copied = 0
    for table in tables.metadata.sorted_tables:
        if table is tables.identity:
            continue
        with source.execute(sa.select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
            for rows in result.mappings().partitions(_ROWS_AT_ONCE):
                empty.execute(table.insert(), [dict(row) for row in rows])
                copied += len(rows)
        if empty.dialect.name == "postgresql":
            _settle(empty, table)
    return copied


def _settle(connection: sa.Connection, table: sa.Table) -> None:
    """Unlike SQLite, PostgreSQL does not count on from the ids that it was given."""
    if (serial := table.autoincrement_column) is not None:
        counter = sa.func.pg_get_serial_sequence(table.name, serial.name)
        connection.execute(sa.select(sa.func.setval(counter, sa.func.max(serial))))
    connection.exec_driver_sql(f"analyze {table.name}")


def note_moved(connection: sa.Connection, place: str) -> None:
    connection.execute(tables.identity.update().values(moved_to=place))


def require_unmoved(connection: sa.Connection) -> None:
    if place := connection.scalar(sa.select(tables.identity.c.moved_to)):
        raise ReconError(f"`recon move-ledger` has moved this ledger to {place}. Set `database` to that URL")


def alembic_config(connection: sa.Connection) -> Any:
    from alembic.config import Config as AlembicConfig

    settings = AlembicConfig(attributes={"connection": connection})
    settings.set_main_option("script_location", "recon.ledger:migrations")
    return settings


@contextmanager
def locked(url: sa.URL, state_dir: Path, brief: bool = False) -> Iterator[sa.Connection]:
    """The one lock of all commands that write. It ends with the process, however that ends.

    A `brief` holder also keeps the door, at which others wait: a click must not make the night's run fail.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            door = stack.enter_context(FileLock(state_dir / "door.lock", timeout=3 if brief else 60))
            stack.enter_context(FileLock(state_dir / "lock", timeout=0))
            if not brief:
                door.release()
        except Timeout:
            raise Busy(_BUSY) from None
        connection = stack.enter_context(connected(url))
        if connection.dialect.name == "postgresql":
            # On the connection that writes: if it is lost, so is the right to write.
            if not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_ADVISORY_LOCK))):
                raise Busy(_BUSY)
            connection.commit()
        yield connection
