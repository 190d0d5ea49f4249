"""Logs that arrive, but no longer say what the settings look for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from recon.archive.catalog import FileState
from recon.gaps.coverage import Coverage
from recon.gaps.usual import MANY
from recon.model.clock import day_of
from recon.model.field_runs import MOST_RUNS, FieldRun, FieldRuns, joined
from recon.model.finding import Gap, GapCause
from recon.model.message import Message

_GONE = Message(
    "the field `{field}` is absent from {count:,} lines of {name}, from {day} on, though all earlier ones had it. The"
    " log's format has probably changed. Name the new field in the settings"
)
_NEVER_THERE = Message(
    "none of the {count:,} records of {name} since {day} has the field `{field}`, so it is never compared. Check its"
    " spelling in the settings, or take it out"
)


def without_records(coverage: Coverage) -> list[Gap]:
    """A gap for a source that has lines, while no source of its interface has ever given a record."""
    task, event_sets = coverage.task, coverage.archive.catalog.event_sets.values()
    has_given = task.pruned_before or any(each.rows > each.bad_rows for each in event_sets)
    has_lines = any(file.counts.filtered for file in coverage.files if file.state is FileState.COUNTED)
    if has_given or not has_lines or task.today < (task.interface.start or task.today):
        return []
    reason = Message(
        "{name} has lines, but no source of this interface has ever given a record. Check `path`, `where`, `select`"
        " and `statuses`",
        name=coverage.status.location,
    )
    known = [gap for gap in coverage.gaps(GapCause.NO_RECORDS) if gap.first_day <= task.today]
    return known or [coverage.new_gap(GapCause.NO_RECORDS, "", task.today, task.today, reason)]


def changed_formats(coverage: Coverage) -> Iterator[Gap]:
    task, zone = coverage.task, coverage.work.zone
    known = coverage.gaps(GapCause.CHANGED_FORMAT)
    for field, lack, wording in _lacking_fields(coverage):
        first, last = day_of(lack.first, zone), day_of(lack.last, zone)
        if last < (task.interface.start or last):
            continue
        reason = wording.given(field=field, count=lack.lines, name=coverage.status.location, day=first)
        gap = coverage.new_gap(GapCause.CHANGED_FORMAT, f"{field} {first}", first, last, reason)
        earlier = next((each for each in known if (each.field, each.since) == (field, lack.first)), None)
        first, last = task.judged_days((first, last), earlier)
        gap = replace(gap, first_day=first, last_day=last, lines=lack.lines, field=field, since=lack.first)
        yield replace(gap, id=earlier.id) if earlier else gap


def _lacking_fields(coverage: Coverage) -> Iterator[tuple[str, FieldRun, Message]]:
    settings = coverage.settings
    compared = {settings.value, settings.currency, *settings.fields.values()}
    fields = joined(*(file.field_runs for file in coverage.files if file.state is FileState.COUNTED))
    for field, runs in fields.items():
        if field in compared and len(runs) == 1 and not runs[0].has_field and runs[0].lines >= MANY:
            yield field, runs[0], _NEVER_THERE
        for lack in _losses(runs, fields, is_optional=field in (settings.error, settings.retry_after)):
            yield field, lack, _GONE


def _losses(runs: Sequence[FieldRun], fields: FieldRuns, is_optional: bool) -> Iterator[FieldRun]:
    """The runs without the field, up to the first sign that it merely comes and goes."""
    for at in range(1, min(len(runs), MOST_RUNS - 1), 2):
        had, lack = runs[at - 1], runs[at]
        may_be_chance = (is_optional or at + 1 < len(runs)) and runs[0].lines < MANY
        if lack.has_field or lack.lines < MANY or lack.first < had.last or may_be_chance:
            return
        if not any(_takes_over(run, had, lack) for others in fields.values() for run in others):
            yield lack


def _takes_over(run: FieldRun, had: FieldRun, lack: FieldRun) -> bool:
    """The settings also name the field's successor, as in `coalesce(msg, message)`."""
    return run.has_field and had.last < run.first <= lack.first and run.last >= lack.last
