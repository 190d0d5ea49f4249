"""What each source logged on each day of the month."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from recon.archive.archive import Archive
from recon.archive.catalog import EventSet, Presence
from recon.commands.audit.limits import Limit, Reach
from recon.commands.audit.month import Month
from recon.config.settings import Interface
from recon.model.clock import days_between
from recon.model.listed import Listed
from recon.workspace import Workspace


@dataclass(frozen=True)
class _Logged:
    """One source's lines of one day that write their time in one form."""

    day: date
    time_form: str | None
    lines: int
    unreadable: int
    first: int
    last: int


def logs_and_silent_days(
    workspace: Workspace, interface: Interface, archive: Archive, month: Month, reach: Reach, gaps: list[Listed]
) -> tuple[list[Listed], list[Listed]]:
    """For each source: the days of which the archive has lines, and those of which it has none."""
    last_day = min(month.last_day, reach.last_run_day or reach.today)
    logs: list[Listed] = []
    silent_days: list[Listed] = []
    for side, source in interface.all_sources():
        name = source.name or ""
        files = {file.id for file in archive.catalog.files.values() if file.side == side and file.source == name}
        event_sets = [each for each in archive.catalog.event_sets.values() if each.file_id in files]
        own_gaps = [gap for gap in gaps if gap["side"] == side.value]
        by_day = _logged_by_day(workspace, archive, files, month)
        for day in days_between(month.first_day, last_day):
            place = {"side": side.value, "source": source.name, "day": day.isoformat()}
            if day in by_day:
                logs.append(place | _day_of_log(by_day[day], month))
            else:
                remark = "pruned" if day < reach.pruned_before else None
                doubt = _doubt(day, reach, archive, event_sets, own_gaps)
                silent_days.append(place | {"remark": remark, "unknown_because": doubt and doubt.value})
    return logs, silent_days


def _doubt(day: date, reach: Reach, archive: Archive, event_sets: list[EventSet], gaps: list[Listed]) -> Limit | None:
    """Why a source may have logged something on a day of which the archive has no line."""
    if day >= reach.read_before:
        return Limit.NOT_READ
    if reach.first_day <= day < reach.pruned_before:
        return Limit.PRUNED
    if any(gap["first_day"] <= day.isoformat() <= gap["last_day"] for gap in gaps if gap["first_day"]):
        return Limit.GAP
    for each in event_sets:
        if day in each.per_day if each.per_day else each.touches(day, day):
            if each.presence is Presence.WITHDRAWN:
                return Limit.WITHDRAWN
            if archive.catalog.is_lost(each):
                return Limit.GAP
    return None if any(each.touches(date.min, day) for each in event_sets) else Limit.BEFORE_DATA


def _logged_by_day(workspace: Workspace, archive: Archive, files: set[int], month: Month) -> dict[date, list[_Logged]]:
    event_sets = [
        each
        for each in archive.catalog.counted()
        if each.file_id in files and each.touches(month.first_day, month.last_day)
    ]
    by_day = defaultdict(list)
    for row in workspace.duck.run(
        "select day, time_form, count(*) as lines, count(*) filter (outcome = 'unreadable') as unreadable,"
        f" min(instant) as first, max(instant) as last from {archive.select(event_sets).sql}"
        f" where day between '{month.first_day}' and '{month.last_day}' group by all order by all"
    ):
        logged = _Logged(*row)
        by_day[logged.day].append(logged)
    return by_day


def _day_of_log(forms: list[_Logged], month: Month) -> Listed:
    return {
        "lines": sum(form.lines for form in forms),
        "unreadable": sum(form.unreadable for form in forms),
        "first": month.time(min(form.first for form in forms)),
        "last": month.time(max(form.last for form in forms)),
        "time_formats": {form.time_form: form.lines for form in forms},
    }
