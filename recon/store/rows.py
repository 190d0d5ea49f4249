"""Gives findings and queued messages their ids, and their values the text that the ledger stores."""

import pyarrow as pa

from recon.model.keys import finding_id
from recon.model.values import decimal_text
from recon.store import many_rows
from recon.support.duck import Duck

MANY_ROWS = 2000  # below this, planning a query takes longer than Python does


def ready_to_store(duck: Duck, interface_id: str, rows: pa.Table) -> pa.Table:
    """The id follows from `kind` and `key`. The rows come in its order, in which the ledger's index grows fastest."""
    values = [column.name for column in rows.schema if pa.types.is_decimal(column.type)]
    if len(rows) >= MANY_ROWS:
        return many_rows.ready_to_store(duck, interface_id, rows, values)
    subjects = zip(rows["kind"].to_pylist(), rows["key"].to_pylist(), strict=True)
    texts = {"id": [finding_id(interface_id, kind, key) for kind, key in subjects]}
    texts |= {name: list(map(decimal_text, rows[name].to_pylist())) for name in values}
    ready = rows.drop_columns(values)
    for name, column in texts.items():
        ready = ready.append_column(name, pa.array(column, pa.string()))
    return ready.sort_by("id")
