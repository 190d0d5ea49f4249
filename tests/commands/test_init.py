"""`recon init` drafts a configuration from two sample files."""

import json
import tomllib

import pytest
from harness import DAY, T

INIT = "init", "out-2026-06-01.csv", "in.jsonl", "--timezone", "Europe/Berlin"


@pytest.fixture
def samples(job):
    """A German export of 40 orders, and JSON lines in cents that lack the first, 4700."""
    job.remove("recon.toml")
    sent = (f"{n};{4700 + n};01.06.2026;10:{n:02}:00;1.0{n:02},50;200\n" for n in range(40))
    job.write("out-2026-06-01.csv", "Export\nZeile;Auftrag;Datum;Zeit;Betrag;HTTP\n" + "".join(sent))
    booked = (
        {"doc": 900 + n, "ref": f"{4700 + n:08}", "at": f"{DAY}T09:00:00Z", "cents": 100050 + n * 100}
        for n in range(1, 40)
    )
    job.write("in.jsonl", "\n".join(map(json.dumps, booked)))


def drafted_interface(job):
    (drafted,) = tomllib.loads((job.folder / "recon.toml").read_text())["interface"]
    return drafted


def test_init_drafts_the_settings_and_marks_what_to_check(job, samples):
    outcome = job.recon(*INIT)
    assert "CHECK: these times have no offset" in outcome.output
    drafted = drafted_interface(job)
    assert drafted["sent"]["path"] == "out-*.csv"
    assert drafted["sent"]["key"] == "Auftrag"
    assert drafted["sent"]["time"] == ["Datum", "Zeit"]
    assert drafted["booked"]["scale"] == 2
    assert not (job.folder / "state").exists()


def test_a_run_of_the_draft_finds_the_lost_order(job, samples):
    job.recon(*INIT)
    job.run()
    assert job.findings() == [("4700", "missing")]


def test_init_does_not_overwrite_a_configuration(job, samples):
    job.configure()
    outcome = job.recon(*INIT)
    assert outcome.status == 2, outcome.output


def test_init_takes_the_amount_for_the_value_although_quantities_agree_better(job):
    job.remove("recon.toml")
    for name, column, last in (("out.csv", "amount", "30.50"), ("in.csv", "total", "3.05")):
        job.write(name, f"order,time,qty,{column}\nX1,{T},1,10.50\nX2,{T},2,20.50\nX3,{T},3,{last}\n")
    job.recon("init", "out.csv", "in.csv", "--timezone", "UTC")
    drafted = drafted_interface(job)
    assert drafted["sent"]["value"] == "amount"
    assert drafted["booked"]["value"] == "total"
