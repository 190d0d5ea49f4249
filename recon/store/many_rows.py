"""What rows.py does, in DuckDB: for the million rows of an outage."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pyarrow as pa

from recon.support.arrays import is_constant
from recon.support.duck import Duck, identifier

_ROWS_A_TASK = 2**16  # DuckDB gives each batch to one thread

# model.ids.finding_id
_ID = "left(sha256(concat($interface_id, chr(0), kind, chr(0), key)), 16)"


def ready_to_store(duck: Duck, interface_id: str, rows: pa.Table, values: Sequence[str]) -> pa.Table:
    """`values` names the columns of decimals."""
    given = rows.select(["kind", "key", *values]).append_column("place", pa.array(np.arange(len(rows))))
    texts = ", ".join(_as_text(rows.field(name)) for name in values)
    with closing(duck.session()) as session:
        session.register("given", pa.Table.from_batches(given.to_batches(_ROWS_A_TASK)))
        query = f"select place, {_ID} as id, {texts} from given order by id"
        converted = session.table(query, {"interface_id": interface_id})
    ready = _reordered(rows.drop_columns(values), converted["place"])
    for name in ("id", *values):
        ready = ready.append_column(name, converted[name])
    return ready


def _reordered(rows: pa.Table, places: pa.ChunkedArray) -> pa.Table:
    """Most columns are empty, or the same throughout."""
    return pa.table([each if is_constant(each) else each.take(places) for each in rows.columns], rows.schema)


def _as_text(column: pa.Field) -> str:
    # model.values.decimal_text
    name = identifier(column.name)
    return rf"regexp_replace({name}::varchar, '0{{0,{column.type.scale - 2}}}$', '') as {name}"
