"""A database URL from the configuration, for a source or for the ledger."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from recon.config.fields import expanded
from recon.errors import UsageError
from recon.support.text import first_line, remember_secret

_DRIVERS = {"postgresql": "psycopg", "mysql": "pymysql", "mariadb": "pymysql"}
_EXTRAS = {"psycopg": "postgres", "pymysql": "mysql"}
_ACCESS_DENIED = 1045
# A server that stops answering must not hold the lock all night. The URL's own values win.
_DEFAULTS = {
    # Without an encoding, psycopg gives the texts of an SQL_ASCII database as bytes.
    "psycopg": {"connect_timeout": "10", "keepalives_idle": "60", "client_encoding": "utf8"},
    "pymysql": {"connect_timeout": "10"},
}


def database_url(template: str, setting: str, folder: Path) -> sa.URL:
    try:
        url = sa.make_url(expanded(template, setting))
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError(f'`{setting}` is no database URL such as "postgresql://user:${{PASSWORD}}@host/db"') from None
    for secret in (url.password, *url.normalized_query.get("password", ())):
        remember_secret(secret)
    if url.host and "@" in url.host:
        raise UsageError(f"`{setting}`: write an @ in the password as %40, or pass the password as ${{NAME}}")
    if url.drivername in _DRIVERS:
        url = url.set(drivername=f"{url.drivername}+{_DRIVERS[url.drivername]}")
    if url.get_backend_name() == "sqlite":
        return url.set(database=str(folder / (url.database or "")))
    return url.set(query={**_DEFAULTS.get(url.drivername.partition("+")[2], {}), **url.query})


def database_name(template: str, otherwise: str = "query") -> str:
    """For people, without credentials. Variables stay as they are written, since any of them may be a secret."""
    try:
        url = sa.make_url(template)
    except (sa.exc.ArgumentError, ValueError):
        return template if re.fullmatch(r"\$\{\w+\}", template) else otherwise
    name = f"{url.get_backend_name()}://{url.host or ''}{f':{url.port}' if url.port else ''}/{url.database or ''}"
    return otherwise if "@" in name else name  # a stray @ would put part of the password into the host


def database_engine(url: sa.URL, setting: str, read_timeout: int | None = None) -> sa.Engine:
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True)
    except ImportError as error:
        extra = _EXTRAS.get(url.get_driver_name())
        remedy = f"Install recon with its `{extra}` extra" if extra else "Install it"
        raise UsageError(f"`{setting}` needs the driver {error.name}. {remedy}") from None
    except (sa.exc.ArgumentError, ValueError) as error:
        raise UsageError(f"`{setting}`: {first_line(error)}") from None
    if engine.driver == "pymysql":
        sa.event.listen(engine, "do_connect", partial(_connect_mysql, read_timeout))
    return engine


def _connect_mysql(
    read_timeout: int | None, dialect: Any, _record: object, arguments: list[Any], options: dict[str, Any]
) -> Any:
    """PyMySQL waits for the server's greeting as long as for a query, and has no setting for it."""
    options = {"read_timeout": read_timeout} | options
    connect = partial(dialect.connect, *arguments, **options | {"read_timeout": options["connect_timeout"]})
    password = options.get("password", "")
    try:
        connection = connect(password=password.encode(errors="surrogateescape"))
    except dialect.loaded_dbapi.OperationalError as error:
        # The server compares bytes, and a password that was set from a Latin-1 terminal has others.
        if error.args[0] != _ACCESS_DENIED or not "\x7f" < max(password, default="") <= "\xff":
            raise
        connection = connect(password=password.encode("latin-1"))
    connection._read_timeout = options["read_timeout"]
    return connection
