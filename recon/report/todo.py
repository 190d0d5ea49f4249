"""The to-do list: one entry for each incident, and for whatever else needs a person."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from enum import IntEnum
from functools import partial

from sqlalchemy import Connection

from recon.alerts.watch import QUEUE_RULES, tells_of
from recon.config.actions import Rule
from recon.config.settings import Config, Interface
from recon.ledger import catalog, days, decisions, interfaces
from recon.ledger.alerts import open_gaps
from recon.ledger.tallies import tallies
from recon.model.clock import ONE_DAY, day_end, day_of
from recon.model.incident import HEADLINES, Money, Pattern
from recon.model.message import Message, as_datetime, as_instant
from recon.model.run import Filter
from recon.model.vocabulary import UNSEEN, AlertRule, FindingState, Kind, SourceState
from recon.report.incidents import IncidentView, Responsible
from recon.report.language import Language
from recon.report.shared_files import sharings
from recon.report.standing import AlertView, Standing, Unconfigured, formerly_setting

_MOST_OWNERS = 4
# Their findings and their sources are on the list already.
_COVERED_RULES = (AlertRule.DAILY_DIFFERENCE, AlertRule.SOURCE_FAILED)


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
    incident: IncidentView | None = None
    owner: str | None
    due: int | None = None
    count: int = 0  # of the records that it concerns
    money: Money = field(default_factory=dict)  # at stake
    notes: Sequence[str | Message] = field(default_factory=list)
    way_out: Message | None = None  # of findings that no run will judge again
    further: Sequence[Responsible] = ()  # other owners of some of its records
    acknowledged: list[AlertView] = field(default_factory=list)  # of the alerts that it stands for
    sharers: Sequence["Task"] = ()  # those of the interfaces that get it from one file, if it stands for several

    @property
    def close_command(self) -> str | None:
        return _close_command(self.incident) if self.incident else None


def _worst_first(tasks: list[Task]) -> list[Task]:
    """By money only if there is one currency: recon knows no exchange rates."""
    is_comparable = len({currency for task in tasks for currency in task.money}) == 1

    def order(task: Task) -> tuple[Rank, bool, bool, bool, Decimal, int]:
        money = sum(task.money.values(), Decimal()) if is_comparable else Decimal()
        has_ended = not (task.incident and task.incident.ongoing)
        # A failed source hides more than a gap, and a gap more than any number of unreadable lines.
        return task.rank, task.anchor != "sources", task.anchor != f"kind-{Kind.GAP}", has_ended, -money, -task.count

    return sorted(tasks, key=order)


@dataclass(frozen=True)
class Todo:
    ledger: Connection
    config: Config
    language: Language
    wanted: Filter  # the open findings that the report covers
    focus: date

    def tasks(self, standings: list[Standing], unconfigured: list[Unconfigured]) -> list[Task]:
        tasks = [task for standing in standings for task in self._tasks_of(standing)]
        for kind in UNSEEN:
            tasks = self._one_for_each_file(tasks, [each.interface for each in standings if each.has(kind)], kind)
        tasks += [self.task_of(each, incident) for each in unconfigured for incident in each.incidents]
        return _worst_first(tasks)

    def _one_for_each_file(self, tasks: list[Task], interfaces: list[Interface], kind: Kind) -> list[Task]:
        for sharing in sharings(self.ledger, interfaces, self.wanted, kind):
            of_kind = [task for task in tasks if task.incident and task.incident.kind is kind]
            sharers = [task for task in of_kind if task.interface.id in sharing.interface_ids]
            what = self.language.say(HEADLINES[kind], count=sharing.count)
            note = self.language.say("{count} interfaces read the same file", count=len(sharers))
            shared = replace(sharers[0], what=what, count=sharing.count, notes=[note], sharers=sharers)
            tasks = [task for task in tasks if task not in sharers] + [shared]
        return tasks

    def _tasks_of(self, standing: Standing) -> list[Task]:
        interface = standing.interface
        alerts = [view for view in standing.alerts if view.alert.rule not in _COVERED_RULES]
        # An alert about the whole queue tells of the same outage as the missing messages.
        outage = [view for view in alerts if standing.has(Kind.MISSING) and _is_about_whole_queue(view)]
        waiting = [self._sentence(standing, view) for view in outage if view.alert.rule is AlertRule.OLDEST_OPEN]
        losses = [each for each in standing.incidents if each.kind is Kind.MISSING]
        oldest_loss = min(losses, key=lambda each: each.tally.first_at or 0, default=None)

        tasks = []
        for incident in standing.incidents:
            notes = waiting if incident is oldest_loss else []
            task = self.task_of(interface, incident)
            told = [view for view in standing.alerts if tells_of(view.alert, incident)]
            tasks.append(replace(task, notes=[*task.notes, *notes], acknowledged=_acknowledged(told)))
        unchecked = self._unchecked_task(standing)
        if unchecked:
            tasks.append(unchecked)
        return tasks + [self._alert_task(standing, view) for view in alerts if view not in outage]

    def _alert_task(self, standing: Standing, view: AlertView) -> Task:
        task = Task(
            rank=Rank.ALERT,
            interface=standing.interface,
            what=self._sentence(standing, view),
            anchor="alerts",
            owner=None,
            notes=[view.error_type] if view.error_type else [],
            acknowledged=_acknowledged([view]),
        )
        return _in_hands_of(task, view.responsible)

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

    def task_of(self, interface: Interface | Unconfigured, incident: IncidentView) -> Task:
        tally = incident.tally
        hides_losses = tally.kind in UNSEEN and isinstance(interface, Interface)
        task = Task(
            rank=Rank.UNCHECKED if hides_losses else Rank.FINDINGS,
            interface=interface,
            what=self.language.say(incident.headline),
            anchor=f"kind-{tally.kind}",
            incident=incident,
            owner=None,
            count=tally.records,
            money=tally.money,
            notes=self._notes(incident),
            way_out=self._way_out(interface, incident) if incident.state is FindingState.OPEN else None,
        )
        return _in_hands_of(task, incident.responsible)

    def _notes(self, incident: IncidentView) -> list[str]:
        tally, picture, say = incident.tally, incident.picture, self.language.say
        ends = sorted({day for day in (tally.first_day, tally.last_day) if day})
        notes = [" – ".join(map(self.language.day, ends))] if ends else []
        if incident.pattern is Pattern.NONE and tally.could_share_a_cause:
            notes.append(say("recon sees nothing that they have in common"))
        pictured = picture.shares[0].hit if picture.shares else sum(picture.timeline.hit if picture.timeline else ())
        if pictured > tally.findings and incident.state is FindingState.OPEN:
            notes.append(say("The cause and its picture also count records that are no longer open here"))
        return notes

    def _way_out(self, interface: Interface | Unconfigured, incident: IncidentView) -> Message | None:
        if isinstance(interface, Unconfigured):
            return Message(
                "This interface is no longer configured. If it was renamed, give its successor `{setting}`."
                " Otherwise: `{command}`",
                setting=formerly_setting(interface.name, interface.direction),
                command=_close_command(incident),
            )
        if interface.start is None:
            return None
        last_day = min(interface.start - ONE_DAY, self.wanted.last_day or date.max)
        early = tallies(self.ledger, interface.id, replace(self.wanted, incident=incident.id, last_day=last_day))
        if not early:
            return None
        return Message.plural(
            "{count} is from before `start`. Move `start` back to check it, or close it: `{command}`",
            "{count} are from before `start`. Move `start` back to check them, or close them: `{command}`",
            count=early[0].records,
            command=_close_command(incident, "--to", str(last_day)),
        )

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
            return task(what=what, anchor="sources", due=due, notes=list(dict.fromkeys(errors)))
        if standing.state is None:
            return task(what=say("It has never been checked"), anchor="sources")
        if not self.wanted.last_day and standing.state.clock < day_end(self.focus, self.config.zone):
            return task(
                what=say("It has not been checked since {at}", at=as_datetime(standing.state.clock)), anchor="sources"
            )
        if _awaits_a_run(self.ledger, interface, self.wanted):
            what = say("Some records must be checked again. The next run does that")
            return task(what=what, anchor="when", way_out=Message("To check them now: `recon run`"))
        if any(map(standing.has, UNSEEN)):
            return None  # those have a task of their own, and explain the incomplete days
        count = days.incomplete_days(self.ledger, interface.id, self.wanted)
        if not count:
            return None
        what = self.language.plural(
            "{count} day is incomplete: run again", "{count} days are incomplete: run again", count=count
        )
        return task(what=what, anchor="when")


def is_unchecked(ledger: Connection, interface: Interface) -> bool:
    """On any day. The last run's status does not tell: it may have left the interface out, and decisions followed."""
    return bool(
        interfaces.state_of(ledger, interface.id) is None
        or catalog.has_failed_source(ledger, interface.id)
        or days.incomplete_days(ledger, interface.id, Filter())
        or _awaits_a_run(ledger, interface, Filter())
        or open_gaps(ledger, interface.id)
    )


def _awaits_a_run(ledger: Connection, interface: Interface, wanted: Filter) -> bool:
    """A decision may change verdicts that only a run can give."""
    if days.has_stale_days(ledger, interface.id, wanted):
        return True
    is_ranged = wanted.first_day or wanted.last_day
    return not is_ranged and decisions.await_a_run(ledger, interface.id, interface.name)


def _in_hands_of(task: Task, responsible: Sequence[Responsible]) -> Task:
    first, *further = responsible
    return replace(task, owner=first.owner, due=first.due, further=further[:_MOST_OWNERS])


def _close_command(incident: IncidentView, *more: str) -> str:
    return " ".join(["recon close --incident", incident.id, *more, '--reason "…"'])


def _is_about_whole_queue(view: AlertView) -> bool:
    return view.alert.rule in QUEUE_RULES and not view.alert.subject


def _acknowledged(views: list[AlertView]) -> list[AlertView]:
    """Only the one that was acknowledged last."""
    done = [view for view in views if view.alert.acknowledged_at]
    return sorted(done, key=lambda view: view.alert.acknowledged_at or 0)[-1:]
