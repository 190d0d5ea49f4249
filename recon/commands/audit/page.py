"""The evidence as a page for people."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby
from operator import itemgetter

from recon.commands.audit.evidence import Limit, file_and_hash, pruned_before
from recon.config.settings import Config
from recon.model.clock import SECOND
from recon.model.listed import Listed
from recon.model.message import Message
from recon.report.language import Language
from recon.report.pages import render

MOST_ROWS = 2000  # of a table, and of each interface's records in transit
_MOST_SUBJECTS = 10  # of one entry among the decisions

MOST_PRINTED = 25  # rows of a table. Decisions, and what changed since a signature, are printed whole

COLUMNS = {
    "changed_since_signed": "interface figure currency signed today",
    "gaps": "interface id side period state reason closed_by closed_reason",
    "unreadable": "interface side file line lines period state closed_by closed_reason",
    "lost_events": "interface side file events",
    "totals": "interface sent booked attempts difference keys sent_value booked_value value_difference currency days",
    "in_transit": "interface key sent booked closed value currency booked_value group",
    "restatements": "interface day time run change settings",
    "decisions": "time interface action subject user reason",
    "proofs": "interface side source proved_by",
    "silent_days": "interface side source period",
    "unknown_days": "interface side source period remark",
    "clock_offsets": "interface day offset_seconds early_bookings",
    "writable_logs": "interface side file read",
    "logs": "interface side source lines unreadable first last time_formats",
    "settings": "sha256 runs first_run last_run",
    "files": "interface side file read bytes sha256",
}
# Left out where no row has one:
_OPTIONAL = ("source", "booked_value", "group", "currency", "closed", "closed_by", "closed_reason")

NOT_SEEN = {
    "gaps": Message("Gaps, open or closed"),
    "unreadable": Message("Unreadable lines"),
    "lost_events": Message("Events lost from the archive"),
    "earlier": Message("Gaps and unreadable lines of earlier months that are still open"),
}
LIMITS = {
    Limit.BEFORE_DATA: Message("Before the first record that recon has. Nothing is known of this time."),
    Limit.NOT_READ: Message("Not read in full: no run has read every source since."),
    Limit.NOT_JUDGED: Message("No run has checked this time. The totals leave it out."),
    Limit.PROVISIONAL: Message("The figures are provisional. The next run may change them."),
    Limit.PRUNED: Message("Old records were removed (pruned). The totals stand; the details are gone."),
    Limit.GAP: Message("Records were not seen, or are lost."),
    Limit.WITHDRAWN: Message("The file with these records was withdrawn."),
    Limit.REMOVED: Message("No longer in the settings. Its records count as if one booking settled each."),
}
ACTIONS = {
    "close": Message("closed"),
    "reopen": Message("reopened"),
    "confirm": Message("confirmed as never applied"),
    "trust": Message("repeats trusted again"),
    "ack": Message("alert acknowledged"),
    "withdraw": Message("file withdrawn"),
    "readmit": Message("file readmitted"),
    "prune": Message("old records removed"),
    "pair": Message("paired by hand"),
    "unpair": Message("pair undone"),
    "assign": Message("assigned"),
    "comment": Message("commented"),
}
# The parts of a time format's name that are words. Others, such as an offset or a pattern, stay as they are.
TIME_FORMS = ("no offset", "date alone", "day.month.year", "year/month/day", "month name", "month name without year")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Listed]
    count: int  # of all, also those that are not shown


def as_html(found: Listed, config: Config) -> str:
    language = Language(config.language, config.zone)
    periods = list(_periods(found["silent_days"]))
    sections = found | {
        "silent_days": [row for row in periods if not row["unknown_because"]],
        "unknown_days": [row for row in periods if row["unknown_because"]],
        "logs": list(_sources(found["logs"])),
        "decisions": list(_entries(found["decisions"])),
    }
    tables = {name: _table(name, sections[name], found) for name in COLUMNS}
    words = {"limits": LIMITS, "actions": ACTIONS, "time_forms": TIME_FORMS, "not_seen": NOT_SEEN}
    opening = {"accounts": list(_accounts(found)), "deciders": _deciders(found["decisions"])}
    readers = {"instant": _instant, "file_and_hash": file_and_hash, "pruned_before": pruned_before}
    return render(
        "audit.html", language, audit=found, tables=tables, most_printed=MOST_PRINTED, **opening, **words, **readers
    )


def _table(name: str, rows: list[Listed], found: Listed) -> Table:
    shown = rows if name in ("decisions", "in_transit") else rows[:MOST_ROWS]
    columns = [each for each in COLUMNS[name].split() if each not in _OPTIONAL or any(row.get(each) for row in shown)]
    return Table(columns, shown, found["in_transit_count"] if name == "in_transit" else len(rows))


def _accounts(found: Listed) -> Iterator[Listed]:
    """For each interface, its rows of the opening page."""
    for own in found["in_transit_counts"]:
        whose = itemgetter("interface", "direction")
        yield own | {
            name: [row for row in found[name] if whose(row) == whose(own)] for name in ("balances", "findings")
        }


def _deciders(decisions: list[Listed]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in decisions:
        counts[row["user"] or ""][row["action"]] += 1
    return counts


def _sources(logs: list[Listed]) -> Iterator[Listed]:
    """Adds up each source's days."""
    for _, run in groupby(logs, itemgetter("interface", "direction", "side", "source")):
        rows = list(run)
        sums = {name: sum(row[name] for row in rows) for name in ("lines", "unreadable")}
        forms: Counter[str] = sum((Counter(row["time_formats"]) for row in rows), Counter())
        yield rows[0] | sums | {"last": rows[-1]["last"], "time_formats": forms}


def _instant(text: str) -> int:
    return int(datetime.fromisoformat(text).timestamp()) * SECOND


def _periods(silent_days: list[Listed]) -> Iterator[Listed]:
    """Joins each source's consecutive days with the same doubt, or with none."""

    def period(numbered: tuple[int, Listed]) -> tuple[object, ...]:
        number, row = numbered
        same = (row[name] for name in ("interface", "direction", "side", "source", "unknown_because"))
        return *same, date.fromisoformat(row["day"]).toordinal() - number

    for _, run in groupby(enumerate(silent_days), period):
        rows = [row for _, row in run]
        yield rows[0] | {"first_day": rows[0]["day"], "last_day": rows[-1]["day"]}


def _entries(decisions: list[Listed]) -> Iterator[Listed]:
    """One for each command, however many subjects it had."""
    by_entry = defaultdict(list)
    for row in decisions:
        by_entry[row["entry"]].append(row)
    for rows in by_entry.values():
        own_days = [row["day"] for row in rows if row["day"]]
        yield rows[0] | {
            "count": len(rows),
            "kinds": Counter(row["kind"] for row in rows if row["kind"]),
            "first_day": min(own_days, default=None),
            "last_day": max(own_days, default=None),
            "subjects": rows[:_MOST_SUBJECTS],
        }
