"""What the runs made of the month: its totals, gaps and changed days, and what was in transit."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

import pyarrow as pa

from recon.archive.archive import Archive
from recon.commands.audit.month import Month
from recon.config.settings import Interface
from recon.ledger import days, finding_search, restatements
from recon.model.day import DayDetail, figures_of, split_by_currency
from recon.model.keys import shown_key
from recon.model.listed import Listed
from recon.model.selection import Filter
from recon.model.values import decimal_text
from recon.model.vocabulary import DayStatus, FindingState, Kind, Side
from recon.report.listed_rows import day_text, listed_figures
from recon.support.safe_text import redacted
from recon.workspace import Workspace


def totals(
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


def gaps(workspace: Workspace, interface: Interface, month: Month) -> Iterator[Listed]:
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


def lost_events(archive: Archive, month: Month) -> Iterator[Listed]:
    """By log. A gap names only days that are still judged, so it may leave this month out."""
    counts: Counter[int] = Counter()
    for each in archive.catalog.lost():
        if each.touches(month.first_day, month.last_day):
            in_month = sum(count for day, count in each.per_day.items() if month.first_day <= day <= month.last_day)
            counts[each.file_id] += in_month if each.per_day else each.rows
    for file_id, events in (+counts).items():
        file = archive.catalog.files[file_id]
        yield {"side": file.side.value, "file": file.name, "events": events}


def clock_offsets(details: dict[date, DayDetail]) -> Iterator[Listed]:
    for day, detail in details.items():
        for delay in detail.delays:
            if delay.early:
                yield {"day": day.isoformat(), "offset_seconds": delay.early_median, "early_bookings": delay.early}


def restated_days(workspace: Workspace, interface: Interface, month: Month) -> Iterator[Listed]:
    for restatement in restatements.of_days(workspace.ledger, interface.id, month.first_day, month.last_day):
        yield {
            "day": restatement.day.isoformat(),
            "time": month.time(restatement.clock),
            "run": restatement.run,
            "was": listed_figures(restatement.was),
            "now": listed_figures(restatement.now),
        }


def in_transit(messages: pa.Table, month: Month) -> Iterator[Listed]:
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
