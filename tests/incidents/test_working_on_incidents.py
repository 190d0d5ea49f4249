"""Incidents are listed, summed up and decided on."""

from harness import MORNING
from test_patterns import DETAILS, at, traffic

import recon


def swiss_and_outage(n):
    return n % 47 == 0 or 240 <= n < 280 or n == 1500


def ids(job, *flags):
    return {row["pattern"]: row["id"] for row in job.rows("incidents", *flags)}


def test_the_run_and_the_listing_say_why(job):
    job.configure({"owner": "it@example.com", "deadline": "4h"}, sent=DETAILS)
    traffic(job, swiss_and_outage)
    result = recon.run(job.folder / "recon.toml", as_of=MORNING)
    segment, outage, rest = job.rows("incidents")
    assert (segment["pattern"], segment["columns"], segment["findings"]) == ("segment", ["zone"], 43)
    assert outage["first_time"] == f"{at(240).isoformat()}+02:00"
    assert outage["last_time"] == f"{at(279).isoformat()}+02:00"
    assert (rest["pattern"], rest["value"], rest["owner"]) == ("none", "77.00", "it@example.com")
    assert rest["summary"] == "1 record was sent and not booked."
    assert f"incident {segment['id']}: 43 records were sent and not booked (K0, K1034, …)" in result.summary
    assert segment["summary"] in result.summary
    assert list(result.incidents["id"]) == [segment["id"], outage["id"], rest["id"]]
    assert job.list("findings", "key incident", "--incident", rest["id"]) == [("K1500", rest["id"])]
    assert len(job.rows("queue", "--incident", outage["id"])) == 40


def test_a_decision_covers_the_findings_that_were_there(job):
    job.configure(sent=DETAILS)
    traffic(job, swiss_and_outage, range(1600))
    job.run()
    known = ids(job)
    assert "Assigned 40 findings" in job.recon("assign", "--incident", known["outage"], "--to", "ops").output
    assert job.list("incidents", "owner") == ["ops", None, None]
    assert "Confirmed 40 messages" in job.recon("confirm", "--incident", known["outage"], "--reason", "asked").output
    assert job.recon("ack", "--incident", known["none"]).status == 0
    assert "Closed 35 findings" in job.recon("close", "--incident", known["segment"], "--reason", "by hand").output
    assert len(job.rows("queue")) == 41
    assert "segment" not in ids(job)
    assert ("segment", "closed") in job.list("incidents", "pattern state", "--state", "all")

    traffic(job, swiss_and_outage, range(1600, 2000), "-later")
    job.run()
    assert (known["segment"], 8) in job.list("incidents", "id findings")
    assert (known["segment"], 43, "open") in job.list("incidents", "id findings state", "--state", "all")
    assert "Reopened 35" in job.recon("reopen", "--incident", known["segment"]).output


def test_closing_the_rest_leaves_pending_messages_in_the_queue(job):
    job.sent("A,2026-06-01 10:00,1,200", "YOUNG,2026-06-03 05:59,1,503", more="http")
    job.configure(sent={"status": "http"})
    job.booked("Z,2026-06-01 10:00,2")
    job.run()
    (missing,) = job.list("incidents", "id", "--kind", "missing")
    job.recon("close", "--incident", missing, "--reason", "by hand")
    assert job.list("queue", "key") == ["YOUNG"]
    assert job.findings() == [("Z", "unexpected")]


def test_an_unknown_incident_is_refused(job):
    job.configure()
    traffic(job, numbers=range(3))
    job.run()
    for command in (["findings"], ["close", "--reason", "x"]):
        refused = job.recon(*command, "--incident", "abc")
        assert (refused.status, "no incident has the id abc" in refused.output) == (2, True)


def test_the_twins_of_a_key_rule_are_paired_and_unpaired_as_one(job):
    job.configure()
    job.sent(*(f"{n:06},{at(n)},{n + 1}" for n in range(300)))
    job.booked(*(f"{n:0{0 if n % 10 == 0 else 6}},{at(n, 9)},{n + 1}" for n in range(300)))
    job.run()
    (incident,) = job.rows("incidents")
    assert (incident["pattern"], incident["kind"], incident["findings"]) == ("key_rule", "missing", 60)
    assert incident["value"] == "4380.00"
    assert "Made 30 pairs" in job.recon("pair", "--incident", incident["id"], "--reason", "zeros").output
    assert job.run().status == 0
    assert job.recon("unpair", "--incident", incident["id"]).status == 0
    job.run()
    assert job.list("incidents", "id findings") == [(incident["id"], 60)]


def test_currencies_are_not_added_and_cells_are_redacted(job):
    job.configure(sent={"details": ["mail"], "currency": "unit", "redact": r"\w+@\w+"})
    mails = ["ann@shop" if n % 20 == 0 else f"other{n % 3}" for n in range(600)]
    rows = (f"K{n},{at(n)},5,{mail},{'JPY' if n % 40 else 'EUR'}" for n, mail in enumerate(mails))
    job.sent(*rows, more="mail,unit")
    job.booked(*(f"K{n},{at(n, 9)},5" for n in range(600) if n % 20))
    run = job.run()
    (incident,) = job.rows("incidents")
    assert (incident["columns"], incident["value"], incident["currency"]) == (["mail"], None, "mixed")
    assert "ann@shop" not in run.output + incident["summary"]
