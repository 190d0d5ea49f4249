"""`replay`: the second bookings came all at once, so a batch was imported again."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from recon.incidents.conditions import Span
from recon.incidents.evidence import Axis, Evidence, Explanation
from recon.incidents.records import UNKNOWN, Records
from recon.incidents.search import FEWEST_IN_A_SPAN, parts_at_fault
from recon.model.clock import SECOND
from recon.model.incident import Cause, Pattern, Picture
from recon.model.message import MICROSECOND, Message
from recon.model.vocabulary import Kind
from recon.sources.cells.columns import Integers


def replay(evidence: Evidence) -> Iterator[Explanation]:
    findings = evidence.findings(Kind.DUPLICATE)
    if len(findings) < FEWEST_IN_A_SPAN:
        return
    records = evidence.records(Kind.DUPLICATE)
    bookings = _repeats_among_first_bookings(records)
    first_booked = np.zeros(len(findings), np.int64)
    first_booked[records.finding[records.is_hit]] = records.first_booked[records.is_hit]
    for part, members in parts_at_fault(bookings, np.ones(len(bookings.at))):  # that they came together is the point
        assert part.span, "there is no column to test"
        places, at = bookings.finding[members], bookings.at[members]
        length = part.span.until - part.span.since
        if np.median(at - first_booked[places]) <= length / 2:
            continue  # each was doubled at once, for a while
        axis = Axis.around(np.append(at, first_booked[places]), bookings.at[bookings.is_healthy], evidence.zone)
        (firsts,) = evidence.summed(Kind.DUPLICATE, [partial(_first_bookings, part.span, axis)])
        summary = Message(
            "Likely a batch that was imported again: {hit:,} records were booked a second time within {span}, from"
            " {at:%Y-%m-%d %H:%M} on. In that time, {others:,} records were booked for the first time.",
            hit=len(places),
            span=max(length, SECOND) * MICROSECOND,
            at=evidence.moment(part.span.since),
            others=int(firsts[0]),
        )
        picture = Picture(timeline=axis.timeline(at, firsts[1:]))
        cause = Cause(pattern=Pattern.REPLAY, kind=Kind.DUPLICATE, summary=summary, picture=picture)
        yield Explanation(cause, evidence.ids(Kind.DUPLICATE, places))


def _repeats_among_first_bookings(records: Records) -> Records:
    """A receiver that books once a night also repeats then. So repeats are held against first bookings."""
    firsts = records.first_booked[records.is_booked | records.is_hit]
    at = np.append(firsts, records.last_booked[records.is_hit])
    order = np.argsort(at, kind="stable")
    finding = np.append(np.full(len(firsts), UNKNOWN), records.finding[records.is_hit])[order]
    at, nobody = at[order], np.zeros(len(at), bool)
    return Records(
        at=at,
        is_date=nobody,
        finding=finding,
        is_booked=finding == UNKNOWN,
        is_healthy=finding == UNKNOWN,
        retried=nobody,
        first_booked=at,
        last_booked=at,
        columns={},
        one_in=records.one_in,
    )


def _first_bookings(span: Span, axis: Axis, records: Records) -> Integers:
    """Within the span, and then for each step of time."""
    at = records.first_booked[records.is_booked | records.is_hit]
    return np.append(np.count_nonzero((at >= span.since) & (at <= span.until)), axis.counts(at))
