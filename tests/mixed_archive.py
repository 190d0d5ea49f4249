"""Two archive files, of which the first was written before the column `error` existed."""

import pyarrow as pa
import pyarrow.parquet as pq

from recon.archive.archive import Selection
from recon.archive.segments import complete


def errors_by_key(engine, folder):
    old, new = folder / "1.parquet", folder / "2.parquet"
    pq.write_table(complete(pa.table({"key": ["old"]})).drop_columns(["error"]), old)
    pq.write_table(complete(pa.table({"key": ["new"], "error": ["timeout"]})), new)
    engine.files("mixed", [("key, error", Selection([old, new]))])
    return {row["key"]: row["error"] for row in engine.fetch("select * from mixed", {}).to_pylist()}
