"""What the ledger ranks, counts and sums is what going through every finding gives."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from recon.config.load import load
from recon.ledger import search
from recon.ledger.database import connected, ledger_url, migrate
from recon.ledger.findings import change_state
from recon.ledger.tables import findings
from recon.ledger.tallies import tallies
from recon.model.finding import Change
from recon.model.run import Filter, Moment
from recon.model.vocabulary import FindingState, Kind

OPEN = Filter(state=FindingState.OPEN)


@pytest.fixture(params=["sqlite", "postgres"])
def ledger(request, job):
    job.configure(
        {"database": request.getfixturevalue("postgres").new_database()} if request.param == "postgres" else {}
    )
    dice = random.Random(16)

    def finding():
        day = f"2026-06-0{dice.randint(1, 4)}"
        return {
            "id": f"{dice.getrandbits(64):016x}",
            "interface_id": "i",
            "state": "open",
            "kind": dice.choice(["missing", "unreadable"]),
            "key": dice.choice([None, *"ABCDE"]),
            "day": dice.choice([None, day, day]),
            "first_day": day,
            "last_day": day,
            "first_at": dice.randrange(9),
            "line": dice.randrange(9),
            "first_seen": dice.randrange(9),
            "sent_value": dice.choice([None, f"{dice.randint(-20, 20)}.00"]),
            "booked_value": dice.choice([None, None, "0.00", "-0.00000001", "99999999999999999999.25"]),
            "sent_currency": dice.choice([None, "EUR", "USD"]),
            "booked_currency": dice.choice([None, "EUR"]),
        }

    with connected(ledger_url(load(job.folder / "recon.toml"))) as connection:
        migrate(connection)
        connection.execute(findings.insert(), [finding() for _ in range(600)])
        yield connection


def test_each_days_largest_lead_and_then_the_largest_of_the_rest(ledger, monkeypatch):
    monkeypatch.setattr(search, "RECENT_DAYS", 2)
    wanted = replace(OPEN, kind=Kind.MISSING)
    every = list(search.oldest_first(ledger, "i", wanted))
    every.sort(key=lambda each: (-search.size_of(each), each.first_at, each.line, each.id))

    def rank(finding):
        place = [each.id for each in every if (each.day, each.currency) == (finding.day, finding.currency)].index(
            finding.id
        )
        turn = (place + 9) // 10 if str(finding.day) in ("2026-06-03", "2026-06-04") else place
        larger = sum(
            each.currency == finding.currency and search.size_of(each) > search.size_of(finding) for each in every
        )
        return min(turn, 5), larger, place, -finding.day.toordinal() if finding.day else 0, finding.id

    ranked = sorted(every, key=rank)
    (tally,) = tallies(ledger, "i", wanted)
    for limit in (0, 3, 25, 60, 1000):
        rows = search.leading(ledger, "i", replace(wanted, limit=limit), tally.per_day)
        assert rows == ranked[:limit]


def test_a_tally_is_the_exact_sum_of_its_findings(ledger):
    wanted = replace(OPEN, kind=Kind.MISSING)
    every = list(search.oldest_first(ledger, "i", wanted))
    money = Counter()
    for each in every:
        values = [Fraction(value) for value in (each.sent_value, each.booked_value) if value is not None]
        comparable = len(values) == 2 and (each.sent_currency, each.booked_currency) != ("USD", "EUR")
        if values:
            money[each.currency] += abs(values[0] - values[1] if comparable else values[0])
    (tally,) = tallies(ledger, "i", wanted)
    assert tally.money == dict(money)
    assert tally.per_day == Counter(each.day for each in every)
    assert tally.first_seen == min(each.first_seen for each in every)


@pytest.mark.parametrize("since", [0, 4, 9])
def test_changes_are_counted_as_they_are_listed(ledger, since):
    dice = random.Random(since)
    ids = [each.id for each in search.oldest_first(ledger, "i", OPEN)]
    for clock in range(9):
        change_state(ledger, dice.sample(ids, 40), dice.choice(list(FindingState)), Moment(1, clock))
    changes = search.changed_since(ledger, ["i"], since, limit=len(ids))
    assert {change: each.count for change, each in changes.items()} == {
        change: len(each.findings) for change, each in changes.items()
    }
    assert changes[Change.NEW].count + changes[Change.STILL_OPEN].count == tallied_open(ledger)


def tallied_open(ledger):
    return sum(tally.findings for tally in tallies(ledger, "i", OPEN))
