"""What people decide, kept with name, time and reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from recon.errors import UsageError
from recon.ledger import days, runs, tables
from recon.ledger.findings import CLOSED, OPEN, Moment, change_state
from recon.ledger.rows import chunks, fetch, upsert
from recon.model.clock import now
from recon.model.decision import Signature
from recon.model.selection import Filter
from recon.model.vocabulary import Action, Kind, Row
from recon.report.listings import Listings, finding_conditions
from recon.retry.queue import Queue, queued
from recon.support.safe_text import counted
from recon.workspace import Workspace


@dataclass(frozen=True)
class Choice:
    """Either ids, or everything that a filter selects."""

    ids: Sequence[str]
    where: Filter

    def __post_init__(self) -> None:
        if bool(self.ids) == (self.where != Filter()):
            raise UsageError("name one or more ids, or else select with --interface, --day or --kind")


def signed(by: str | None, reason: str | None) -> Signature:
    if reason is not None and not reason.strip():
        raise UsageError("--reason must say something")
    return Signature(by or runs.user_name(), reason, now())


class Decisions:
    def __init__(self, workspace: Workspace, by: str | None, reason: str | None) -> None:
        if reason is not None and not reason.strip():
            raise UsageError("--reason must say something")
        self._workspace, self._ledger, self._config = workspace, workspace.ledger, workspace.config
        self._user, self._reason, self._now = by or runs.user_name(), reason, now()
        self._listings = Listings(self._config, self._ledger)

    def close(self, choice: Choice) -> list[str]:
        self._adopt_queued(choice)
        chosen = self._findings(choice, OPEN)
        closure = {"closed_by": self._user, "closed_at": self._now, "closed_reason": self._reason}
        return self._change("close", chosen, CLOSED, closure, f"Closed {counted(len(chosen), 'finding')}.")

    def reopen(self, choice: Choice) -> list[str]:
        chosen = self._findings(choice, CLOSED)
        line = f"Reopened {counted(len(chosen), 'finding')}."
        if pruned := sum(bool(row["pruned"]) for row in chosen):
            line += f" The events of {pruned:,} are pruned, so no run can heal or queue those."
        return self._change("reopen", chosen, OPEN, {}, line)

    def confirm(self, choice: Choice) -> list[str]:
        chosen = self._queued(choice)
        self._require(choice, chosen, "queued message")
        self._record("confirm", chosen)
        ids, retries = {row["id"] for row in chosen}, 0
        for interface in self._config.interface:
            if any(row["interface_id"] == interface.id for row in chosen):
                messages = Queue(self._ledger, interface).messages()
                retries += sum(message["id"] in ids and message["action"] is Action.RETRY for message in messages)
        rest = " `recon queue` says what to do about the others." if retries < len(chosen) else ""
        return [f"Confirmed {counted(len(chosen), 'message')} as never applied; {retries:,} may now be retried.{rest}"]

    def acknowledge(self, choice: Choice) -> list[str]:
        alerts, where = tables.alerts, choice.where
        query = sa.select(alerts).where(alerts.c.state == OPEN, alerts.c.interface_id.in_(self._listings.chosen(where)))
        chosen = [
            alert
            for alert in fetch(self._ledger, query)
            if (not choice.ids or alert["id"] in choice.ids)
            and where.kind in (None, alert["rule"])
            and (not where.first_day or alert["subject"] == where.first_day.isoformat())
        ]
        self._require(choice, chosen, "open alert")
        fresh = [alert for alert in chosen if not alert["acknowledged_at"]]
        seen = {"acknowledged_by": self._user, "acknowledged_at": self._now}
        upsert(self._ledger, alerts, [{"id": alert["id"]} | seen for alert in fresh])
        self._record("ack", fresh)
        return [f"Acknowledged {counted(len(chosen), 'alert')}."]

    def _findings(self, choice: Choice, state: str) -> list[Row]:
        table = tables.findings
        query = sa.select(table.c.id, table.c.interface_id, table.c.kind, table.c.pruned).where(
            table.c.interface_id.in_(self._listings.chosen(choice.where)),
            *finding_conditions(replace(choice.where, state=state)),
        )
        chosen = fetch(self._ledger, query.where(table.c.id.in_(choice.ids)) if choice.ids else query)
        self._require(choice, chosen, f"{state} finding")
        return chosen

    def _queued(self, choice: Choice) -> list[Row]:
        table, where = tables.queue, choice.where
        conditions: list[sa.ColumnElement[bool]] = [table.c.id.in_(choice.ids)] if choice.ids else []
        conditions += [table.c.day == where.first_day.isoformat()] if where.first_day else []
        chosen = self._listings.chosen(where) if where.kind in (None, Kind.MISSING) else []
        interfaces = [interface for interface in self._config.interface if interface.id in chosen]
        return [
            row for interface in interfaces for row in fetch(self._ledger, queued(interface, table).where(*conditions))
        ]

    def _adopt_queued(self, choice: Choice) -> None:
        """A message can be taken out of the queue before it is missing. It then gets its finding early."""
        rows = [
            {name: row[name] for name in ("id", "interface_id", "key", "day", "attempts", "first_at")}
            | {
                "kind": Kind.MISSING.value,
                "state": OPEN,
                "first_day": row["day"],
                "last_day": row["day"],
                "bookings": 0,
            }
            | {"sent_value": row["value"], "sent_currency": row["currency"], "first_seen": self._now, "pruned": False}
            for row in self._queued(choice)
        ]
        table = tables.findings
        for chunk in chunks(rows):
            query = sa.select(table.c.id).where(table.c.id.in_([row["id"] for row in chunk]), table.c.state == OPEN)
            standing = set(self._ledger.scalars(query))
            upsert(self._ledger, table, [row for row in chunk if row["id"] not in standing])

    def _require(self, choice: Choice, chosen: list[Row], what: str) -> None:
        if strangers := sorted(set(choice.ids) - {row["id"] for row in chosen}):
            raise UsageError(f"no {what} has the id {', '.join(strangers)}. Nothing was changed")
        if not chosen:
            raise UsageError(f"no {what} fits the selection")

    def _change(self, action: str, chosen: list[Row], state: str, closure: Row, line: str) -> list[str]:
        change_state(self._ledger, [row["id"] for row in chosen], state, Moment(None, self._now), **closure)
        self._record(action, chosen)
        for interface_id in {row["interface_id"] for row in chosen}:
            days.refresh(self._ledger, interface_id)
        # Whether an unreadable line is open decides whether its key gets a verdict.
        with_lines = {row["interface_id"] for row in chosen if row["kind"] == Kind.UNREADABLE}
        for interface_id in with_lines:
            self._judge_afresh(interface_id)
        return [line + (" The next run judges the keys of unreadable lines anew." if with_lines else "")]

    def _judge_afresh(self, interface_id: str) -> None:
        self._ledger.execute(
            tables.interfaces.update().where(tables.interfaces.c.id == interface_id).values(settings=None)
        )

    def _record(self, action: str, rows: list[Row]) -> None:
        common = {"action": action, "user": self._user, "reason": self._reason, "at": self._now}
        for chunk in chunks(rows):
            own = [
                {"interface_id": row["interface_id"], "subject": row["id"]}
                | {name: row.get(name) for name in ("attempts", "last_at")}
                for row in chunk
            ]
            self._ledger.execute(tables.decisions.insert(), [common | row for row in own])
