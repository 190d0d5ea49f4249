"""With the index of keys, whole or not, a night gives what it gives without."""

import json
import random
import re
import shutil

import numpy as np
import pytest

from recon.archive import key_index

DAYS = 14


def write_history(job, dice):
    """Keys that stay on their day, keys that come back, and records without one."""
    for day in range(1, DAYS + 1):
        for write, side in ((job.sent, "sent"), (job.booked, "booked")):
            keys = [f"K{day}-{n}" for n in range(6) if dice.random() < 0.8] + [""] * (day % 5 == 0)
            keys += [f"K{dice.randint(1, DAYS)}-0"] * (dice.random() < 0.2)
            write(*(f"{key},2026-05-{day:02} 10:00,1" for key in keys), file=f"{side}-{day}.csv")


def write_night(job, dice, day):
    late = [f"K{dice.randint(1, DAYS)}-{dice.randrange(6)}", f"K{day - 1}-1", f"K{day}-2"]
    job.sent(*(f"K{day}-{n},2026-05-{day} 10:00,1" for n in (1, 2)), file=f"sent-{day}.csv")
    job.booked(*(f"{key},2026-05-{day} 11:00,1" for key in late), file=f"booked-{day}.csv")


def zero_parts(folder):
    for part in folder.glob("*.u64"):
        part.write_bytes(bytes(part.stat().st_size))


def cut_parts(folder):
    for part in folder.glob("*.u64"):
        part.write_bytes(part.read_bytes()[:12])


def hash_otherwise(folder):
    zero_parts(folder)
    contents = json.loads((folder / "contents.json").read_text())
    contents |= {"method": "another", "parts": dict.fromkeys(contents["parts"], 0)}
    (folder / "contents.json").write_text(json.dumps(contents))


def cut_contents(folder):
    (folder / "contents.json").write_text("{")


@pytest.fixture
def jobs(job, twin):
    for each in (job, twin):
        write_history(each, random.Random(1))
        each.run(at=f"2026-05-{DAYS + 1}T06:00")
    return job, twin


@pytest.mark.parametrize(
    "harms",
    [
        [None, zero_parts],
        pytest.param(
            [None, None, zero_parts, cut_parts, hash_otherwise, cut_contents, shutil.rmtree], marks=pytest.mark.slow
        ),
    ],
    ids=["one harm", "every harm"],
)
def test_nights_are_alike_with_any_index(jobs, monkeypatch, harms):
    plain, indexed = jobs
    monkeypatch.setattr(key_index, "_BYTES_AN_ENTRY", 10**9 // 64)
    for day, harm in enumerate(harms, DAYS + 1):
        if harm:
            harm(*indexed.folder.glob("state/archive/*/keys"))
        for job, fewest in ((plain, 10**9), (indexed, 0)):
            monkeypatch.setattr(key_index, "_FEWEST_ROWS", fewest)
            write_night(job, random.Random(day), day)
            job.run(at=f"2026-05-{day + 1}T06:00")
        assert indexed.figures() == plain.figures(), harm
        assert list(indexed.folder.glob("state/archive/*/keys/*.u64"))
    assert not list(plain.folder.glob("state/archive/*/keys"))


def test_events_that_are_not_indexed_yet_are_found(job, monkeypatch):
    monkeypatch.setattr(key_index, "_FEWEST_ROWS", 0)
    write_history(job, random.Random(1))
    job.run(at=f"2026-05-{DAYS + 1}T06:00")
    write_night(job, random.Random(2), DAYS + 1)
    job.run(at=f"2026-05-{DAYS + 2}T06:00")
    job.sent("LOST,2026-05-03 12:00,1", file="sent-late.csv")
    job.booked("K15-1,2026-05-15 12:00,1", "K15-1,2026-05-15 13:00,1", file="booked-late.csv")
    stored = {path: path.read_bytes() for path in job.folder.glob("state/archive/*/keys/*")}
    dry = job.run("--dry-run", at=f"2026-05-{DAYS + 2}T06:00")
    assert stored and stored == {path: path.read_bytes() for path in job.folder.glob("state/archive/*/keys/*")}
    assert re.search(r"-duplicate: .* to 2026-05-15", dry.output)
    assert dry.output.splitlines()[1:] == job.run(at=f"2026-05-{DAYS + 2}T06:00").output.splitlines()[:-1]


def test_the_search_in_steps_finds_what_numpy_s_does(monkeypatch):
    monkeypatch.setattr(key_index, "_STRIDE", 4)
    dice, sought = random.Random(1), np.arange(42, dtype=np.uint64)
    for _ in range(200):
        entries = np.array(sorted(dice.sample(range(40), dice.randint(1, 30))), np.uint64)
        assert key_index._places(sought, entries).tolist() == np.searchsorted(entries, sought).tolist()
