"""Tells the rows that the ledger has already from those that it must be given.

A stored row has the digest of all that a run wrote into it. Whatever else writes to those columns clears the digest.
"""

from contextlib import closing

import pyarrow as pa
import pyarrow.compute as pc

from recon.support.duck import Duck, identifier, literal

# model.ids.finding_id
_ID = "left(sha256(concat($interface_id, chr(0), kind, chr(0), key)), 16)"


def with_digests(duck: Duck, interface_id: str, rows: pa.Table) -> pa.Table:
    """A digest has 63 bits, so two rows share one about as rarely as two findings share an id."""
    texts = [f"{identifier(each.name)}::varchar" for each in rows.schema if not _is_number(each)]
    numbers = [identifier(each.name) for each in rows.schema if _is_number(each)]
    # DuckDB's `hash` mixes numbers well, but not text. The lengths tell where each text ends.
    of_texts = [f"md5_number_lower(concat({', '.join(texts)}))", *(f"strlen({text})" for text in texts)]
    layout = f"md5_number_lower($interface_id || {literal(rows.column_names)})"
    digest = f"(hash({', '.join([layout, *of_texts, *numbers])}) >> 1)::bigint"
    return _selected(duck, f"*, {digest} as digest", interface_id, rows)


def without(rows: pa.Table, others: pa.Table) -> pa.Table:
    """The rows whose digest none of the others has."""
    if not len(others):
        return rows
    return rows.filter(pc.invert(pc.is_in(rows["digest"], others["digest"].combine_chunks())))


def ready_to_store(duck: Duck, interface_id: str, rows: pa.Table) -> pa.Table:
    """With the id that `kind` and `key` give, and with values as text."""
    return _selected(duck, f"{', '.join(map(_as_stored, rows.schema))}, {_ID} as id", interface_id, rows)


def _is_number(column: pa.Field) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_boolean(column.type) or pa.types.is_date(column.type))


def _as_stored(column: pa.Field) -> str:
    name = identifier(column.name)
    if not pa.types.is_decimal(column.type):
        return name
    # model.values.decimal_text
    return rf"regexp_replace({name}::varchar, '0{{0,{column.type.scale - 2}}}$', '') as {name}"


def _selected(duck: Duck, columns: str, interface_id: str, rows: pa.Table) -> pa.Table:
    with closing(duck.session()) as session:
        session.register("given", rows)
        return session.table(f"select {columns} from given", {"interface_id": interface_id})
