"""What is stored, as rows with the public field names."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from recon.config.fields import unknown
from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import days as ledger_days
from recon.ledger import runs as ledger_runs
from recon.ledger import tables
from recon.ledger.findings import KEYLESS
from recon.ledger.rows import Query, stream
from recon.model.clock import rfc3339, whole_seconds
from recon.model.keys import BAR_IN_PART, shown_key
from recon.model.selection import Filter
from recon.model.vocabulary import COUNTED_VERDICTS, Row
from recon.retry.queue import Queue
from recon.support.safe_text import redacted

_NAMES = ("interface", "direction")
_LINES = ("processed_lines", "filtered_lines", "failed_lines")

VALUE_FIELDS = (*ledger_days.VALUES, "value")
FIELDS = {
    listing: tuple(names.split())
    for listing, names in {
        "days": "interface direction day sent booked difference attempts sent_value booked_value value_difference"
        f" currency last_success {' '.join(COUNTED_VERDICTS)} status",
        "findings": "id interface direction day kind key state attempts bookings sent_value booked_value currency type"
        " first_seen file line reason text closed_by closed_at closed_reason",
        "sources": "interface direction side name state files total_lines processed_lines filtered_lines failed_lines"
        " first_time last_time error",
        "queue": "id interface direction day key value attempts first_attempt last_attempt status receiver_status"
        " error error_type cause action not_before advice poll owner deputy due payload",
        "alerts": "id interface direction rule state summary owner deputy due raised_at resolved_at acknowledged_by"
        " acknowledged_at",
        "runs": "id command state exit_status clock started finished interface from to user report",
    }.items()
}


class Listings:
    def __init__(self, config: Config, ledger: sa.Connection) -> None:
        self._config, self._ledger = config, ledger
        stored = {row["id"]: (row["name"], row["direction"]) for row in stream(ledger, sa.select(tables.interfaces))}
        self._names = stored | {each.id: (each.name, each.direction) for each in config.interface}
        self._interfaces = {each.id: each for each in config.interface}
        zone = config.zone
        self._time: Callable[[int | None], str | None] = lru_cache(1024)(lambda instant: rfc3339(instant, zone))

    def chosen(self, wanted: Filter) -> list[str]:
        """The ids of the interfaces that a filter names, configured ones first."""
        for at, what in enumerate(_NAMES):
            known = dict.fromkeys(names[at] for names in self._names.values())
            if (name := getattr(wanted, what)) is not None and name not in known:
                raise UsageError(unknown(what, name, known))
        return [
            each
            for each in self._interfaces | self._names
            if wanted.interface in (None, self._names[each][0]) and wanted.direction in (None, self._names[each][1])
        ]

    def days(self, wanted: Filter, by: str | None = None) -> Iterator[Row]:
        table = tables.days
        columns = [column for column in table.c if by or column.name not in ("detail", "pruned")]
        query = sa.select(*columns).where(*_on_days(table, wanted), *_equal(table.c.status, wanted.state))
        for row in self._rows(query.order_by(table.c.day), table, wanted):
            for part in self._split(row, by) if by else [row]:
                shown = part | {"last_success": self._time(part["last_success"])}
                yield {name: shown[name] for name in day_fields(by)}

    def findings(self, wanted: Filter) -> Iterator[Row]:
        table = tables.findings
        files = {
            row["id"]: row["name"] for row in stream(self._ledger, sa.select(tables.files.c.id, tables.files.c.name))
        }
        query = sa.select(table).where(*finding_conditions(wanted), *self._with_key(table, wanted)).limit(wanted.limit)
        for row in self._rows(
            query.order_by(table.c.first_day, table.c.kind, table.c.key, table.c.line, table.c.id), table, wanted
        ):
            row["key"], row["currency"] = finding_key(row["key"]), row["sent_currency"] or row["booked_currency"]
            row["file"] = files.get(row["file_id"])
            row["first_seen"], row["closed_at"] = self._second(row["first_seen"]), self._second(row["closed_at"])
            if row["reason"]:
                self._redact(row, "reason", "text")
            yield {name: row[name] for name in FIELDS["findings"]}

    def sources(self, wanted: Filter) -> Iterator[Row]:
        table = tables.sources
        query = sa.select(table).where(*_equal(table.c.state, wanted.state)).order_by(table.c.side.desc(), table.c.name)
        for row in self._rows(query, table, wanted):
            row |= {name: self._time(row[name]) for name in ("first_time", "last_time")}
            row |= {"name": row["name"] or None, "total_lines": sum(row[name] for name in _LINES)}
            row |= {"files": row["file_count"], "error": "; ".join(row["errors"]) or None}
            self._redact(row, "error")
            yield {name: row[name] for name in FIELDS["sources"]}

    def queue(self, wanted: Filter) -> Iterator[Row]:
        table = tables.queue
        for interface in filter(None, map(self._interfaces.get, self.chosen(wanted))):
            duty = lru_cache(lambda error_type, own=interface: self._config.duty(own, error_type))
            for row in Queue(self._ledger, interface).messages(
                *_on_days(table, wanted), *self._with_key(table, wanted)
            ):
                if wanted.kind not in (None, row["action"]):
                    continue
                people = duty(row["error_type"])
                due = None if people.deadline is None else row["entered_at"] + people.deadline
                times = {
                    "first_attempt": row["first_at"],
                    "last_attempt": row["last_at"],
                    "not_before": row["not_before"],
                }
                row |= {name: self._time(instant) for name, instant in times.items()}
                row |= {"interface": interface.name, "direction": interface.direction, "key": shown_key(row["key"])}
                row |= {
                    "action": row["action"].value,
                    "owner": people.owner,
                    "deputy": people.deputy,
                    "due": self._second(due),
                }
                self._redact(row, "error", "error_type", "payload")
                yield {name: row[name] for name in FIELDS["queue"]}

    def alerts(self, wanted: Filter) -> Iterator[Row]:
        table = tables.alerts
        query = sa.select(table).where(*_equal(table.c.state, wanted.state), *_equal(table.c.rule, wanted.kind))
        for row in self._rows(query.order_by(table.c.raised_at, table.c.rule, table.c.subject), table, wanted):
            row |= {name: self._second(row[name]) for name in ("due", "raised_at", "resolved_at", "acknowledged_at")}
            yield {name: row[name] for name in FIELDS["alerts"]}

    def runs(self, wanted: Filter) -> Iterator[Row]:
        columns = [column for column in tables.runs.c if column.name != "output"]
        rows = stream(self._ledger, sa.select(*columns).order_by(tables.runs.c.id.desc()).limit(wanted.limit))
        for row in reversed(list(rows)):
            row |= {name: self._second(row[name]) for name in ("clock", "started", "finished")}
            row |= {"state": ledger_runs.state_of(row), "from": row["first_day"], "to": row["last_day"]}
            yield {name: row[name] for name in FIELDS["runs"]}

    def _rows(self, query: Query, table: sa.Table, wanted: Filter) -> Iterator[Row]:
        for interface_id in self.chosen(wanted):
            name, direction = self._names[interface_id]
            for row in stream(self._ledger, query.where(table.c.interface_id == interface_id)):
                row["interface"], row["direction"] = name, direction
                yield row

    def _with_key(self, table: sa.Table, wanted: Filter) -> list[sa.ColumnElement[bool]]:
        if wanted.key is None:
            return []
        from recon.read.parse.keys import spellings

        shown = sa.func.replace(table.c.key, BAR_IN_PART, "|") == wanted.key
        as_logged = (
            (table.c.interface_id == each.id) & table.c.key.in_(spellings(wanted.key, each))
            for each in self._config.interface
        )
        return [sa.or_(shown, *as_logged)]

    def _split(self, row: Row, by: str) -> Iterator[Row]:
        split = ledger_days.split_by_type if by == "type" else ledger_days.split_by_currency
        for group, totals in (split(row["detail"]["totals"]) or {None: []}).items():
            figures = ledger_days.figures(totals, row["sent_value"] is not None, row["booked_value"] is not None)
            last_booked = max((total["last_booked"] for total in totals if total["last_booked"]), default=None)
            yield row | figures | {by: group, "last_success": last_booked}

    def _second(self, instant: int | None) -> str | None:
        return self._time(instant and whole_seconds(instant))

    def _redact(self, row: Row, *names: str) -> None:
        if interface := self._interfaces.get(row["interface_id"]):
            row |= {name: redacted(row[name], interface.redact) for name in names}


def day_fields(by: str | None) -> tuple[str, ...]:
    return (*FIELDS["days"][:3], "type", *FIELDS["days"][3:]) if by == "type" else FIELDS["days"]


def finding_key(stored: str | None) -> str | None:
    return None if stored is None or stored.startswith(KEYLESS) else shown_key(stored)


def finding_conditions(wanted: Filter) -> list[sa.ColumnElement[bool]]:
    table = tables.findings
    days = []
    # A line without a date belongs to every day of its file.
    if wanted.first_day:
        days.append(sa.func.coalesce(table.c.day, table.c.last_day) >= wanted.first_day.isoformat())
    if wanted.last_day:
        days.append(sa.func.coalesce(table.c.day, table.c.first_day) <= wanted.last_day.isoformat())
    return [*days, *_equal(table.c.state, wanted.state), *_equal(table.c.kind, wanted.kind)]


def _equal(column: sa.Column[Any], value: str | None) -> list[sa.ColumnElement[bool]]:
    return [] if value in (None, "all") else [column == str(value)]


def _on_days(table: sa.Table, wanted: Filter) -> list[sa.ColumnElement[bool]]:
    if not (wanted.first_day or wanted.last_day):
        return []
    return [table.c.day.between((wanted.first_day or date.min).isoformat(), (wanted.last_day or date.max).isoformat())]
