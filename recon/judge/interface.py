"""One interface's part of a run, once its sources are read."""

from dataclasses import dataclass
from datetime import date, timedelta

import pyarrow as pa
import sqlalchemy as sa

from recon.archive.catalog import day_span, instant_span
from recon.archive.store import Selection
from recon.errors import UsageError
from recon.judge.day_rows import record_days
from recon.judge.keys import record_findings, record_queue
from recon.judge.lines import HELD, bad_lines, lost_files
from recon.judge.setup import criteria_for, matcher_for, settings_of
from recon.ledger import days as ledger_days
from recon.ledger import findings as ledger_findings
from recon.ledger.findings import HEALED, OPEN, Moment
from recon.ledger.rows import fetch, fetch_one, on_days, upsert
from recon.ledger.tables import days, findings, interfaces, queue, resends
from recon.match.engine import Engine
from recon.match.matching import Matcher
from recon.model.clock import ONE_DAY, day_end, day_of, days_between
from recon.model.vocabulary import Kind, Row, Side, SourceState
from recon.read.history.context import Intake, SourceResult
from recon.retry.rules import refusals
from recon.workspace import Workspace

_SUSPICIOUS_LEAD = 2 * ONE_DAY
_LONGEST_WAIT = 31 * ONE_DAY


@dataclass
class Judged:
    intake: Intake
    sources: list[SourceResult]
    first_day: date  # of the days covered; after `last_day` if there are none
    last_day: date
    notes: list[str]
    matcher: Matcher

    @property
    def blind(self) -> bool:
        return any(source.state is SourceState.FAILED for source in self.sources)


