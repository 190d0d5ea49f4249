"""What is stored, as rows with the public field names."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from functools import cache, partial

from sqlalchemy import Connection

from recon.config.fields import unknown
from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import alerts, days, finding_search, flows, interfaces, readings, runs, sources
from recon.model.day import DayDetail, DayRow, figures_of, last_booked_of, split_by_currency, split_by_type
from recon.model.listed import Columns, Listed
from recon.model.message import MessageFilter
from recon.model.selection import Filter
from recon.model.vocabulary import AlertRule, AlertState, FindingState, Kind
from recon.report.finding_columns import listed_columns
from recon.report.listed_rows import InterfaceRows, Times, listed_run
from recon.retry.queue import advised_messages

FIELDS = {
    listing: tuple(names.split())
    for listing, names in {
        "days": "interface direction day sent booked difference attempts sent_value booked_value value_difference"
        " currency last_success missing duplicate unexpected reversed value_mismatch key_conflict no_key pending status"
        " field_mismatch outdated stuck",
        "findings": "id interface direction day kind key state attempts bookings sent_value booked_value currency type"
        " first_seen file line reason text closed_by closed_at closed_reason side first_day last_day"
        " differences twin origin assignee comments",
        "flows": "flow day step sent booked",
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
    def __init__(self, config: Config, ledger: Connection) -> None:
        self._config = config
        self._ledger = ledger
        self._times = Times(config.zone)
        self._configured = {each.id: each for each in config.interface}
        self._rows = {
            each.id: InterfaceRows(each.name, each.direction, each.redact, self._times) for each in config.interface
        }
        # An interface that is no longer configured is still listed.
        for state in interfaces.all_states(ledger):
            self._rows.setdefault(state.id, InterfaceRows(state.name, state.direction, (), self._times))

    def chosen(self, wanted: Filter) -> list[str]:
        """The ids of the interfaces that a filter names, configured ones first."""
        _require_known("interface", wanted.interface, [each.interface for each in self._rows.values()])
        _require_known("direction", wanted.direction, [each.direction for each in self._rows.values()])
        return [
            interface_id
            for interface_id, each in self._rows.items()
            if wanted.interface in (None, each.interface) and wanted.direction in (None, each.direction)
        ]

    def days(self, wanted: Filter, by: str | None = None) -> Iterator[Listed]:
        """`by` splits each row: by `type` or by `currency`."""
        span = wanted.first_day or date.min, wanted.last_day or date.max
        for interface_id in self.chosen(wanted):
            rows = self._rows[interface_id]
            details = days.details_of(self._ledger, interface_id, *span) if by else {}
            for row in days.rows_of(self._ledger, interface_id, *span):
                if not _fits(wanted.state, row.status):
                    continue
                if by:
                    yield from _split(rows, row, details[row.day], by, self._stuck_by(row, by))
                else:
                    yield rows.day(row, row, row.last_success)

    def findings(self, wanted: Filter) -> Iterator[Listed]:
        for interface_id in self.chosen(wanted):
            rows = self._rows[interface_id]
            files = readings.file_names(self._ledger, interface_id)
            spellings = self._spellings(interface_id, wanted.key) if wanted.key is not None else ()
            for finding in finding_search.oldest_first(self._ledger, interface_id, wanted, spellings):
                yield rows.finding(finding, files.get(finding.file_id))

    def finding_columns(self, wanted: Filter) -> Iterator[Columns]:
        """What `findings` gives, in blocks. It takes no key, and its limit is for all interfaces together."""
        room = wanted.limit
        for interface_id in self.chosen(wanted):
            files = cache(partial(readings.file_names, self._ledger, interface_id))
            for stored in finding_search.stored_columns(self._ledger, interface_id, replace(wanted, limit=room)):
                room = room and room - len(stored["id"])
                yield listed_columns(stored, self._rows[interface_id], files())

    def flows(self, wanted: Filter) -> Iterator[Listed]:
        chosen = self.chosen(wanted)
        if wanted.flow is not None:
            _require_known("flow", wanted.flow, [flow.name for flow in self._config.flow])
        span = wanted.first_day or date.min, wanted.last_day or date.max
        for flow in (flow for flow in self._config.flow if wanted.flow in (None, flow.name)):
            for row in flows.days_of(self._ledger, self._config.flow_id(flow), *span):
                for step, sent, booked in zip(self._config.steps(flow), row.sent, row.booked, strict=False):
                    if step.id in chosen:
                        yield {
                            "flow": flow.name,
                            "day": str(row.day),
                            "step": step.label,
                            "sent": sent,
                            "booked": booked,
                        }

    def sources(self, wanted: Filter) -> Iterator[Listed]:
        for interface_id in self.chosen(wanted):
            for source in sources.statuses(self._ledger, interface_id):
                if _fits(wanted.state, source.state):
                    yield self._rows[interface_id].source(source)

    def queue(self, wanted: Filter) -> Iterator[Listed]:
        """Only of configured interfaces, since the advice follows from their settings."""
        for interface_id in self.chosen(wanted):
            if interface_id not in self._configured:
                continue
            interface = self._configured[interface_id]
            duty = cache(partial(self._config.duty, interface))
            spellings = self._spellings(interface_id, wanted.key) if wanted.key is not None else None
            messages = MessageFilter(
                first_day=wanted.first_day, last_day=wanted.last_day, keys=spellings, shown_key=wanted.key
            )
            for advised in advised_messages(self._ledger, interface, messages):
                if _fits(wanted.kind, advised.step.action):
                    yield self._rows[interface_id].message(advised, duty(advised.message.error_type))

    def alerts(self, wanted: Filter) -> Iterator[Listed]:
        state = None if wanted.state in (None, "all") else AlertState(str(wanted.state))
        rule = AlertRule(wanted.kind) if wanted.kind else None
        for interface_id in self.chosen(wanted):
            yield from map(self._rows[interface_id].alert, alerts.alerts_of(self._ledger, interface_id, state, rule))

    def runs(self, wanted: Filter) -> Iterator[Listed]:
        for run in reversed(runs.latest(self._ledger, wanted.limit)):
            yield listed_run(run, self._times)

    def _stuck_by(self, row: DayRow, by: str) -> list[str | None]:
        """The type or currency of each stuck record. A day's totals know only the keys' own verdicts."""
        wanted = Filter(first_day=row.day, last_day=row.day, kind=Kind.STUCK)
        found = finding_search.oldest_first(self._ledger, row.interface_id, wanted) if row.stuck else ()
        return [getattr(each, by) for each in found if each.state is not FindingState.HEALED]

    def _spellings(self, interface_id: str, key: str) -> Collection[str]:
        from recon.read.parse.keys import spellings  # a listing without a key starts faster without pyarrow

        return spellings(key, self._configured[interface_id]) if interface_id in self._configured else ()


def day_fields(by: str | None) -> tuple[str, ...]:
    return (*FIELDS["days"][:3], "type", *FIELDS["days"][3:]) if by == "type" else FIELDS["days"]


def _require_known(what: str, name: str | None, known: list[str]) -> None:
    if name is not None and name not in known:
        raise UsageError(unknown(what, name, dict.fromkeys(known)))


def _fits(wanted: str | None, actual: str) -> bool:
    return wanted in (None, "all", actual)


def _split(rows: InterfaceRows, row: DayRow, detail: DayDetail, by: str, stuck: list[str | None]) -> Iterator[Listed]:
    groups = split_by_type(detail.totals) if by == "type" else split_by_currency(detail.totals)
    fields = day_fields(by)
    stuck_in = Counter(each if each in groups else next(iter(groups), None) for each in stuck)
    # A day without records keeps its one row.
    for group, totals in (groups or {None: []}).items():
        figures = figures_of(totals, row.sent_value is not None, row.booked_value is not None)
        part = rows.day(row, figures, last_booked_of(totals)) | {by: group, "stuck": stuck_in[group]}
        yield {field: part[field] for field in fields}
