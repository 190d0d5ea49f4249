import hashlib
import json

from harness import DAY, T


def test_a_month_s_evidence(job):
    sent = job.sent(f"A,{T},1", f"lost,{DAY}T09:00:00Z,2", "late,2026-06-30 23:59,4", "july,2026-07-01 10:00,8")
    job.booked(f"A,{DAY} 09:00,1", "late,2026-07-01 00:02,4", "july,2026-07-01 10:00,8")
    job.run(at="2026-07-02")
    job.recon("close", "--kind", "missing", "--reason", "test <order>", "--by", "ops")
    audit = json.loads(job.recon("audit", "--month", "2026-06", "--format", "json").output)

    assert [(row["sent"], row["booked"], row["value_difference"]) for row in audit["totals"]] == [(3, 2, "2.00")]
    assert audit["logs"][0]["time_formats"] == {"ISO 8601, Z": 1, "ISO 8601, no offset": 1}
    assert len(audit["silent_days"]) == 28 + 29
    assert [(row["day"], row["offset_seconds"]) for row in audit["clock_offsets"]] == [(DAY, -3600)]
    assert hashlib.sha256(sent.read_bytes()).hexdigest() in [row["sha256"] for row in audit["files"]]
    assert audit["settings"][0]["sha256"] == hashlib.sha256((job.folder / "recon.toml").read_bytes()).hexdigest()
    assert {row["file"] for row in audit["writable_logs"]} == {"sent.csv", "booked.csv"}
    assert [(row["key"], row["user"]) for row in audit["decisions"]] == [("lost", "ops")]
    assert [row["key"] for row in audit["in_transit"]] == ["late", "lost"]

    assert job.recon("audit", "--month", "2026-06").status == 0
    assert "test &lt;order&gt;" in job.page("audit-2026-06.html")
    assert job.recon("audit", "--month", "June").status == 2


def test_a_message_in_transit_has_the_value_of_all_its_lines(job):
    job.configure(sent={"parts": True})
    job.sent("A,2026-06-30 23:59,10", "A,2026-06-30 23:59,90")
    job.booked("A,2026-07-01 00:02,100")
    job.run(at="2026-07-01T06:00")
    assert [row["value"] for row in job.rows("audit", "--month", "2026-06")["in_transit"]] == ["100.00"]
