"""`recon audit`: a month's evidence that the logs were written, read and reconciled."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import pyarrow as pa

from recon.archive.archive import Archive
from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger import days, finding_search, interfaces, readings, restatements, trail
from recon.match import lookups
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between, now
from recon.model.day import DayDetail, figures_of, split_by_currency
from recon.model.decision import PAIRING
from recon.model.keys import shown_key
from recon.model.listed import Listed
from recon.model.selection import Filter
from recon.model.trail import TracedReading
from recon.model.values import decimal_text
from recon.model.vocabulary import DayStatus, FindingState, Kind, Side
from recon.report.language import Language
from recon.report.listed_rows import Times, day_text, listed_figures
from recon.report.pages import render
from recon.support.safe_text import redacted
from recon.workspace import Workspace

_MOST_IN_TRANSIT = 10_000
_MOST_ON_PAGE = 2000


@dataclass(frozen=True)
class _Month:
    first_day: date
    last_day: date
    start: int  # its first instant
    end: int  # its last instant
    time: Callable[[int | None], str | None]  # writes an instant


@dataclass(frozen=True)
class _Logged:
    """One source's lines of one day that write their time in one form."""

    day: date
    time_form: str | None
    lines: int
    unreadable: int
    first: int
    last: int


@dataclass(frozen=True)
class _InterfaceEvidence:
    sections: dict[str, list[Listed]]
    in_transit_count: int  # its section may hold fewer
    runs: set[int]  # those that read the month's logs


def evidence(workspace: Workspace, month_text: str) -> Listed:
    """As `--format json` prints it."""
    month = _month(month_text, workspace.config)
    parts = [_evidence_of(workspace, interface, month) for interface in workspace.config.interface]
    return {
        "month": month_text,
        "timezone": workspace.config.timezone,
        "written": month.time(now()),
        **{name: [row for part in parts for row in part.sections[name]] for name in parts[0].sections},
        "in_transit_count": sum(part.in_transit_count for part in parts),
        "settings": list(_settings(workspace, month, {run for part in parts for run in part.runs})),
        "decisions": list(_decisions(workspace, month)),
    }


def as_json(found: Listed) -> str:
    return json.dumps(found, indent=1) + "\n"


def as_html(found: Listed, config: Config) -> str:
    rows = found["in_transit"]
    unused = [name for name in ("booked_value", "group") if not any(row[name] for row in rows)]
    shown = found | {"in_transit": [{name: row[name] for name in row if name not in unused} for row in rows]}
    return render("audit.html", Language(config.language, config.zone), audit=shown, most=_MOST_ON_PAGE)


def _month(text: str, config: Config) -> _Month:
    try:
        first = date.fromisoformat(f"{text}-01")
    except ValueError:
        raise UsageError(f"--month must be written like 2026-06, not {text!r}") from None
    zone = config.zone
    if not date(1990, 1, 1) <= first <= day_of(now(), zone):
        raise UsageError(f"--month {text} is before 1990 or has not begun")
    last = (first + timedelta(days=31)).replace(day=1) - ONE_DAY
    return _Month(first, last, day_start(first, zone), day_end(last, zone) - 1, Times(zone).to_the_second)


def _evidence_of(workspace: Workspace, interface: Interface, month: _Month) -> _InterfaceEvidence:
    archive = workspace.archive(interface.id)
    archive.require_whole(thorough=True)
    details = days.details_of(workspace.ledger, interface.id, month.first_day, month.last_day)
    logs, silent_days = _logs(workspace, interface, archive, month)
    read = list(_readings(workspace, interface, archive, month))
    of_files = [reading for reading in read if not reading.is_query]
    last_writable = {reading.file_id: reading for reading in of_files if reading.writable}
    matcher = workspace.matcher(interface, archive, now())
    in_transit = lookups.in_transit(matcher, month.start, month.end)
    sections: dict[str, Iterable[Listed]] = {
        "totals": _totals(workspace, interface, details, month),
        "gaps": _gaps(workspace, interface, month),
        "lost_events": _lost_events(archive, month),
        "logs": logs,
        "silent_days": silent_days,
        "clock_offsets": _clock_offsets(details),
        "files": [_file(each, month) | {"bytes": each.size, "sha256": each.sha256} for each in of_files],
        "writable_logs": [_file(each, month) for each in last_writable.values()],
        "restatements": _restatements(workspace, interface, month),
        "in_transit": _in_transit(in_transit[:_MOST_IN_TRANSIT], month),
    }
    whose = {"interface": interface.name, "direction": interface.direction}
    return _InterfaceEvidence(
        sections={name: [whose | row for row in rows] for name, rows in sections.items()},
        in_transit_count=len(in_transit),
        runs={reading.run for reading in read},
    )


def _totals(
    workspace: Workspace, interface: Interface, details: dict[date, DayDetail], month: _Month
) -> Iterator[Listed]:
    rows = days.rows_of(workspace.ledger, interface.id, month.first_day, month.last_day)
    statuses = Counter(row.status for row in rows)
    days_by_status = {status.value: statuses[status] for status in DayStatus if statuses[status]}
    totals = [total for detail in details.values() for total in detail.totals]
    for currency, own in (split_by_currency(totals) or {None: []}).items():
        figures = figures_of(own, interface.adds_values(Side.SENT), interface.adds_values(Side.BOOKED))
        first_columns = {"sent": figures.sent, "booked": figures.booked, "attempts": figures.attempts}
        yield first_columns | listed_figures(figures) | {"currency": currency, "days": days_by_status}


