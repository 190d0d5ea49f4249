"""Fields, sums, groups and reused keys against a model in plain Python, night by night and from scratch."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

FIRST = datetime(2026, 5, 1, tzinfo=UTC)
NIGHTS = [FIRST + timedelta(days=days) for days in (6, 14, 19, 20, 21)]
GRACE, REUSE_AFTER, DAY = timedelta(days=2), timedelta(days=8), timedelta(days=1)


@dataclass(frozen=True)
class Row:
    keys: tuple
    at: datetime
    value: int
    city: str
    reversal: bool = False


def traffic(dice, match):
    sent, booked = [], []
    minutes = iter(dice.sample(range(1, 500), 499))  # no two rows of a key at one time

    def book(keys, after, value, city="Ulm", reversal=False):
        booked.append(
            Row(keys, after + timedelta(hours=dice.randrange(30), minutes=next(minutes)), value, city, reversal)
        )

    for number in range(70):
        keys, value = (f"K{number % 55}",), dice.choice([10, 20, 30])
        at = FIRST + timedelta(hours=dice.randrange(20 * 24), seconds=number)
        fate = dice.choice(["plain"] * 3 + ["lost", "twice", "pieces", "short", "city", "stray", "joint", "refund"])
        if fate != "stray":
            sent.append(Row(keys, at, value, "Ulm"))
        if fate == "joint" and len(sent) > 1:
            other = sent[-2]
            at = max(at, other.at)
            booked[:] = [row for row in booked if row.keys != other.keys]
            book((*keys, *other.keys), at, value + other.value - dice.choice([0, 0, 5]))
        pieces = {"lost": [], "joint": [], "twice": [value] * 2, "pieces": [4, value - 4], "short": [4]}
        for piece in pieces.get(fate, [value]):
            book(keys, at, piece, "Bonn" if fate == "city" else "Ulm")
        if fate == "refund" and match == "sum":
            book(keys, at, dice.choice([3, value]), reversal=True)
    return [[row for row in rows if row.at < NIGHTS[-1]] for rows in (sent, booked)]


def with_uses(sent, booked, reuse):
    """Each key becomes (key, the first attempt of its use)."""
    starts = defaultdict(list)
    for row in sorted(sent, key=lambda row: row.at):
        own = starts[row.keys[0]]
        if not own or (reuse and row.at - own[-1] >= REUSE_AFTER):
            own.append(row.at)

    def used(row, early):
        def start(key):
            return max((at for at in starts[key] if at <= row.at + early), default=None) if reuse else None

        return replace(row, keys=tuple((key, start(key)) for key in row.keys))

    return [used(row, timedelta()) for row in sent], [used(row, timedelta(hours=25)) for row in booked]


def groups(rows):
    found = []
    for row in rows:
        touching = [group for group in found if group & set(row.keys)]
        found = [group for group in found if group not in touching] + [set(row.keys).union(*touching)]
    return found


def judged(attempts, rows, is_group, match):
    """The verdict, and the value that has moved."""
    messages = [
        next(row for row in attempts if row.keys == keys) for keys in dict.fromkeys(row.keys for row in attempts)
    ]
    pieces = [row for row in rows if not row.reversal]
    sent, net = sum(row.value for row in messages), sum(-row.value if row.reversal else row.value for row in rows)
    moved, net = net, max(net, 0)
    uncovered = [row for n, row in enumerate(messages) if sum(each.value for each in messages[: n + 1]) > net]
    waits = bool(messages) and NIGHTS[-1] - (uncovered or messages[-1:])[0].at <= GRACE
    conflict = len(attempts if match == "sum" else {(row.keys, row.value) for row in attempts}) > len(messages)
    if is_group:
        agreed = "key_conflict" if conflict else "matched"
        return agreed if net == sent else "pending" if net < sent and waits else "value_mismatch", messages, moved
    tests = {
        "unexpected": not messages,
        "reversed": not net and len(pieces) < len(rows),
        "missing": not net and not waits,
        "duplicate": match == "once" and len(pieces) > 1,
        "key_conflict": conflict,
        "pending": not net or (match == "sum" and net < sent and waits),
        "value_mismatch": net != sent,
        "field_mismatch": bool(pieces) and pieces[0].city != "Ulm",
        "matched": True,
    }
    return next(filter(tests.get, tests)), messages, moved


def model(sent, booked, match, reuse):
    sent, booked = (sorted(rows, key=lambda row: row.at) for rows in with_uses(sent, booked, reuse))
    findings, values = [], Counter()
    for group in groups(sent + booked):
        attempts, rows = ([row for row in side if row.keys[0] in group] for side in (sent, booked))
        verdict, messages, net = judged(attempts, rows, len(group) > 1, match)
        day = str((messages or [row for row in rows if not row.reversal or len(group) > 1] or rows)[0].at.date())
        if verdict not in ("matched", "pending"):
            findings.append((day, verdict, " + ".join(sorted(key for key, _ in group))))
        values[day] += net
        for later in messages[1:] if net > 0 else []:
            values[day] -= later.value
            values[str(later.at.date())] += later.value
    return sorted(findings, key=str), {day: value for day, value in values.items() if value}


def configure(job, match, reuse):
    both = {"fields": {"city": "city"}, "key_pattern": r"(K\d+)", "several_keys": True}
    booked = both | {"status": "status", "statuses": {"booked": "False", "reversal": "True"}}
    settings = {"match": match, "grace": "2d", "key_reuse_after": "8d" if reuse else None, "expect_traffic": False}
    job.configure({"timezone": "UTC"}, sent=both, booked=booked, start="2026-05-01", **settings)


def write(job, name, rows):
    lines = (f"{' '.join(row.keys)},{row.at.isoformat()},{row.value},{row.city},{row.reversal}" for row in rows)
    job.sent(*lines, more="city,status", file=name)


@pytest.mark.slow
@pytest.mark.parametrize("reuse", [False, True])
@pytest.mark.parametrize("match", ["once", "sum"])
def test_night_after_night_equals_the_model_and_one_run(job, twin, match, reuse):
    dice = random.Random(f"{match} {reuse}")
    sides = dict(zip(("sent", "booked"), traffic(dice, match), strict=True))
    for each in (job, twin):
        configure(each, match, reuse)
    for side, rows in sides.items():
        write(twin, f"{side}.csv", dice.sample(rows, len(rows)))
    # Most rows arrive in the night after them, and some in any later one.
    due = {row: [night for night in NIGHTS if night > row.at] for rows in sides.values() for row in rows}
    arrives = {row: nights[0] if dice.random() < 0.93 else dice.choice(nights) for row, nights in due.items()}
    for number, night in enumerate(NIGHTS):
        for side, rows in sides.items():
            write(job, f"{side}{number}.csv", [row for row in rows if arrives[row] == night])
        job.run(at=night.isoformat())
    twin.run(at=NIGHTS[-1].isoformat())

    findings, values = model(*sides.values(), match, reuse)
    assert job.list("findings", "day kind key") == findings
    booked = {day: Decimal(value) for day, value in job.list("days", "day booked_value")}
    assert {day: value for day, value in booked.items() if value} == values
    assert job.figures() == twin.figures()
