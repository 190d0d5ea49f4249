"""The to-do list: one entry per thing to do, however many records it concerns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal, localcontext

import sqlalchemy as sa

from recon.alerts.watch import DAILY, SOURCE_FAILED
from recon.config.actions import Rule
from recon.config.settings import Config, Interface
from recon.ledger.findings import OPEN
from recon.ledger.tables import days, findings
from recon.model.clock import day_end
from recon.model.selection import Filter
from recon.model.values import EXACT
from recon.model.vocabulary import AlertRule, DayStatus, Kind, Row, SourceState
from recon.report.language import Language
from recon.report.listings import finding_conditions

BLIND, MONEY, OTHER = 0, 1, 2  # worst first

_QUEUE_RULES = (AlertRule.QUEUE_GROWTH, AlertRule.OLDEST_OPEN, AlertRule.RETRIES_EXHAUSTED)
HEADLINES = {
    Kind.MISSING: "{count} message was sent and not booked|{count} messages were sent and not booked",
    Kind.DUPLICATE: "{count} message was booked more than once|{count} messages were booked more than once",
    Kind.UNEXPECTED: "{count} record at the receiver was never sent|{count} records at the receiver were never sent",
    Kind.REVERSED: "{count} booking was reversed|{count} bookings were reversed",
    Kind.VALUE_MISMATCH: "{count} message was booked with another value|"
    "{count} messages were booked with another value",
    Kind.KEY_CONFLICT: "{count} key was sent with different contents|{count} keys were sent with different contents",
    Kind.NO_KEY: "{count} record has no key|{count} records have no key",
    Kind.UNREADABLE: "{count} line is unreadable|{count} lines are unreadable",
}


@dataclass
class Task:
    rank: int
    interface: Interface
    what: str
    anchor: str
    owner: str | None
    due: int | None = None
    count: int = 0
    money: dict[str | None, Decimal] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def _worst_first(task: Task) -> tuple[int, bool, Decimal, int]:
    # A failed source hides more than any number of unreadable lines.
    return task.rank, task.anchor != "sources", -max(task.money.values(), default=Decimal()), -task.count


@dataclass
class Todo:
    ledger: sa.Connection
    config: Config
    language: Language
    scope: Filter
    focus: date

    def tasks(self, states: list[Row], sources: list[Row], alerts: list[Row]) -> list[Task]:
        found: list[Task] = []
        for state in states:
            interface = state["interface"]
            own_alerts = [alert for alert in alerts if alert["interface"] is interface]
            tasks = list(self._findings(interface))
            tasks += self._blind_spots(
                state, [source for source in sources if source["interface"] is interface], own_alerts, tasks
            )
            losses = next((task for task in tasks if task.anchor == f"kind-{Kind.MISSING}"), None)
            for alert in (alert for alert in own_alerts if alert["rule"] not in (DAILY, SOURCE_FAILED)):
                if losses and alert["rule"] in _QUEUE_RULES and not alert["subject"]:
                    losses.notes.append(alert["text"])  # the same outage
                else:
                    notes = [alert["error_type"]] if alert["error_type"] else []
                    tasks.append(
                        Task(OTHER, interface, alert["text"], "alerts", alert["owner"], alert["due"], notes=notes)
                    )
            found += tasks
        return sorted(found, key=_worst_first)

    def _blind_spots(self, state: Row, sources: list[Row], alerts: list[Row], tasks: list[Task]) -> list[Task]:
        interface, say = state["interface"], self.language.say
        owner = self.config.rule(Rule, SOURCE_FAILED, interface).owner
        due = next((alert["due"] for alert in alerts if alert["rule"] == SOURCE_FAILED), None)
        if failed := [source for source in sources if source["state"] == SourceState.FAILED]:
            notes = list(dict.fromkeys(source["errors"][0] for source in failed))
            return [
                Task(
                    BLIND, interface, say("A source failed, so nothing was judged"), "sources", owner, due, notes=notes
                )
            ]
        if not state.get("clock"):
            return [Task(BLIND, interface, say("It has never been checked"), "sources", owner)]
        if not self.scope.last_day and state["clock"] < day_end(self.focus, self.config.zone):
            return [
                Task(BLIND, interface, say("It has not been checked since {at}", at=state["clock"]), "sources", owner)
            ]
        within = days.c.day.between(str(self.scope.first_day or date.min), str(self.scope.last_day or date.max))
        query = sa.select(sa.func.count()).where(
            days.c.interface_id == interface.id, within, days.c.status == DayStatus.INCOMPLETE.value
        )
        if (count := self.ledger.scalar(query)) and not any(task.rank == BLIND for task in tasks):
            return [
                Task(
                    BLIND,
                    interface,
                    say("{count} day is incomplete: run again|{count} days are incomplete: run again", count=count),
                    "when",
                    owner,
                )
            ]
        return []

    def _findings(self, interface: Interface) -> Iterator[Task]:
        own = findings.c.interface_id == interface.id, findings.c.state == OPEN, *finding_conditions(self.scope)
        figures = sa.func.sum(sa.func.coalesce(findings.c.lines, 1)), sa.func.min(findings.c.first_seen)
        span = sa.func.min(findings.c.day), sa.func.max(findings.c.day)
        money = self._money(own)
        query = (
            sa.select(findings.c.kind, *figures, *span).where(*own).group_by(findings.c.kind).order_by(findings.c.kind)
        )
        for kind, count, seen, first, last in self.ledger.execute(query):
            blind = kind == Kind.UNREADABLE
            rule = self.config.rule(Rule, SOURCE_FAILED if blind else DAILY, interface)
            what = self.language.say(HEADLINES[Kind(kind)], count=int(count))
            when = [" – ".join(map(self.language.day, dict.fromkeys((first, last))))] if first else []
            due = None if rule.deadline is None else seen + rule.deadline
            yield Task(
                BLIND if blind else MONEY,
                interface,
                what,
                f"kind-{kind}",
                rule.owner,
                due,
                int(count),
                money[kind],
                when,
            )

    def _money(self, own: tuple[sa.ColumnElement[bool], ...]) -> dict[str, dict[str | None, Decimal]]:
        """What is at stake. Credits do not offset debits."""
        table = findings.c
        columns = table.kind, table.sent_value, table.booked_value, table.sent_currency, table.booked_currency
        query = sa.select(*columns, sa.func.count()).where(*own).group_by(*columns)
        money: dict[str, dict[str | None, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        with localcontext(EXACT):
            for kind, sent, booked, sent_in, booked_in, count in self.ledger.execute(query):
                if sent is not None or booked is not None:
                    comparable = kind != Kind.KEY_CONFLICT and len({sent_in, booked_in} - {None}) < 2
                    stake = Decimal(sent or 0) - Decimal(booked or 0) if comparable else Decimal(sent or booked)
                    money[kind][sent_in or booked_in] += abs(stake) * count
        return money
