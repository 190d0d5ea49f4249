import pyarrow as pa
import pyarrow.parquet as pq

from recon.archive import segments
from recon.archive.segments import SegmentWriter, complete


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
