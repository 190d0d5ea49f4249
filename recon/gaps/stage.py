"""The second stage: adds the gaps that follow from each source's coverage to those that reading has met."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from recon.archive.archive import Archive
from recon.archive.catalog import Catalog
from recon.gaps.caught_up import has_caught_up
from recon.gaps.coverage import Coverage
from recon.gaps.formats import changed_formats, without_records
from recon.gaps.silence import silent_gaps
from recon.model.clock import day_end, now
from recon.model.finding import SILENCES, Gap, GapCause
from recon.model.vocabulary import Side, SourceState
from recon.read.task import Changes, ReadTask
from recon.support.duck import Duck

_CAUSES = (*SILENCES, GapCause.NO_RECORDS, GapCause.CHANGED_FORMAT)


@dataclass(frozen=True)
class Seen:
    """What the logs are known to cover, and what not."""

    days_with_records: Sequence[date]  # in order
    open_gaps: Sequence[Gap]  # a silence that lasts reaches to today. The catalog also has the closed ones


def find_gaps(task: ReadTask, archive: Archive, duck: Duck, changes: Changes) -> Seen:
    catalog = archive.catalog
    coverages = [
        Coverage(
            task=task,
            status=result.status,
            settings=settings,
            known_until=result.known_until or task.clock,
            archive=archive,
            duck=duck,
        )
        for result, (_, settings) in zip(changes.sources, task.interface.all_sources(), strict=True)
    ]
    for coverage in coverages:
        _restate_gaps(catalog, coverage)
    open_gaps = _open_gaps(task, catalog)
    for gap in open_gaps:
        if gap.cause in SILENCES and gap.side is Side.BOOKED and has_caught_up(task, archive, duck, gap, open_gaps):
            catalog.fill_gap(gap)
    lasting = {gap.id: gap for gap in map(_lasting_silence, coverages) if gap}
    days = {day for each in catalog.event_sets.values() for day in each.per_day}
    return Seen(sorted(days), [lasting.get(gap.id, gap) for gap in _open_gaps(task, catalog)])


def _open_gaps(task: ReadTask, catalog: Catalog) -> list[Gap]:
    return sorted((gap for gap in catalog.gaps.values() if gap.id not in task.closed_findings), key=lambda gap: gap.id)


def _restate_gaps(catalog: Catalog, coverage: Coverage) -> None:
    known = [gap for cause in _CAUSES for gap in coverage.gaps(cause)]
    if coverage.status.state is SourceState.FAILED:  # its files may just be unread, so only records count
        records = coverage.history.records
        found = [gap for gap in known if not (gap.cause is GapCause.EMPTY_DAY and gap.first_day in records)]
    else:
        found = [*silent_gaps(coverage), *without_records(coverage), *changed_formats(coverage)]
        found += [gap for gap in known if _is_decided_for_a_later_clock(coverage.task, gap)]
    for gap in known:
        catalog.fill_gap(gap)
    for gap in found:
        catalog.open_gap(gap)


def _is_decided_for_a_later_clock(task: ReadTask, gap: Gap) -> bool:
    """A run with an earlier `--as-of` cannot see its day, and must not undo its closing."""
    finished = day_end(gap.last_day, task.config.zone) + task.interface.grace
    return gap.cause in SILENCES and gap.id in task.closed_findings and task.clock < finished <= now()


def _lasting_silence(coverage: Coverage) -> Gap | None:
    """Its newest gap, drawn out over the days that are not finished yet."""
    task = coverage.task
    newest = max(coverage.gaps(GapCause.EMPTY_DAY), key=lambda gap: gap.first_day, default=None)
    if newest is None or any(newest.last_day < day <= task.today for day in coverage.history.records):
        return None
    return replace(newest, last_day=max(newest.last_day, min(task.today, task.interface.end or date.max)))
