"""`recon prune`: removes old events and reports. Daily rows, decisions and the keys of open findings stay."""

from collections.abc import Iterator
from datetime import date
from itertools import count

import pyarrow as pa
import sqlalchemy as sa

from recon.archive.catalog import Portion, Standing, id_sequence
from recon.config.settings import Interface
from recon.errors import ReconError, UsageError
from recon.judge.day_rows import details
from recon.judge.lines import HELD
from recon.judge.setup import criteria_for, matcher_for
from recon.ledger import runs, tables
from recon.ledger.findings import OPEN
from recon.ledger.rows import chunks, fetch, fetch_one, upsert
from recon.match.engine import DuckEngine
from recon.model.clock import day_of, day_start, now
from recon.model.vocabulary import Exit, Kind, Row
from recon.report.publish import remove_report, write_history
from recon.retry.queue import queued
from recon.retry.rules import refusals
from recon.support.safe_text import counted
from recon.workspace import Workspace

_GOES = "key is not null and outcome <> 'unreadable' and key in (select key from pruned_keys)"


def prune(workspace: Workspace, before: date, apply: bool) -> list[str]:
    config, ledger = workspace.config, workspace.ledger
    newest = runs.newest(ledger)
    if not newest or before > day_of(newest["clock"], config.zone):
        raise UsageError("--before must not be after the day of the newest run")
    kept = tables.runs.c.clock < day_start(before, config.zone), tables.runs.c.report.is_not(None)
    reports = fetch(ledger, sa.select(tables.runs.c.id, tables.runs.c.report).where(*kept))
    if not apply:
        lines = [_Pruning(workspace, interface, before, count()).plan() for interface in config.interface]
        return [*lines, f"{counted(len(reports), 'report')} would go. This is a plan. --apply carries it out."]
    with workspace.recorded("prune", now()) as run:
        ids = id_sequence(run)
        lines = [_Pruning(workspace, interface, before, ids).carry_out() for interface in config.interface]
        lines.append(f"Removed {counted(len(reports), 'report')}.")
        decision = {"action": "prune", "subject": f"before {before}", "user": runs.user_name(), "at": now()}
        ledger.execute(tables.decisions.insert(), decision)
        ledger.commit()
        workspace.sweep()
        for report in reports:
            remove_report(config, report["report"])
            runs.update(ledger, report["id"], report=None)
        write_history(workspace)
        runs.append_output(ledger, run, lines)
        runs.finish(ledger, run, Exit.CLEAN)
        ledger.commit()
    return lines


