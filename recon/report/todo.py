"""The to-do list: one entry per thing to do, however many records it concerns."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from enum import IntEnum
from functools import partial

from sqlalchemy import Connection

from recon.alerts.watch import GAPS, LINES, QUEUE_RULES
from recon.config.actions import Rule
from recon.config.settings import Config, Interface
from recon.ledger import days, decisions
from recon.ledger.search import tallies
from recon.model.clock import ONE_DAY, day_end, day_of
from recon.model.finding import KindTally, Money
from recon.model.message import Message, as_datetime, as_instant
from recon.model.queue import MessageGroup
from recon.model.run import Filter
from recon.model.vocabulary import UNSEEN, AlertRule, Kind, SourceState
from recon.report.language import Language
from recon.report.standing import AlertView, QueueDuty, Standing, Unconfigured, formerly_setting

_QUEUED_KINDS = (Kind.MISSING, Kind.OUTDATED)
_MOST_OWNERS = 4
# Their findings and their sources are on the list already.
_COVERED_RULES = (AlertRule.DAILY_DIFFERENCE, AlertRule.SOURCE_FAILED)
HEADLINES = {
    Kind.MISSING: Message.plural("{count} record was sent and not booked", "{count} records were sent and not booked"),
    Kind.DUPLICATE: Message.plural(
        "{count} record was booked more than once", "{count} records were booked more than once"
    ),
    Kind.UNEXPECTED: Message.plural(
        "{count} record at the receiver was never sent", "{count} records at the receiver were never sent"
    ),
    Kind.REVERSED: Message.plural("{count} booking was reversed", "{count} bookings were reversed"),
    Kind.VANISHED: Message.plural(
        "{count} booking has vanished from the receiver", "{count} bookings have vanished from the receiver"
    ),
    Kind.NOT_CANCELLED: Message.plural(
        "{count} cancelled record is still booked", "{count} cancelled records are still booked"
    ),
    Kind.VALUE_MISMATCH: Message.plural(
        "{count} record was booked with another value", "{count} records were booked with another value"
    ),
    Kind.FIELD_MISMATCH: Message.plural(
        "{count} record was booked with other details", "{count} records were booked with other details"
    ),
    Kind.OUTDATED: Message.plural(
        "{count} item is out of date at the receiver", "{count} items are out of date at the receiver"
    ),
    Kind.STUCK: Message.plural(
        "{count} record was booked and never sent on", "{count} records were booked and never sent on"
    ),
    Kind.KEY_CONFLICT: Message.plural(
        "{count} key was sent with different contents", "{count} keys were sent with different contents"
    ),
    Kind.NO_KEY: Message.plural("{count} record has no key", "{count} records have no key"),
    Kind.UNREADABLE: Message.plural("{count} line is unreadable", "{count} lines are unreadable"),
    Kind.GAP: Message.plural("The logs have {count} gap", "The logs have {count} gaps"),
}


class Rank(IntEnum):
    """The worst first."""

    UNCHECKED = 0  # something could not be seen, so a loss may be hidden
    FINDINGS = 1
    ALERT = 2


@dataclass(frozen=True, kw_only=True)
class Task:
    rank: Rank
    interface: Interface | Unconfigured
    what: str
    anchor: str  # the part of the page that has the details
    owner: str | None
    due: int | None = None
    count: int = 0  # of the records that it concerns
    money: Money = field(default_factory=dict)  # at stake
    notes: list[str] = field(default_factory=list)
    way_out: str | None = None  # of findings that no run will judge again
    further: list[QueueDuty] = field(default_factory=list)  # other owners of some of its records
    acknowledged: list[AlertView] = field(default_factory=list)  # of the alerts that it stands for


def _worst_first(task: Task) -> tuple[Rank, bool, bool, Decimal, int]:
    # A failed source hides more than a gap, and a gap more than any number of unreadable lines.
    money = max(task.money.values(), default=Decimal())
    return task.rank, task.anchor != "sources", task.anchor != f"kind-{Kind.GAP}", -money, -task.count


@dataclass(frozen=True)
class Todo:
    ledger: Connection
    config: Config
    language: Language
    wanted: Filter  # the open findings that the report covers
    focus: date

    def tasks(self, standings: list[Standing], unconfigured: list[Unconfigured]) -> list[Task]:
        tasks = [task for standing in standings for task in self._tasks_of(standing)]
        tasks += [task for each in unconfigured for task in self._unconfigured_tasks(each)]
        return sorted(tasks, key=_worst_first)

    def _tasks_of(self, standing: Standing) -> list[Task]:
        interface = standing.interface
        alerts = [view for view in standing.alerts if view.alert.rule not in _COVERED_RULES]
        # An alert about the whole queue tells of the same outage as the missing messages.
        outage = [view for view in alerts if standing.has(Kind.MISSING) and _is_about_whole_queue(view)]

        tasks = []
        for tally in standing.tallies:
            own = outage if tally.kind is Kind.MISSING else []
            notes = [self._sentence(standing, view) for view in own]
            task = self._findings_task(interface, tally, notes)
            task = replace(task, acknowledged=_acknowledged(own + _alerts_about(standing, tally)))
            tasks.append(self._as_in_queue(task, standing, standing.queue) if tally.kind in _QUEUED_KINDS else task)
        unchecked = self._unchecked_task(standing)
        if unchecked:
            tasks.append(unchecked)
        return tasks + [self._alert_task(standing, view) for view in alerts if view not in outage]

    def _as_in_queue(self, task: Task, standing: Standing, groups: Sequence[MessageGroup]) -> Task:
        """Queued records have the queue's owners, each with their earliest deadline."""
        duties = {standing.queue_duty(self.config, each) for each in {group.error_type for group in groups}}
        by_owner: dict[str | None, QueueDuty] = {}
        for duty in sorted(duties, key=lambda duty: (duty.due is None, duty.due, duty.owner or "")):
            by_owner.setdefault(duty.owner, duty)
        if not by_owner:
            return task
        first, *further = by_owner.values()
        return replace(task, owner=first.owner, due=first.due, further=further[:_MOST_OWNERS])

    def _alert_task(self, standing: Standing, view: AlertView) -> Task:
        task = Task(
            rank=Rank.ALERT,
            interface=standing.interface,
            what=self._sentence(standing, view),
            anchor="alerts",
            owner=view.alert.owner,
            due=view.alert.due,
            notes=[view.error_type] if view.error_type else [],
            acknowledged=_acknowledged([view]),
        )
        if view.alert.rule not in QUEUE_RULES:
            return task
        apart = self.config.errors.keys() | standing.interface.errors.keys()  # these have alerts of their own
        own = [
            each
            for each in standing.queue
            if view.alert.subject == (each.error_type if each.error_type in apart else "")
        ]
        return self._as_in_queue(task, standing, own)

    def _sentence(self, standing: Standing, view: AlertView) -> str:
        """Within a week, a weekday is easier to place than a date."""
        first_sent = view.alert.wording.parameters.get("at")
        if (
            view.alert.rule is not AlertRule.OLDEST_OPEN
            or standing.state is None
            or not isinstance(first_sent, datetime)
        ):
            return view.text
        since, language = as_instant(first_sent), self.language
        day = day_of(since, self.config.zone)
        is_recent = day > day_of(standing.state.clock, self.config.zone) - 6 * ONE_DAY
        when = f"{language.day(day, 'EEEE')} {language.clock(since)}" if is_recent else language.time(since)
        return language.say("The oldest unbooked record has waited since {when}", when=when)

    def _findings_task(self, interface: Interface, tally: KindTally, notes: list[str]) -> Task:
        unreadable = tally.kind in UNSEEN
        rule = self.config.rule(Rule, AlertRule.SOURCE_FAILED if unreadable else AlertRule.DAILY_DIFFERENCE, interface)
        return Task(
            rank=Rank.UNCHECKED if unreadable else Rank.FINDINGS,
            interface=interface,
            what=self.language.say(HEADLINES[tally.kind], count=tally.records),
            anchor=f"kind-{tally.kind}",
            owner=rule.owner,
            due=None if rule.deadline is None else tally.first_seen + rule.deadline,
            count=tally.records,
            money=tally.money,
            notes=self._days(tally) + notes,
            way_out=self._before_start(interface, tally.kind),
        )

    def _days(self, tally: KindTally) -> list[str]:
        ends = sorted({day for day in (tally.first_day, tally.last_day) if day})
        return [" – ".join(map(self.language.day, ends))] if ends else []

    def _before_start(self, interface: Interface, kind: Kind) -> str | None:
        if interface.start is None:
            return None
        last_day = min(interface.start - ONE_DAY, self.wanted.last_day or date.max)
        early = tallies(self.ledger, interface.id, replace(self.wanted, kind=kind, last_day=last_day))
        if not early:
            return None
        return self.language.plural(
            "{count} is from before `start`. Move `start` back to check it, or close it: `{command}`",
            "{count} are from before `start`. Move `start` back to check them, or close them: `{command}`",
            count=early[0].records,
            command=_close_command(interface, kind, "--to", str(last_day)),
        )

    def _unconfigured_tasks(self, interface: Unconfigured) -> list[Task]:
        return [
            Task(
                rank=Rank.FINDINGS,
                interface=interface,
                what=self.language.say(HEADLINES[tally.kind], count=tally.records),
                anchor=f"kind-{tally.kind}",
                owner=None,
                count=tally.records,
                money=tally.money,
                notes=self._days(tally),
                way_out=self.language.say(
                    "This interface is no longer configured. If it was renamed, give its successor `{setting}`."
                    " Otherwise: `{command}`",
                    setting=formerly_setting(interface.name, interface.direction),
                    command=_close_command(interface, tally.kind),
                ),
            )
            for tally in interface.tallies
        ]

    def _unchecked_task(self, standing: Standing) -> Task | None:
        """The gravest reason why not everything was seen."""
        interface = standing.interface
        say = self.language.say
        owner = self.config.rule(Rule, AlertRule.SOURCE_FAILED, interface).owner
        task = partial(Task, rank=Rank.UNCHECKED, interface=interface, owner=owner)

        errors = [source.errors[0] for source in standing.sources if source.state is SourceState.FAILED]
        if errors:
            own = [view for view in standing.alerts if view.alert.rule is AlertRule.SOURCE_FAILED]
            due = next((view.alert.due for view in own), None)
            task = partial(task, acknowledged=_acknowledged([view for view in own if not view.alert.subject]))
            what = say("A source failed, so nothing was checked")
            return task(
                what=what, anchor="sources", due=due, notes=list(dict.fromkeys(map(self.language.reason, errors)))
            )
        if standing.state is None:
            return task(what=say("It has never been checked"), anchor="sources")
        if not self.wanted.last_day and standing.state.clock < day_end(self.focus, self.config.zone):
            return task(
                what=say("It has not been checked since {at}", at=as_datetime(standing.state.clock)), anchor="sources"
            )
        if self._awaits_a_run(interface):
            what = say("Some records must be checked again. The next run does that")
            return task(what=what, anchor="when", way_out=say("To check them now: `recon run`"))
        if any(map(standing.has, UNSEEN)):
            return None  # those have a task of their own, and explain the incomplete days
        count = days.incomplete_days(self.ledger, interface.id, self.wanted)
        if not count:
            return None
        what = self.language.plural(
            "{count} day is incomplete: run again", "{count} days are incomplete: run again", count=count
        )
        return task(what=what, anchor="when")

    def _awaits_a_run(self, interface: Interface) -> bool:
        """A decision may change verdicts that only a run can give."""
        if days.has_stale_days(self.ledger, interface.id, self.wanted):
            return True
        is_ranged = self.wanted.first_day or self.wanted.last_day
        return not is_ranged and decisions.await_a_run(self.ledger, interface.id, interface.name)


