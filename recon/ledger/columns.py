"""Fetches many rows as columns. The database packs each column as JSON, while Python's other threads go on."""

import json
from functools import lru_cache

import sqlalchemy as sa

from recon.ledger.rows import Query
from recon.model.listed import Columns

_PACKERS = {"sqlite": sa.func.json_group_array, "postgresql": sa.func.json_agg}


def columns_of(connection: sa.Connection, query: Query, **bound: object) -> Columns:
    """The query may give only texts and whole numbers, and less than 1 GB of a column.

    Both databases keep its order, as long as nothing is joined to it or grouped.
    """
    packed = connection.execute(_packed(query, connection.dialect.name), bound).mappings().one()
    return {name: json.loads(text or "[]") for name, text in packed.items()}


@lru_cache
def _packed(query: Query, dialect: str) -> Query:
    pack = _PACKERS[dialect]
    return sa.select(*(sa.cast(pack(column), sa.Text).label(column.name) for column in query.subquery().c))
