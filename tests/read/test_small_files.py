"""Small files that are scanned together come to what they do one by one."""

import json
import random
from contextlib import closing

import pyarrow.parquet as pq
import pytest
from harness import DAY
from read_stage import Reader

from recon.archive.segments import complete
from recon.read import small_files

FILES = 20


def record(dice):
    usual = {"key": f"K{dice.randrange(99)}", "time": f"{DAY} 10:{dice.randrange(60):02}", "value": "1.5", "kind": "a"}
    odd = [{"key": ""}, {"key": " 007"}, {"time": DAY}, {"time": "2026-06-02T01:00Z"}, {"value": 2}, {"kind": "drop"}]
    bad = [{"time": "never"}, {"value": "much"}, {"key": None}]
    return usual | dice.choices([{}, dice.choice(odd), dice.choice(bad)], [10, 8, 1])[0]


def content(dice, ending):
    records = [record(dice) for _ in range(dice.randrange(6))]
    if ending == "jsonl":
        lines = [json.dumps({name: cell for name, cell in each.items() if cell is not None}) for each in records]
    else:
        lines = ["Export"] * (dice.random() < 0.2) + ["key,time,value,kind"]
        lines += [",".join(str(cell) for cell in each.values() if cell is not None) for each in records]
    lines += dice.choices([[], [""], ['"torn'], lines[:1]], [12, 2, 1, 2])[0]
    return "\n".join(lines) + "\n" * (dice.random() < 0.8)


def stored(archive):
    """Each file's entry, sets and events, without their ids."""
    catalog, files = archive.catalog, {}
    for file in catalog.files.values():
        own = [vars(file) | {"id": 0, "places": sorted(file.places)}]
        for each in catalog.counted_of(file):
            events = pq.read_table(archive.path(each.segment), filters=[("portion", "=", each.id)])
            own.append(vars(each) | dict.fromkeys(("id", "segment", "file_id", "reading")))
            own.append(complete(events).drop_columns("portion").to_pylist())
        files[file.name] = own
    return files, sorted((each.name, str(each.failure)) for each in catalog.failed_files.values())


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_together_as_one_by_one(job, tmp_path_factory, monkeypatch, ending):
    dice = random.Random(ending)
    job.configure(sent={"where": "kind <> 'drop'"})
    job.booked(f"K1,{DAY} 11:00,1.5")
    for number in range(FILES):
        job.write(f"sent-{number:02}.{ending}", content(dice, ending))
    job.write(f"sent-copy.{ending}", (job.folder / f"sent-03.{ending}").read_bytes())
    outcomes, segments = [], []
    for many in (2, 999):
        monkeypatch.setattr(small_files, "_MANY", many)
        with closing(Reader(job, tmp_path_factory.mktemp("state"))) as read:
            outcomes.append((read(), stored(read.archive)))
            segments.append(len(read.archive.catalog.segments))
    assert outcomes[0] == outcomes[1]
    assert segments[0] < segments[1] - 5
