"""`recon audit`: a month's evidence that the logs were written, read and reconciled."""

import json
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import count

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.judge.setup import matcher_for
from recon.ledger import tables
from recon.ledger.days import figures, split_by_currency
from recon.ledger.rows import fetch
from recon.match.engine import DuckEngine
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between, now, rfc3339, whole_seconds
from recon.model.keys import shown_key
from recon.model.values import decimal_text
from recon.model.vocabulary import DayStatus, Row, Side
from recon.report.language import Language
from recon.report.listings import finding_key
from recon.report.pages import render
from recon.workspace import Workspace

_SECTIONS = ("totals", "logs", "silent_days", "clock_offsets", "files", "writable_logs", "restatements", "in_transit")
_MOST_IN_TRANSIT = 10_000
_MOST_ON_PAGE = 2000


def evidence(workspace: Workspace, month: str) -> Row:
    try:
        first = date.fromisoformat(f"{month}-01")
    except ValueError:
        raise UsageError(f"--month must be written like 2026-06, not {month!r}") from None
    if not date(1990, 1, 1) <= first <= day_of(now(), workspace.config.zone):
        raise UsageError(f"--month {month} is before 1990 or has not begun")
    audit = _Month(workspace, first)
    for interface in workspace.config.interface:
        audit.add(interface)
    head = {"month": month, "timezone": workspace.config.timezone, "written": audit.time(now())}
    return (
        head
        | audit.sections
        | {"in_transit_count": audit.in_transit, "settings": audit.settings(), "decisions": audit.decisions()}
    )


def as_json(found: Row) -> str:
    return json.dumps(found, indent=1) + "\n"


def as_html(found: Row, config: Config) -> str:
    return render("audit.html", Language(config.language, config.zone), audit=found, most=_MOST_ON_PAGE)


