"""Samples of the open findings with their evidence, and of the queue. Counts are always complete."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.errors import ReconError
from recon.judge.evidence import events_of
from recon.ledger.findings import OPEN
from recon.ledger.rows import fetch
from recon.ledger.tables import days, files, findings, queue
from recon.model.keys import shown_key
from recon.model.selection import Filter
from recon.model.vocabulary import Cause, Kind, Row
from recon.report.listings import finding_conditions, finding_key
from recon.report.twins import twins
from recon.retry.queue import Queue, queued
from recon.retry.rules import STEPS
from recon.support.safe_text import redacted
from recon.workspace import Workspace

SAMPLES_PER_KIND = 80
_QUEUE_SAMPLES = 60
_MOST_EVENTS = 8
_TWIN_CANDIDATES = 1000

ADVICE = {
    Kind.MISSING: "Sent, and not booked in time. Look for it at the receiver before sending it again.",
    Kind.DUPLICATE: "Booked more than once. Reverse the extra booking at the receiver.",
    Kind.UNEXPECTED: "The receiver has it, but the sender's log does not. Find out where it came from.",
    Kind.REVERSED: "Booked and taken back. Check that the sender knows.",
    Kind.VALUE_MISMATCH: "Booked with another value or currency. Correct the side that is wrong.",
    Kind.KEY_CONFLICT: "One key was sent with different contents. Check which one the receiver booked.",
    Kind.NO_KEY: "This record has no key, so it cannot be matched. Find its counterpart by time and value.",
    Kind.UNREADABLE: "Mend the line or the setting, and run again. Nothing will count twice.",
}


@dataclass
class KindView:
    kind: Kind
    count: int
    samples: list[Row] = field(default_factory=list)


@dataclass
class QueueView:
    groups: list[Row] = field(default_factory=list)
    samples: list[Row] = field(default_factory=list)
    disproofs: list[Row] = field(default_factory=list)


def _shares(counts: dict[str, int]) -> dict[str, int]:
    """A kind's samples, divided evenly. What one interface does not need goes to the others."""
    shares: dict[str, int] = {}
    for name in sorted(counts, key=counts.__getitem__):
        shares[name] = min(counts[name], (SAMPLES_PER_KIND - sum(shares.values())) // (len(counts) - len(shares)))
    return shares


class Records:
    def __init__(self, workspace: Workspace, interfaces: list[Interface], scope: Filter, clock: int) -> None:
        self._workspace, self._ledger, self._interfaces, self._clock = workspace, workspace.ledger, interfaces, clock
        self._open = [findings.c.state == OPEN, *finding_conditions(scope)]

    def kinds(self) -> list[KindView]:
        groups = findings.c.interface_id, findings.c.kind
        query = sa.select(*groups, sa.func.count()).where(*self._open).group_by(*groups)
        counts: dict[str, dict[str, int]] = {interface.id: {} for interface in self._interfaces}
        for interface_id, kind, count in self._ledger.execute(query.where(findings.c.interface_id.in_(list(counts)))):
            counts[interface_id][kind] = count
        views = {kind: KindView(kind, sum(own.get(kind, 0) for own in counts.values())) for kind in Kind}
        shares = {kind: _shares({name: own[kind] for name, own in counts.items() if kind in own}) for kind in Kind}
        for interface in self._interfaces:
            samples = []
            for kind in counts[interface.id]:
                own = self._findings(interface, Kind(kind), shares[Kind(kind)][interface.id])
                views[Kind(kind)].samples += own
                samples += own
            if samples:
                self._add_evidence(interface, samples)
            if {Kind.MISSING, Kind.UNEXPECTED} <= counts[interface.id].keys():
                self._add_twins(interface, samples)
        return [view for view in views.values() if view.count]

    def _findings(self, interface: Interface, kind: Kind, limit: int) -> list[Row]:
        query = sa.select(findings, files.c.name.label("file")).outerjoin(files, files.c.id == findings.c.file_id)
        query = query.where(findings.c.interface_id == interface.id, findings.c.kind == kind.value, *self._open)
        order = findings.c.day.desc().nulls_last(), findings.c.first_at, findings.c.line, findings.c.id
        rows = fetch(self._ledger, query.order_by(*order).limit(limit))
        for row in rows:
            row |= {name: redacted(row[name], interface.redact) for name in ("reason", "text")}
            row |= {"interface": interface, "shown": finding_key(row["key"]), "advice": ADVICE[kind], "events": []}
        return rows

    def _add_evidence(self, interface: Interface, samples: list[Row]) -> None:
        keyed = {row["key"]: row for row in samples if row["shown"] and row["kind"] != Kind.UNREADABLE}
        if not keyed:
            return
        first, last = min(row["first_day"] for row in keyed.values()), max(row["last_day"] for row in keyed.values())
        try:
            events = events_of(
                self._workspace, interface, keyed, self._clock, (date.fromisoformat(first), date.fromisoformat(last))
            )
        except ReconError:
            events = []  # a damaged archive is reported with the sources
        for event in events:
            keyed[event["key"]]["events"].append(event)
        for row in keyed.values():
            row["hidden_events"] = max(len(row["events"]) - _MOST_EVENTS, 0)
            if row["hidden_events"]:
                del row["events"][_MOST_EVENTS // 2 : -_MOST_EVENTS // 2]
        by_id = {row["id"]: row for row in samples}
        for message in Queue(self._ledger, interface).messages(queue.c.id.in_(list(by_id))):
            by_id[message["id"]]["advice"] = message["advice"]

    def _add_twins(self, interface: Interface, samples: list[Row]) -> None:
        by_id = {row["id"]: row for row in samples}
        for pair in twins(
            *(self._findings(interface, kind, _TWIN_CANDIDATES) for kind in (Kind.MISSING, Kind.UNEXPECTED))
        ):
            for own, other in (pair, pair[::-1]):
                if own["id"] in by_id:
                    by_id[own["id"]]["twin"] = other | {"sampled": other["id"] in by_id}

    def queue(self) -> QueueView:
        view, config = QueueView(), self._workspace.config
        for interface in self._interfaces:
            columns = queue.c.cause, queue.c.error_type, queue.c.varied
            query = queued(interface, *columns, sa.func.count(), sa.func.min(queue.c.entered_at)).group_by(*columns)
            if not (stored := self._ledger.execute(query).all()):
                continue
            messages, counts = Queue(self._ledger, interface), Counter[tuple[str, str | None, str]]()
            entered: dict[str | None, int] = {}
            for cause, error_type, varied, count, since in stored:
                entered[error_type] = min(since, entered.get(error_type, since))
                if cause != Cause.UNKNOWN:
                    counts[cause, error_type, "decide" if varied else STEPS[Cause(cause)][0]] += count
            # Only here does the action depend on the single message.
            counts.update(
                (m["cause"], m["error_type"], m["action"])
                for m in messages.messages(queue.c.cause == Cause.UNKNOWN.value)
            )
            for (cause, error_type, action), count in counts.most_common(20):
                duty = config.duty(interface, error_type)
                due = None if duty.deadline is None else entered[error_type] + duty.deadline
                kind = redacted(error_type, interface.redact)
                facts = {
                    "cause": cause,
                    "error_type": kind,
                    "action": action,
                    "count": count,
                    "owner": duty.owner,
                    "due": due,
                }
                view.groups.append(facts | {"interface": interface})
            for message in messages.messages(limit=max(_QUEUE_SAMPLES // len(self._interfaces), 5)):
                message |= {name: redacted(message[name], interface.redact) for name in ("error", "payload")}
                view.samples.append(message | {"interface": interface, "shown": shown_key(message["key"])})
            if messages.disproof:
                view.disproofs.append({"interface": interface, "key": shown_key(messages.disproof)})
        return view

    def booked_anyway(self, first: date, last: date) -> tuple[int, list[Row]]:
        total, samples = 0, []
        for interface in self._interfaces:
            query = sa.select(days.c.detail["booked_anyway"]).where(days.c.interface_id == interface.id)
            for rows in self._ledger.scalars(query.where(days.c.day.between(str(first), str(last)))):
                total += rows[0]["total"] if rows else 0
                samples += [row | {"interface": interface} for row in rows]
        return total, sorted(samples, key=lambda row: -row["last_at"])[:_QUEUE_SAMPLES]
