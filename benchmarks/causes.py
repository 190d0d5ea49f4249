"""Plants causes in simulated weeks, and counts how many get their incident: `python benchmarks/causes.py [WEEKS]`.

The weeks are made in memory and handed to the patterns as matching would leave them. docs/performance.md has results.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC

import numpy as np
import pyarrow as pa

from recon.incidents.evidence import Evidence, Explanation
from recon.incidents.explain import explanations
from recon.incidents.records import UNKNOWN, Column, Records
from recon.model.clock import DAY, HOUR, SECOND
from recon.model.vocabulary import Kind

MONDAY = 20_605 * DAY
BY_HOUR = np.array([2, 1, 1, 1, 1, 2, 4, 7, 10, 12, 12, 11, 10, 11, 11, 10, 9, 9, 10, 11, 10, 7, 5, 3])
BY_DAY = np.array([10, 10, 10, 10, 9, 5, 4])
COUNTRIES = {"DE": 55, "AT": 14, "FR": 11, "NL": 8, "PL": 6, "CH": 3, "DK": 2, "LU": 1}


@dataclass(frozen=True)
class Planted:
    name: str
    pattern: str
    columns: set[str]
    hit: np.ndarray  # for each record
    share: float = 1.0  # of its segment or span


class Week:
    """Orders with a daily rhythm. In half of the weeks they travel in requests, which share time, host and customer."""

    def __init__(self, seed: str) -> None:
        self.dice = dice = np.random.default_rng(list(seed.encode()))
        sizes = dice.integers(1, dice.choice([2, 9]), 20_000)
        self.request = np.repeat(np.arange(len(sizes)), sizes)[: dice.integers(2_000, 20_000)]
        self.size, requests = len(self.request), self.request[-1] + 1
        rhythm = np.outer(BY_DAY, BY_HOUR).ravel()
        hours = dice.choice(len(rhythm), requests, p=rhythm / rhythm.sum())
        self.at = (MONDAY + np.sort(hours * HOUR + dice.integers(3600, size=requests) * SECOND))[self.request]
        self.value = np.round(dice.lognormal(4, 1, self.size), 2) + 1
        weights = np.array(list(COUNTRIES.values()))
        letters = dice.poisson(12, self.size) + 3
        customers = dice.zipf(1.2, requests) % 5000 + dice.integers(300, size=requests)
        self.cells = {
            "country": dice.choice(list(COUNTRIES), self.size, p=weights / weights.sum()),
            "host": np.char.add("web", dice.integers(4, size=requests).astype(str))[self.request],
            "payment": dice.choice(["card", "invoice", "wallet", ""], self.size, p=[0.5, 0.3, 0.18, 0.02]),
            "customer": np.char.add("C", customers.astype(str))[self.request],
            "name": np.array([self._name(length) for length in letters]),
            "value": self.value.astype(str),
        }
        self.keys = np.char.add("0", (700_000 + np.arange(self.size)).astype(str))
        self.kind = np.full(self.size, "", object)
        self.shared = np.zeros(self.size, bool)  # in the parts of two causes, so that either may have it
        self.taken = np.zeros(self.size, bool)
        self.retried = dice.random(self.size) < 0.002
        is_nightly = dice.random() < 0.3
        self.first_booked = (self.at // DAY + 1) * DAY if is_nightly else self.at.copy()
        self.first_booked += dice.integers(1, 600 if is_nightly else 20, self.size) * SECOND
        self.last_booked, self.booked_value = self.first_booked.copy(), self.value.copy()
        self.strays: dict[str, int] = {}  # the record that each is, if any

    def _name(self, length: int) -> str:
        return f"{self.dice.integers(10**6):x}".ljust(length, "ü" if self.dice.random() < 0.03 else "n")

    def fault(self, kind: Kind, where: np.ndarray, rate: float = 1.0) -> np.ndarray:
        hit = where & (self.dice.random(self.size) < rate) & (self.kind == "")
        self.kind[hit] = kind.value
        return hit

    def span(self, fewest: int = 12, most: int = 400) -> np.ndarray:
        length = int(np.exp(self.dice.uniform(np.log(fewest), np.log(most))))
        first = self.dice.integers(self.size - length)
        return (self.at >= self.at[first]) & (self.at <= self.at[first + length])

    def chance(self) -> None:
        """Up to one in a hundred is lost: singly, as a whole request, or as a few in a row."""
        dice, rate = self.dice, self.dice.choice([0.0005, 0.002, 0.01])
        batches = [np.arange(self.size), self.request, np.cumsum(dice.random(self.size) < 0.5)][dice.integers(3)]
        self.fault(Kind.MISSING, (dice.random(self.size + 1) < rate)[batches])
        self.last_booked[self.fault(Kind.DUPLICATE, dice.random(self.size) < rate / 4)] += SECOND
        changed = self.fault(Kind.VALUE_MISMATCH, dice.random(self.size) < rate / 4)
        self.booked_value[changed] += np.round(dice.normal(0, 10, changed.sum()), 2) + 0.001
        self.strays |= {str(key): UNKNOWN for key in dice.integers(900_000, 999_999, int(rate * self.size / 4))}

    # What the patterns ask of a population.

    def sample(self, kind: Kind, unexplained: pa.Array) -> Records:
        places = {key: place for place, key in enumerate(unexplained.to_pylist())}
        is_healthy = (self.kind != kind.value) & (self.kind != Kind.MISSING.value)
        return Records(
            at=self.at,
            is_date=np.zeros(self.size, bool),
            finding=np.array([places.get(key, UNKNOWN) for key in self.keys.tolist()]),
            is_booked=is_healthy,
            is_healthy=is_healthy,
            retried=self.retried,
            first_booked=self.first_booked,
            last_booked=self.last_booked,
            columns={name: Column.of(pa.array(cells.tolist())) for name, cells in self.cells.items()},
        )

    def everyone(self, kind: Kind, unexplained: pa.Array) -> Iterator[Records]:
        yield self.sample(kind, unexplained)

    def explained(self) -> list[Explanation]:
        rows = [
            {"id": str(at), "kind": self.kind[at], "logged_key": str(self.keys[at])}
            | {"sent_value": f"{self.value[at]:.2f}", "booked_value": f"{self.booked_value[at]:.2f}"}
            for at in np.flatnonzero(self.kind != "")
        ]
        rows += [{"id": f"{at} {key}", "kind": "unexpected", "logged_key": key} for key, at in self.strays.items()]
        names = ("id", "kind", "logged_key", "sent_value", "booked_value", "differences")
        findings = pa.Table.from_pylist(rows, pa.schema(dict.fromkeys(names, pa.string())))
        findings = findings.append_column("record", findings["logged_key"])
        return explanations(Evidence(unexplained=findings, population=self, zone=UTC))


def _lost(name: str, columns: str, where: Callable[[Week], np.ndarray], rate: float = 1.0) -> Callable[[Week], Planted]:
    def plant(week: Week) -> Planted:
        inside = where(week)
        week.shared |= inside & week.taken
        week.taken |= inside
        hit = week.fault(Kind.MISSING, inside, rate)
        share = hit.sum() / max(inside.sum(), 1)
        return Planted(name, "segment" if columns else "outage", set(columns.split()), hit, share)

    return plant


def _retry(week: Week) -> Planted:
    timed_out = week.dice.random(week.size) < week.dice.uniform(15, 150) / week.size
    week.retried |= timed_out
    hit = week.fault(Kind.DUPLICATE, timed_out, 0.8)
    week.last_booked[hit] += 60 * SECOND
    return Planted("duplicates after timeouts", "retry", set(), hit, hit.sum() / week.retried.sum())


def _replay(week: Week) -> Planted:
    hit = week.fault(Kind.DUPLICATE, week.span())
    again = week.first_booked[hit].max(initial=0) + week.dice.integers(1, 30) * HOUR
    week.last_booked[hit] = again + week.dice.integers(120, size=hit.sum()) * SECOND
    return Planted("a batch imported again", "replay", set(), hit)


def _value_rule(week: Week) -> Planted:
    rules = [lambda x: x * 100, lambda x: x / 1.19, lambda x: x + 4.9, np.negative, np.trunc, lambda x: x * 0.97]
    booked = np.round(rules[week.dice.integers(len(rules))](week.value), 2)
    hit = week.fault(Kind.VALUE_MISMATCH, week.span() & (booked != week.value))
    week.booked_value[hit] = booked[hit]
    return Planted("a value rule", "value_rule", {"value"}, hit)


def _key_rule(week: Week) -> Planted:
    rules = [lambda key: key.lstrip("0"), lambda key: f"000{key}", lambda key: f"SO-{key}", lambda key: f"26{key}"]
    rule, hit = rules[week.dice.integers(len(rules))], week.fault(Kind.MISSING, week.span())
    week.strays |= {rule(str(week.keys[at])): at for at in np.flatnonzero(hit)}
    return Planted("a key rule", "key_rule", {"key"}, hit)


CAUSES = [
    _lost("an outage", "", Week.span),
    _lost("an outage that loses half", "", lambda week: week.span(30, 800), 0.5),
    _lost("an outage that goes on", "", lambda week: week.at >= week.at[-week.dice.integers(12, 400)]),
    _lost("one country", "country", lambda week: week.cells["country"] == week.dice.choice(["CH", "DK", "LU"])),
    _lost(
        "one country, since a release",
        "country",
        lambda week: (week.cells["country"] == "CH") & (week.at > MONDAY + 3 * DAY),
    ),
    _lost("a host that loses four in ten", "host", lambda week: week.cells["host"] == "web2", 0.4),
    _lost("a host, for a while", "host", lambda week: (week.cells["host"] == "web1") & week.span(80, 1500)),
    _lost(
        "two columns",
        "country payment",
        lambda week: (week.cells["country"] == "PL") & (week.cells["payment"] == "wallet"),
    ),
    _lost("large values", "value", lambda week: week.value > 500),
    _lost("an empty cell", "payment", lambda week: week.cells["payment"] == ""),
    _lost("long texts", "name", lambda week: np.char.str_len(week.cells["name"]) > 23),
    _lost("letters outside ASCII", "name", lambda week: np.char.find(week.cells["name"], "ü") >= 0),
    *(_retry, _replay, _value_rule, _key_rule),
]


def is_named(planted: Planted, found: list[Explanation], shared: np.ndarray) -> bool:
    """By its pattern and columns, with 90 % of its records, and few others. `shared` ones fit another cause too."""
    for each in found:
        members = np.zeros(len(planted.hit) + 1, bool)
        members[[int(id_.split()[0]) for id_ in each.findings.to_pylist()]] = True
        own, members = planted.hit & ~shared, members[:-1]
        is_same = (each.cause.pattern, set(each.cause.columns)) == (planted.pattern, planted.columns)
        others = (members & ~planted.hit & ~shared).sum()
        if is_same and (members & own).sum() >= 0.9 * own.sum() and others <= max(3, 0.1 * planted.hit.sum()):
            return True
    return False


def planted_weeks(weeks: int) -> Iterator[tuple[str, str, bool]]:
    """For each cause that hit ten records and a third of its part: its name, its company, and whether it was named."""
    for number in range(weeks):
        week = Week(f"planted {number}")
        company = ("alone", "among chance losses", "two at once")[number // len(CAUSES) % 3]
        causes = [CAUSES[number % len(CAUSES)]]
        if company == "two at once":
            causes.append(week.dice.choice([each for each in CAUSES if each not in causes]))
        planted = [cause(week) for cause in causes]
        if company != "alone":
            week.chance()
        found = week.explained()
        for each in planted:
            if each.hit.sum() >= 10 and each.share >= 1 / 3:
                yield each.name, company, is_named(each, found, week.shared)


def chance_weeks(weeks: int) -> Iterator[list[Explanation]]:
    for number in range(weeks):
        week = Week(f"chance {number}")
        week.chance()
        yield week.explained()


if __name__ == "__main__":
    weeks = int(sys.argv[1]) if sys.argv[1:] else 288
    planted, named = Counter[str](), Counter[str]()
    for name, company, was_named in planted_weeks(weeks):
        planted.update([name, company, "all"])
        named.update([name, company, "all"] * was_named)
    print("| Causes | Planted | Named |\n|---|--:|--:|")
    for name, count in planted.items():
        print(f"| {name} | {count} | {named[name]} |")
    print(f"\nExplained, of {weeks} weeks with only chance faults: {sum(map(bool, chance_weeks(weeks)))}")
