"""Pairs of archive files, of which the first is from an older release."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from recon.archive.archive import Selection
from recon.archive.schema import VALUE
from recon.archive.segments import complete
from recon.match.engine import Session


def errors_by_key(engine, folder):
    """The first was written before the column `error` existed."""
    old, new = folder / "1.parquet", folder / "2.parquet"
    pq.write_table(complete(pa.table({"key": ["old"]})).drop_columns(["error"]), old)
    pq.write_table(complete(pa.table({"key": ["new"], "error": ["timeout"]})), new)
    with Session(engine, {}) as session:
        session.bind_files("mixed", [("key, error", Selection([old, new]))])
        return {row["key"]: row["error"] for row in session.rows("mixed").to_pylist()}


def narrow_and_wide(folder):
    """Their paths and all their values. The first has them as integers of 18 digits, as release 0.2.0 wrote them."""
    narrow = [Decimal("0.00000001"), None, Decimal("-9999999999.99999999")]
    wide = [Decimal("-184467440737.09551617"), Decimal(5)]
    old, new = folder / "narrow.parquet", folder / "wide.parquet"
    stored_as = {"store_decimal_as_integer": True, "use_dictionary": False, "column_encoding": "DELTA_BINARY_PACKED"}
    pq.write_table(pa.table({"value": pa.array(narrow, pa.decimal64(18, 8))}), old, **stored_as)
    pq.write_table(pa.table({"value": pa.array(wide, VALUE)}), new)
    return [old, new], narrow + wide
