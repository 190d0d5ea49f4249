"""A side that is given as URL#TABLE. Its password is used, and never shown."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from recon.commands.init.sample import QUERY_SECONDS, Place, Sample, Setting, read_sample
from recon.config.database import database_name, database_url
from recon.errors import UsageError
from recon.model.vocabulary import Side
from recon.sources.formats.batch import Typed
from recon.sources.formats.sessions import read_only, session
from recon.support.text import first_line, remember_secret, without_secrets

_SECRET = re.compile(
    r"(^[^:]*://[^:/]*:)(.+)(?=@)|([?&;][^=&]*(?:pass|pwd|secret|token|odbc_connect)[^=&]*=)([^&]+)", re.IGNORECASE
)


def table_sample(given: str) -> Sample:
    url, _, table = given.rpartition("#")
    if not url or not re.fullmatch(r"[\w.$ -]+", table):
        raise UsageError(
            "name a table after the database, as in sqlite:///erp.db#orders. Of a remote file, name a copy"
        )
    for found in _SECRET.finditer(url):
        remember_secret(found[2] or found[4])
    # Errors leave the table out: where none was named, it is the end of a password with a #.
    label = without_secrets(database_name(url, "database"))
    schema, _, name = table.rpartition(".")
    address, _ = read_only(database_url(url, "url", Path.cwd()))
    try:
        with session(address, QUERY_SECONDS) as connection:
            inspector, quote = sa.inspect(connection), connection.dialect.identifier_preparer.quote
            if not inspector.has_table(name, schema or None):
                raise UsageError(f"there is no such table. It has: {', '.join(inspector.get_table_names()[:50])}")
            names = [column["name"] for column in inspector.get_columns(name, schema or None)]
            primary = tuple(inspector.get_pk_constraint(name, schema or None)["constrained_columns"])
    except Exception as error:  # drivers raise more than their own errors
        raise UsageError(f"{label}: {first_line(error)}") from None
    place = Place(f"{label}#{table}", url=url, table=".".join(map(quote, table.split("."))), primary_key=primary)
    return read_sample(place, [Setting("query", f"select * from {place.table}")], names)


def quoted(place: Place, name: str) -> str:
    return database_url(place.url, "url", Path.cwd()).get_dialect()().identifier_preparer.quote(name)


def query(sample: Sample, columns: Sequence[str], time: str, time_format: str | None) -> Setting:
    """With `:since`, where the database can compare the column with it."""
    place, cells = sample.place, [cell for cell in sample.columns.get(time, []) if cell]
    text = f"select {', '.join(quoted(place, name) for name in columns) or '*'} from {place.table}"
    if (time_format or "").startswith("epoch"):
        sorts = True
    elif place.url.startswith("sqlite"):
        sorts = time_format.startswith("%Y") if time_format else all(re.match(r"\d{4}-", cell) for cell in cells)
    else:
        sorts = not time_format and all(isinstance(cell, Typed) for cell in cells)
    if cells and sorts:
        return Setting("query", f"{text} where {quoted(place, time)} >= :since")
    return Setting("query", text, "its times are text, so every run reads the whole table. Compare them with :since")


def url_setting(place: Place, side: Side, folder: Path) -> Setting:
    variables: list[str] = []

    def hidden(found: re.Match[str]) -> str:
        if re.fullmatch(r"\$\{\w+\}", found[2] or found[4]):
            return found[0]
        variables.append(f"{side.upper()}_PASSWORD{'_' + str(len(variables) + 1) if variables else ''}")
        return f"{found[1] or found[3]}${{{variables[-1]}}}"

    url = _SECRET.sub(hidden, place.url)
    if file := re.fullmatch(r"sqlite:///([^/$][^?]*)", url):
        url = f"sqlite:///{os.path.relpath(file[1], folder)}"
    return Setting("url", url, remark=f"set {' and '.join(variables)} in the environment" if variables else "")
