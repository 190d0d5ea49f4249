"""recon.run, for notebooks and scripts."""

from decimal import Decimal

import pytest
from harness import MORNING, T

import recon


@pytest.fixture
def config(job):
    job.sent(f"A,{T},0.10", f"B,{T},0.20")
    job.booked(f"A,{T},0.10")
    return job.folder / "recon.toml"


def test_api_run_returns_data_frames(config):
    result = recon.run(config, as_of=MORNING)
    assert result.exit_status == 1
    assert result.report.name == "index.html"
    assert result.days["sent_value"].sum() == Decimal("0.30")
    assert list(result.findings["key"]) == ["B"]
    assert list(result.queue["key"]) == ["B"]


def test_api_run_with_an_earlier_clock_returns_figures_but_no_report(config):
    recon.run(config, as_of=MORNING)
    dry = recon.run(config, as_of="2026-06-01T11:00")
    assert dry.report is None
    assert list(dry.days["status"]) == ["pending"]
    assert len(dry.findings) == 0


def test_api_errors_name_the_wrong_argument(config):
    with pytest.raises(recon.UsageError, match="from_day"):
        recon.run(config, from_day="June")


def test_the_package_exports_only_its_api():
    assert recon.__all__ == ["ReconError", "Result", "UsageError", "run"]
