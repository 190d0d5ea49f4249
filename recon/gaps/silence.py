"""Is a time without records quiet, or did its log not arrive?

Every run asks anew, so a gap that today's settings and clock would not raise heals.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from recon.gaps.coverage import Coverage, Hole, holes
from recon.gaps.usual import MANY, silences_that_are_gaps
from recon.model.clock import DAY, day_end, day_of, day_start, days_between, moment_of
from recon.model.finding import Gap, GapCause
from recon.model.message import MICROSECOND, Message


def silent_gaps(coverage: Coverage) -> list[Gap]:
    """All that the source has now, for whole days and for time that no writing covers."""
    max_age, clock = coverage.settings.max_age, coverage.task.clock
    uncovered = holes(coverage.status, max_age, coverage.work) if max_age is not None else []
    watched = day_start(coverage.watched_since, coverage.work.zone)
    uncovered = [hole for hole in uncovered if watched < hole.next_writing <= clock]
    empty_days = _empty_days(coverage, uncovered)
    return [*empty_days, *_uncovered_times(coverage, uncovered, {gap.first_day for gap in empty_days})]


def _is_expected(coverage: Coverage, day: date) -> bool:
    interface = coverage.task.interface
    is_judged = (interface.start or date.min) <= day <= min(interface.end or date.max, coverage.task.today)
    return is_judged and coverage.work.is_working_day(day)


def _is_due(coverage: Coverage, known: Collection[date], day: date) -> bool:
    """Whether the day is finished, and still has no record."""
    if day in coverage.history.records or not _is_expected(coverage, day):
        return False
    zone = coverage.work.zone
    # Under a grace of days, a log may be that late.
    finished = max(day_end(day, zone), day_start(day, zone) + coverage.task.interface.grace)
    # An older export in place of a newer one heals nothing.
    return finished <= (coverage.task.clock if day in known else coverage.known_until)


def _may_be_new(coverage: Coverage, day: date, ended: date) -> bool:
    return ended >= coverage.settled_before and day >= (coverage.task.pruned_before or date.min)


def _empty_days(coverage: Coverage, uncovered: Sequence[Hole]) -> list[Gap]:
    task, history = coverage.task, coverage.history
    known = {gap.first_day: gap for gap in coverage.gaps(GapCause.EMPTY_DAY)}
    is_due = partial(_is_due, coverage, known)
    gaps = {day: gap for day, gap in known.items() if is_due(day) and _is_beyond_recall(coverage, gap)}

    def add(day: date, ended: date, reason: Message, since: int | None = None) -> None:
        if day in known or _may_be_new(coverage, day, ended):
            new = replace(coverage.new_gap(GapCause.EMPTY_DAY, day, day, day, reason), since=since)
            gaps.setdefault(day, known.get(day, new))

    for hole in uncovered:
        for day in filter(is_due, _days_ended_by(coverage, hole)):
            add(day, day_of(hole.next_writing, coverage.work.zone), _missed_export(coverage, hole, day), hole.since)
    if task.interface.expect_traffic:
        silences = history.silences(is_due, task.today)
        silent = {day for day, gap in known.items() if gap.since is None}  # the others are missed exports
        for silence in silences_that_are_gaps(history, silences, coverage.watched_since, silent, set(gaps)):
            for day in silence:
                add(day, silence[-1], _silent_day(coverage, day))
    return list(gaps.values())


def _is_beyond_recall(coverage: Coverage, gap: Gap) -> bool:
    """Whether the records or writings that made the day a gap may be forgotten. That is no evidence."""
    day = gap.first_day
    if gap.since is None and coverage.task.interface.expect_traffic and day < coverage.history.first_day:
        return True
    first_writing = min(coverage.status.writings, default=coverage.task.clock)
    return coverage.settings.max_age is not None and first_writing >= day_end(day, coverage.work.zone)


def _pieces(coverage: Coverage, hole: Hole) -> Iterator[tuple[date, int, int]]:
    """Each day of the hole, and from when to when."""
    zone = coverage.work.zone
    for day in days_between(day_of(hole.since, zone), day_of(hole.until - 1, zone)):
        yield day, max(hole.since, day_start(day, zone)), min(hole.until, day_end(day, zone))


def _days_ended_by(coverage: Coverage, hole: Hole) -> Iterator[date]:
    """Also one that it takes most of: the margin in `max_age` lets the next export seem to cover that evening."""
    for day, since, until in _pieces(coverage, hole):
        if until == day_end(day, coverage.work.zone) or until - since > DAY // 2:
            yield day


def _uncovered_times(coverage: Coverage, uncovered: Sequence[Hole], empty_days: Collection[date]) -> list[Gap]:
    if coverage.settings.max_age is None:
        return []
    status = coverage.status
    known = {gap.since or 0: gap for gap in coverage.gaps(GapCause.UNCOVERED_TIME)}
    first_writing = min(status.writings, default=coverage.task.clock)
    gaps = [gap for since, gap in known.items() if since < first_writing and _is_expected(coverage, gap.first_day)]
    with_gaps = set(empty_days)
    for hole in uncovered:
        if hole.next_writing not in status.oldest_rows:
            continue  # an earlier release did not note how far it reached back
        usual = _usual_in(coverage, hole, empty_days, with_gaps)
        days = [day for day, count in usual.items() if count != 0]
        is_known = hole.since in known
        if sum(filter(None, usual.values())) < MANY and not (is_known and None in usual.values()):
            continue
        with_gaps.update(days)
        if is_known or _may_be_new(coverage, days[0], day_of(hole.next_writing, coverage.work.zone)):
            gap = coverage.new_gap(GapCause.UNCOVERED_TIME, hole.since, days[0], days[-1], _uncovered(coverage, hole))
            gaps.append(replace(gap, id=known.get(hole.since, gap).id, since=hole.since))
    return gaps


def _usual_in(
    coverage: Coverage, hole: Hole, empty_days: Collection[date], with_gaps: Collection[date]
) -> dict[date, int | None]:
    """For each of its days that is no gap already."""
    first = day_of(hole.since, coverage.work.zone)
    return {
        day: coverage.history.usual(day, first, with_gaps, partial(coverage.records_at_that_time, since, until))
        for day, since, until in _pieces(coverage, hole)
        if day not in empty_days and _is_expected(coverage, day)
    }


def _silent_day(coverage: Coverage, day: date) -> Message:
    return Message(
        "{name} has no record on {day}, in a silence that would usually have {count:d} or more. Either that day's log"
        " did not arrive, or the system was down. Deliver that day's records. If none were due, set `hours`,"
        " `holidays` or `end`",
        name=coverage.status.location,
        day=day,
        count=MANY,
    )


def _missed_export(coverage: Coverage, hole: Hole, day: date) -> Message:
    return Message(
        "{name} has no record on {day}, and no export was seen between {at:%Y-%m-%d %H:%M} and"
        " {until:%Y-%m-%d %H:%M}, which is longer than `max_age` ({span}). An export was probably skipped or"
        " overwritten. Deliver that day's records",
        name=coverage.status.location,
        day=day,
        at=moment_of(hole.since, coverage.work.zone),
        until=moment_of(hole.next_writing, coverage.work.zone),
        span=(coverage.settings.max_age or 0) * MICROSECOND,
    )


def _uncovered(coverage: Coverage, hole: Hole) -> Message:
    return Message(
        "no export of {name} covers {at:%Y-%m-%d %H:%M} to {until:%Y-%m-%d %H:%M}, which usually has {count:d} records"
        " or more. An export was probably skipped or overwritten. Deliver it",
        name=coverage.status.location,
        at=moment_of(hole.since, coverage.work.zone),
        until=moment_of(hole.until, coverage.work.zone),
        count=MANY,
    )
