"""Collects a month's evidence."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.archive import Archive
from recon.archive.catalog import Catalog, EventSet, Presence, day_span
from recon.commands.audit import balance, signatures
from recon.commands.audit.removed import removed_interfaces
from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger import catalog, days, interfaces, runs, search
from recon.match import lookups
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between, now
from recon.model.day import DayDetail, DayRow, figures_of, split_by_currency
from recon.model.decision import PAIRING, DecisionKind, SignedMonth, TracedReading
from recon.model.finding import Finding
from recon.model.keys import shown_key
from recon.model.listed import Listed
from recon.model.message import English, Message
from recon.model.run import Filter
from recon.model.values import decimal_text
from recon.model.vocabulary import UNSEEN, DayStatus, FindingState, Kind, Side
from recon.read.proofs import proved_by
from recon.report.language import Language
from recon.report.listings import Times, day_text, listed_figures
from recon.support.text import redacted_message
from recon.workspace import Workspace


@dataclass(frozen=True)
class Month:
    first_day: date
    last_day: date
    start: int  # its first instant
    end: int  # its last instant
    time: Callable[[int | None], str | None]  # writes an instant

    @property
    def name(self) -> str:
        return f"{self.first_day:%Y-%m}"


class Limit(StrEnum):
    """Why the audit cannot know everything about a day."""

    BEFORE_DATA = "before_data"
    NOT_READ = "not_read"  # no run has read every source since the day ended
    NOT_JUDGED = "not_judged"
    PROVISIONAL = "provisional"  # judged, and the next run may judge it otherwise
    PRUNED = "pruned"
    GAP = "gap"
    WITHDRAWN = "withdrawn"
    REMOVED = "removed"  # from the settings


@dataclass(frozen=True)
class Reach:
    """The days that recon has seen of one interface."""

    first_day: date  # with any data
    pruned_before: date
    read_before: date  # earlier days had ended when every source was last read
    last_run_day: date | None
    today: date
    rows: dict[date, DayRow]
    is_removed: bool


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
class Evidence:
    listed: Listed  # as `--format json` prints it
    figures: dict[str, Listed]  # what a signature keeps


@dataclass(frozen=True)
class _InterfaceEvidence:
    whose: Listed  # its name and direction
    sections: dict[str, list[Listed]]
    runs: set[int]  # those that read the month's logs, or restated its days
    is_pruned: bool


def evidence(workspace: Workspace, month_text: str, most_in_transit: int | None = None) -> Evidence:
    """`most_in_transit` holds for each interface."""
    month = month_named(month_text, workspace.config)
    every = [*workspace.config.interface, *removed_interfaces(workspace, month.first_day, month.last_day)]
    parts = {interface.id: _evidence_of(workspace, interface, month, most_in_transit) for interface in every}
    sections: dict[str, list[Listed]] = defaultdict(list)
    for part in parts.values():
        for name, rows in part.sections.items():
            sections[name] += [part.whose | row for row in rows]
    figures = {
        id_: part.whose | signatures.signed_figures(part.sections, part.is_pruned) for id_, part in parts.items()
    }
    signed = runs.signatures_of(workspace.ledger, month.name)
    listed: dict[str, Any] = {
        "month": month.name,
        "timezone": workspace.config.timezone,
        "written": month.time(now()),
        "month_ended": month.end < now(),
        "signatures": [_signature_row(each, month) for each in signed],
        "changed_since_signed": list(_changed_since(signed[-1], figures)) if signed else [],
        **sections,
        "in_transit_count": sum(row["count"] for row in sections["in_transit_counts"]),
        "settings": list(_settings_used(workspace, month, {run for part in parts.values() for run in part.runs})),
        "decisions": list(_decisions_about(workspace, month)),
    }
    for row in listed["restatements"]:
        row["since_signed"] = bool(signed) and row["run"] > signed[-1].run
    return Evidence(listed, figures)


def as_json(found: Listed) -> str:
    return json.dumps(found, indent=1) + "\n"


def _signature_row(signed: SignedMonth, month: Month) -> Listed:
    figures = list(signed.figures.values())
    return {"user": signed.user, "time": month.time(signed.at), "reason": signed.reason, "figures": figures}


def _changed_since(signed: SignedMonth, figures: dict[str, Listed]) -> Iterator[Listed]:
    for id_, newest in (signed.figures | figures).items():
        whose = {"interface": newest["interface"], "direction": newest["direction"]}
        yield from (whose | row for row in signatures.changes(signed.figures.get(id_, {}), figures.get(id_, {})))


def _evidence_of(
    workspace: Workspace, interface: Interface, month: Month, most_in_transit: int | None
) -> _InterfaceEvidence:
    archive = workspace.archive(interface.id)
    archive.require_whole(thorough=True)
    details = days.details_of(workspace.ledger, interface.id, month.first_day, month.last_day)
    reach = _reach_of(workspace, interface, archive.catalog)
    standing = _standing_findings(workspace, interface, month)
    own = [each for each in standing if (each.day or each.last_day) >= month.first_day]
    earlier = [each for each in standing if (each.day or each.last_day) < month.first_day]
    left_open = [each for each in earlier if each.state is FindingState.OPEN or each.reopen_on]
    gaps, lost_events = list(_gaps(own, interface, reach)), list(_lost_events(archive, month))
    unreadable = [each for each in own if each.kind is Kind.UNREADABLE]
    logs, silent_days = _logs_and_silent_days(workspace, interface, archive, month, reach, gaps)
    read = list(_readings_for(workspace, interface, archive, month))
    of_files = [reading for reading in read if not reading.is_query]
    last_writable = {reading.file_id: reading for reading in of_files if reading.writable}
    matcher = workspace.matcher(interface, archive, now())
    period = lookups.period_of(
        matcher, month.start, month.end, balance.closings(standing), balance.pruned_losses(standing)
    )
    balances = balance.balance_rows(period.balance, period.in_transit, interface.adds_values(Side.SENT))
    lazy: dict[str, Iterable[Listed]] = {
        "balances": () if _is_pruned(reach, month) else balances,
        "findings": balance.finding_rows(left_open + own),
        "totals": _totals(workspace, interface, details, month),
        "gaps": gaps,
        "unreadable": _unreadable(unreadable, archive.catalog),
        "lost_events": lost_events,
        "proofs": _proofs(interface, archive.catalog, month, gaps + lost_events),
        "logs": _with_undated(logs, unreadable, archive.catalog),
        "silent_days": silent_days,
        "clock_offsets": _clock_offsets(details),
        "files": [_file_row(each, month) | {"bytes": each.size, "sha256": each.sha256} for each in of_files],
        "writable_logs": [_file_row(each, month) for each in last_writable.values()],
        "restatements": _restated_days(workspace, interface, month),
        "in_transit": _transit_rows(period.in_transit, month, most_in_transit),
        "limits": _limits_of(reach, month),
    }
    sections = {name: list(rows) for name, rows in lazy.items()}
    sections["not_seen"] = list(signatures.not_seen(sections, sum(each.kind in UNSEEN for each in left_open)))
    is_certain = _knows_transit(reach, month) and not sections["not_seen"]
    sections["in_transit_counts"] = [{"count": len(period.in_transit), "certain": is_certain}]
    return _InterfaceEvidence(
        whose={"interface": interface.name, "direction": interface.direction},
        sections=sections,
        runs={reading.run for reading in read} | {row["run"] for row in sections["restatements"]},
        is_pruned=_is_pruned(reach, month),
    )


def _standing_findings(workspace: Workspace, interface: Interface, month: Month) -> list[Finding]:
    """The open and the closed ones, up to the month's end. Closing accepts a fault, and brings no record back."""
    wanted = (Filter(last_day=month.last_day, state=state) for state in (FindingState.OPEN, FindingState.CLOSED))
    found = (each for own in wanted for each in search.oldest_first(workspace.ledger, interface.id, own))
    return sorted(found, key=lambda each: each.first_day)


