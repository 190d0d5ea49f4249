"""Incidents stay true from night to night, and under every way to match."""

from datetime import datetime, timedelta

import pyarrow as pa
import pytest
from harness import interface
from test_patterns import at, sizes, stored, traffic

import recon
from recon.incidents import explain
from recon.incidents.evidence import Explanation
from recon.model.incident import Cause, Pattern
from recon.model.message import NO_WORDS
from recon.model.vocabulary import Kind


def hour(n):
    return datetime(2026, 6, 1) + timedelta(hours=n / 2)


def test_an_outage_is_told_whole_while_it_leaves_the_lookback(job):
    job.configure({"lookback": "2d"})
    job.sent(*(f"K{n},{hour(n)},1" for n in range(300)))
    job.booked(*(f"K{n},{hour(n)},1" for n in range(300) if not 80 <= n < 110))
    job.run(at="2026-06-04T06:00")
    job.run(at="2026-06-05T06:00")
    assert "all 30 records from 2026-06-02 16:00 to 2026-06-03 06:30" in job.list("incidents", "summary")[0]


def test_a_lasting_fault_keeps_its_id_over_days_without_its_records(job):
    job.configure({"lookback": "2d"}, sent={"details": "country"})
    swiss = {n for n in range(480) if n % 8 == 0 and not 130 < n < 330}
    job.sent(*(f"K{n},{hour(n)},1,{'CH' if n in swiss else 'DE'}" for n in range(480)), more="country")
    job.booked(*(f"K{n},{hour(n)},1" for n in range(480) if n not in swiss))
    job.run(at="2026-06-04T06:00")
    (first,) = job.list("incidents", "id ongoing")
    for night in ("2026-06-07T06:00", "2026-06-11T06:00"):
        job.run(at=night)
        assert job.list("incidents", "id ongoing") == [first] == [(first[0], True)]
    assert f"all {len(swiss)} records with `country` CH" in job.list("incidents", "summary")[0]


def test_records_of_older_findings_are_not_healthy(job):
    job.configure({"lookback": "2d"})
    job.sent(*(f"K{n},{hour(n)},1" for n in range(288)))
    wrong = {3, 20, *range(240, 260)}
    job.booked(*(f"K{n},{hour(n)},{n * n + 2 if n in wrong else 1}" for n in range(288)))
    job.run(at="2026-06-02T06:00")
    job.run(at="2026-06-07T06:00")
    assert "0 of the other 266" in str(stored(job)[0][0].summary)


def test_a_large_incident_does_not_take_the_id_of_one_that_it_touches():
    ids = [f"f{n}" for n in range(30)]
    findings = pa.table({"id": ids, "incident": ["old"] * 10 + [None] * 20})
    causes = (Cause(pattern=each, kind=Kind.MISSING, summary=NO_WORDS) for each in (Pattern.OUTAGE, Pattern.SEGMENT))
    found = list(map(Explanation, causes, (pa.array(ids[:9]), pa.array(ids[9:]))))
    incidents = explain.with_ids("orders", found, findings, {"old": 10}).incidents
    assert [each.pattern for each in incidents if each.id == "old"] == ["outage"]


def test_a_failure_in_explaining_hides_no_finding_and_is_tried_again(job, monkeypatch):
    traffic(job, lambda n: 100 <= n < 130, range(300))
    with monkeypatch.context() as patch:
        patch.setattr(explain, "PATTERNS", [lambda evidence: 1 / 0])
        result = recon.run(job.folder / "recon.toml", as_of=at(500).isoformat())
    assert "causes failed: division by zero" in result.summary
    assert job.list("incidents", "pattern findings") == [("none", 30)]
    job.run(at=at(500).isoformat())
    assert job.list("incidents", "pattern findings") == [("outage", 30)]


@pytest.mark.parametrize(("until", "ongoing"), [(700, True), (660, False)])
def test_bookings_of_earlier_states_do_not_end_an_outage(job, until, ongoing):
    job.configure(match="latest")
    rows = [f"K{n % 300},{at(n)},{n}" for n in range(700)]
    job.sent(*rows)
    job.booked(*rows[:570], *rows[until:])
    job.run(at=at(700).isoformat())
    assert [(each.pattern, each.ongoing) for each, _ in stored(job)] == [("outage", ongoing)]