class Judge:
    def __init__(self, workspace: Workspace, engine: Engine, intake: Intake, sources: list[SourceResult]) -> None:
        self._workspace, self._ledger, self._intake, self._sources = workspace, workspace.ledger, intake, sources
        self._config, self._interface, self._store = intake.config, intake.interface, intake.store
        self._id, self._clock = intake.interface.id, intake.clock
        self._today = day_of(self._clock, self._config.zone)
        self._moment = Moment(intake.run, intake.clock)
        self._state = fetch_one(self._ledger, sa.select(interfaces).where(interfaces.c.id == self._id)) or {}
        self._stored = ledger_days.stored_days(self._ledger, self._id)
        self._criteria = criteria_for(self._config, self._interface, self._clock, sources)
        self._matcher = matcher_for(workspace, engine, self._interface, self._store, self._clock)
        self._blind = any(source.state is SourceState.FAILED for source in sources)
        self._intact = not self._store.damaged()

    def judge(self, first: date | None, last: date | None) -> Judged:
        start = self._start(first)
        ranged, first, last = bool(first or last), max(first or start, start), min(last or self._today, self._today)
        covered = set(days_between(first, last))
        stale = {max(day, start) for day in self._stale_days()}
        wanted = {day for day in covered if ranged or day in stale or self._is_unsettled(day)}
        if self._blind:
            wanted -= {day for day, row in self._stored.items() if row["final"]}
        self._save_state()
        self._mark(stale - wanted, stale=True)
        if not ranged and not self._blind:
            self._drop_outside(start)
        held = self._record_lines(start, first, last) if self._intact else HELD.empty_table()
        if wanted:
            self._match(wanted, start, held)
        if not self._blind:
            over = {day for day in covered if day_end(day, self._config.zone) < self._criteria.missing_before}
            final = {day for day in covered if self._stored.get(day, {}).get("final")}
            self._mark(over - final, final=True)
            self._mark(final - over, final=False)  # `grace` has grown
        ledger_days.refresh(self._ledger, self._id, (first, last))
        return Judged(self._intake, self._sources, first, last, self._notes(start, covered), self._matcher)

    def _start(self, asked: date | None) -> date:
        if start := self._interface.start:
            # An interface may be set up ahead of time. A mistyped year must not keep it unchecked and green.
            if start > max([self._today, *self._stored]) + (timedelta() if self._stored else _LONGEST_WAIT):
                why = "although days have been judged" if self._stored else f"by more than {_LONGEST_WAIT.days} days"
                raise UsageError(f"{self._interface.label}: `start` ({start}) is in the future, {why}")
            return start
        span = day_span(self._store.catalog.live())
        pruned = [min(self._stored)] if self._state.get("pruned_before") and self._stored else []
        return min([span[0] if span else asked or self._today, self._today, *pruned])

    def _is_unsettled(self, day: date) -> bool:
        row = self._stored.get(day)
        if row is None or self._blind or row["stale"]:
            return True
        # An unbooked key conflict turns into a missing message when its grace ends.
        return bool(row["pending"] > row["held"] or (row["key_conflict"] and not row["final"]))

    def _stale_days(self) -> set[date]:
        """The stored days whose result can have changed since the last run."""
        state, intake = self._state, self._intake
        gone_back = state and (self._clock < state["clock"] or self._cutoffs_went_back())
        if not self._intact or gone_back or intake.reread or state.get("settings") != self._settings():
            return set(self._stored)
        changed = [Selection(intake.changed_keys)] if intake.changed_keys else []
        if intake.changed_portions:
            changed.append(self._store.select(intake.changed_portions))
        # Events that were read before the clock had reached them.
        fresh = {portion.id for portion in intake.changed_portions}
        older = [portion for portion in self._store.catalog.live() if portion.id not in fresh]
        if reached := [portion for portion in older if (portion.last_instant or 0) > state["clock"]]:
            changed.append(
                self._store.select(reached).where(f"instant > {state['clock']} and instant <= {self._clock}")
            )
        if self._matcher.resends and self._last_resend() != state["resends_seen"]:
            changed.append(Selection([self._matcher.resends], f"line > {state['resends_seen']}"))
        return self._matcher.touched_days(changed) if changed and self._stored else set()

    def _cutoffs_went_back(self) -> bool:
        return not self._blind and any(
            getattr(self._criteria, name) < (self._state[name] or 0) for name in ("missing_before", "sent_known_until")
        )

    def _settings(self) -> str:
        return settings_of(self._config, self._interface, self._criteria)

    def _last_resend(self) -> int:
        own = (resends.c.interface_id == self._id) & (resends.c.at <= self._clock)
        return self._ledger.scalar(sa.select(sa.func.max(resends.c.id)).where(own)) or 0

    def _save_state(self) -> None:
        span = instant_span(self._store.catalog.live())
        row: Row = {"id": self._id, "name": self._interface.name, "direction": self._interface.direction}
        row |= {"settings": self._settings(), "clock": self._clock, "resends_seen": self._last_resend()}
        row["first_event"] = span and span[0]
        if not self._blind:
            row |= {name: getattr(self._criteria, name) for name in ("missing_before", "sent_known_until")}
            row["sighted_clock"] = self._clock
        upsert(self._ledger, interfaces, [row])

    def _mark(self, marked: set[date], **flags: bool) -> None:
        if marked:
            self._ledger.execute(
                days.update().where(days.c.interface_id == self._id, on_days(days.c.day, marked)).values(flags)
            )

    def _drop_outside(self, start: date) -> None:
        """Days before a `start` that has moved, or after a clock that has gone back, are no longer judged."""
        if outside := {day for day in self._stored if not start <= day <= self._today}:
            # Nothing could bring back a pruned day's row, or a person's decision.
            rebuildable = {day for day in outside if str(day) >= (self._state["pruned_before"] or "")}
            for table, gone in ((days, rebuildable), (queue, outside)):
                self._ledger.execute(table.delete().where(table.c.interface_id == self._id, on_days(table.c.day, gone)))
            unjudged = on_days(findings.c.day, outside) & (findings.c.state == OPEN) & ~findings.c.pruned
            ledger_findings.record(self._ledger, self._id, self._moment, [], unjudged)

    def _record_lines(self, start: date, first: date, last: date) -> pa.Table:
        zone, closed = self._config.zone, self._intake.closed_lines
        lines = bad_lines(self._store, self._workspace.duck, zone, start, self._clock, closed)
        lines.findings += lost_files(self._store, zone, start)
        # A run from the start also answers for lines that lie before it.
        since = "" if first == start else first.isoformat()
        found = [
            row for row in lines.findings if row["last_day"] >= max(since, str(start)) and row["first_day"] <= str(last)
        ]
        judged = (findings.c.kind == Kind.UNREADABLE.value) & (findings.c.last_day >= since)
        judged &= findings.c.first_day <= last.isoformat()
        judged &= (findings.c.state == OPEN) | (findings.c.last_day >= start.isoformat())
        columns = [{name: [row[name] for row in found] for name in found[0]}] if found else []
        ledger_findings.record(self._ledger, self._id, self._moment, columns, judged)
        return lines.held

    def _match(self, wanted: set[date], start: date, held: pa.Table) -> None:
        live = self._store.catalog.live() if self._intact else []
        touched = sum(portion.rows * _share(portion.first_day, portion.last_day, wanted) for portion in live)
        # After days that were never judged, the first wanted day must know the newest booking before it.
        start = start if min(wanted) - ONE_DAY in self._stored else min(wanted)
        whole = start in wanted or touched > sum(portion.rows for portion in live) / 3
        held = self._standing_findings(wanted) if self._blind else held
        matched = self._matcher.match(
            sorted(wanted), live, whole, self._criteria, held, refusals(self._interface.retry)
        )
        if not self._blind:
            record_findings(self._workspace, self._interface, self._moment, wanted, matched, held)
            record_queue(self._workspace, self._interface, wanted, matched)
        record_days(self._ledger, self._interface, self._moment, wanted, start, matched, self._stored, self._blind)

    def _standing_findings(self, wanted: set[date]) -> pa.Table:
        conditions = findings.c.interface_id == self._id, findings.c.state != HEALED, on_days(findings.c.day, wanted)
        query = sa.select(findings.c.key, sa.func.min(findings.c.kind).label("verdict")).group_by(findings.c.key)
        rows = fetch(self._ledger, query.where(*conditions, findings.c.kind != Kind.UNREADABLE.value))
        return pa.Table.from_pylist(rows, HELD)

    def _notes(self, start: date, covered: set[date]) -> list[str]:
        if not covered:
            return [f"nothing was checked: its first day is {start}"]
        if not self._state and (former := self._former_labels()):
            return [f"it starts a history of its own, without the decisions of {', '.join(former)}, now unconfigured"]
        sent, booked = (day_span(self._store.catalog.live(side)) for side in Side)
        if self._interface.start or self._state.get("pruned_before") or not (sent and booked):
            return []
        if abs(sent[0] - booked[0]) < _SUSPICIOUS_LEAD:
            return []
        return [
            f"the sent log begins on {sent[0]} and the booked log on {booked[0]}. "
            f"If the days between cannot be compared, set `start = {max(sent[0], booked[0])}`"
        ]

    def _former_labels(self) -> list[str]:
        gone = interfaces.c.id.not_in([interface.id for interface in self._config.interface])
        return sorted(
            f"{row['name']} {row['direction']}" for row in fetch(self._ledger, sa.select(interfaces).where(gone))
        )


def _share(first: date | None, last: date | None, wanted: set[date]) -> float:
    """About how much of a portion lies on the wanted days."""
    if not (first and last):
        return 0
    return sum(first <= day <= last for day in wanted) / ((last - first).days + 1)