class _Pruning:
    """A key goes whole or not at all, so that no verdict changes."""

    def __init__(self, workspace: Workspace, interface: Interface, before: date, ids: Iterator[int]) -> None:
        self._workspace, self._ledger, self._duck = workspace, workspace.ledger, workspace.duck
        self._interface, self._before = interface, before
        self._store, self._stored = workspace.store(interface.id, ids)
        self._store.require_whole()
        self._state = fetch_one(
            self._ledger, sa.select(tables.interfaces).where(tables.interfaces.c.id == interface.id)
        )
        self._old_days = tables.days.c.interface_id == interface.id, tables.days.c.day < before.isoformat()
        self._check_settled()
        self._events = self._choose_keys()

    def plan(self) -> str:
        return f"{self._interface.label}: {counted(self._events, 'event')} before {self._before} would go."

    def carry_out(self) -> str:
        if self._state:
            going = self._split_portions()
            self._keep_totals(going)
            self._store.catalog.drop(going)
            self._stored.save(self._ledger)
            self._forget_keys()
            horizon = max(self._before.isoformat(), self._state["pruned_before"] or "")
            upsert(self._ledger, tables.interfaces, [{"id": self._interface.id, "pruned_before": horizon}])
        return f"{self._interface.label}: removed {counted(self._events, 'event')} before {self._before}."

    def _check_settled(self) -> None:
        days = tables.days
        unsettled = self._ledger.scalar(
            sa.select(sa.func.min(days.c.day)).where(*self._old_days, days.c.stale | days.c.final.is_not(True))
        )
        if self._state and (unsettled or not self._state["settings"]):
            what = unsettled or "a decision since the last run"
            raise ReconError(
                f"{self._interface.label}: {what} is not finally judged. Run `recon run` first, or prune less"
            )

    def _choose_keys(self) -> int:
        findings, queue, own = tables.findings, tables.queue, self._interface.id
        needed = sa.select(findings.c.key).where(findings.c.interface_id == own, findings.c.state == OPEN)
        waiting = queued(self._interface, queue.c.key)
        keys = [key for key in self._ledger.scalars(sa.union(needed, waiting)) if key]
        self._duck.register("needed", pa.table({"key": pa.array(keys, pa.string())}))
        self._duck.run(
            f"create or replace temp table pruned_keys as select key, count(*) as events"
            f" from {self._store.select(self._store.catalog.live()).sql}"
            " where key not in (select key from needed) and outcome <> 'unreadable' and key is not null"
            f" group by key having max(day) < '{self._before}'"
        )
        return int(self._duck.one("select coalesce(sum(events), 0) from pruned_keys"))

    def _split_portions(self) -> list[Portion]:
        """Leaves in the catalog what stays, and also what goes, which it returns."""
        store, catalog, going = self._store, self._store.catalog, []
        old = {p.segment for p in catalog.portions.values() if p.first_day and p.first_day < self._before}
        for portion in [portion for portion in catalog.portions.values() if portion.segment in old]:
            side, events = catalog.files[portion.file_id].side, store.select([portion]).sql
            catalog.drop([portion])
            withdrawn = portion.standing == Standing.WITHDRAWN
            if withdrawn and store.fault(portion.segment):
                continue
            goes = f"coalesce(day < '{self._before}', false)" if withdrawn else _GOES
            catalog.add(
                store.copy(
                    side,
                    portion,
                    portion.standing,
                    self._duck.batches(f"from {events} where not ({goes}) order by instant"),
                )
            )
            if not withdrawn:
                going += store.copy(side, portion, portion.standing, self._duck.batches(f"from {events} where {goes}"))
        catalog.add(going)
        return going

    def _keep_totals(self, going: list[Portion]) -> None:
        """A day is matched again when one of its remaining keys changes. What went is then added from here."""
        assert self._state
        config, interface, days = self._workspace.config, self._interface, tables.days
        rows = {
            date.fromisoformat(row["day"]): row
            for row in fetch(self._ledger, sa.select(days.c.day, days.c.pruned).where(*self._old_days))
        }
        if not (going and rows):
            return
        keys = set(self._pruned_among(tables.resends))
        matcher = matcher_for(
            self._workspace, DuckEngine(self._duck), interface, self._store, self._state["clock"], keys
        )
        criteria = criteria_for(config, interface, self._state["clock"], [])
        matched = matcher.match(sorted(rows), going, True, criteria, HELD.empty_table(), refusals(interface.retry))
        changed: list[Row] = []
        for day, detail in details(matched).items():
            earlier = rows[day]["pruned"] or {"totals": [], "hours": []}
            pruned = {name: earlier[name] + detail[name] for name in earlier}
            changed.append({"interface_id": interface.id, "day": day.isoformat(), "pruned": pruned})
        upsert(self._ledger, days, changed)

    def _pruned_among(self, table: sa.Table) -> list[str]:
        query = sa.select(table.c.key).distinct().where(table.c.interface_id == self._interface.id)
        self._duck.register("stored", pa.table({"key": pa.array(list(self._ledger.scalars(query)), pa.string())}))
        return [key for (key,) in self._duck.run("select key from stored semi join pruned_keys using (key)")]

    def _forget_keys(self) -> None:
        own, findings = self._interface.id, tables.findings
        for table in (tables.queue, tables.resends):
            for keys in chunks(self._pruned_among(table)):
                self._ledger.execute(table.delete().where(table.c.interface_id == own, table.c.key.in_(keys)))
        for keys in chunks(self._pruned_among(findings)):
            chosen = findings.c.interface_id == own, findings.c.key.in_(keys), findings.c.kind != Kind.UNREADABLE.value
            self._ledger.execute(findings.update().where(*chosen).values(pruned=True))
