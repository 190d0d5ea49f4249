"""The parts of a Filter as conditions. Each gives none for what the filter leaves out."""

from collections.abc import Collection
from datetime import date
from typing import Any

import sqlalchemy as sa

from recon.model.keys import BAR_IN_PART
from recon.model.selection import Filter

Conditions = list[sa.ColumnElement[bool]]


def equal(column: sa.Column[Any], value: str | None) -> Conditions:
    return [] if value in (None, "all") else [column == str(value)]


def within_days(column: sa.Column[Any], wanted: Filter) -> Conditions:
    if not (wanted.first_day or wanted.last_day):
        return []
    return [column.between(str(wanted.first_day or date.min), str(wanted.last_day or date.max))]


def with_key(column: sa.Column[Any], key: str | None, spellings: Collection[str]) -> Conditions:
    """`key` is as people see it. `spellings` are the stored keys that it becomes by the interface's key rules."""
    if key is None:
        return []
    return [(sa.func.replace(column, BAR_IN_PART, "|") == key) | column.in_(spellings)]
