from collections import Counter
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from recon.archive import segments
from recon.archive.archive import Selection
from recon.archive.schema import VALUE
from recon.archive.segments import SegmentWriter, complete
from recon.support.duck import Duck


def test_a_file_has_only_the_columns_brought_and_loses_none_that_come_late(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "_GROUP_ROWS", 1)
    rows = [{"key": "a"}, {"key": "b", "reason": "why"}, {"key": "c", "error": "timeout"}, {"time_form": "ISO"}]
    tables = [pa.Table.from_pylist([row]) for row in rows]
    writer = SegmentWriter(tmp_path / "1.parquet")
    for table in tables:
        writer.write(table)
    assert writer.close()
    stored = pq.ParquetFile(writer.path).read()
    assert "payload" not in stored.column_names
    assert complete(stored) == pa.concat_tables(map(complete, tables))
    assert list(tmp_path.iterdir()) == [writer.path]


@pytest.mark.parametrize("largest", ["9999999999.99999999", "10000000000", "-184467440737.09551617"])
def test_values_stay_exact_when_a_large_one_comes_late(tmp_path, monkeypatch, largest):
    monkeypatch.setattr(segments, "_GROUP_ROWS", 1)
    values = [Decimal("0.00000001"), None, Decimal("-9999999999.99999999"), Decimal(largest), Decimal(5)]
    small, mixed = SegmentWriter(tmp_path / "1.parquet"), SegmentWriter(tmp_path / "2.parquet")
    small.write(pa.table({"value": pa.array(values[:3], VALUE)}))
    for value in values:
        mixed.write(pa.table({"value": pa.array([value], VALUE)}))
    assert small.close()
    assert mixed.close()
    stored = Duck.open(tmp_path, "100MB").run(f"select value from {Selection([small.path, mixed.path]).sql}")
    assert Counter(value for (value,) in stored) == Counter(values[:3] + values)
