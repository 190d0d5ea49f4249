"""Readings of a side's amounts, and the pair of them that agrees for most keys."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import combinations, product

import pyarrow as pa
from babel.numbers import is_currency

from recon.commands.init.keys import Keys, shared
from recon.commands.init.sample import Sample, Setting, arrays, mostly, sql_among, sql_name
from recon.sources.cells.values import parse_minor_units, parse_value, parse_values

# Only where agreement cannot tell: customer numbers agree as well as quantities do.
AMOUNT_NAME = re.compile(
    r"amount|amt|value|total|sum|betrag|wert|umsatz|price|cents|gross|brutto|q(uanti)?ty|menge|stock|bestand|on_?hand",
    re.IGNORECASE,
)
_NOT_ZERO = re.compile("[1-9]")
_KEYS_COMPARED = 300


@dataclass(frozen=True)
class Value:
    columns: tuple[str, ...]  # two for debit and credit
    numbers: Sequence[Decimal | None]
    settings: tuple[Setting, ...]
    is_scaled: bool = False
    signs: tuple[tuple[str, frozenset[int]], ...] = ()  # its own conditions that may turn the sign, with their rows

    @cached_property
    def has_cents(self) -> bool:
        return any(number % 1 for number in self.numbers if number)


@dataclass(frozen=True)
class Fit:
    values: tuple[Value, Value]
    alike: float  # how many amounts of the shared keys agree but for their sign
    share: float  # of those keys, with an amount that agrees
    summed: int | None  # the side whose rows agree only when they are added up

    @property
    def is_money(self) -> bool:
        return any(value.has_cents for value in self.values)

    @property
    def named(self) -> int:
        return sum(bool(AMOUNT_NAME.search(value.columns[0])) for value in self.values)


def currency_column(sample: Sample) -> str | None:
    columns = sample.columns.items()
    codes = (name for name, cells in columns if mostly("[A-Za-z]{3}$", cells, 1))
    return next((name for name in codes if all(is_currency(c.upper()) for c in set(sample.columns[name]) if c)), None)


def readings(sample: Sample) -> list[Value]:
    numeric = {
        name: cells
        for name, cells in sample.columns.items()
        if mostly(r"-$|\D{0,5}\d[\d.,'’\s]*\D{0,5}$", cells) and (not sample.is_business or name.endswith("amount"))
    }
    found = [each for name, cells in numeric.items() for each in _spellings(sample, name, cells)]
    filled = {
        name: frozenset(row for row, cell in enumerate(cells) if _NOT_ZERO.search(cell))
        for name, cells in numeric.items()
    }
    for debit, credit in combinations([name for name in numeric if filled[name]], 2):
        if not filled[debit] & filled[credit] and len(filled[debit] | filled[credit]) >= 0.8 * len(sample):
            cells = [numeric[debit if row in filled[debit] else credit][row] for row in range(len(sample))]
            tests = {name: f"regexp_matches({sql_name(name)}, '[1-9]')" for name in (debit, credit)}
            derive = Setting("derive.movement", f"if({tests[debit]}, {sql_name(debit)}, {sql_name(credit)})")
            signs = tuple((test, filled[name]) for name, test in tests.items())
            found += [
                replace(each, columns=(debit, credit), settings=(derive, *each.settings), signs=signs)
                for each in _spellings(sample, "movement", cells)
            ]
    return found


def _spellings(sample: Sample, name: str, cells: Sequence[str]) -> Iterator[Value]:
    column, typed = arrays(cells)
    some = [cell for cell in cells if _NOT_ZERO.search(cell)][:20]
    if all(isinstance(parse_value(cell, mark), str) for cell in some for mark in ".,"):
        return
    parsed: dict[str | None, tuple[pa.Array, pa.Array]] = {None: parse_values(column, typed, None, 0)}
    if parsed[None][1].null_count < len(cells):
        parsed |= {mark: parse_values(column, typed, mark, 0) for mark in ".,"}
    most = max(problems.null_count for _, problems in parsed.values())
    marks = [None] if parsed[None][1].null_count == most else [m for m in ".," if parsed[m][1].null_count == most]
    value = Setting("value", name)
    for mark in marks:
        if parsed[mark][0].null_count < len(cells):
            decimal = Setting("decimal", mark, "1.234 has two readings" if marks[1:] else "")
            yield Value((name,), parsed[mark][0].to_pylist(), (value, decimal) if mark else (value,))
    if mostly(r"[-+]?\d+-?$", cells, 0.95):
        whole = parsed[None][0].to_pylist()
        for scale in (2, 3, 4):
            numbers = [number and number.scaleb(-scale) for number in whole]
            yield Value((name,), numbers, (value, Setting("scale", scale)), True)
        if currency := currency_column(sample):
            numbers = parse_minor_units(column, typed, None, pa.array(sample.columns[currency]))[0].to_pylist()
            yield Value((name,), numbers, (value, Setting("scale", "currency")), True)


def fits(keys: Keys, values: Sequence[Sequence[Value]]) -> list[Fit]:
    """The pairs that agree for half of the shared keys or more, best first."""
    every = shared(keys)
    common = every[:: len(every) // _KEYS_COMPARED + 1]

    def amounts(side: int) -> Iterator[tuple[Value, set[tuple[str, Decimal]], set[tuple[str, Decimal]]]]:
        for value in values[side]:
            if keys[side].pattern or not set(value.columns) & set(keys[side].columns):
                own = {key: [n for row in keys[side].rows[key] if (n := value.numbers[row])] for key in common}
                sums = {(key, abs(sum(numbers, Decimal()))) for key, numbers in own.items() if numbers[1:]}
                yield value, {(key, abs(number)) for key, numbers in own.items() for number in numbers}, sums

    found = []
    for (sent, sent_own, sent_sums), (booked, booked_own, booked_sums) in product(amounts(0), amounts(1)):
        plain, sums = sent_own & booked_own, [sent_sums & booked_own, booked_sums & sent_own]
        side = max((0, 1), key=lambda side: len(sums[side]))
        summed = side if len(sums[side]) >= max(0.03 * len(common), min(2, len(common))) else None
        alike = plain if summed is None else plain | sums[side]
        share = len({key for key, _ in alike}) / max(len(common), 1)
        if share >= 0.5 and not (sent.is_scaled and booked.is_scaled):
            found.append(Fit((sent, booked), len(alike) * len(every) / len(common), share, summed))

    def rank(fit: Fit) -> tuple[object, ...]:
        # Not by agreement alone: the column with the wrong amounts in it agrees less than a fee does.
        size = sum(abs(number) for number in fit.values[0].numbers if number) if fit.is_money else 0
        varies = len(set(fit.values[0].numbers)) > 1
        return fit.share >= 0.6, varies, fit.is_money, size, fit.named, fit.alike

    return sorted(found, key=rank, reverse=True)


def settings(samples: Sequence[Sample], keys: Keys, found: Sequence[Fit]) -> list[list[Setting]]:
    best, doubt = found[0], ""
    rivals = [
        fit
        for fit in found
        if not any(
            set(a.columns) & set(b.columns) and a.columns != b.columns
            for a, b in zip(fit.values, best.values, strict=True)
        )
        and [value.columns for value in fit.values] != [value.columns for value in best.values]
        and fit.share >= 0.9 * best.share
        and (fit.is_money or fit.named or not best.is_money)
    ]
    if rivals:
        doubt = f"{' and '.join(value.columns[0] for value in rivals[0].values)} agree too"
    elif best.share < 0.8:
        doubt = f"it agrees for only {best.share:.0%} of the shared keys"
    elif not (best.is_money or best.named):
        doubt = "these whole numbers agree, but are they amounts?"
    own = [[replace(s, doubt=doubt) if s.name == "value" else s for s in value.settings] for value in best.values]
    for side, sign in _signs(samples, keys, best):
        own[side].append(sign)
    return own


def _signs(samples: Sequence[Sample], keys: Keys, fit: Fit) -> Iterator[tuple[int, Setting]]:
    """The simplest condition under which the signs agree."""

    def amount(side: int, key: str) -> Decimal:
        rows = keys[side].rows[key][: None if side == fit.summed else 1]
        return sum(filter(None, (fit.values[side].numbers[row] for row in rows)), Decimal())

    differs = {
        (keys[0].rows[key][0], keys[1].rows[key][0]): amount(0, key) != amount(1, key)
        for key in shared(keys)
        if abs(amount(0, key)) == abs(amount(1, key)) != 0
    }
    # A statement's signs are right as they are, and so are those of a side that has both.
    sides = sorted(
        (1, 0), key=lambda side: (samples[side].is_business, any(n < 0 for n in fit.values[side].numbers if n))
    )
    options: list[tuple[int, str, frozenset[int]]] = [(0, "", frozenset())]
    options += [(side, *sign) for side in sides for sign in fit.values[side].signs]
    options.append((sides[0], "true", frozenset(range(len(samples[sides[0]])))))
    for side in sides:
        for name, kinds in samples[side].kinds().items():
            turned = {
                cell: sum(d for pair, d in differs.items() if samples[side].columns[name][pair[side]] == cell)
                for cell in kinds
            }
            cells = [cell for cell, rows in kinds.items() if turned[cell] > len(rows) / 2]
            if cells and len(kinds) <= 6:
                options.append((side, sql_among(name, cells), frozenset(row for cell in cells for row in kinds[cell])))

    def wrong(option: tuple[int, str, frozenset[int]]) -> int:
        return sum((pair[option[0]] in option[2]) != differ for pair, differ in differs.items())

    side, condition, rows = best = min(options, key=wrong)
    if condition:
        doubt = "the two sides write opposite signs. Is this the side to turn?" if condition == "true" else ""
        if wrong(best) > 0.05 * len(differs) or len(rows) < 3:
            doubt = "few amounts show that this gives the sign"
        yield side, Setting("negative_when", condition, doubt)
