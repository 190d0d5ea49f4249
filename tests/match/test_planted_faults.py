"""Random traffic with planted faults, fed night by night through overlapping files."""

import random
import tempfile
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from harness import Job
from hypothesis import given, settings
from hypothesis import strategies as st

from recon.config.load import load
from recon.ledger import days
from recon.match import plan
from recon.report.calendar import bridges
from recon.workspace import read_only

START = datetime(2026, 10, 23, 12, tzinfo=UTC)  # the clocks go back on the 25th
NIGHTS = [START + timedelta(days=n, hours=15) for n in range(5)]
FAULTS = ("missing", "duplicate", "unexpected", "reversed", "value_mismatch", "key_conflict", "no_key")
HARMLESS = ("plain", "plain", "retried", "days late", "booked anyway", "corrected", "early")
COLUMNS = "status,currency"


def traffic(dice, fates):
    """Each side's rows as (time, key, value, status, currency), and the findings that they must give."""
    sent, booked, planted = [], [], []
    for n, fate in enumerate(fates):
        key, value, currency = f"K{n}", Decimal(dice.choice([10000, dice.randint(-500, 9999)])) / 100, dice.choice("€$")
        at = START + timedelta(seconds=dice.choice([dice.randrange(2 * 86400), 36000 - dice.randrange(90)]))
        soon, later = at + timedelta(seconds=dice.randrange(1, 200)), at + timedelta(hours=dice.randrange(3, 50))
        attempt, booking = (at, key, value, 200), (soon, key, value, "B")
        attempts, rows = {
            "plain": ([attempt], [booking]),
            "retried": ([(at, key, value, 503), (soon, key, value, 201)], [booking]),
            "days late": ([attempt], [(later, key, value, "B")]),
            "booked anyway": ([(at, key, value, 504)], [booking]),
            "corrected": ([attempt], [booking, booking, (later, key, -value, "R")]),
            "early": ([attempt], [(at - timedelta(hours=1), key, value, "B")]),
            "missing": ([(at, key, value, dice.choice([200, 202, 422, 504]))], []),
            "duplicate": ([attempt], [booking, dice.choice([booking, (later, key, value, "B")])]),
            "unexpected": ([], [booking]),
            "reversed": ([attempt], [booking, (later, key, value, "R")]),
            "value_mismatch": ([attempt], [(soon, key, value + Decimal("0.01"), "B")]),
            "key_conflict": ([attempt, (later, key, value + 1, 200)], [booking]),
            "no_key": ([(at, "", value, 200)], []),
        }[fate]
        sent += [(*row, currency) for row in attempts]
        booked += [(*row, currency) for row in rows]
        planted += [(None if fate == "no_key" else key, fate)] if fate in FAULTS else []
    return sent, booked, sorted(planted, key=str)


def configure(job, **top):
    both = {"status": "status", "currency": "currency"}
    booked = both | {"statuses": {"booked": "B", "reversal": "R"}}
    job.configure(top, sent=both, booked=booked, start="2026-10-23", expect_traffic=False)


def write(job, name, rows):
    job.sent(
        *(f"{key},{at.isoformat()},{value},{status},{cur}" for at, key, value, status, cur in rows),
        more=COLUMNS,
        file=name,
    )


def from_scratch(job, dice, sent, booked, **top):
    configure(job, **top)
    for name, rows in (("sent.csv", sent), ("booked.csv", booked)):
        write(job, name, dice.sample(rows, len(rows)))
    job.run(at=NIGHTS[-1].isoformat())


def details(job):
    config = load(job.folder / "recon.toml")
    interface_id = config.interface[0].id
    with read_only(config) as workspace:
        by_day = days.details_of(workspace.ledger, interface_id, date.min, date.max)
        return [(row, by_day[row.day]) for row in days.rows_of(workspace.ledger, interface_id)]


@pytest.mark.slow
@settings(max_examples=3)
@given(st.lists(st.sampled_from(FAULTS + HARMLESS), min_size=8, max_size=40), st.integers(0, 10**6).map(random.Random))
def test_night_by_night_finds_exactly_the_planted_faults_and_equals_one_run(fates, dice):
    sent, booked, planted = traffic(dice, fates)
    with tempfile.TemporaryDirectory() as folder:
        nightly, once = Job(Path(folder, "nightly")), Job(Path(folder, "once"))
        configure(nightly, chunk_size=dice.choice([3, 1000]))
        for n, night in enumerate(NIGHTS):
            for side, rows in (("sent", sent), ("booked", booked)):
                if dice.random() < 0.3:
                    nightly.remove(f"{side}*")
                since, ahead = night - timedelta(hours=dice.randrange(25, 70)), timedelta(hours=dice.choice([0, 9]))
                name = dice.choice([f"{side}.csv", f"{side}-{n}.csv", f"{side}-{n}.csv.gz"])
                write(nightly, name, sorted(row for row in rows if since <= row[0] <= night + ahead))
            run = nightly.run(at=night.isoformat())
            assert run.status < 2, run.output
        from_scratch(once, dice, sent, booked)
        assert nightly.findings() == planted
        assert nightly.figures() == once.figures()


@pytest.mark.parametrize("seed", range(1))
def test_the_short_way_for_plain_pairs_changes_no_result(job, twin, monkeypatch, seed):
    dice = random.Random(seed)
    sent, booked, _ = traffic(dice, dice.choices(FAULTS + HARMLESS, k=200))
    from_scratch(job, dice, sent, booked)
    parameters_for = plan.parameters_for
    monkeypatch.setattr(plan, "parameters_for", lambda *given: replace(parameters_for(*given), short_way=False))
    from_scratch(twin, dice, sent, booked)
    assert job.figures() == twin.figures()
    assert [detail for _, detail in details(job)] == [detail for _, detail in details(twin)]


@settings(max_examples=3)
@given(st.lists(st.sampled_from(FAULTS + HARMLESS), min_size=8, max_size=60), st.integers(0, 10**6).map(random.Random))
def test_the_bridge_adds_up_to_the_daily_row(fates, dice):
    sent, booked, _ = traffic(dice, fates)
    booked = [(*row[:4], dice.choice([row[4]] * 8 + ["£", ""])) for row in booked]
    with tempfile.TemporaryDirectory() as folder:
        job = Job(Path(folder))
        from_scratch(job, dice, sent, booked)
        for row, detail in details(job):
            found = bridges(detail.totals)
            for bridge in found:
                assert bridge.sent.count + sum(step.change.count for step in bridge.steps) == bridge.booked.count
                assert bridge.sent.value + sum(step.change.value for step in bridge.steps) == bridge.booked.value
            for side in ("sent", "booked"):
                assert sum(getattr(bridge, side).count for bridge in found) == getattr(row, side)
                assert sum(getattr(bridge, side).value for bridge in found) == getattr(row, f"{side}_value")


def test_an_archive_too_large_to_be_loaded_gives_the_same(job, twin, monkeypatch):
    dice = random.Random(1)
    sent, booked, _ = traffic(dice, dice.choices(FAULTS + HARMLESS, k=200))
    from_scratch(job, dice, sent, booked)
    monkeypatch.setattr("recon.match.engine.SMALL_BYTES", 0)
    from_scratch(twin, dice, sent, booked)
    assert job.figures() == twin.figures()
