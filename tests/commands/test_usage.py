"""Help, wrong usage and internal errors."""

import sys

import pytest
from harness import DAY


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
