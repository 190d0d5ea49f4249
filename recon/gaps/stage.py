"""Adds the gaps that follow from each source's coverage to those that reading has met."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from recon.archive.archive import Archive
from recon.archive.catalog import Catalog
from recon.gaps.coverage import Coverage, count_days_of_older_sets, seen_by
from recon.gaps.empty_days import empty_days, why_gap
from recon.model.clock import days_between
from recon.model.gap import Gap, GapCause, gap_id
from recon.model.vocabulary import Match, Side, SourceState
from recon.read.task import Changes, ReadTask
from recon.support.duck import Duck


@dataclass(frozen=True)
class Seen:
    """What the logs are known to cover, and what not."""

    days_with_records: Sequence[date]  # in order
    open_gaps: Sequence[Gap]  # the catalog also has those that a person has closed


def find_gaps(task: ReadTask, archive: Archive, duck: Duck, changes: Changes) -> Seen:
    count_days_of_older_sets(archive, duck)
    coverages = [
        Coverage(
            status=result.status,
            settings=settings,
            known_until=result.known_until or task.clock,
            event_sets=seen_by(result.status, archive),
            archive=archive,
            duck=duck,
        )
        for result, (_, settings) in zip(changes.sources, task.interface.all_sources(), strict=True)
    ]
    for coverage in coverages:
        _fill_days_with_records(archive.catalog, coverage)
        if coverage.status.state is not SourceState.FAILED:  # or its files may just be unread
            _note_empty_days(task, archive.catalog, coverage)
    _fill_days_that_are_booked(task, archive, duck)
    days = {day for each in archive.catalog.event_sets.values() for day in each.per_day}
    return Seen(sorted(days), _open_gaps(task, archive.catalog))


def _open_gaps(task: ReadTask, catalog: Catalog) -> list[Gap]:
    return sorted((gap for gap in catalog.gaps.values() if gap.id not in task.closed_findings), key=lambda gap: gap.id)


def _is_of(gap: Gap, coverage: Coverage) -> bool:
    return (gap.side, gap.source) == (coverage.status.side, coverage.status.name)


def _fill_days_with_records(catalog: Catalog, coverage: Coverage) -> None:
    for gap in catalog.gaps_of(GapCause.EMPTY_DAY):
        if _is_of(gap, coverage) and coverage.has_records(gap.first_day):
            catalog.fill(gap)


def _note_empty_days(task: ReadTask, catalog: Catalog, coverage: Coverage) -> None:
    side, name = coverage.status.side, coverage.status.name
    known = {gap.first_day for gap in catalog.gaps_of(GapCause.EMPTY_DAY) if _is_of(gap, coverage)}
    own = (gap for gap in _open_gaps(task, catalog) if _is_of(gap, coverage))
    open_days = {day for gap in own for day in days_between(gap.first_day, gap.last_day)}
    for day in empty_days(task, coverage):
        if day not in known and (reason := why_gap(task, coverage, day, open_days)):
            cause = GapCause.EMPTY_DAY
            id_ = gap_id(task.interface.id, cause, f"{side} {name} {day}")
            catalog.put(Gap(id=id_, cause=cause, side=side, source=name, first_day=day, last_day=day, reason=reason))
            open_days.add(day)


def _fill_days_that_are_booked(task: ReadTask, archive: Archive, duck: Duck) -> None:
    """The receiver was down, and has caught up since."""
    catalog, open_gaps = archive.catalog, _open_gaps(task, archive.catalog)
    for gap in open_gaps:
        day = gap.first_day
        knows_messages = not any(
            each.side is Side.SENT and each.first_day <= day <= each.last_day for each in open_gaps
        )
        is_silent_receiver = gap.cause is GapCause.EMPTY_DAY and gap.side is Side.BOOKED
        if is_silent_receiver and knows_messages and _are_all_booked(task, archive, duck, day):
            catalog.fill(gap)


def _are_all_booked(task: ReadTask, archive: Archive, duck: Duck, day: date) -> bool:
    """False for a day without messages: nothing then speaks for the receiver's log."""
    catalog = archive.catalog
    sent = archive.select(each for each in catalog.counted(Side.SENT) if day in each.per_day).where(f"day = '{day}'")
    booked = archive.select(catalog.counted(Side.BOOKED)).where(f"outcome = 'booked' and instant <= {task.clock}")
    if task.interface.match is Match.LATEST:  # an earlier booking was of an earlier state
        booked = booked.where(f"day >= '{day}'")
    is_booked = f"coalesce(key in (select key from {booked.sql}), false)"
    return bool(duck.one(f"select bool_and({is_booked}) from {sent.sql}"))