def month_named(text: str, config: Config) -> Month:
    try:
        first = date.fromisoformat(f"{text}-01")
    except ValueError:
        raise UsageError(f"--month must be written like 2026-06, not {text!r}") from None
    zone = config.zone
    if not date(1990, 1, 1) <= first <= day_of(now(), zone):
        raise UsageError(f"--month {text} is before 1990 or has not begun")
    last = (first + timedelta(days=31)).replace(day=1) - ONE_DAY
    return Month(first, last, day_start(first, zone), day_end(last, zone) - 1, Times(zone).to_the_second)


def _reach_of(workspace: Workspace, interface: Interface, own_catalog: Catalog) -> Reach:
    zone, state = workspace.config.zone, interfaces.state_of(workspace.ledger, interface.id)
    rows = {row.day: row for row in days.rows_of(workspace.ledger, interface.id)}
    # `start` gives rows to days before the first event, and pruning may leave nothing but the rows.
    with_data = [day for day, row in rows.items() if row.sent or row.booked]
    with_data += day_span(own_catalog.event_sets.values()) or ()
    return Reach(
        first_day=min(with_data, default=date.max),
        pruned_before=(state and state.pruned_before) or date.min,
        read_before=day_of(state.complete_clock, zone) if state and state.complete_clock else date.min,
        last_run_day=day_of(state.clock, zone) if state else None,
        today=day_of(now(), zone),
        rows=rows,
        is_removed=all(each.id != interface.id for each in workspace.config.interface),
    )