def _gaps(workspace: Workspace, interface: Interface, month: _Month) -> Iterator[Listed]:
    """Closing a gap accepts it, and brings no record back."""
    wanted = Filter(first_day=month.first_day, last_day=month.last_day, kind=Kind.GAP)
    for gap in finding_search.oldest_first(workspace.ledger, interface.id, wanted):
        if gap.state is not FindingState.HEALED:
            yield {
                "id": gap.id,
                "side": str(gap.side),
                "first_day": day_text(gap.first_day),
                "last_day": day_text(gap.last_day),
                "state": gap.state.value,
                "reason": redacted(gap.reason, interface.redact),
                "closed_by": gap.closed_by,
                "closed_reason": gap.closed_reason,
            }


def _lost_events(archive: Archive, month: _Month) -> Iterator[Listed]:
    """By log. A gap names only days that are still judged, so it may leave this month out."""
    counts: Counter[int] = Counter()
    for each in archive.catalog.lost():
        if each.touches(month.first_day, month.last_day):
            in_month = sum(count for day, count in each.per_day.items() if month.first_day <= day <= month.last_day)
            counts[each.file_id] += in_month if each.per_day else each.rows
    for file_id, events in (+counts).items():
        file = archive.catalog.files[file_id]
        yield {"side": file.side.value, "file": file.name, "events": events}


def _clock_offsets(details: dict[date, DayDetail]) -> Iterator[Listed]:
    for day, detail in details.items():
        for delay in detail.delays:
            if delay.early:
                yield {"day": day.isoformat(), "offset_seconds": delay.early_median, "early_bookings": delay.early}


def _restatements(workspace: Workspace, interface: Interface, month: _Month) -> Iterator[Listed]:
    for restatement in restatements.of_days(workspace.ledger, interface.id, month.first_day, month.last_day):
        yield {
            "day": restatement.day.isoformat(),
            "time": month.time(restatement.clock),
            "run": restatement.run,
            "was": listed_figures(restatement.was),
            "now": listed_figures(restatement.now),
        }


def _logs(
    workspace: Workspace, interface: Interface, archive: Archive, month: _Month
) -> tuple[list[Listed], list[Listed]]:
    """For each source: the days on which it logged something, and those on which it did not."""
    state = interfaces.state_of(workspace.ledger, interface.id)
    last_day = min(month.last_day, day_of(state.clock if state else now(), workspace.config.zone))
    pruned_before = state.pruned_before if state else None
    logs: list[Listed] = []
    silent_days: list[Listed] = []
    for side, source in interface.all_sources():
        by_day = _logged_by_day(workspace, archive, side, source.name or "", month)
        for day in days_between(month.first_day, last_day):
            place = {"side": side.value, "source": source.name, "day": day.isoformat()}
            if day in by_day:
                logs.append(place | _day_of_log(by_day[day], month))
            else:
                silent_days.append(place | {"remark": "pruned" if pruned_before and day < pruned_before else None})
    return logs, silent_days


def _logged_by_day(
    workspace: Workspace, archive: Archive, side: Side, source: str, month: _Month
) -> dict[date, list[_Logged]]:
    files = {file.id for file in archive.catalog.files.values() if file.side == side and file.source == source}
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


def _day_of_log(forms: list[_Logged], month: _Month) -> Listed:
    return {
        "lines": sum(form.lines for form in forms),
        "unreadable": sum(form.unreadable for form in forms),
        "first": month.time(min(form.first for form in forms)),
        "last": month.time(max(form.last for form in forms)),
        "time_formats": {form.time_form: form.lines for form in forms},
    }


def _readings(workspace: Workspace, interface: Interface, archive: Archive, month: _Month) -> Iterator[TracedReading]:
    """Those made in the month and, of each file with events in the month, the first one after it."""
    event_sets = archive.catalog.event_sets.values()
    awaited = {each.file_id for each in event_sets if each.touches(month.first_day, month.last_day)}
    done: set[int] = set()
    for reading in readings.since(workspace.ledger, interface.id, month.start):
        if reading.file_id in done:
            continue
        if reading.clock <= month.end:
            yield reading
        elif reading.file_id in awaited:
            done.add(reading.file_id)
            yield reading


def _file(reading: TracedReading, month: _Month) -> Listed:
    return {"side": reading.side.value, "file": reading.name, "read": month.time(reading.clock)}


def _in_transit(messages: pa.Table, month: _Month) -> Iterator[Listed]:
    for message in messages.to_pylist():
        yield {
            "key": shown_key(message["key"]),
            "sent": month.time(message["sent_at"]),
            "booked": month.time(message["booked_at"]),
            "value": decimal_text(message["value"]),
            "currency": message["currency"],
            "booked_value": decimal_text(message["booked_value"]),
            "group": shown_key(message["subject"]),
        }


def _settings(workspace: Workspace, month: _Month, reading_runs: set[int]) -> Iterator[Listed]:
    for sha256, clocks in trail.clocks_by_settings(workspace.ledger, month.start, month.end, reading_runs).items():
        yield {
            "sha256": sha256,
            "runs": len(clocks),
            "first_run": month.time(clocks[0]),
            "last_run": month.time(clocks[-1]),
        }


def _decisions(workspace: Workspace, month: _Month) -> Iterator[Listed]:
    for decision in trail.decisions_of(workspace.ledger, month.start, month.end, month.first_day, month.last_day):
        group = shown_key(decision.subject) if decision.action in PAIRING else None
        yield {
            "time": month.time(decision.at),
            "interface": decision.interface,
            "key": group or shown_key(decision.key),
            "direction": decision.direction,
            "action": decision.action,
            "subject": group or decision.subject,
            "kind": decision.kind.value if decision.kind else None,
            "day": day_text(decision.day),
            "user": decision.user,
            "reason": decision.reason,
        }
