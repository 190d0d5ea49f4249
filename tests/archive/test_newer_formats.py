"""The archive under a release that adds a column to the events."""

import json
import signal
import sys

import pyarrow.parquet as pq
import pytest
from harness import MORNING, T, finished
from interruptions import interrupted
from mixed_archive import errors_by_key

from recon.archive.marker import FORMAT
from recon.match.engine import DuckEngine
from recon.support.duck import Duck

NEXT_RELEASE = """
import pyarrow
from recon.archive import marker, schema
marker.FORMAT += 1
schema.SCHEMA = schema.SCHEMA.append(pyarrow.field("colour", pyarrow.string()))
"""


@pytest.fixture
def stored(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    job.booked(f"B,{T},1", f"C,{T},1", file="booked-2.csv")
    return job


def run_next_release(job):
    command = [sys.executable, "-c", NEXT_RELEASE + "from recon.cli import main; main()"]
    return job.process("run", "--as-of", MORNING, command=command)


def stated_format(job):
    return json.loads((job.folder / "state/archive/format.json").read_text())["format"]


def formats_of_files(job):
    paths = job.folder.glob("state/archive/*/*/*.parquet")
    return {int(pq.read_schema(path).metadata[b"recon.archive_format"]) for path in paths}


def test_a_column_that_an_older_file_lacks_is_read_from_a_newer_one(tmp_path):
    engine = DuckEngine(Duck.open(tmp_path, "1GB"))
    assert errors_by_key(engine, tmp_path) == {"old": None, "new": "timeout"}


def test_a_newer_release_matches_old_files_with_its_own_and_then_this_one_refuses_the_archive(stored):
    run = run_next_release(stored)
    assert "2 sent, 3 booked" in run.output
    assert formats_of_files(stored) == {FORMAT, FORMAT + 1}
    run = stored.run()
    assert run.status == 3, run.output
    assert "from a newer recon" in run.output


@pytest.mark.slow
@pytest.mark.parametrize(
    "point",
    [
        "renaming */format.json",
        "renamed */format.json",
        "renamed *.parquet",
        "renamed *.parquet > committing",
    ],
)
def test_a_kill_in_mid_upgrade_leaves_no_file_newer_than_the_stated_format(stored, point):
    killed = finished(interrupted(stored, point, signal.SIGKILL, "run", "--as-of", MORNING, prelude=NEXT_RELEASE))
    assert killed.status == -9, killed.output
    assert max(formats_of_files(stored)) <= stated_format(stored)
    assert "2 sent, 3 booked" in run_next_release(stored).output
