"""What people read has plain times and no names of rules. What programs read keeps both."""

import re

from harness import DAY, T


def test_the_terminal_speaks_plainly_and_json_and_csv_keep_their_fields(job):
    job.configure()
    job.sent(f"lost,{T},1", f"A,{T},1")
    job.booked(f"A,{T},1")
    summary = job.run().output
    assert f"alert: A record that was first sent at {DAY} 10:00 is still not booked" in summary
    tables = [job.recon(*command.split()).output for command in ("alerts", "queue", "runs", "trace lost")]
    assert f"{DAY} 10:00:00" in tables[-1]
    assert not re.findall(r"\dT\d\d:\d\d|oldest_open|silent_loss", "".join([summary, *tables]))

    assert "oldest_open" in job.list("alerts", "rule")
    assert job.list("queue", "cause first_attempt") == [("silent_loss", f"{DAY}T10:00:00+02:00")]
    assert f"{DAY}T10:00:00+02:00" in job.recon("trace", "lost", "--format", "csv").output
