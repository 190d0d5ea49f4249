from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from harness import ago
from partners import Endpoint
from prometheus_client.parser import text_string_to_metric_families


def test_the_heartbeat_tells_findings_from_failure_and_never_fails_the_run(job):
    row = f"A,{ago(hours=5)},1"
    job.sent(row)
    with Endpoint() as monitor:
        job.configure({"heartbeat_url": f"{monitor.url}/secret-check"})
        assert job.run(at=None).status == 3
        job.booked()
        assert job.run(at=None).status == 1
        for partial in (["--interface", "orders"], ["--as-of", ago(hours=1)], ["--dry-run"]):
            job.run(*partial, at=None)
    assert [call.path.removeprefix("/secret-check") for call in monitor.calls] == ["/start", "/fail", "/start", ""]
    job.booked(row)
    run = job.run(at=None)
    assert (run.status, "the heartbeat failed" in run, "secret-check" in run) == (0, True, False)


def test_the_metrics_file_is_one_that_prometheus_reads(job):
    job.configure({"metrics_file": "recon.prom"}, name='say "when"')
    job.sent(f"A,{datetime.now(ZoneInfo('Europe/Berlin')).date() - timedelta(days=1)} 10:00,1")
    job.booked()
    job.run(at=None)
    families = text_string_to_metric_families((job.folder / "recon.prom").read_text())
    samples = {family.name.removeprefix("recon_"): family.samples[0] for family in families}
    assert {
        samples[name].value for name in ("last_run_exit_status", "open_findings", "queue_length", "difference")
    } == {1}
    assert samples["queue_length"].labels["interface"] == 'say "when"'
    assert 0 <= samples["last_run_timestamp_seconds"].value - samples["last_success_timestamp_seconds"].value < 60
