"""State that was restored, in part or whole, or that can only be read."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from harness import T

LATER = "2026-06-02 10:00"


@pytest.fixture
def backed_up(job):
    """Since the backup, a loss has come and its log has gone."""
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    shutil.copytree(job.folder / "state", job.folder / "backup")
    job.sent(f"LOST,{LATER},1")
    job.run()
    job.sent(f"A,{T},1")
    return job


def archived(job):
    return {path.read_bytes() for path in job.folder.glob("state/**/*.parquet")}


@pytest.mark.parametrize("ledger", ["older", "older, of the first release", "absent"])
def test_a_ledger_that_lags_behind_its_archive_is_refused_with_a_way_out(backed_up, ledger):
    job, before = backed_up, archived(backed_up)
    job.remove("state/ledger.sqlite*")
    if ledger != "absent":
        shutil.copy(job.folder / "backup/ledger.sqlite", job.folder / "state")
    if "release" in ledger:
        marker = json.loads((job.folder / "state/archive/format.json").read_text())
        job.write("state/archive/format.json", json.dumps({name: marker[name] for name in ("format", "ledger")}))
    for outcome in (job.recon("findings"), job.run(), job.run("--dry-run")):
        assert outcome.status == 3
        assert "`recon run --accept-ledger`" in outcome.output
    assert archived(job) == before

    assert job.run("--accept-ledger").status == 3
    assert archived(job) >= before
    assert job.day("status", "2026-06-02") == "incomplete"
    job.sent(f"LOST,{LATER},1", file="sent-found.csv")
    assert job.recon("close", "--kind", "gap", "--reason", "the logs are back").status == 0
    assert job.run().status == 1
    assert job.findings() == [("LOST", "missing")]


def test_a_ledger_that_was_copied_during_a_run_is_not_taken_for_a_crash(backed_up):
    with closing(sqlite3.connect(backed_up.folder / "state/ledger.sqlite")) as ledger, ledger:
        ledger.execute("update runs set state = 'running' where id = 2")
    assert "newer than the ledger" in backed_up.run().output


def test_a_kept_report_is_never_overwritten(backed_up):
    kept = {path: path.read_bytes() for path in backed_up.folder.glob("out/runs/*")}
    shutil.rmtree(backed_up.folder / "state")
    shutil.copytree(backed_up.folder / "backup", backed_up.folder / "state")
    backed_up.run()
    assert {path: path.read_bytes() for path in kept} == kept
    assert "000002-2.xlsx" in backed_up.page("runs/000002-2.html")


@pytest.mark.slow
def test_the_listings_need_only_read_access(backed_up):
    listings = ("days", "sources", "queue", "alerts", "runs", "findings")
    script = f"import sys; from recon.cli import invoke; sys.exit(max(invoke([each]) for each in {listings}))"
    # Without its capabilities, root is bound by permissions like any user.
    plain_user = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", backed_up.folder / "state"], check=True)
    outcome = backed_up.process(command=[*plain_user, sys.executable, "-c", script])
    subprocess.run(["chmod", "-R", "u+w", backed_up.folder / "state"], check=True)
    assert outcome.status == 0
    assert "LOST" in outcome.output