def _limits_of(reach: Reach, month: Month) -> Iterator[Listed]:
    """One row for each run of days with the same limit."""
    if reach.is_removed:
        yield {"limit": Limit.REMOVED.value, "first_day": str(month.first_day), "last_day": str(month.last_day)}
    for limit, run in groupby(days_between(month.first_day, month.last_day), lambda day: _limit_of(day, reach)):
        if limit:
            own = list(run)
            yield {"limit": limit.value, "first_day": own[0].isoformat(), "last_day": own[-1].isoformat()}


def _limit_of(day: date, reach: Reach) -> Limit | None:
    row = reach.rows.get(day)
    if day >= reach.read_before:
        return Limit.NOT_READ
    if day < reach.first_day:
        return Limit.BEFORE_DATA
    if row is None:
        return Limit.NOT_JUDGED
    if day < reach.pruned_before:
        return Limit.PRUNED
    return Limit.PROVISIONAL if row.stale or row.source_failed or not row.final else None


def _knows_transit(reach: Reach, month: Month) -> bool:
    """It is counted from the events, so the month must have them to its end."""
    is_read = reach.first_day <= month.last_day < reach.read_before
    return is_read and not (_is_pruned(reach, month) or reach.is_removed)


def _is_pruned(reach: Reach, month: Month) -> bool:
    return max(month.first_day, reach.first_day) < reach.pruned_before


def _decisions_about(workspace: Workspace, month: Month) -> Iterator[Listed]:
    """One row for each subject. The rows of one command share their `entry`."""
    later = _changing_the_events(workspace, month)
    entries: dict[tuple[object, ...], int] = {}
    for decision in runs.decisions_of(workspace.ledger, month.start, month.end, month.first_day, month.last_day, later):
        group = shown_key(decision.subject) if decision.action in PAIRING else None
        command = decision.at, decision.user, decision.action, decision.reason, decision.interface_id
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
            "reopen_on": day_text(decision.reopen_on),
            "entry": entries.setdefault(command, len(entries) + 1),
            "alert": _in_words(decision.wording, workspace.config),
        }


def pruned_before(subject: str | None) -> date:
    return date.fromisoformat((subject or "").removeprefix("before "))


def file_and_hash(subject: str | None) -> tuple[str, str]:
    """Of a withdrawal or a readmission."""
    name, _, sha256 = (subject or "").removesuffix(")").rpartition(" (sha256 ")
    return name, sha256


def _in_words(wording: Message | None, config: Config) -> str | None:
    return Language(config.language, config.zone).say(wording) if wording else None


