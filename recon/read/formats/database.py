"""A query's rows, streamed over a read-only connection."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from recon.config.database import database_engine, database_url
from recon.errors import SourceError
from recon.read.formats.batch import LONGEST_LINE, TOO_LONG, Batch, BatchBuilder, Request
from recon.read.formats.cells import cell_text
from recon.read.formats.header import positions_in
from recon.read.formats.json_column import with_json_column
from recon.support.safe_text import first_line

_READ_ONLY = {
    "postgresql": "set transaction read only",
    "mysql": "set session transaction read only",
    "mariadb": "set session transaction read only",
}
_ROWS_PER_FETCH = 10_000


def names(query: str, parameter: str) -> bool:
    return re.search(rf"(?<![:\w\\]):{parameter}\b", query) is not None


def read(request: Request, folder: Path, since: datetime, until: datetime) -> Iterator[Batch]:
    return with_json_column(lambda outer: _rows(outer, folder, since, until), request)


def _rows(request: Request, folder: Path, since: datetime, until: datetime) -> Iterator[Batch]:
    # SQLAlchemy would not see the parameter in `:since::date`.
    query = re.sub(r"(?<!:)(:since|:until)::", r"(\1)::", request.source.query or "")
    bounds = [
        sa.bindparam(name, value.replace(tzinfo=None), sa.DateTime())
        for name, value in (("since", since), ("until", until))
        if names(query, name)
    ]
    engine = database_engine(_read_only(database_url(request.source.url or "", "url", folder)), "url")
    builder = BatchBuilder(request)
    try:
        with engine.connect() as connection:
            if statement := _READ_ONLY.get(engine.dialect.name):
                connection.exec_driver_sql(statement)
            result = connection.execution_options(stream_results=True).execute(sa.text(query).bindparams(*bounds))
            positions = positions_in(list(result.keys()), request.columns)
            for rows in result.partitions(min(request.chunk_size, _ROWS_PER_FETCH)):
                for row in rows:
                    cells = [cell_text(row[at]) for at in positions]
                    if len(text := " | ".join(cells)) > LONGEST_LINE:
                        raise SourceError(f"a row {TOO_LONG}")
                    builder.add(cells, None, text)
                if builder.full:
                    yield builder.build()
                    builder = BatchBuilder(request)
    except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
        yield builder.build()
        raise SourceError(first_line(error)) from None
    finally:
        engine.dispose()
    yield builder.build()


def _read_only(url: sa.URL) -> sa.URL:
    if url.get_backend_name() != "sqlite":
        return url
    return url.set(database=f"file:{quote(url.database or '')}").update_query_dict({"mode": "ro", "uri": "true"})
