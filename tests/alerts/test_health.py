"""What a run tells the monitoring: the heartbeat and the metrics file."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness import ago
from partners import Endpoint
from prometheus_client.parser import text_string_to_metric_families


@pytest.fixture
def monitor(job):
    job.sent(f"A,{ago(hours=5)},1")
    with Endpoint() as serving:
        job.configure({"heartbeat_url": f"{serving.url}/secret-check"})
        yield serving


def test_the_heartbeat_reports_a_failed_source_as_a_failure(job, monitor):
    run = job.run(at=None)
    assert run.status == 3, run.output
    assert [call.path for call in monitor.calls] == ["/secret-check/start", "/secret-check/fail"]


def test_the_heartbeat_reports_a_run_with_findings_as_a_success(job, monitor):
    job.booked()
    run = job.run(at=None)
    assert run.status == 1, run.output
    assert [call.path for call in monitor.calls] == ["/secret-check/start", "/secret-check"]


@pytest.mark.parametrize(
    "flags", [["--interface", "orders"], ["--as-of", ago(hours=1)], ["--dry-run"]], ids=lambda flags: flags[0]
)
def test_a_partial_run_sends_no_heartbeat(job, monitor, flags):
    job.booked()
    run = job.run(*flags, at=None)
    assert run.status == 1, run.output
    assert monitor.calls == []


def test_a_monitor_that_is_down_does_not_fail_the_run_and_its_address_stays_secret(job):
    with Endpoint() as stopped:
        job.configure({"heartbeat_url": f"{stopped.url}/secret-check"})
    row = f"A,{ago(hours=5)},1"
    job.sent(row)
    job.booked(row)
    run = job.run(at=None)
    assert run.status == 0, run.output
    assert "the heartbeat failed" in run.output
    assert "secret-check" not in run.output


def test_the_metrics_file_is_one_that_prometheus_reads(job):
    yesterday = datetime.now(ZoneInfo("Europe/Berlin")).date() - timedelta(days=1)
    job.configure({"metrics_file": "recon.prom"}, name='say "when"')
    job.sent(f"A,{yesterday} 10:00,1")
    job.booked()
    job.run(at=None)
    families = text_string_to_metric_families((job.folder / "recon.prom").read_text())
    samples = {family.name.removeprefix("recon_"): family.samples[0] for family in families}
    for name in ("last_run_exit_status", "open_findings", "queue_length", "difference"):
        assert samples[name].value == 1, name
    assert samples["queue_length"].labels["interface"] == 'say "when"'
    assert 0 <= samples["last_run_timestamp_seconds"].value - samples["last_success_timestamp_seconds"].value < 60


@pytest.mark.parametrize("answer", ["OK", "OK (not found)", "OK (rate limited)"])
def test_a_heartbeat_that_healthchecks_ignores_is_noted(job, monitor, answer):
    monitor.answer = lambda call: (200, answer, {})
    job.booked()
    run = job.run(at=None)
    assert run.status == 1, run.output
    assert ("ignored the heartbeat" in run.output) == (answer != "OK")