def _changing_the_events(workspace: Workspace, month: Month) -> list[int]:
    """The ids of the prunings, withdrawals and readmissions that concern the month."""
    ledger = workspace.ledger
    prunings, reached = [], month.first_day
    for pruning in runs.with_action(ledger, DecisionKind.PRUNE):
        if reached <= month.last_day and reached < pruned_before(pruning.subject):
            reached = pruned_before(pruning.subject)
            prunings.append(pruning)
    # Pruning forgets which days a withdrawn file had, so any withdrawal before it may have changed the month.
    forgotten_until = prunings[-1].at if prunings else 0
    of_files = runs.with_action(ledger, DecisionKind.WITHDRAW, DecisionKind.READMIT)
    owners = {each.interface_id or "" for each in of_files}
    contents = {own: _contents(workspace, catalog.load(ledger, own), month) for own in owners}
    concerning = [
        each
        for each in of_files
        if file_and_hash(each.subject)[1] in contents[each.interface_id or ""]
        or month.start <= each.at <= forgotten_until
    ]
    return [each.id for each in prunings + concerning]


def _contents(workspace: Workspace, own: Catalog, month: Month) -> set[str]:
    """Every hash that a file with lines of the month has had."""
    files = {each.file_id for each in own.event_sets.values() if each.touches(month.first_day, month.last_day)}
    hashes = {own.files[file].sha256 for file in files}
    hashes |= {
        each.sha256 for each in catalog.readings_since(workspace.ledger, own.interface_id, 0) if each.file_id in files
    }
    return hashes | {
        each.sha256
        for each in own.failed_files.values()
        if each.first_instant <= month.end and month.start <= each.last_instant
    }


def _totals(
    workspace: Workspace, interface: Interface, details: dict[date, DayDetail], month: Month
) -> Iterator[Listed]:
    rows = days.rows_of(workspace.ledger, interface.id, month.first_day, month.last_day)
    statuses = Counter(row.status for row in rows)
    days_by_status = {status.value: statuses[status] for status in DayStatus if statuses[status]}
    all_totals = [total for detail in details.values() for total in detail.totals]
    for currency, own in (split_by_currency(all_totals) or {None: []}).items():
        figures = figures_of(own, interface.adds_values(Side.SENT), interface.adds_values(Side.BOOKED))
        first_columns = {"sent": figures.sent, "booked": figures.booked, "attempts": figures.attempts}
        yield first_columns | listed_figures(figures) | {"currency": currency, "days": days_by_status}


def _gaps(findings: Sequence[Finding], interface: Interface, reach: Reach) -> Iterator[Listed]:
    for gap in findings:
        if gap.kind is Kind.GAP:
            reason = None if reach.is_removed else gap.reason  # what it had to redact is no longer known
            yield _unseen_row(gap) | {"reason": reason and English(redacted_message(reason, interface.redact))}


def _unreadable(findings: Sequence[Finding], own: Catalog) -> Iterator[Listed]:
    for each in findings:
        file = own.name_of(each.file_id) if each.file_id else None
        yield _unseen_row(each) | {"file": file, "line": each.line, "lines": each.lines or 1}


def _unseen_row(finding: Finding) -> Listed:
    return {
        "id": finding.id,
        "side": str(finding.side),
        "first_day": day_text(finding.first_day),
        "last_day": day_text(finding.last_day),
        "state": finding.state.value,
        "closed_by": finding.closed_by,
        "closed_reason": finding.closed_reason,
        "reopen_on": day_text(finding.reopen_on),
    }


def _with_undated(logs: list[Listed], unreadable: Sequence[Finding], own: Catalog) -> Iterator[Listed]:
    """A line without a readable time counts on the first logged day that its file may have."""
    undated: Counter[int | None] = Counter()
    for each in unreadable:
        if each.day is None and (file := own.files.get(each.file_id or 0)):
            fitting = (
                place
                for place, row in enumerate(logs)
                if (row["side"], row["source"] or "") == (file.side, file.source) and row["day"] >= str(each.first_day)
            )
            undated[next(fitting, None)] += each.lines or 1
    for place, row in enumerate(logs):
        yield row | {name: row[name] + undated[place] for name in ("lines", "unreadable")}


