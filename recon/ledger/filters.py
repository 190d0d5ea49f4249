"""The parts of a Filter as conditions. Each gives none for what the filter leaves out."""

import re
from collections.abc import Collection
from datetime import date
from typing import Any

import sqlalchemy as sa

from recon.ledger.tables import findings
from recon.model.clock import SECOND, whole_seconds
from recon.model.incident import REST_PREFIX
from recon.model.keys import AND, BAR_IN_PART, USED_ON
from recon.model.run import Filter

Conditions = list[sa.ColumnElement[bool]]


def equal(column: sa.Column[Any], value: str | None) -> Conditions:
    return [] if value in (None, "all") else [column == str(value)]


def in_incident(incident: str | None) -> Conditions:
    """On findings."""
    rest = sa.func.substr(findings.c.interface_id, 1, REST_PREFIX, type_=sa.Text) + "-" + findings.c.kind
    return [] if incident is None else [sa.func.coalesce(findings.c.incident, rest) == incident]


def within_days(column: sa.Column[Any], wanted: Filter) -> Conditions:
    if not (wanted.first_day or wanted.last_day):
        return []
    return [column.between(str(wanted.first_day or date.min), str(wanted.last_day or date.max))]


def within_times(column: sa.Column[Any], since: int | None, until: int | None) -> Conditions:
    """`until` includes its whole second, since that is how times are shown."""
    chosen = [] if since is None else [column >= since]
    return chosen if until is None else [*chosen, column < whole_seconds(until) + SECOND]


def with_key(column: sa.Column[Any], key: str | None, spellings: Collection[str]) -> Conditions:
    """`key` is as people see it. `spellings` are the stored keys that it becomes by the interface's key rules."""
    if key is None:
        return []
    # Framed like this, a member of a group and any use of a reused key are found as a whole key is.
    framed = AND + sa.func.replace(column, USED_ON, AND + USED_ON, type_=sa.Text) + AND
    shown = sa.func.replace(framed, BAR_IN_PART, "|")
    is_whole_group = sa.and_(column.contains(AND), *(_holds(shown, member) for member in key.split(" + ")))
    return [sa.or_(_holds(shown, key), is_whole_group, *(_holds(framed, each) for each in spellings))]


def with_part(column: sa.Column[Any], text: str) -> sa.ColumnElement[bool]:
    """In any case. A database may know the cases of ASCII alone, so other letters are spelled out."""
    if text.isascii():
        return column.icontains(text, autoescape=True)
    cases = ({each for each in (letter, letter.lower(), letter.upper()) if len(each) == 1} for letter in text)
    return column.regexp_match("".join(f"({'|'.join(map(re.escape, sorted(each)))})" for each in cases))


def _holds(framed: sa.ColumnElement[Any], key: str) -> sa.ColumnElement[bool]:
    """Not `like`, which ignores case in SQLite."""
    return sa.func.replace(framed, f"{AND}{key}{AND}", "") != framed
