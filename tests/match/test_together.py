"""Small interfaces are matched in one pass, and each gets the answers that it would get alone."""

import random
from copy import copy
from datetime import timedelta

import duckdb
import pytest
from harness import T, interface
from test_planted_faults import FAULTS, HARMLESS, NIGHTS, traffic

from recon.match import together
from recon.match.engine import DuckEngine
from recon.match.statements import Question

COLUMNS = {"status": "status", "currency": "currency"}
RULES = {
    "once": {},
    "sum": {"match": "sum"},
    "latest": {"match": "latest"},
    "reuse": {"key_reuse_after": "2d"},
    "fields": {"sent": {"fields": {"city": "city"}}, "booked": {"fields": {"city": "city"}}},
    "correlation": {"sent": {"correlation": "cid"}},
}
OWN_SETTINGS = [
    {"grace": "8h", "tolerance": "0.01", "start": "2026-10-24"},
    {"grace": "1m", "tolerance": "2%"},
]


def rows_of(table):
    return table.schema, sorted(map(str, table.to_pylist()))


@pytest.fixture
def groups(monkeypatch):
    """The sizes of the groups that worked as one. Each answer is compared with that of an engine on its own."""
    sizes, work_as_one = [], together._work_as_one

    def compared(duck, group):
        told = [list(engine.waiting) for engine in group]
        copies = [list(map(copy, statements)) for statements in told]
        work_as_one(duck, group)
        for statements, own in zip(told, copies, strict=True):
            alone = DuckEngine(duck)
            alone.waiting = list(own)
            alone.fetch("select 1", {})
            for shared, single in zip(statements, own, strict=True):
                if isinstance(shared, Question):
                    columns = single.answer.column_names  # a shortcut has fewer
                    assert rows_of(shared.answer.select(columns)) == rows_of(single.answer), shared.query
        sizes.append(len(group))

    monkeypatch.setattr(together, "_work_as_one", compared)
    monkeypatch.setattr(together, "DuckError", ())
    monkeypatch.setattr(together, "FEWEST", 2)
    return sizes


def configure(job, each_own, sent=None, booked=None, **rule):
    sent, booked = COLUMNS | (sent or {}), COLUMNS | (booked or {}) | {"statuses": {"booked": "B", "reversal": "R"}}
    rule["expect_traffic"] = False
    tables = [
        interface(sent | {"path": f"{n}/sent*"}, booked | {"path": f"{n}/booked*"}, name=f"no {n}", **rule, **own)
        for n, own in enumerate(each_own)
    ]
    job.configure({"interface": tables})


def write(job, dice, name, rows):
    lines = [
        f"{key},{at.isoformat()},{value},{status},{currency},{dice.choice(['Ulm'] * 9 + ['Bonn'])},{dice.randrange(99)}"
        for at, key, value, status, currency in rows
    ]
    job.sent(
        *lines, f"K{dice.randrange(60)},{NIGHTS[0].isoformat()},bad,200,€,,", more="status,currency,city,cid", file=name
    )


@pytest.mark.parametrize("rule", RULES)
def test_interfaces_with_the_same_keys_and_their_own_settings_get_their_own_answers(job, groups, rule):
    dice = random.Random(rule)
    configure(job, OWN_SETTINGS, **RULES[rule])
    logs = [traffic(dice, dice.choices(FAULTS + HARMLESS, k=60))[:2] for _ in OWN_SETTINGS]
    # The verdicts and the evidence, and from the second night on the days that have changed.
    for night, passes in (NIGHTS[1], 2), (NIGHTS[3], 3):
        for number, sides in enumerate(logs):
            for side, rows in zip(("sent", "booked"), sides, strict=True):
                recent = [row for row in rows if -timedelta(days=3) < row[0] - night < timedelta(hours=5)]
                write(job, dice, f"{number}/{side}-{night.day}.csv", recent)
        groups.clear()
        run = job.run(at=night.isoformat())
        assert groups == [2] * passes, run


def five_interfaces(job):
    """Number n has lost n messages. The first has nothing at all."""
    configure(job, [{}] * 5)
    for number in range(5):
        job.sent(*(f"K{n},{T},1,200,€" for n in range(number)), more="status,currency", file=f"{number}/sent.csv")
        job.booked(more="status,currency", file=f"{number}/booked.csv")
    return [(f"no {number}", f"K{n}") for number in range(5) for n in range(number)]


def test_an_interface_without_events_has_no_rows_of_the_others(job, groups):
    lost = five_interfaces(job)
    job.run()
    assert job.list("findings", "interface key", "--kind", "missing") == lost
    assert groups[0] == 5


def test_what_fails_together_is_done_one_by_one(job, monkeypatch):
    def out_of_memory(*_):
        raise duckdb.OutOfMemoryException

    monkeypatch.setattr(together._Shared, "_shared_out", out_of_memory)
    lost = five_interfaces(job)
    job.run()
    assert job.list("findings", "interface key", "--kind", "missing") == lost
