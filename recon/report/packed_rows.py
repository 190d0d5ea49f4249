"""The findings that the page lists without evidence. They are compressed, since every run's page is kept."""

import base64
import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache

from markupsafe import Markup
from sqlalchemy import Connection

from recon.config.settings import Interface
from recon.flows.stuck import next_key
from recon.ledger import search
from recon.model.finding import Finding
from recon.model.keys import shown_key
from recon.model.run import Filter
from recon.model.vocabulary import FindingState, Kind
from recon.report.finding_views import KindView
from recon.report.language import Language
from recon.report.standing import Unconfigured
from recon.support.text import printable, redacted_message, shortened

MOST_CLOSED = 2000
_CLOSED_IN_PLAIN = 50
_LONGEST_TEXT = 1500

Interfaces = Mapping[str, Interface | Unconfigured]
FileNames = Mapping[str, Mapping[int | None, str]]  # by the ids of interface and file


@dataclass(frozen=True)
class ClosedView:
    count: int
    samples: list[Finding]  # readable without JavaScript
    others: list[Finding]


def closed_view(ledger: Connection, interfaces: Interfaces, scope: Filter) -> ClosedView:
    wanted = replace(scope, state=FindingState.CLOSED, limit=MOST_CLOSED)
    count, closed = search.last_closed(ledger, list(interfaces), wanted)
    found = [_redacted(each, interfaces[each.interface_id]) for each in closed]
    return ClosedView(count, found[:_CLOSED_IN_PLAIN], found[_CLOSED_IN_PLAIN:])


def key_rules(interfaces: Interfaces) -> dict[str, list[dict[str, object]]]:
    """By interface id: how each source turns its spelling into a key. The page's search does the same."""
    return {
        each.id: [{"pattern": source.key_pattern, "zeros": source.key_strip_zeros} for _, source in each.all_sources()]
        for each in interfaces.values()
        if isinstance(each, Interface)
    }


def packed_rows(
    files: FileNames,
    interfaces: Interfaces,
    kinds: list[KindView],
    closed: ClosedView,
    language: Language,
    clock: int,
) -> Markup:
    """Base64 of gzipped JSON: each list's rows, by column, which compresses best. findings.js reads it."""
    logged_at = cache(lambda instant: language.time(instant, seconds=True) if instant else "")
    open_for = cache(lambda since: language.span(clock - since) if since < clock else language.say("new"))
    closed_at = cache(language.time)
    safe = cache(lambda text: printable(shortened(text, _LONGEST_TEXT)))
    number = cache(language.number)

    @cache
    def money(value: Decimal | None, currency: str | None) -> str:
        if value is None:
            return ""
        return language.amount(value) + unit(currency)

    @cache
    def unit(currency: str | None) -> str:
        name = language.say("mixed") if currency == "mixed" else shortened(currency or "", 12)
        return safe(f" {name}".rstrip())

    @cache
    def span(first: date, last: date) -> tuple[str, str, str]:
        return str(first), str(last), " – ".join(language.day(day) for day in sorted({first, last}))

    def name(finding: Finding) -> str:
        return language.say(finding.side) if finding.kind == Kind.GAP and finding.side else "–"

    def whence(finding: Finding) -> tuple[str, str | int, str, str]:
        file = files[finding.interface_id].get(finding.file_id) or ""
        return safe(file), finding.line or "", logged_at(finding.first_at), printable(shown_key(finding.origin) or "")

    def notes(finding: Finding) -> str:
        comment = finding.comments[-1] if finding.comments else None
        if not (finding.reason or finding.assignee or comment):
            return ""
        said = [language.reason(finding.reason)]
        said += [language.say("Assigned to {name}", name=finding.assignee)] if finding.assignee else []
        said += [f"{comment.by}: {comment.text}"] if comment else []
        return " · ".join(filter(None, said))

    def row(finding: Finding, cells: list[str]) -> list[str | int]:
        first, last, days = span(finding.day or finding.first_day, finding.day or finding.last_day)
        finding = _redacted(finding, interfaces[finding.interface_id])
        key = printable(finding.shown_key or "")
        texts = key, printable(next_key(finding)), "" if key else name(finding), safe(notes(finding)), *whence(finding)
        ids = finding.id, finding.interface_id, finding.incident_id
        return [*ids, finding.kind, first, last, finding.first_seen, *texts, days, *cells]

    def values(finding: Finding) -> list[str]:
        return [money(finding.sent_value, finding.sent_currency), money(finding.booked_value, finding.booked_currency)]

    def open_cells(finding: Finding) -> list[str]:
        figures = [number(finding.attempts), number(finding.bookings), *values(finding)]
        return [*([] if finding.kind == Kind.GAP else figures), open_for(finding.first_seen)]

    def closed_cells(finding: Finding) -> list[str]:
        who = safe(f"{finding.closed_by}, {closed_at(finding.closed_at)}")
        if finding.reopen_on:
            until = language.say("opens again on {day}", day=language.day(finding.reopen_on))
            who += f" ({until})"
        return [language.say(finding.kind.replace("_", " ")), *values(finding), who, safe(finding.closed_reason or "")]

    lists = {each.kind.value: [row(one, open_cells(one)) for one in each.others] for each in kinds}
    lists["closed"] = [row(one, closed_cells(one)) for one in closed.others]
    columns = {name: list(zip(*rows, strict=True)) for name, rows in lists.items() if rows}
    if not columns:
        return Markup()
    text = json.dumps(columns, separators=(",", ":"))
    return Markup(base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode())


def _redacted(finding: Finding, interface: Interface | Unconfigured) -> Finding:
    """Nothing is quoted from the logs of an interface whose `redact` is gone."""
    if finding.reason is None:
        return finding
    reason = redacted_message(finding.reason, interface.redact) if isinstance(interface, Interface) else None
    return replace(finding, reason=reason)
