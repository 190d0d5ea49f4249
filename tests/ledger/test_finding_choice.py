"""The short ways to the first and the largest findings give what sorting all of them gives."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from recon.config.load import load
from recon.ledger import search
from recon.ledger.database import connected, ledger_url, migrate
from recon.ledger.findings import change_state
from recon.ledger.rows import as_stored
from recon.ledger.search import tallies
from recon.ledger.tables import findings
from recon.model.finding import Change, Comment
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


@pytest.mark.parametrize("sampled_below", ["01", "10", "g"])
def test_the_first_findings_do_not_depend_on_the_sample(ledger, monkeypatch, sampled_below):
    monkeypatch.setattr(search, "_SAMPLED_BELOW", sampled_below)
    monkeypatch.setattr(search, "_SPARE_SAMPLES", 0)
    monkeypatch.setattr(search, "_ROWS_IN_A_BLOCK", 37)
    every = [each.id for each in search.oldest_first(ledger, "i", OPEN)]
    for limit in (0, 1, 50, 300, 599, 700, None):
        blocks = search.stored_columns(ledger, "i", replace(OPEN, limit=limit))
        assert [each for block in blocks for each in block["id"]] == every[:limit]


@pytest.mark.parametrize("quiet_day", [0, 50, 1000])
def test_each_days_largest_lead_and_then_the_largest_of_the_rest(ledger, monkeypatch, quiet_day):
    monkeypatch.setattr(search, "_QUIET_DAY", quiet_day)
    monkeypatch.setattr(search, "RECENT_DAYS", 2)
    wanted = replace(OPEN, kind=Kind.MISSING)
    every = list(search.oldest_first(ledger, "i", wanted))
    every.sort(key=lambda each: (-search.size_of(each), each.first_at, each.line, each.id))

    def rank(finding):
        place = [each.id for each in every if each.day == finding.day].index(finding.id)
        turn = (place + 9) // 10 if str(finding.day) in ("2026-06-03", "2026-06-04") else place
        return min(turn, 5), -search.size_of(finding), place, -finding.day.toordinal() if finding.day else 0

    ranked = sorted(every, key=rank)
    (tally,) = tallies(ledger, "i", wanted)
    for limit in (0, 3, 25, 60, 1000):
        rows = search.leading(ledger, "i", replace(wanted, limit=limit), tally.per_day)
        assert search.findings_with(ledger, [row.id for row in rows]) == ranked[:limit]


def test_a_row_has_the_cells_of_its_finding(ledger):
    comment = {"by": "a", "at": 2**62, "text": 'ä "\\ \n'}
    ledger.execute(findings.update().where(findings.c.line < 4).values(comments=[comment | {"by": "b"}, comment]))
    wanted = replace(OPEN, kind=Kind.MISSING)
    rows = search.leading(ledger, "i", wanted, tallies(ledger, "i", wanted)[0].per_day)
    assert {row.last_comment for row in rows} == {None, Comment(**comment)}
    for row, finding in zip(rows, search.findings_with(ledger, [row.id for row in rows]), strict=True):
        stored = as_stored(finding) | {"attempts": None, "bookings": None, "comments": row.comments}
        assert row._asdict().items() <= stored.items()
        assert row.last_comment == (finding.comments or [None])[-1]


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
    assert list(tally.money.items()) == money.most_common()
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