@pytest.mark.parametrize(("until", "ongoing"), [(700, True), (400, False)])
def test_records_that_may_yet_be_sent_on_do_not_end_an_outage(job, until, ongoing):
    steps = [interface(), interface({"path": "on*"}, {"path": "on*"}, name="ship")]
    flow = {"name": "all", "steps": ["orders shop->erp", "ship shop->erp"], "grace": "4h"}
    job.configure({"interface": steps, "flow": [flow]})
    rows = [f"K{n},{at(n)},1" for n in range(700)]
    job.sent(*rows)
    job.booked(*rows)
    job.sent(*rows[:360], *rows[until:], file="on.csv")
    job.run(at=at(700).isoformat())
    assert job.list("incidents", "kind pattern ongoing") == [("stuck", "outage", ongoing)]


def test_each_use_of_a_reused_key_is_a_record(job):
    job.configure(key_reuse_after="2d")
    rows = [f"K{n % 150},{hour(n)},1" for n in range(450)]
    job.sent(*rows)
    job.booked(*rows[:200], *rows[220:355], *rows[375:])
    job.run(at="2026-06-10T18:00")
    assert sizes(job) == [("outage", (), 20)] * 2
    assert all("0 of the other 410" in each for each in job.list("incidents", "summary"))


def test_every_member_of_a_booked_group_counts_as_healthy(job):
    job.configure(match="sum", booked={"several_keys": True, "key_pattern": r"(K\d+)"})
    job.sent(*(f"K{n},{at(n)},10" for n in range(400)))
    job.booked(*(f"K{n} K{n + 1},{at(n + 1)},20" for n in range(0, 400, 2) if not 220 <= n < 250))
    job.run(at=at(600).isoformat())
    assert "0 of the other 370" in job.list("incidents", "summary")[0]


@pytest.mark.parametrize(
    ("time", "booked", "words"),
    [
        ("", 2, "28 of the 30 records of 2026-06-04 were"),
        (" 02:00", 0, "They all have the same time"),
    ],
)
def test_a_day_or_a_batch_is_no_span_of_minutes(job, time, booked, words):
    rows = [f"K{n},2026-06-0{n // 30 + 1}{time},1" for n in range(240)]
    job.sent(*rows)
    job.booked(*rows[: 90 + booked], *rows[120:], "X,2026-06-04 03:00,7")
    job.run(at="2026-06-09T06:00")
    assert words in job.list("incidents", "summary", "--kind", "missing")[0]


def test_the_suggested_pattern_of_a_prefix_is_redacted(job):
    job.configure(sent={"redact": r"ann\.lee"})
    job.sent(*(f"{n},{at(n)},1" for n in range(100, 120)))
    job.booked(*(f"ann.lee/{n},{at(n)},1" for n in range(100, 120)))
    job.run()
    ((pattern, summary),) = job.list("incidents", "pattern summary")
    assert (pattern, "lee" in summary) == ("key_rule", False)


def test_examples_go_with_their_records_though_the_incident_lives_on(job):
    fields = {"fields": {"city": "city"}}
    job.configure(sent=fields, booked=fields)
    job.sent(*(f"K{n},{hour(n)},1,Town{n}" for n in range(240)), more="city")
    job.booked(*(f"K{n},{hour(n)},1,{'Town' if n % 9 else 'TOWN'}{n}" for n in range(240)), more="city")
    job.run(at="2026-06-06T06:00")
    assert stored(job)[0][0].picture.examples
    job.recon("close", "--to", "2026-06-02", "--reason", "corrected")
    assert job.recon("prune", "--before", "2026-06-03", "--apply").status == 0
    ((incident, _),) = stored(job)
    assert (incident.picture.examples, "only in case" in str(incident.summary)) == ((), True)


def test_what_is_left_of_an_outage_after_a_resend_is_no_segment(job):
    job.configure(sent={"details": "host"})
    traffic(job, lambda n: 200 <= n < 280, range(600))
    job.run(at=at(700).isoformat())
    job.booked(*(f"K{n},{at(701)},{n % 89 + 1}" for n in range(200, 280) if n % 4), file="booked2.csv")
    job.run(at=at(710).isoformat())
    assert job.list("incidents", "pattern findings") == [("outage", 20)]