def _lost_events(archive: Archive, month: Month) -> Iterator[Listed]:
    """By log. A gap names only days that are still judged, so it may leave this month out."""
    counts: Counter[int] = Counter()
    for each in archive.catalog.lost():
        if each.touches(month.first_day, month.last_day):
            in_month = sum(count for day, count in each.per_day.items() if month.first_day <= day <= month.last_day)
            counts[each.file_id] += in_month if each.per_day else each.rows
    for file_id, events in (+counts).items():
        file = archive.catalog.files[file_id]
        yield {"side": file.side.value, "file": file.name, "events": events}


def _proofs(interface: Interface, own: Catalog, month: Month, unseen: list[Listed]) -> Iterator[Listed]:
    """For each source: what shows that its files with lines of the month are whole."""
    of_month = (each for each in own.event_sets.values() if each.touches(month.first_day, month.last_day))
    files = [own.files[file] for file in {each.file_id for each in of_month if each.presence is not Presence.WITHDRAWN}]
    for side, source in interface.all_sources():
        proofs = proved_by(file for file in files if (file.side, file.source) == (side, source.name or ""))
        is_whole = all(each["side"] != side.value for each in unseen)
        yield {"side": side.value, "source": source.name, "proved_by": ", ".join(proofs if is_whole else ()) or None}


def _clock_offsets(details: dict[date, DayDetail]) -> Iterator[Listed]:
    for day, detail in details.items():
        for delay in detail.delays:
            if delay.early:
                yield {"day": day.isoformat(), "offset_seconds": delay.early_median, "early_bookings": delay.early}


def _restated_days(workspace: Workspace, interface: Interface, month: Month) -> Iterator[Listed]:
    for restatement in days.restatements_of(workspace.ledger, interface.id, month.first_day, month.last_day):
        yield {
            "day": restatement.day.isoformat(),
            "time": month.time(restatement.clock),
            "run": restatement.run,
            "settings": runs.by_id(workspace.ledger, restatement.run).settings_sha256 if restatement.run else None,
            "was": listed_figures(restatement.was),
            "now": listed_figures(restatement.now),
        }


def _transit_rows(messages: pa.Table, month: Month, most: int | None) -> Iterator[Listed]:
    """Where not all have room, those that are still open come first."""
    if most is not None:
        is_settled = pc.or_(messages["booked_at"].is_valid(), messages["closed_at"].is_valid())
        messages = messages.take(pc.sort_indices(is_settled)[:most])
    for message in messages.to_pylist():
        yield {
            "key": shown_key(message["key"]),
            "sent": month.time(message["sent_at"]),
            "booked": month.time(message["booked_at"]),
            "closed": month.time(message["closed_at"]),
            "value": decimal_text(message["value"]),
            "currency": message["currency"],
            "booked_value": decimal_text(message["booked_value"]),
            "group": shown_key(message["subject"]),
        }


def _readings_for(
    workspace: Workspace, interface: Interface, archive: Archive, month: Month
) -> Iterator[TracedReading]:
    """Those made in the month and, of each file with events in the month, the first one after it."""
    event_sets = archive.catalog.event_sets.values()
    awaited = {each.file_id for each in event_sets if each.touches(month.first_day, month.last_day)}
    done: set[int] = set()
    for reading in catalog.readings_since(workspace.ledger, interface.id, month.start):
        if reading.file_id in done:
            continue
        if reading.clock <= month.end:
            yield reading
        elif reading.file_id in awaited:
            done.add(reading.file_id)
            yield reading


def _file_row(reading: TracedReading, month: Month) -> Listed:
    return {"side": reading.side.value, "file": reading.name, "read": month.time(reading.clock)}


def _settings_used(workspace: Workspace, month: Month, reading_runs: set[int]) -> Iterator[Listed]:
    for sha256, clocks in runs.clocks_by_settings(workspace.ledger, month.start, month.end, reading_runs).items():
        yield {
            "sha256": sha256,
            "runs": len(clocks),
            "first_run": month.time(clocks[0]),
            "last_run": month.time(clocks[-1]),
        }


def _logs_and_silent_days(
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
