"""`value_rule`: one rule leads from what was sent to what was booked, in the value or in a field."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.incidents.evidence import Evidence, Explanation
from recon.incidents.records import numbers_in
from recon.incidents.significance import Floats, binomial, stands
from recon.model.incident import Cause, Pattern, Picture, Share
from recon.model.message import Message
from recon.model.vocabulary import Kind
from recon.sources.cells.columns import Flags, flags

_FEWEST = 4
_ROUNDING = 0.0101  # a cent, cut off or rounded
_RAREST = 0.005  # how often an unrelated difference is taken to fit a rule, at least
_CANDIDATES = 3  # of each shape, the most frequent
_SHAPES = 8
_DIFFERENCES = pa.schema(dict.fromkeys(("id", "sent", "booked"), pa.string()))


@dataclass(frozen=True)
class _Rule:
    wording: Message
    fits: Flags
    chance: float = _RAREST  # that an unrelated difference fits


def value_rule(evidence: Evidence) -> Iterator[Explanation]:
    values = evidence.findings(Kind.VALUE_MISMATCH)
    sides = (values[side].fill_null("") for side in ("sent_value", "booked_value"))
    yield from _explained(evidence, Kind.VALUE_MISMATCH, "value", pa.table([values["id"], *sides], _DIFFERENCES))
    taken: set[str] = set()
    for field, rows in _by_field(evidence.findings(Kind.FIELD_MISMATCH)).items():
        left = pa.Table.from_pylist([row for row in rows if row["id"] not in taken], _DIFFERENCES)
        for explanation in _explained(evidence, Kind.FIELD_MISMATCH, field, left):
            taken.update(explanation.findings.to_pylist())
            yield explanation


def _by_field(findings: pa.Table) -> dict[str, list[dict[str, str]]]:
    """The field that differs most often first."""
    fields = defaultdict(list)
    for id_, differences in zip(findings["id"].to_pylist(), findings["differences"].to_pylist(), strict=True):
        for each in json.loads(differences or "[]"):
            fields[each["field"]].append({"id": id_, "sent": each["sent"], "booked": each["booked"]})
    return dict(sorted(fields.items(), key=lambda each: (-len(each[1]), each[0])))


def _explained(evidence: Evidence, kind: Kind, column: str, differences: pa.Table) -> Iterator[Explanation]:
    total = len(differences)
    while len(differences) >= _FEWEST:
        sent, booked = (differences[side].combine_chunks() for side in ("sent", "booked"))
        rules = [*_of_numbers(numbers_in(sent), numbers_in(booked)), *_of_texts(sent, booked)]
        rule = max((each for each in rules if _stands(each)), key=lambda each: each.fits.sum(), default=None)
        if rule is None:
            return
        own, differences = differences.filter(rule.fits), differences.filter(~rule.fits)
        summary = Message(
            "Likely one wrong conversion: in {hit:,} of the {total:,} records in which `{column}` differs, the booked"
            " one {rule}.",
            hit=len(own),
            total=total,
            column=column,
            rule=rule.wording,
        )
        picture = Picture(
            shares=(Share(Message("differences that follow this rule"), len(own), total),),
            examples=evidence.examples(own["sent"], own["booked"]),
        )
        cause = Cause(pattern=Pattern.VALUE_RULE, kind=kind, summary=summary, columns=(column,), picture=picture)
        yield Explanation(cause, own["id"].combine_chunks())


def _stands(rule: _Rule) -> bool:
    """Any one difference makes a rule, so only the others count."""
    hit, tries = int(rule.fits.sum()), len(rule.fits)
    return hit >= _FEWEST and stands(binomial(hit - 1, tries - 1, rule.chance), log(_SHAPES * tries))


def _of_numbers(sent: Floats, booked: Floats) -> Iterator[_Rule]:
    """Where two fit equally many, the earlier is taken."""
    differ = ~np.isnan(sent - booked) & (sent != booked)
    yield _Rule(Message("has the other sign"), differ & (booked == -sent))
    yield _Rule(Message("is zero"), differ & (booked == 0))
    yield _Rule(Message("is cut to a whole number"), differ & (booked == np.trunc(sent)))
    yield _Rule(Message("is rounded to a whole number"), differ & (booked % 1 == 0) & (abs(booked - sent) <= 0.5))
    usable = differ & (sent != 0) & (booked != 0)
    ratios = booked[usable] / sent[usable]
    for factor, _ in _most_frequent(10 ** np.round(np.log10(ratios[(ratios > 5) | ((ratios > 0) & (ratios < 0.2))]))):
        yield _scaled(sent, booked, usable, max(factor, 1 / factor), divides=factor < 1, chance=_RAREST)
    for offset, chance in _most_frequent(np.round((booked - sent)[differ], 6)):
        wording = Message("is {number} more") if offset > 0 else Message("is {number} less")
        number = f"{abs(offset):.2f}" if round(offset, 2) == offset else f"{abs(offset):g}"
        yield _Rule(wording.given(number=number), differ & (abs(booked - sent - offset) < 1e-6), chance)
    for digits in (2, 3, 4):
        for divides, factors in ((False, ratios), (True, 1 / ratios)):
            for factor, chance in _most_frequent(np.round(factors, digits)):
                if factor not in (0, 1):
                    yield _scaled(sent, booked, usable, factor, divides=divides, chance=chance)


def _scaled(sent: Floats, booked: Floats, usable: Flags, factor: float, *, divides: bool, chance: float) -> _Rule:
    expected = sent / factor if divides else sent * factor
    # Where the factor changes an amount by no more than the rounding, it shows nothing.
    fits = usable & (abs(booked - expected) < _ROUNDING) & (abs(expected - sent) > 2 * _ROUNDING)
    wording = Message("is the sent one divided by {number}") if divides else Message("is {number} times the sent one")
    return _Rule(wording.given(number=f"{factor:g}"), fits, chance)


def _most_frequent(numbers: Floats) -> Iterator[tuple[float, float]]:
    """Each with the share that a typical one of the others has. Where errors are few and small, all are frequent."""
    distinct, counts = np.unique(numbers, return_counts=True)
    for place in np.argsort(-counts, kind="stable")[:_CANDIDATES]:
        typical = np.median(np.append(np.delete(counts, place), [0, 0]))
        yield float(distinct[place]), max(float(typical) / len(numbers), _RAREST)


def _of_texts(sent: pa.Array, booked: pa.Array) -> Iterator[_Rule]:
    differ = flags(pc.not_equal(sent, booked))
    lengths = pc.utf8_length(booked).to_numpy()
    yield _Rule(Message("is empty"), differ & (lengths == 0))
    yield _Rule(Message("differs only in case"), differ & flags(pc.equal(pc.utf8_lower(sent), pc.utf8_lower(booked))))
    for length, _ in _most_frequent(lengths[lengths > 0]):
        is_cut = differ & flags(pc.equal(pc.utf8_slice_codeunits(sent, 0, int(length)), booked))
        yield _Rule(Message("is cut after {count} characters", count=int(length)), is_cut)
