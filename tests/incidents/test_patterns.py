"""Findings are grouped by their likely cause, and chance is left unexplained."""

import random
import sys
from datetime import datetime, timedelta
from math import comb, exp

import pytest
from harness import ROOT
from hypothesis import given
from hypothesis import strategies as st

from recon.config.load import load
from recon.incidents import records
from recon.incidents.significance import Table, binomial, fisher
from recon.ledger import incidents, search
from recon.match.slices import Appetite
from recon.model.run import Filter
from recon.workspace import read_only

sys.path.append(str(ROOT / "benchmarks"))
import causes

DETAILS = {"details": ["country", "host", "zone"]}
COLUMNS = "country,host,zone,http"


def at(n, seconds=0):
    return datetime(2026, 6, 1) + timedelta(seconds=n * 80 + seconds)


def traffic(job, lost=lambda n: False, numbers=range(2000), name=""):
    def country(n):
        return "CH" if n % 47 == 0 else ["DE", "AT", "FR"][n % 3]

    rows = (f"K{n},{at(n)},{n % 89 + 1},{country(n)},web{n % 4},{'EU' if n % 47 else 'EFTA'},200" for n in numbers)
    job.sent(*rows, more=COLUMNS, file=f"sent{name}.csv")
    job.booked(*(f"K{n},{at(n, 9)},{n % 89 + 1}" for n in numbers if not lost(n)), file=f"booked{name}.csv")


def stored(job):
    """Each incident with a cause, and the keys of its findings. The largest first."""
    config = load(job.folder / "recon.toml")
    with read_only(config) as workspace:
        own = config.interface[0].id
        findings = list(search.oldest_first(workspace.ledger, own, Filter()))
        found = incidents.incidents_of(workspace.ledger, own).values()
    keys = [(each, {finding.key for finding in findings if finding.incident == each.id}) for each in found]
    return sorted(keys, key=lambda each: (-len(each[1]), min(each[1])))


def sizes(job):
    return [(each.pattern, each.columns, len(keys)) for each, keys in stored(job)]


@pytest.mark.parametrize("sample", [records.SAMPLE, 700])
def test_two_outages_close_together_and_a_segment_with_exact_counts(job, monkeypatch, sample):
    monkeypatch.setattr(records, "SAMPLE", sample)
    monkeypatch.setattr(records, "_COUNTING", Appetite(bytes_a_row=700_000, copies=1))
    job.configure(sent=DETAILS)
    traffic(job, lambda n: 240 <= n < 278 or 335 <= n < 371 or (n % 47 == 0 and n % 5) or n == 1500)
    job.run()
    assert sizes(job) == [("outage", (), 38), ("outage", (), 36), ("segment", ("zone",), 34)]
    (outage, _), _, (segment, _) = stored(job)
    assert str(outage.summary) == (
        "Likely an outage: all 38 records from 2026-06-01 05:20 to 2026-06-01 06:09 were not booked, and 1 of the other"
        " 1,892."
    )
    assert "34 of the 43 records with `zone` EFTA" in str(segment.summary)
    assert "The same records have `country` CH" in str(segment.summary)
    assert (sum(outage.picture.timeline.hit), outage.ongoing, segment.ongoing) == (38, False, True)


def test_an_incident_keeps_its_id_while_it_grows_ends_and_heals(job):
    traffic(job, lambda n: n >= 1000, range(1200))
    job.run(at=at(1200).isoformat())
    ((first, keys),) = stored(job)
    assert (first.ongoing, len(keys)) == (True, 110)  # the others are within their grace
    job.run(at=at(1200).isoformat())
    assert stored(job) == [(first, keys)]
    traffic(job, lambda n: n < 1300, range(1200, 2000), "2")
    job.run()
    ((later, keys),) = stored(job)
    assert (later.id, later.ongoing, len(keys)) == (first.id, False, 300)
    job.booked(*(f"K{n},2026-06-03 05:00,{n % 89 + 1}" for n in range(1002, 1300)), file="booked3.csv")
    job.run()
    assert stored(job) == [(later, keys)]


def test_bookings_within_the_grace_show_that_an_outage_has_ended(job):
    traffic(job, lambda n: 1800 <= n < 1950)
    job.run(at=at(2000).isoformat())
    assert [each.ongoing for each, _ in stored(job)] == [False]


