"""Gives findings and queued messages their ids, and their values the text that the ledger stores."""

from contextlib import closing

import numpy as np
import pyarrow as pa

from recon.model.ids import finding_id
from recon.model.values import decimal_text
from recon.support.arrays import is_constant
from recon.support.duck import Duck, identifier

MANY_ROWS = 2000  # below this, planning a query takes longer than Python does
_ROWS_A_TASK = 2**16  # DuckDB gives each batch to one thread

# model.ids.finding_id
_ID = "left(sha256(concat($interface_id, chr(0), kind, chr(0), key)), 16)"


def ready_to_store(duck: Duck, interface_id: str, rows: pa.Table) -> pa.Table:
    """The id follows from `kind` and `key`. Many rows come in its order, in which the ledger's index grows fastest."""
    values = [column.name for column in rows.schema if pa.types.is_decimal(column.type)]
    given, ready = rows.select(["kind", "key", *values]), rows.drop_columns(values)
    if len(rows) < MANY_ROWS:
        converted = _in_python(interface_id, given)
    else:
        converted = _in_duckdb(duck, interface_id, given)
        ready = _reordered(ready, converted["place"])
    for name in ("id", *values):
        ready = ready.append_column(name, converted[name])
    return ready


def _reordered(rows: pa.Table, places: pa.ChunkedArray) -> pa.Table:
    """Most columns are empty, or the same throughout."""
    return pa.table([each if is_constant(each) else each.take(places) for each in rows.columns], rows.schema)


def _in_python(interface_id: str, rows: pa.Table) -> pa.Table:
    values = rows.to_pydict()
    subjects = zip(values.pop("kind"), values.pop("key"), strict=True)
    texts = {name: list(map(decimal_text, column)) for name, column in values.items()}
    texts["id"] = [finding_id(interface_id, kind, key) for kind, key in subjects]
    return pa.table({name: pa.array(column, pa.string()) for name, column in texts.items()})


def _in_duckdb(duck: Duck, interface_id: str, rows: pa.Table) -> pa.Table:
    texts = [_as_text(column) for column in rows.schema if pa.types.is_decimal(column.type)]
    with closing(duck.session()) as session:
        session.register("given", pa.Table.from_batches(_numbered(rows).to_batches(_ROWS_A_TASK)))
        query = f"select place, {_ID} as id, {', '.join(texts)} from given order by id"
        return session.table(query, {"interface_id": interface_id})


def _numbered(rows: pa.Table) -> pa.Table:
    return rows.append_column("place", pa.array(np.arange(len(rows))))


def _as_text(column: pa.Field) -> str:
    # model.values.decimal_text
    name = identifier(column.name)
    return rf"regexp_replace({name}::varchar, '0{{0,{column.type.scale - 2}}}$', '') as {name}"
