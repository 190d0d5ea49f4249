"""The rows per day that release 0.1.0 did not count are counted on upgrade."""

import sqlite3
from contextlib import closing

from harness import DAY, T

from recon.config.load import load
from recon.workspace import writing


def days_after_opening(job):
    with writing(load(job.folder / "recon.toml")) as workspace:
        catalog = workspace.archive(workspace.config.interface[0].id).catalog
        return {
            catalog.files[each.file_id].side: {str(day): rows for day, rows in each.per_day.items()}
            for each in catalog.event_sets.values()
        }


def test_days_are_counted_on_opening_and_those_of_a_lost_file_once_it_is_back(job):
    job.sent(f"A,{T},1", f"B,{T},1", "C,2026-06-02 10:00,1")
    job.booked(f"A,{T},1")
    job.run()
    with closing(sqlite3.connect(job.folder / "state/ledger.sqlite")) as ledger, ledger:
        ledger.execute("update event_sets set per_day = null")
    (booked,) = job.folder.glob("state/archive/*/booked/*.parquet")
    backup = booked.rename(job.folder / "backup")
    assert days_after_opening(job) == {"sent": {DAY: 2, "2026-06-02": 1}, "booked": {}}
    backup.rename(booked)
    assert days_after_opening(job)["booked"] == {DAY: 1}
