"""`outage` and `segment`: the faults lie in a span of time, among records with certain cells, or both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from math import log

import numpy as np

from recon.incidents.conditions import Relation, Span, Test, Weights, best_test
from recon.incidents.evidence import Axis, Evidence, Explanation
from recon.incidents.records import Records
from recon.incidents.search import FEWEST, FEWEST_IN_A_SPAN, Part, parts_at_fault, request_shares
from recon.model.incident import Cause, Pattern, Picture, Share
from recon.model.message import Message, span_of_days
from recon.model.values import decimal_text
from recon.model.vocabulary import Kind
from recon.sources.cells.columns import Flags, Integers
from recon.support.arrays import run_starts

_FATES = {
    Kind.MISSING: Message("were not booked"),
    Kind.DUPLICATE: Message("were booked more than once"),
    Kind.UNEXPECTED: Message("were booked and never sent"),
    Kind.REVERSED: Message("were reversed"),
    Kind.VANISHED: Message("have vanished from the receiver"),
    Kind.NOT_CANCELLED: Message("are still booked after their cancellation"),
    Kind.VALUE_MISMATCH: Message("were booked with another value"),
    Kind.FIELD_MISMATCH: Message("were booked with other details"),
    Kind.OUTDATED: Message("are out of date at the receiver"),
    Kind.STUCK: Message("were never sent on"),
    Kind.KEY_CONFLICT: Message("were sent with different contents"),
}
_LOSSES = (Kind.MISSING, Kind.OUTDATED, Kind.STUCK)
_TESTS = {
    Relation.EQUAL: Message("`{column}` {cell}"),
    Relation.BEYOND_ASCII: Message("characters outside ASCII in `{column}`"),
    Relation.ABOVE: Message("`{column}` above {cell}"),
    Relation.BELOW: Message("`{column}` below {cell}"),
    Relation.LONGER: Message("`{column}` longer than {cell} characters"),
}
_ENDED = log(0.05)  # healthy records in a row that would be this rare if it went on


@dataclass(frozen=True, kw_only=True)
class _Counts:
    """Less the faults that other incidents explain."""

    hit: int
    total: int
    others: int  # at fault outside
    rest: int


def segments(evidence: Evidence) -> Iterator[Explanation]:
    for kind in _FATES:
        if len(evidence.findings(kind)) >= FEWEST:
            yield from _of_kind(evidence, kind, evidence.records(kind))


def _of_kind(evidence: Evidence, kind: Kind, records: Records) -> Iterator[Explanation]:
    if records.is_healthy.any():
        found = list(parts_at_fault(records, request_shares(records)))
    else:
        found = _everything(kind, records)
    if not found:
        return
    left = records.is_hit & ~np.any([members for _, members in found], axis=0)
    axes = [
        Axis.around(records.at[members], records.at[records.is_booked & Part(part.tests).holds(records)], evidence.zone)
        for part, members in found
    ]
    tallies = [partial(_healthy_counts, part, axis) for (part, _), axis in zip(found, axes, strict=True)]
    for (part, members), axis, tally in zip(found, axes, evidence.summed(kind, tallies), strict=True):
        hit, others = int(members.sum()), int((left & part.is_known(records)).sum())
        counts = _Counts(hit=hit, total=hit + int(tally[0]), others=others, rest=others + int(tally[1]))
        ongoing = _is_ongoing(records, part, members, counts)
        which = _which(evidence, part, ongoing, has_only_days=bool(records.is_date[members].all()))
        is_outage = kind in _LOSSES and not part.tests
        shares = Share(which, counts.hit, counts.total), Share(Message("all others"), counts.others, counts.rest)
        cause = Cause(
            pattern=Pattern.OUTAGE if is_outage else Pattern.SEGMENT,
            kind=kind,
            summary=_summary(kind, is_outage, which, counts, _same_records(evidence, records, part)),
            columns=() if is_outage else tuple(test.column for test in part.tests) or ("time",),
            picture=Picture(timeline=axis.timeline(records.at[members], tally[2:]), shares=shares),
            ongoing=ongoing,
        )
        yield Explanation(cause, evidence.ids(kind, records.finding[members]))


def _everything(kind: Kind, records: Records) -> list[tuple[Part, Flags]]:
    """There is nothing to compare with. But that nothing at all was booked is no chance."""
    at = records.at[records.is_hit]
    if kind not in _LOSSES or len(at) < FEWEST_IN_A_SPAN:
        return []
    return [(Part(span=Span(int(at[0]), int(at[-1]), 0)), records.is_hit)]


def _healthy_counts(part: Part, axis: Axis, records: Records) -> Integers:
    """Inside, outside, and then for each step of time."""
    inside = part.holds(records)
    sides = [np.count_nonzero(records.is_healthy & each) for each in (inside, ~inside & part.is_known(records))]
    return np.append(sides, axis.counts(records.at[records.is_booked & Part(part.tests).holds(records)]))


def _is_ongoing(records: Records, part: Part, members: Flags, counts: _Counts) -> bool:
    """Records that are not judged yet can show that it has ended, but only by being booked."""
    later = records.is_booked[Part(part.tests).holds(records) & (records.at > records.at[members].max())]
    if not later.any():
        return True
    starts = run_starts(later)
    runs = np.diff(starts, append=len(later))[later[starts]]
    log_healthy = log((counts.total - counts.hit + 0.5) / (counts.total + 1))
    return bool(runs.max() * records.one_in * log_healthy + log(len(runs)) > _ENDED)


def _which(evidence: Evidence, part: Part, ongoing: bool, has_only_days: bool) -> Message:
    tests = tuple(_worded(evidence, test) for test in part.tests)
    cells = Message("with {tests: and }", tests=tests)
    if not part.span:
        return cells
    since, until = evidence.moment(part.span.since), evidence.moment(part.span.until)
    times = _days(since.date(), until.date(), ongoing) if has_only_days else _minutes(since, until, ongoing)
    return Message("{cells} {times}", cells=cells, times=times) if tests else times


def _days(first: date, last: date, ongoing: bool) -> Message:
    if ongoing:
        return Message("since {day}", day=first)
    return span_of_days(first, last)


def _minutes(since: datetime, until: datetime, ongoing: bool) -> Message:
    if ongoing:
        return Message("since {at:%Y-%m-%d %H:%M}", at=since)
    if since.replace(second=0, microsecond=0) == until.replace(second=0, microsecond=0):
        return Message("at {at:%Y-%m-%d %H:%M}", at=since)
    return Message("from {at:%Y-%m-%d %H:%M} to {until:%Y-%m-%d %H:%M}", at=since, until=until)


def _worded(evidence: Evidence, test: Test) -> Message:
    if test.argument == "":
        return Message("an empty `{column}`", column=test.column)
    cell = test.argument if isinstance(test.argument, str | int | None) else decimal_text(test.argument)
    text = str(cell).removesuffix(".00") if test.relation is not Relation.EQUAL else str(cell)
    return _TESTS[test.relation].given(column=test.column, cell=evidence.quoted(text))


def _same_records(evidence: Evidence, records: Records, part: Part) -> list[Message]:
    """Tests of other columns that pick the same records as one of its own."""
    compared, same = records.is_hit | records.is_healthy, []
    free = [name for name in records.columns if name not in {each.column for each in part.tests}]
    for test in part.tests:
        picked = test.holds(records) & compared
        weights = Weights(picked.astype(float), compared.astype(float))
        others = filter(None, (best_test(name, records, np.flatnonzero(compared), weights) for name in free))
        same += [other for other in others if np.array_equal(other.holds(records) & compared, picked)]
    return [_worded(evidence, each) for each in same]


def _summary(kind: Kind, is_outage: bool, which: Message, counts: _Counts, same: Sequence[Message]) -> Message:
    if counts.hit == counts.total:
        inside = Message("all {hit:,} records {which} {fate}")
    else:
        inside = Message("{hit:,} of the {total:,} records {which} {fate}")
    facts = inside.given(hit=counts.hit, total=counts.total, which=which, fate=_FATES[kind])
    if counts.rest:
        wording = Message("{facts}, and {others:,} of the other {rest:,}")
        facts = wording.given(facts=facts, others=counts.others, rest=counts.rest)
    if same:
        facts = Message("{facts}. The same records have {tests: and }", facts=facts, tests=tuple(same))
    if is_outage:
        return Message("Likely an outage: {facts}.", facts=facts)
    return Message("Likely a fault in one part of the records: {facts}.", facts=facts)
