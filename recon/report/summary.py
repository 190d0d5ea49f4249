"""What a run says about an interface: a few lines on what is wrong, and the exit status."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from recon.archive.catalog import Catalog, day_span
from recon.ledger import days, interfaces, search
from recon.ledger.findings import OpenCount
from recon.match.plan import Plan
from recon.model.alert import Alert
from recon.model.clock import ONE_DAY, days_text
from recon.model.day import DayRow
from recon.model.finding import Finding, Gap
from recon.model.incident import HEADLINES, Pattern, Tally
from recon.model.run import Filter
from recon.model.vocabulary import AlertRule, DayStatus, Exit, FindingState, Kind, Side
from recon.read.task import Changes, ReadTask, SourceResult
from recon.report.incidents import incident_views
from recon.report.language import Language
from recon.report.standing import Unconfigured, formerly_setting
from recon.support.text import counted, shortened

_MOST_DAYS = 5
_MOST_ERRORS = 5
_MOST_GAPS = 5
_MOST_INCIDENTS = 10
_MOST_KEYS = 2
_SUSPICIOUS_LEAD = 2 * ONE_DAY
_SAID_ALREADY = (AlertRule.DAILY_DIFFERENCE, AlertRule.SOURCE_FAILED)


@dataclass(frozen=True)
class Summary:
    status: Exit
    lines: Sequence[str]


def summarise(
    ledger: sa.Connection,
    task: ReadTask,
    catalog: Catalog,
    changes: Changes,
    plan: Plan,
    alerts: Sequence[Alert],
    open_counts: Sequence[OpenCount],
    ranged: bool,
) -> Summary:
    interface = task.interface
    rows = days.rows_of(ledger, interface.id, plan.first_day, plan.last_day)
    counts = [each for each in open_counts if plan.first_day <= each.day <= plan.last_day]
    found = [each for each in counts if each.kind is not Kind.GAP]
    outside = [] if ranged else list(_outside(open_counts, plan))
    incomplete = [row.day for row in rows if row.status is DayStatus.INCOMPLETE]
    lines = [line for source in changes.sources for line in _source_lines(source, task.reread)]
    lines += _gap_lines([gap for gap in plan.open_gaps if not ranged or _touches_run(gap, plan)])
    if incomplete:
        which = days_text(incomplete[0], incomplete[-1])
        lines.append(f"incomplete: {counted(len(incomplete), 'day')} could not be fully checked ({which})")
    lines += _incident_lines(ledger, task, catalog, plan) if found else []
    lines += [*_offsetting_lines(rows), *outside]
    lines += [f"alert: {alert.summary}" for alert in alerts if alert.rule not in _SAID_ALREADY]
    if note := _note(ledger, task, catalog, plan):
        lines.append(f"note: {note}")
    lines = [f"{interface.label}: {_totals(rows)}", *(f"  {line}" for line in lines)]
    if plan.source_failed or incomplete or (plan.open_gaps and not ranged):
        return Summary(Exit.INCOMPLETE, lines)
    return Summary(Exit.FINDINGS if found or outside or alerts else Exit.CLEAN, lines)


def summarise_unconfigured(left: Unconfigured) -> Summary:
    count = counted(sum(each.findings for each in left.incidents), "finding")
    chosen = shlex.join(["--interface", left.name, "--direction", left.direction])
    lines = [
        f"{left.label}: no longer configured, with {count} still open: recon findings {chosen}",
        f"  If it was renamed, add to its [[interface]]: {formerly_setting(left.name, left.direction)}",
        f"  If it is gone for good: recon close {chosen} --reason ...",
    ]
    return Summary(Exit.FINDINGS, lines)


def _totals(rows: Sequence[DayRow]) -> str:
    sent = sum(row.sent for row in rows)
    booked = sum(row.booked for row in rows)
    pending = sum(row.pending for row in rows)
    return f"{counted(len(rows), 'day')}, {sent:,} sent, {booked:,} booked" + (
        f", {pending:,} pending" if pending else ""
    )


def _source_lines(source: SourceResult, reread: bool) -> Iterator[str]:
    status, label = source.status, source.status.label
    yield from (f"{label} FAILED: {error}" for error in status.errors[:_MOST_ERRORS])
    if source.failures > _MOST_ERRORS:
        yield f"{label}: and {counted(source.failures - _MOST_ERRORS, 'more failure')}"
    if status.failed_lines and status.problems:
        share = f"{status.failed_lines:,} of {counted(status.total_lines, 'line')}"
        yield f"{label}: {share} unreadable in {status.location}"
        yield from (f"  {count:,} × {problem}" for problem, count in status.problems.items())
    if source.withdrawn or reread:
        yield f"{label}: withdrew {counted(source.withdrawn, 'event')}"
    yield from (f"note: {label}: {note}" for note in status.notes[:_MOST_ERRORS])


def _touches_run(gap: Gap, plan: Plan) -> bool:
    return gap.last_day >= plan.first_day and gap.first_day <= plan.last_day


def _gap_lines(gaps: Sequence[Gap]) -> Iterator[str]:
    newest = sorted(gaps, key=lambda gap: (gap.last_day, gap.side is Side.BOOKED))[-_MOST_GAPS:]
    for gap in newest:
        label = f"{gap.side} {gap.source}".strip()
        yield f"{label} GAP: {gap.reason}. If that is all there was: recon close {gap.id} --reason ..."
    if len(gaps) > len(newest):
        yield f"and {counted(len(gaps) - len(newest), 'earlier gap')}: recon findings --kind gap"


def _outside(counts: Sequence[OpenCount], plan: Plan) -> Iterator[str]:
    """Open findings on days that are no longer judged."""
    before, after = plan.start - ONE_DAY, max(plan.last_day, plan.start - ONE_DAY) + ONE_DAY
    if count := sum(each.count for each in counts if each.day <= before):
        yield (
            f"{counted(count, 'finding')} still open before `start`. Move `start` back to check them,"
            f" or: recon close --to {before} --reason ..."
        )
    if count := sum(each.count for each in counts if each.day >= after):
        yield f"{counted(count, 'finding')} still open after today. Check this machine's clock"


def _incident_lines(ledger: sa.Connection, task: ReadTask, catalog: Catalog, plan: Plan) -> Iterator[str]:
    wanted = Filter(first_day=plan.first_day, last_day=plan.last_day, state=FindingState.OPEN)
    views = incident_views(ledger, task.config, task.interface.id, wanted)
    incidents = [each for each in views if each.kind is not Kind.GAP]
    english = Language("en", task.config.zone)
    for incident in incidents[:_MOST_INCIDENTS]:
        named = " and ".join(_named(ledger, catalog, tally, wanted, english) for tally in incident.tallies)
        yield f"incident {incident.id}: {named}{_days(incident.tally)}"
        if incident.pattern is not Pattern.NONE:
            yield f"  {incident.summary}"
    if more := incidents[_MOST_INCIDENTS:]:
        yield f"and {counted(len(more), 'more incident')}: recon incidents"


def _named(ledger: sa.Connection, catalog: Catalog, tally: Tally, wanted: Filter, english: Language) -> str:
    """Such as `3 records were sent and not booked (A, B, …)`, or `1 line is unreadable (out.csv:17)`."""
    own = replace(wanted, incident=tally.incident, kind=tally.kind, limit=_MOST_KEYS)
    own = replace(own, last_day=tally.first_day or own.last_day)  # or a million findings would be sorted
    names = [_name(each, catalog) for each in search.oldest_first(ledger, catalog.interface_id, own)]
    if tally.records > len(names):
        names.append("…")
    return f"{english.say(HEADLINES[tally.kind], count=tally.records)} ({', '.join(names)})"


def _days(tally: Tally) -> str:
    if tally.first_day == tally.last_day:
        return f" on {tally.first_day}" if tally.first_day else ""
    return f" from {tally.first_day} to {tally.last_day}"


def _offsetting_lines(rows: Sequence[DayRow]) -> list[str]:
    offsetting = [row.day for row in rows if row.status is DayStatus.OFFSETTING]
    return [f"{day}: the totals agree, but the records do not" for day in offsetting[-_MOST_DAYS:]]


def _name(finding: Finding, catalog: Catalog) -> str:
    if finding.kind not in (Kind.NO_KEY, Kind.UNREADABLE):
        return shortened(finding.shown_key or "", 60)
    file = catalog.name_of(finding.file_id) or ""
    return f"{file}:{finding.line}" if file and finding.line else file


def _note(ledger: sa.Connection, task: ReadTask, catalog: Catalog, plan: Plan) -> str | None:
    state = plan.stored.state
    if not plan.covered:
        return f"nothing was checked: its first day is {plan.start}"
    if not state and (former := interfaces.unconfigured_states(ledger, task.config)):
        labels = ", ".join(sorted(f"{each.name} {each.direction}" for each in former))
        settings = " or ".join(sorted(formerly_setting(each.name, each.direction) for each in former))
        return (
            f"it starts a history of its own, without the decisions of {labels}."
            f" If it was renamed, add to its [[interface]]: {settings}"
        )
    sent, booked = (day_span(catalog.counted(side)) for side in Side)
    if task.interface.start or (state and state.pruned_before) or not (sent and booked):
        return None
    if abs(sent[0] - booked[0]) < _SUSPICIOUS_LEAD:
        return None
    return (
        f"the sent log begins on {sent[0]} and the booked log on {booked[0]}. "
        f"If the days between cannot be compared, set `start = {max(sent[0], booked[0])}`"
    )
