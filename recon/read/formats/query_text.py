"""A source's `query` as a statement, with `:since` and `:until` bound in the form that their column has."""

import re
from datetime import datetime

import sqlalchemy as sa

from recon.config.source import Source
from recon.config.time_format import EPOCH_DIGITS
from recon.errors import SourceError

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


def names(query: str, backend: str, parameter: str) -> bool:
    return re.search(rf"(?<![:\w\\]):{parameter}\b", _escaped(query, backend)) is not None


def statement(source: Source, backend: str, since: datetime, until: datetime) -> sa.TextClause:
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
    is_computed = re.search(rf"(?:\bas\s|\))\s*[\"`\[]?{re.escape(name)}\b", source.query or "", re.IGNORECASE)
    is_time = name.casefold() == source.time[0].casefold() and not is_computed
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
            f"SQLite compares `{name}` as text, and times written as {time_format} do not sort."
            f" Leave {bound} out of `query`, or compare it with the date rearranged as YYYY-MM-DD"
        )
    return bound


def _formatted(moment: datetime, time_format: str) -> int | str:
    if time_format in EPOCH_DIGITS:
        return int(moment.timestamp() * 10 ** (6 - EPOCH_DIGITS[time_format]))
    return moment.strftime(time_format)