def test_nothing_booked_at_all_is_one_outage(job):
    traffic(job, lambda n: True, range(50))
    job.run()
    assert sizes(job) == [("outage", (), 50)]


def test_a_failed_status_is_no_segment_and_chance_is_not_explained(job):
    dice = random.Random(1)
    lost = set(dice.sample(range(2000), 400))
    job.configure(sent={"status": "http"})
    job.sent(*(f"K{n},{at(n)},1,{504 if n in lost else 200}" for n in range(2000)), more="http")
    job.booked(*(f"K{n},{at(n)},1" for n in range(2000) if n not in lost))
    job.run()
    assert stored(job) == []


def test_records_that_were_archived_without_a_column_are_not_its_contrast(job):
    traffic(job, numbers=range(1000))
    job.run(at=at(1100).isoformat())
    job.remove("sent.csv")
    job.configure(sent={"details": "http"})
    traffic(job, lambda n: n % 7 == 0, range(1000, 2000), "2")
    job.run()
    assert stored(job) == []


def test_retries_a_replay_and_rules_of_values_fields_and_keys(job):
    fields = {"fields": {"city": "city"}}
    job.configure(sent=fields | {"status": "http"}, booked=fields)
    sent, booked = [], []
    for n in range(1000):
        fate, value = n % 61, n % 89 + 11
        sent += [f"K{n:05},{at(n, -5)},{value},Neustadt {n},504"] * (fate == 1)
        sent.append(f"K{n:05},{at(n)},{value},Neustadt {n},200")
        key = {2: f"k{n:05}", 3: f"SO-K{n:05}"}.get(fate, f"K{n:05}")
        value = {4: round(value / 1.19, 2), 5: value + 4.9}.get(fate, value)
        row = f"{key},{{}},{value},{'Neustadt' if fate == 6 else f'Neustadt {n}'}"
        booked += [row.format(at(n, 9)), *[row.format(at(n, 20))] * (fate == 1)]
        booked += [row.format(at(1500, n % 60))] * (500 <= n < 540 and fate > 6)
    job.sent(*sent, more="city,http")
    job.booked(*booked, more="city")
    job.run()
    summaries = "\n".join(str(each.summary) for each, _ in stored(job))
    assert sorted(sizes(job)) == [
        *[("key_rule", ("key",), 34)] * 2,
        ("replay", (), 40),
        ("retry", (), 17),
        ("value_rule", ("city",), 17),
        *[("value_rule", ("value",), 17)] * 2,
    ]
    for words in ("key_ignore_case = true", "'^(?:SO-)?(.+)'", "divided by 1.19", "4.90 more", "cut after 8"):
        assert words in summaries


def test_a_cell_is_redacted_and_goes_when_its_records_are_pruned(job):
    job.configure(sent={"details": "country", "redact": "C[A-Z]"})
    traffic(job, lambda n: n % 47 == 0)
    job.run(at="2026-06-05T06:00")
    assert "`country` ***" in str(stored(job)[0][0].summary)
    job.recon("close", "--kind", "missing", "--reason", "entered by hand")
    assert job.recon("prune", "--before", "2026-06-04", "--apply").status == 0
    ((incident, keys),) = stored(job)
    assert (len(keys), incident.picture.shares) == (43, ())
    assert "pruned" in str(incident.summary)


@given(*[st.integers(0, 300)] * 4)
def test_fisher_is_the_hypergeometric_tail(hit, unharmed, others, rest):
    inside, all_hit, everyone = hit + unharmed, hit + others, hit + unharmed + others + rest
    tail = sum(comb(inside, k) * comb(others + rest, all_hit - k) for k in range(hit, min(inside, all_hit) + 1))
    exact = tail / comb(everyone, all_hit) if hit * rest > unharmed * others else 1
    assert exp(fisher(Table(hit, inside, all_hit, everyone))) == pytest.approx(exact, rel=1e-6)


def test_the_binomial_tail():
    assert exp(binomial(9, 10, 0.5)) == pytest.approx(11 / 1024)


@pytest.mark.slow
def test_planted_causes_are_named_and_chance_is_not():
    named = [was_named for *_, was_named in causes.planted_weeks(48)]
    assert sum(named) >= 0.95 * len(named) > 50
    assert not any(causes.chance_weeks(60))
