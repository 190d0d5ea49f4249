"""What a run says: a few lines on what is wrong, and the exit status."""

from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa

from recon.alerts.watch import DAILY, SOURCE_FAILED
from recon.judge.interface import Judged
from recon.ledger.days import stored_days
from recon.ledger.findings import OPEN
from recon.ledger.tables import findings
from recon.model.alert import Alert
from recon.model.vocabulary import DayStatus, Exit, Kind
from recon.read.history.context import SourceResult
from recon.report.listings import finding_key
from recon.support.safe_text import counted, shortened

_MOST_DAYS = 5
_MOST_ERRORS = 5
_MOST_KEYS = 2
_DAY = sa.func.coalesce(findings.c.day, findings.c.last_day)  # a line without a date is named on its file's last day


def summarise(connection: sa.Connection, judged: Judged, alerts: list[Alert]) -> tuple[Exit, list[str]]:
    interface = judged.intake.interface
    rows = [
        row for day, row in stored_days(connection, interface.id).items() if judged.first_day <= day <= judged.last_day
    ]
    found = _open_findings(connection, judged)
    incomplete = [row["day"] for row in rows if row["status"] == DayStatus.INCOMPLETE]
    status = Exit.INCOMPLETE if judged.blind or incomplete else Exit.FINDINGS if found or alerts else Exit.CLEAN

    sent, booked, pending = (sum(row[name] for row in rows) for name in ("sent", "booked", "pending"))
    waiting = f", {pending:,} pending" if pending else ""
    lines = [line for source in judged.sources for line in _source_lines(source, judged.intake.reread)]
    if incomplete:
        span = (
            incomplete[0]
            if len(incomplete) == 1
            else f"{len(incomplete)} days from {incomplete[0]} to {incomplete[-1]}"
        )
        lines.append(f"incomplete: {span}")
    statuses = {row["day"]: row["status"] for row in rows}
    for day in sorted(found)[-_MOST_DAYS:]:
        agree = "the totals agree, but " if statuses.get(day) == DayStatus.OFFSETTING else ""
        kinds = ", ".join(
            _named(connection, judged, day, kind, found[day][kind]) for kind in Kind if kind in found[day]
        )
        lines.append(f"{day} {statuses.get(day, '')}: {agree}{kinds}")
    if len(found) > _MOST_DAYS:
        lines.append(f"and findings on {counted(len(found) - _MOST_DAYS, 'earlier day')}")
    lines += [f"alert {alert.rule}: {alert.summary}" for alert in alerts if alert.rule not in (DAILY, SOURCE_FAILED)]
    lines += [f"note: {note}" for note in judged.notes]
    head = f"{interface.label}: {counted(len(rows), 'day')}, {sent:,} sent, {booked:,} booked{waiting}"
    return status, [head, *(f"  {line}" for line in lines)]


def _source_lines(source: SourceResult, reread: bool) -> Iterator[str]:
    label = f"{source.side} {source.name}".strip()
    yield from (f"{label} FAILED: {error}" for error in source.errors[:_MOST_ERRORS])
    if len(source.errors) > _MOST_ERRORS:
        yield f"{label}: and {counted(len(source.errors) - _MOST_ERRORS, 'more failure')}"
    if source.counts.failed and source.problems:
        share = f"{source.counts.failed:,} of {counted(source.counts.total, 'line')}"
        yield f"{label}: {share} unreadable in {source.location}"
        yield from (f"  {count:,} × {problem}" for problem, count in source.problems.most_common(5))
    if source.withdrawn or reread:
        yield f"{label}: withdrew {counted(source.withdrawn, 'event')}"
    yield from (f"note: {label}: {note}" for note in source.notes[:_MOST_ERRORS])


def _open_findings(connection: sa.Connection, judged: Judged) -> dict[str, dict[str, int]]:
    covered = _DAY.between(judged.first_day.isoformat(), judged.last_day.isoformat())
    query = sa.select(_DAY, findings.c.kind, sa.func.sum(sa.func.coalesce(findings.c.lines, 1)))
    query = query.where(findings.c.interface_id == judged.intake.interface.id, findings.c.state == OPEN, covered)
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for day, kind, count in connection.execute(query.group_by(_DAY, findings.c.kind)):
        found[day][kind] = int(count)
    return found


def _named(connection: sa.Connection, judged: Judged, day: str, kind: Kind, count: int) -> str:
    """Such as `3 missing (A, B, …)`, or for lines `1 unreadable (out.csv:17)`."""
    own = findings.c.interface_id == judged.intake.interface.id, findings.c.state == OPEN, _DAY.in_([day])
    query = sa.select(findings.c.key, findings.c.file_id, findings.c.line).where(*own, findings.c.kind == kind.value)
    files, names = judged.intake.store.catalog.files, []
    for key, file_id, line in connection.execute(query.order_by(findings.c.key, findings.c.line).limit(_MOST_KEYS)):
        place = f"{files[file_id].name}{f':{line}' if line else ''}" if file_id in files else ""
        names.append(place if kind in (Kind.NO_KEY, Kind.UNREADABLE) else shortened(finding_key(key) or "", 60))
    return f"{count:,} {kind} ({', '.join(names + ['…'] * (count > len(names)))})"
