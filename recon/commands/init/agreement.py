"""Scores pairs of readings by how far they agree, and gives the settings of the best."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from zoneinfo import ZoneInfo

from recon.commands.init import keys, rows, times, values
from recon.commands.init.keys import Key, Keys, shared
from recon.commands.init.sample import Sample, Setting, mostly
from recon.errors import UsageError
from recon.model.vocabulary import Side
from recon.support.text import printable, shortened

_NEAR = 0.9
_FEWEST_SHARED = 0.1  # of the smaller side's keys; fewer are chance


@dataclass(frozen=True)
class Pairing:
    samples: tuple[Sample, Sample]
    keys: Keys
    amounts: Sequence[values.Fit]
    where: tuple[Setting | None, Setting | None] = (None, None)

    @property
    def score(self) -> float:
        score = len(shared(self.keys)) + 2 * max((fit.alike for fit in self.amounts), default=0)
        for key in self.keys:
            score *= 0.7 if key.is_counter_or_quantity or values.AMOUNT_NAME.search(key.columns[0]) else 1
            score *= 0.99 if key.pattern else 1
        return score


@dataclass(frozen=True)
class Proposal:
    samples: tuple[Sample, Sample]
    interface: list[Setting]
    sides: list[list[Setting]]


def propose(sent: Sequence[Sample], booked: Sequence[Sample], zone: ZoneInfo) -> Proposal | None:
    """Nothing, if the samples share no keys."""
    if not (found := _pairings(sent, booked)):
        return None
    best = _with_its_rows(_likeliest([each for each in found if each.score >= _NEAR * found[0].score]))
    taken = [value.columns for value in best.amounts[0].values] if best.amounts else [(), ()]
    if (longer := keys.with_second_part(best.samples, best.keys, taken)) is not best.keys:
        best = replace(_pairing(best.samples, longer), where=best.where)
    clocks = [times.readings(sample, zone) for sample in best.samples]
    for sample, own in zip(best.samples, clocks, strict=True):
        if not own:
            raise UsageError(f"{sample.place.name}: no column reads as a time. {looks(sample)}")
    timing = times.fits(best.keys, clocks)
    sides = keys.settings(best.keys, _key_doubt(best, found))
    amounts = values.settings(best.samples, best.keys, best.amounts) if best.amounts else [[], []]
    currencies = [values.currency_column(sample) for sample in best.samples]
    for at, side in enumerate(Side):
        sample, key, other, where = best.samples[at], best.keys[at], best.keys[1 - at], best.where[at]
        sides[at] += [*times.settings(timing, at, zone), *amounts[at]]
        if best.amounts and (all(currencies) or Setting("scale", "currency") in amounts[at]):
            sides[at].append(Setting("currency", currencies[at]))
        if not best.amounts and (
            sample.is_business or any(each.has_cents for each in values.readings(sample) if not each.is_scaled)
        ):
            sides[at].append(
                Setting("value", "", "no amount agrees with the other side, so none is named", is_on=False)
            )
        sides[at] += rows.statuses(sample, key, other, side)
        sides[at] += [where] if where else rows.never_matched(sample, key, other)
    return Proposal(best.samples, [*_rule(best, timing[0], sides), *times.grace(timing[0])], sides)


def _pairings(sent: Sequence[Sample], booked: Sequence[Sample]) -> list[Pairing]:
    read = [[(each, list(keys.readings(each)), values.readings(each)) for each in side] for side in (sent, booked)]
    found = [
        Pairing((one, other), pair, values.fits(pair, [own_values, other_values]))
        for (one, own_keys, own_values), (other, other_keys, other_values) in product(*read)
        for pair in keys.best_pairs(own_keys, other_keys)
    ]
    return sorted(filter(_is_more_than_chance, found), key=lambda each: -each.score)


def _is_more_than_chance(pairing: Pairing) -> bool:
    count, fewest = len(shared(pairing.keys)), min(len(key.rows) for key in pairing.keys)
    if pairing.amounts and len(set(pairing.amounts[0].values[0].numbers)) > 1:
        return count >= _FEWEST_SHARED * fewest
    is_rare = count >= _FEWEST_SHARED * min(map(len, pairing.samples)) / 5
    return (
        count >= 3 * _FEWEST_SHARED * fewest and is_rare and not all(key.is_counter_or_quantity for key in pairing.keys)
    )


def _pairing(samples: tuple[Sample, Sample], pair: Keys) -> Pairing:
    return Pairing(samples, pair, values.fits(pair, [values.readings(sample) for sample in samples]))


def _likeliest(near: Sequence[Pairing]) -> Pairing:
    """Of kinds of line that agree about as well, those that hide least: most that is sent, least that is booked."""
    best = near[0]
    names = [set(key.rows) for key in best.keys]
    same = [
        each
        for each in near
        if all(len(own & key.rows.keys()) > len(own) / 2 for own, key in zip(names, each.keys, strict=True))
    ]
    kinds: dict[object, Pairing] = {}
    for each in same:
        kind = tuple(sample.setting(name) for sample in each.samples for name in ("select", "records"))
        kinds.setdefault((kind, each.where), each)
    return max(kinds.values(), key=lambda each: (len(each.keys[0].rows), -len(each.keys[1].rows)))


def _with_its_rows(pairing: Pairing) -> Pairing:
    options = [rows.selections(pairing.samples[at], pairing.keys[at], pairing.keys[1 - at]) for at in (0, 1)]
    if not any(each.where for own in options for each in own):
        return pairing
    found = []
    for sent, booked in product(*(reversed(own) for own in options)):  # of equals, the last stage
        samples = pairing.samples[0].only(sent.rows), pairing.samples[1].only(booked.rows)
        pair = pairing.keys[0].only(sent.rows), pairing.keys[1].only(booked.rows)
        found.append(replace(_pairing(samples, pair), where=(sent.where, booked.where)))
    found.sort(key=lambda each: -each.score)
    return _likeliest([each for each in found if each.score >= _NEAR * found[0].score])


def _key_doubt(best: Pairing, found: Sequence[Pairing]) -> str:
    names = [key.columns[0] for key in best.keys]
    for rival in found:
        others = [key.columns[0] for key in rival.keys]
        if others != names and rival.score >= _NEAR * found[0].score:
            return f"{' and '.join(others)} agree about as well"
    if best.keys[0].columns[1:]:
        return "the first column repeats on both sides, and the second tells its rows apart"
    if not best.amounts and any(key.is_counter_or_quantity for key in best.keys):
        return "such numbers may agree by chance"
    return ""


def _rule(pairing: Pairing, timing: times.Fit, sides: list[list[Setting]]) -> list[Setting]:
    """What it means that keys repeat. Each answer but the default can hide duplicates, so each is marked."""
    fit = pairing.amounts[0] if pairing.amounts else None
    booked, text = pairing.keys[1], pairing.samples[1].columns[pairing.keys[1].columns[0]]
    if fit and booked.pattern and _names_several(booked.pattern, text, pairing.keys[0]):
        sides[1].append(Setting("several_keys", True, remark="some rows name several"))
    if fit and fit.summed is not None:
        key, instants = pairing.keys[fit.summed], timing.times[fit.summed].instants
        several = [own for own in key.rows.values() if own[1:]]
        line = _line_numbers(pairing.samples[fit.summed], several)
        if (
            fit.summed
            and not line
            and sum(len({instants[row] for row in own}) > 1 for own in several) > len(several) / 2
        ):
            return [Setting("match", "sum", "amounts are booked in pieces, at different times")]
        doubt = (
            "" if line else "a key's rows add up to the other side's amount. Name the column that numbers them, if any"
        )
        sides[fit.summed].append(Setting("parts", line or True, doubt))
    elif pairing.keys[0].repeats > 0.5:
        numbers = fit.values[0].numbers if fit else []
        changes = sum(len({numbers[row] for row in own}) > 1 for own in pairing.keys[0].rows.values()) if fit else 0
        if changes > len(pairing.keys[0].rows) / 3:
            return [Setting("match", "latest", "keys come again with new values. This rule reports no duplicates")]
        if booked.repeats > 0.5:
            return [Setting("match", "latest", "keys repeat. If each row is a new state, remove the #", is_on=False)]
    return []


def _names_several(pattern: str, cells: Sequence[str], sent: Key) -> bool:
    known = set(sent.written)
    return any(len(set(re.findall(pattern, cell)) & known) > 1 for cell in cells)


def _line_numbers(sample: Sample, records: Sequence[Sequence[int]]) -> str | None:
    for name, cells in sample.columns.items():
        counts_up = sum(len({cells[row] for row in own[:2]}) == 2 for own in records) >= _NEAR * len(records)
        if mostly(r"\d{1,6}$", cells, 1) and counts_up and len({cells[own[0]] for own in records}) == 1 < len(records):
            return name
    return None


def looks(sample: Sample) -> str:
    cells = (
        f"{name} = {shortened(next(filter(None, own), ''), 120)}" for name, own in sample.columns.items() if any(own)
    )
    return printable(shortened(f"It has {len(sample):,} rows like: {', '.join(cells)}", 600))