class _Month:
    def __init__(self, workspace: Workspace, first: date) -> None:
        self._workspace, self._ledger, self._zone = workspace, workspace.ledger, workspace.config.zone
        self._first, self._last = first, (first + timedelta(days=31)).replace(day=1) - ONE_DAY
        self._start, self._end = day_start(first, self._zone), day_end(self._last, self._zone) - 1
        self.sections: dict[str, list[Row]] = {name: [] for name in _SECTIONS}
        self.in_transit = 0
        self._runs: set[int] = set()

    def time(self, instant: int | None) -> str | None:
        return rfc3339(instant and whole_seconds(instant), self._zone)

    def add(self, interface: Interface) -> None:
        self._interface = interface
        self._store, _ = self._workspace.store(interface.id, count())
        self._store.require_whole(thorough=True)
        self._portions = [portion for portion in self._store.catalog.live() if portion.touches(self._first, self._last)]
        self._days()
        self._logs()
        self._files()
        self._transit()

    def _note(self, section: str, **fields: object) -> None:
        self.sections[section].append(
            {"interface": self._interface.name, "direction": self._interface.direction} | fields
        )

    def _of_month(self, table: sa.Table) -> list[Row]:
        days = table.c.day.between(self._first.isoformat(), self._last.isoformat())
        return fetch(
            self._ledger, sa.select(table).where(table.c.interface_id == self._interface.id, days).order_by(table.c.day)
        )

    def _days(self) -> None:
        rows = self._of_month(tables.days)
        statuses = Counter(row["status"] for row in rows)
        days = {status.value: statuses[status] for status in DayStatus if statuses[status]}
        valued = [self._interface.maps(side, "value") for side in Side]
        totals = [total for row in rows for total in row["detail"]["totals"]]
        for currency, own in (split_by_currency(totals) or {None: []}).items():
            self._note("totals", **figures(own, *valued) | {"currency": currency, "days": days})
        for row in rows:
            for delay in (delay for delay in row["detail"]["delays"] if delay["early"]):
                self._note(
                    "clock_offsets", day=row["day"], offset_seconds=delay["early_median"], early_bookings=delay["early"]
                )
        for row in self._of_month(tables.restatements):
            self._note(
                "restatements",
                day=row["day"],
                time=self.time(row["clock"]),
                run=row["run"],
                was=row["was"],
                now=row["now"],
            )

    def _logs(self) -> None:
        catalog, own = self._store.catalog, tables.interfaces.c.id == self._interface.id
        clock, pruned = self._ledger.execute(
            sa.select(tables.interfaces.c.clock, tables.interfaces.c.pruned_before).where(own)
        ).first() or (None, None)
        for side, source in self._interface.all_sources():
            portions = [
                p
                for p in self._portions
                if (catalog.files[p.file_id].side, catalog.files[p.file_id].source) == (side, source.name or "")
            ]
            by_day = defaultdict(list)
            for row in self._workspace.duck.rows(
                "select day, time_form, count(*) as lines, min(instant) as first, max(instant) as last,"
                f" count(*) filter (outcome = 'unreadable') as unreadable from {self._store.select(portions).sql}"
                f" where day between '{self._first}' and '{self._last}' group by all order by all"
            ):
                by_day[row["day"]].append(row)
            for day in days_between(self._first, min(self._last, day_of(clock or now(), self._zone))):
                place, rows = {"side": side.value, "source": source.name, "day": day.isoformat()}, by_day[day]
                if rows:
                    counts = {name: sum(row[name] for row in rows) for name in ("lines", "unreadable")}
                    span = {
                        "first": self.time(min(row["first"] for row in rows)),
                        "last": self.time(max(row["last"] for row in rows)),
                    }
                    self._note(
                        "logs", **place, **counts, **span, time_formats={row["time_form"]: row["lines"] for row in rows}
                    )
                else:
                    self._note("silent_days", **place, remark="pruned" if day.isoformat() < (pruned or "") else None)

    def _files(self) -> None:
        """Of each file with events in the month: its readings then, and the first one after."""
        catalog, readings = self._store.catalog, tables.readings
        chosen = {portion.file_id for portion in catalog.portions.values() if portion.touches(self._first, self._last)}
        query = sa.select(readings).where(
            readings.c.interface_id == self._interface.id, readings.c.clock >= self._start
        )
        closed, writable = set[int](), dict[int, Row]()
        for row in fetch(self._ledger, query.order_by(readings.c.id)):
            file = catalog.files[row["file_id"]]
            if file.id in closed or (row["clock"] > self._end and file.id not in chosen):
                continue
            closed |= {file.id} if row["clock"] > self._end else set()
            self._runs.add(row["run"])
            if not file.is_query:
                facts = {"side": file.side, "file": row["name"], "read": self.time(row["clock"])}
                self._note("files", **facts, bytes=row["size"], sha256=row["sha256"])
                writable |= {file.id: facts} if row["writable"] else {}
        for facts in writable.values():
            self._note("writable_logs", **facts)

    def _transit(self) -> None:
        matcher = matcher_for(self._workspace, DuckEngine(self._workspace.duck), self._interface, self._store, now())
        messages = matcher.in_transit(self._start, self._end)
        self.in_transit += len(messages)
        for row in messages[:_MOST_IN_TRANSIT].to_pylist():
            times = {"sent": self.time(row["sent_at"]), "booked": self.time(row["booked_at"])}
            self._note(
                "in_transit",
                key=shown_key(row["key"]),
                **times,
                value=decimal_text(row["value"]),
                currency=row["currency"],
            )

    def settings(self) -> list[Row]:
        runs = tables.runs
        query = sa.select(runs.c.id, runs.c.clock, runs.c.settings_sha256).where(runs.c.committed).order_by(runs.c.id)
        clocks = defaultdict(list)
        for run, clock, sha256 in self._ledger.execute(query):
            if self._start <= clock <= self._end or run in self._runs:
                clocks[sha256].append(clock)
        return [
            {"sha256": sha256, "runs": len(times), "first_run": self.time(times[0]), "last_run": self.time(times[-1])}
            for sha256, times in clocks.items()
        ]

    def decisions(self) -> list[Row]:
        """Those made in the month, and those about its findings."""
        decisions, findings, interfaces = tables.decisions, tables.findings, tables.interfaces
        query = (
            sa.select(
                decisions, findings.c.kind, findings.c.key, findings.c.day, interfaces.c.name, interfaces.c.direction
            )
            .outerjoin(findings, findings.c.id == decisions.c.subject)
            .outerjoin(interfaces, interfaces.c.id == decisions.c.interface_id)
            .where(
                decisions.c.at.between(self._start, self._end)
                | findings.c.day.between(str(self._first), str(self._last))
            )
        )
        return [
            {"time": self.time(row["at"]), "interface": row["name"], "key": finding_key(row["key"])}
            | {name: row[name] for name in ("direction", "action", "subject", "kind", "day", "user", "reason")}
            for row in fetch(self._ledger, query.order_by(decisions.c.id))
        ]
