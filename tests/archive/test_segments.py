"""Parquet files: what one holds, and that many small runs do not leave many."""

from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
from harness import DAY, T
from mixed_archive import narrow_and_wide

from recon.archive import segments
from recon.archive.archive import Selection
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


def test_the_narrow_values_of_older_files_are_read_and_merged_with_wide_ones(tmp_path):
    paths, values = narrow_and_wide(tmp_path)
    merged = SegmentWriter(tmp_path / "merged.parquet")
    for path in paths:
        merged.write(pq.read_table(path))
    assert merged.close()
    duck = Duck.open(tmp_path, "100MB")
    for files in (paths, paths[::-1], [merged.path]):
        assert Counter(value for (value,) in duck.run(f"select value from {Selection(files).sql}")) == Counter(values)


def archive(job):
    return list(job.folder.glob("state/archive/*/*/*.parquet"))


def test_frequent_runs_leave_few_files_and_the_same_figures(job, twin, monkeypatch):
    monkeypatch.setattr("recon.archive.archive._ENOUGH", 4)
    job.sent()
    job.booked()
    for n in range(9):
        job.append("sent.csv", f"K{n},{DAY} 10:{n:02},1")
        job.append("booked.csv", f"K{n // 2},{T},1")
        job.run(at=f"{DAY}T13:{n:02}")
    for name in ("sent.csv", "booked.csv"):
        twin.write(name, (job.folder / name).read_bytes())
    job.run("--from", DAY)
    twin.run()
    assert len(archive(job)) <= 8  # of 18 that were written
    assert job.figures() == twin.figures()