def _close_command(interface: Interface | Unconfigured, kind: Kind, *more: str) -> str:
    options = "--interface", interface.name, "--direction", interface.direction, "--kind", kind, *more
    return f'recon close {shlex.join(options)} --reason "…"'


def _is_about_whole_queue(view: AlertView) -> bool:
    return view.alert.rule in QUEUE_RULES and not view.alert.subject


def _alerts_about(standing: Standing, tally: KindTally) -> list[AlertView]:
    """Those of its days, or the one about unreadable lines or gaps."""
    if tally.kind in UNSEEN:
        subject = GAPS if tally.kind is Kind.GAP else LINES
        return [
            each
            for each in standing.alerts
            if (each.alert.rule, each.alert.subject) == (AlertRule.SOURCE_FAILED, subject)
        ]
    daily = [view for view in standing.alerts if view.alert.rule is AlertRule.DAILY_DIFFERENCE]
    first, last = str(tally.first_day), str(tally.last_day)
    return [view for view in daily if first <= view.alert.subject <= last]


def _acknowledged(views: list[AlertView]) -> list[AlertView]:
    """Only the one that was acknowledged last."""
    done = [view for view in views if view.alert.acknowledged_at]
    return sorted(done, key=lambda view: view.alert.acknowledged_at or 0)[-1:]
