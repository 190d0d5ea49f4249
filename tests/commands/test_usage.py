"""Help, wrong usage, internal errors, the terminal and the listings."""

import os
import pty
import sys
from contextlib import suppress

import pytest
from harness import DAY, T


def test_help_imports_no_heavy_library(job):
    outcome = job.process("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Usage: recon" in outcome.output
    for library in ("pyarrow", "duckdb", "pandas", "sqlalchemy", "pydantic", "numpy"):
        assert library not in outcome.output


@pytest.mark.parametrize(
    "flags",
    [
        ["--from", "June"],
        ["--from", "2026-06-02", "--to", DAY],
        ["--as-of", "2199-01-01"],
        ["--frobnicate"],
        ["--interface", "order"],
    ],
)
def test_wrong_usage_exits_2_and_stores_nothing(job, flags):
    run = job.run(*flags, at=None)
    assert run.status == 2, run.output
    assert not (job.folder / "state").exists()


@pytest.mark.parametrize("arguments", [["trace", "M\udcfc"], ["audit", "--month", "2026-06", "--output", "."]])
def test_an_unusable_argument_is_wrong_usage(job, arguments):
    outcome = job.recon(*arguments)
    assert outcome.status == 2, outcome.output


def test_an_internal_error_exits_3_not_1(job):
    broken = "import recon.commands.run, recon.cli; recon.commands.run.run = None; recon.cli.main()"
    process = job.start("run", command=[sys.executable, "-c", broken], env={"RECON_DEBUG": ""})
    output, _ = process.communicate()
    assert process.returncode == 3, output
    assert "internal error" in output
    assert "Traceback" not in output


@pytest.mark.slow
def test_a_terminal_shows_progress(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    screen, terminal = pty.openpty()
    process = job.start("run", stdout=terminal, stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how a terminal ends
        while data := os.read(screen, 4096):
            shown += data
    assert process.wait() == 0, shown
    assert b".csv" in shown
    assert b"bytes" in shown


def test_trace_shows_a_key_s_events_with_file_and_line(job):
    job.configure(booked={"key_strip_zeros": True})
    job.sent(f"7,{T},1", f"42,{T},1")
    job.booked(f"0042,{DAY} 10:01,1", f"042,{DAY} 10:02,1")
    job.run()
    assert job.list("trace", "side file line", "0042") == [
        ("booked", "booked.csv", 2),
        ("booked", "booked.csv", 3),
        ("sent", "sent.csv", 3),
    ]
    outcome = job.recon("trace", "42")
    assert "duplicate, open" in outcome.output


def test_listings_find_a_key_as_it_was_logged(job):
    job.configure(sent={"key_strip_zeros": True})
    job.sent(f"0042,{T},1")
    job.booked()
    job.run()
    assert job.list("findings", "key", "--key", "0042") == ["42"]
    assert job.list("queue", "key", "--key", "0042") == ["42"]
    trace = job.recon("trace", "0042")
    assert trace.output.count("missing, open") == 1, trace.output


def test_a_listing_refuses_a_backward_range(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    outcome = job.recon("days", "--from", "2026-06-02", "--to", DAY)
    assert outcome.status == 2, outcome.output
