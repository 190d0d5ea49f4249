"""What holds without any setting: who may read the state, how a broken installation ends, and lines dated ahead."""

import os
import sys
import time

import pytest
from harness import T, ago


def open_to_others(path):
    return path.stat().st_mode & 0o077


@pytest.fixture
def clean(job, stack):
    stack.callback(os.umask, os.umask(0o022))
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    return job


@pytest.mark.parametrize("command", [["run"], ["close", "none", "--reason", "x"], ["notify", "--apply"]])
def test_no_command_leaves_a_new_state_open(clean, command):
    clean.recon(*command)
    assert not any(map(open_to_others, clean.folder.glob("state")))


@pytest.mark.report
def test_reports_keep_their_readers_inside_the_state_too(clean):
    clean.configure({"state_dir": "var/state", "report_dir": "var/state/out", "metrics_file": "var/state/recon.prom"})
    clean.run(at=None)
    state = clean.folder / "var/state"
    assert [open_to_others(each) for each in (state.parent, state, state / "out")] == [0o055, 0o011, 0o055]
    assert open_to_others(state / "out/index.html") == open_to_others(state / "recon.prom") == 0o044
    assert open_to_others(state / "archive") == open_to_others(state / "ledger.sqlite") == 0


@pytest.mark.report
def test_a_run_leaves_the_rights_of_an_existing_state_and_removes_a_kill_s_drafts(clean):
    (clean.folder / "state").mkdir(0o750)
    draft = clean.write("out/runs/.000007.xlsx.draft", "half")
    assert clean.run().status == 0
    assert (open_to_others(clean.folder / "state"), draft.exists()) == (0o050, False)


@pytest.mark.parametrize("start", ["from recon.cli import main; main()", "runpy.run_module('recon')"])
@pytest.mark.parametrize(
    "fault", ["sys.modules['typer'] = None", "sys.modules['recon.model'] = None", "sys.version_info = (3, 10, 4)"]
)
def test_an_installation_that_cannot_start_exits_3(job, start, fault):
    result = job.process("run", command=[sys.executable, "-c", f"import runpy, sys; {fault}; {start}"])
    assert (result.status, "recon cannot start" in result.output) == (3, True), result


@pytest.mark.parametrize("way_out", ["mended", "reached", "reached after it has moved"])
def test_a_sent_line_dated_ahead_is_unreadable_until_it_is_mended_or_its_day_comes(job, monkeypatch, way_out):
    job.configure(expect_traffic=False)
    first, second, ahead = f"A,{ago(days=2)},1", f"C,{ago(days=1)},1", f"B,{ago(days=-3)},1"
    job.sent(first, second, ahead)
    job.booked(first, second)
    assert job.run(at=None).status == job.run(at=None).status == 3
    assert job.findings() == [("B", "unreadable")]
    if way_out == "mended":
        job.sent(first, second, f"B,{ago(days=2)},1")
    else:
        real = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: real() + 5 * 86400 * 10**9)
        if way_out != "reached":
            job.sent(second, ahead)
    assert job.run(at=None).status == 1
    assert job.findings() == [("B", "missing")]
