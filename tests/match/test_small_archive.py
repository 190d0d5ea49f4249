"""A small archive is read once, and a large one by every query. Most tests have a small one."""

import random

from harness import Job
from test_planted_faults import FAULTS, HARMLESS, NIGHTS, details, from_scratch, traffic

from recon.match import engine


def test_an_archive_that_is_loaded_gives_the_same_as_one_that_stays_on_disk(tmp_path, monkeypatch):
    dice = random.Random(1)
    sent, booked, _ = traffic(dice, dice.choices(FAULTS + HARMLESS, k=200))
    results = []
    for small_bytes in (engine.SMALL_BYTES, 0):
        monkeypatch.setattr(engine, "SMALL_BYTES", small_bytes)
        job = Job(tmp_path / f"$job {small_bytes}")
        from_scratch(job, random.Random(2), sent, booked)
        job.append("booked.csv", "unreadable")
        assert "unreadable" in job.run(at=NIGHTS[-1].isoformat()).output
        results.append((job.figures(), [detail for _, detail in details(job)]))
    assert results[0] == results[1]
