"""A database as a source: its `query` is bound to the window, and its rows are streamed over a read-only connection."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.config.database import database_url
from recon.config.fields import EPOCH_DIGITS
from recon.config.source import Source
from recon.model.clock import SECOND
from recon.model.message import Message
from recon.model.reasons import SourceError, outside_words
from recon.sources.formats.batch import (
    LONGEST_LINE,
    TOO_LONG,
    Batch,
    BatchBuilder,
    Column,
    Request,
    cell_text,
    concatenated,
    folded,
    payload_text,
    positions_in,
    text_column,
)
from recon.sources.formats.json_records import with_json_column
from recon.sources.formats.sessions import read_only, session
from recon.support.text import first_line

_STANDARD = r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/"""
_MYSQL = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|(?:--(?=\s)|#)[^\n]*|/\*(?!M?!).*?\*/"""
_QUOTED = {
    "postgresql": r"\b[eE]'(?:\\.|''|[^'\\])*'|(?<![\w$])(\$\w*\$).*?\1|" + _STANDARD,
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "sqlite": r"`[^`]*`|\[[^\]]*\]|" + _STANDARD,
    "mssql": r"\[[^\]]*\]|" + _STANDARD,
    "oracle": r"\b[nN]?[qQ]'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|(\S).*?\1)'|" + _STANDARD,
}
_PARAMETER = r"(?<![:\w\\]):\w+(?![:\w])"  # as SQLAlchemy sees one
_NAME = r"""(?:[^\W\d]\w*|"[^"]+"|`[^`]+`|\[[^\]]+\])"""
_COLUMN = rf"(?<![\w.:])(?P<column>(?:{_NAME}\.)*{_NAME})"
_BOUND = r"(?<![:\w\\]):(?P<bound>since|until)\b"
_COMPARISONS = (
    rf"{_COLUMN}\s+between\s+\S+\s+and\s+{_BOUND}(?!\s*[-+*/|:])",
    rf"{_COLUMN}(?:\s*[<>]=?\s*|\s+between\s+){_BOUND}(?!\s*(?:[+*|:]|-(?!-)|/(?!\*)))",
    rf"{_BOUND}\s*[<>]=?\s*{_COLUMN}(?![\w.]|\s*\()",
)
_YEAR_FIRST = r"%F|%[Yy][^%]*(?:%m[^%]*%d|%j)"

Spelling = Callable[[object], str]  # makes a cell's text

_ROWS_PER_FETCH = 10_000
_BETWEEN_CELLS = " | "
_MYSQL_TIMESTAMP = 7  # the protocol's number of the type
_TOO_SLOW = Message("the query took longer than `timeout`. Raise it, or narrow the query with :since and :until")
_CHANGED = Message("it was written to while it was read without locks. Run again, or let this user write to its folder")


def read(
    request: Request, folder: Path, since: datetime, until: datetime, *, spelling: Spelling | None = None
) -> Iterator[Batch]:
    """A `spelling` holds for every cell, in place of the one that suits its column."""
    return with_json_column(lambda outer: _batches(outer, folder, since, until, spelling), request)


def _batches(
    request: Request, folder: Path, since: datetime, until: datetime, spelling: Spelling | None
) -> Iterator[Batch]:
    url, is_sound = read_only(database_url(request.source.url or "", "url", folder))
    seconds = math.ceil(request.source.timeout / SECOND)
    deadline = time.monotonic() + seconds
    parts: list[Batch] = []
    rows, size, failure = 0, 0, None
    try:
        for columns in _fetches(request, url, seconds, since, until, spelling):
            if time.monotonic() > deadline:
                raise SourceError(_TOO_SLOW)
            parts.append(_batch(request.columns, columns))
            rows += len(parts[-1].lines)
            size += sum(texts.nbytes for texts, _ in columns)
            if rows >= request.chunk_size or size > LONGEST_LINE:
                if not is_sound():
                    break
                yield concatenated(parts)
                parts, rows, size = [], 0, 0
    except SourceError:
        raise
    except Exception as error:  # drivers raise more than their own errors, and none may cost more than its source
        failure = _TOO_SLOW if time.monotonic() >= deadline else outside_words(first_line(error))
    if not is_sound():
        raise SourceError(_CHANGED)
    yield concatenated(parts) if parts else BatchBuilder(request).build()
    if failure:
        raise SourceError(failure)


def _batch(column_names: Sequence[str], columns: Sequence[Column]) -> Batch:
    cells = [texts for texts, _ in columns]
    if sum(texts.nbytes + len(_BETWEEN_CELLS) for texts in cells) > LONGEST_LINE:
        lengths = pc.utf8_length(pc.binary_join_element_wise(*cells, _BETWEEN_CELLS))
        if pc.max(lengths).as_py() > LONGEST_LINE:
            raise SourceError(Message("a row {why}", why=TOO_LONG))
    return Batch(
        dict(zip(column_names, cells, strict=True)),
        pa.nulls(len(cells[0]), pa.int64()),
        lambda row: _BETWEEN_CELLS.join(texts[row].as_py() for texts in cells),
        typed={name: marks for name, (_, marks) in zip(column_names, columns, strict=True) if marks is not None},
    )


def _fetches(
    request: Request, url: sa.URL, seconds: int, since: datetime, until: datetime, spelling: Spelling | None
) -> Iterator[list[Column]]:
    query = _statement(request.source, url.get_backend_name(), since, until)
    payload = folded(request.source.payload or "")
    with ExitStack() as stack:
        connection = stack.enter_context(session(url, seconds))
        driver: Any = connection.connection.driver_connection
        as_text = False
        if connection.dialect.driver == "psycopg":
            from recon.sources.formats import postgres

            postgres.register_loaders(driver)
            as_text = not spelling and driver.info.encoding == "utf-8"
        result = connection.execution_options(stream_results=True).execute(query)
        positions = positions_in(list(result.keys()), request.columns)
        is_mysql = connection.dialect.name in ("mysql", "mariadb")
        aside = cache(lambda: stack.enter_context(session(url, seconds)))  # the first is busy with the rows

        def usual_spelling(name: str, at: int) -> Spelling:
            if is_mysql and result.cursor.description[at][1] == _MYSQL_TIMESTAMP:
                return _timestamp_text(aside(), since.tzinfo or UTC)
            return payload_text if folded(name) == payload else cell_text

        spellings = [spelling or usual_spelling(name, at) for name, at in zip(request.columns, positions, strict=True)]
        size = min(request.chunk_size, _ROWS_PER_FETCH)
        for rows in result.partitions(size):
            cells = list(zip(*rows, strict=True))
            yield [text_column(list(map(spell, cells[at]))) for spell, at in zip(spellings, positions, strict=True)]
            # SQLAlchemy holds no row back after a full fetch. A statement that is no plain query has no named cursor.
            if as_text and len(rows) == size and hasattr(result.cursor, "name"):
                yield from postgres.fetches(result.cursor, size, positions, spellings)
                return


def _timestamp_text(connection: sa.Connection, zone: tzinfo) -> Spelling:
    """MySQL shows a TIMESTAMP in the session's zone, whose rules only the server knows.

    A session in UTC would be simpler, but would shift what the query's own date(), now() and from_unixtime() give.
    """

    @cache
    def shift(quarter: datetime) -> timedelta:
        epoch = connection.scalar(sa.select(sa.func.unix_timestamp(quarter)))
        return datetime.fromtimestamp(int(epoch), UTC).replace(tzinfo=None) - quarter if epoch else timedelta()

    def text(cell: object) -> str:
        if not isinstance(cell, datetime):
            return cell_text(cell)
        to_utc = shift(cell.replace(minute=cell.minute // 15 * 15, second=0, microsecond=0))
        local = (cell + to_utc).replace(tzinfo=UTC).astimezone(zone)
        # Where the zones agree it stays a local time, so that one in the repeated hour is known to be vague.
        return cell_text(cell if local.replace(tzinfo=None) == cell else local)

    return text


# The statement, with `:since` and `:until` bound in the form that their column has.


def names(query: str, backend: str, parameter: str) -> bool:
    """Whether the query uses `:parameter`."""
    return re.search(rf"(?<![:\w\\]):{parameter}\b", _escaped(query, backend)) is not None


def is_bounded_by_time(source: Source, backend: str) -> bool:
    """Whether the query compares `:since` with the `time` column itself, and with no other."""
    query = _escaped(source.query or "", backend)
    found = (each for comparison in _COMPARISONS for each in re.finditer(comparison, query, re.IGNORECASE))
    columns = [each["column"] for each in found if each["bound"] == "since"]
    return bool(columns) and all(_is_time(column, source) for column in columns)


def _is_time(column: str, source: Source) -> bool:
    name = column.rpartition(".")[2].strip('"`[]')
    is_computed = re.search(rf"(?:\bas\s|\))\s*[\"`\[]?{re.escape(name)}\b", source.query or "", re.IGNORECASE)
    return name.casefold() == source.time[0].casefold() and not is_computed


def _statement(source: Source, backend: str, since: datetime, until: datetime) -> sa.TextClause:
    query = _escaped(source.query or "", backend)
    if source.time_format:
        query = _in_columns_form(query, source, backend)
    # SQLAlchemy would not see the parameter in `:since::date`.
    query = re.sub(r"(?<![:\\])(:since|:until)::", r"(\1)::", query)
    bounds: list[sa.BindParameter[object]] = []
    used = re.findall(_PARAMETER, query)
    for name, moment in (("since", since), ("until", until)):
        if f":{name}" in used:
            bounds.append(sa.bindparam(name, moment.replace(tzinfo=None), sa.DateTime()))
        if f":{name}_formatted" in used:
            bounds.append(sa.bindparam(f"{name}_formatted", _formatted(moment, source.time_format or "")))
    return sa.text(query).bindparams(*bounds)


def _escaped(query: str, backend: str) -> str:
    """A colon in a string, a quoted name or a comment begins no parameter."""

    def plain(quoted: re.Match[str]) -> str:
        return re.sub(_PARAMETER, r"\\\g<0>", quoted[0])

    return re.sub(_QUOTED.get(backend, _STANDARD), plain, query, flags=re.DOTALL)


def _in_columns_form(query: str, source: Source, backend: str) -> str:
    """Only where a bound meets a bare column: a query that converts either of them expects a timestamp."""

    def rewritten(found: re.Match[str]) -> str:
        bound = _bound_for(found["column"], f":{found['bound']}", source, backend)
        return query[found.start() : found.start("bound") - 1] + bound + query[found.end("bound") : found.end()]

    for comparison in _COMPARISONS:
        query = re.sub(comparison, rewritten, query, flags=re.IGNORECASE)
    return query


def _bound_for(column: str, bound: str, source: Source, backend: str) -> str:
    time_format, name = source.time_format or "", column.rpartition(".")[2].strip('"`[]')
    is_time = _is_time(column, source)
    if time_format in EPOCH_DIGITS and is_time and backend != "sqlite":
        return f"{bound}_formatted"
    if backend != "sqlite":
        return bound
    if time_format in EPOCH_DIGITS or re.match(_YEAR_FIRST, time_format):
        # SQLite's columns have no time type, and it compares any number with any text without complaint.
        return (
            f"(case when {column} glob '[0-9][0-9][0-9][0-9]-*' then {bound}"
            f" when typeof({column}) = 'text' then cast({bound}_formatted as text)"
            f" else cast({bound}_formatted as numeric) end)"
        )
    if is_time:
        raise SourceError(
            Message(
                "SQLite compares `{name}` as text, and times written as {form} do not sort. Leave {bound} out of"
                " `query`, or compare it with the date rearranged as YYYY-MM-DD",
                name=name,
                form=time_format,
                bound=bound,
            )
        )
    return bound


def _formatted(moment: datetime, time_format: str) -> int | str:
    if time_format in EPOCH_DIGITS:
        return int(moment.timestamp() * 10 ** (6 - EPOCH_DIGITS[time_format]))
    return moment.strftime(time_format)
