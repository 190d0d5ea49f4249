"""Gathers what the alert rules look at, and raises and resolves an interface's alerts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo

import numpy as np
import sqlalchemy as sa

from recon.alerts import rules
from recon.alerts.messages import with_error_type
from recon.config import actions
from recon.config.actions import Rule
from recon.config.settings import Config, Interface
from recon.ledger import alerts, catalog, days, findings, interfaces, queue
from recon.ledger.findings import OpenCount
from recon.ledger.queue import TimedGroup
from recon.model.alert import Alert
from recon.model.clock import HOUR, ONE_DAY, day_of, day_start, whole_seconds
from recon.model.day import DayRow
from recon.model.incident import CountedIncident
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.vocabulary import QUEUED, UNSEEN, AlertRule, AlertState, DayStatus, Kind

LINES = "lines"  # a subject of its own, so that a failure on top of unreadable lines is still announced
GAPS = "gaps"
QUEUE_RULES = (AlertRule.QUEUE_GROWTH, AlertRule.OLDEST_OPEN, AlertRule.RETRIES_EXHAUSTED)


def tells_of(alert: Alert, incident: CountedIncident) -> bool:
    """An alert may tell of several incidents, and an incident may have several alerts."""
    if incident.kind in UNSEEN:
        subject = GAPS if incident.kind is Kind.GAP else LINES
        return (alert.rule, alert.subject) == (AlertRule.SOURCE_FAILED, subject)
    if alert.rule in QUEUE_RULES:
        return incident.kind in QUEUED
    days = {str(day) for tally in incident.tallies for day in tally.per_day}
    return alert.rule is AlertRule.DAILY_DIFFERENCE and alert.subject in days


@dataclass(frozen=True)
class Firing:
    """A rule has found something."""

    rule: AlertRule
    subject: str  # as in Alert
    settings: Rule
    wording: Message


@dataclass(frozen=True)
class Observation:
    """What a run has seen of one interface, beyond what it has stored."""

    clock: int
    first_day: date  # with `last_day`: the days that it covered
    last_day: date
    open_counts: Sequence[OpenCount]  # of all days
    queue: Sequence[TimedGroup]
    ranged: bool  # it was asked for certain days only, so the others may be out of date
    failed_sources: Sequence[str]  # such as "sent" or "booked erp"
    booked_known_until: int  # a periodic export says nothing about the time since it was written
    backlog: Sequence[int]  # messages answered with 2xx and not yet booked, at each of `backlog_marks`


@dataclass(frozen=True)
class _Day:
    row: DayRow
    open_findings: int

    @property
    def undecided(self) -> bool:
        """An unreadable line or a gap may hide what the day's alert is about."""
        return self.row.status is DayStatus.INCOMPLETE and bool(self.row.withheld_keys or self.open_findings)


def backlog_marks(config: Config, interface: Interface, booked_known_until: int, last_sent: int | None) -> list[int]:
    """The instants at which the receiver's backlog must be counted. None where the rule cannot fire."""
    rule = config.rule(actions.ReceiverBacklog, AlertRule.RECEIVER_BACKLOG, interface)
    if not rule.enabled:
        return []
    if last_sent is None or last_sent <= booked_known_until - HOUR:
        return []  # it cannot have grown in the last hour
    span = rule.hours * HOUR
    if config.work_time(interface).before(booked_known_until, span) < booked_known_until - span - HOUR:
        return []  # outside its hours the receiver books nothing
    return [booked_known_until - hours * HOUR for hours in range(rule.hours, -1, -1)]


def update_alerts(ledger: sa.Connection, config: Config, interface: Interface, observation: Observation) -> list[Alert]:
    """Returns the open alerts that concern the days covered."""
    stored = alerts.alerts_of(ledger, interface.id)
    covered = _covered_days(ledger, interface, observation.open_counts, observation.first_day, observation.last_day)
    earlier = defaultdict(list)
    for alert in stored:
        earlier[alert.rule, alert.subject].append(alert)
    firing = [
        _raised(each, interface.id, earlier[each.rule, each.subject], observation.clock, config.zone)
        for each in _firings(ledger, config, interface, observation, covered)
    ]

    firing_ids = {alert.id for alert in firing}
    silent = [alert for alert in stored if alert.state is AlertState.OPEN and alert.id not in firing_ids]
    undecided_days = {day.row.day.isoformat() for day in covered if day.undecided}
    kept, ended = [], []
    for alert in silent:
        if not _is_covered(alert, observation):
            continue
        # Silence resolves an alert only if the run could have seen its cause.
        if observation.failed_sources or (alert.rule is AlertRule.DAILY_DIFFERENCE and alert.subject in undecided_days):
            kept.append(alert)
        else:
            ended.append(_resolved(alert, observation.clock))
    changed = [alert for alert in firing if alert not in earlier[alert.rule, alert.subject]]
    alerts.save(ledger, changed + ended)
    # Within a range, an unreadable line or a gap shows in its day's status.
    return [alert for alert in firing + kept if not (observation.ranged and alert.subject in (LINES, GAPS))]


def follow_decision(ledger: sa.Connection, config: Config, interface: Interface, at: int, reopened: bool) -> None:
    """Brings the alerts about findings and the queue up to date, without a run. Only reopening raises new ones.

    The rules see the time of the last run, since nothing later is known.
    """
    state = interfaces.state_of(ledger, interface.id)
    stored = alerts.alerts_of(ledger, interface.id)
    silent = {(each.rule, each.subject): each for each in stored if _follows_decisions(each)}
    if state is None or not (silent or reopened):
        return
    failed = catalog.has_failed_source(ledger, interface.id)
    firings, undecided_days = _of_open_work(ledger, config, interface, state.clock)
    changed = []
    for firing in firings:
        if silent.pop((firing.rule, firing.subject), None) or (reopened and not failed):
            earlier = [each for each in stored if (each.rule, each.subject) == (firing.rule, firing.subject)]
            changed.append(_raised(firing, interface.id, earlier, at, config.zone))
    for alert in silent.values():
        if not (alert.rule is AlertRule.DAILY_DIFFERENCE and alert.subject in undecided_days):
            changed.append(_resolved(alert, at))
    alerts.save(ledger, changed)


def resolve_unconfigured(ledger: sa.Connection, config: Config, with_findings: Sequence[str], clock: int) -> None:
    """The alerts of an interface that has left the settings end with its last open finding."""
    alerts.resolve_outside(
        ledger, [*with_findings, *(interface.id for interface in config.interface)], whole_seconds(clock)
    )


def _of_open_work(
    ledger: sa.Connection, config: Config, interface: Interface, clock: int
) -> tuple[list[Firing], set[str]]:
    """What the open findings and the queue alone make fire, and the days whose silence proves nothing."""
    every_day = _covered_days(ledger, interface, findings.open_counts(ledger, interface.id), date.min, date.max)
    firings = [
        *_of_source_findings(ledger, config, interface),
        *_of_days(config, interface, every_day),
        *_of_queue(config, interface, queue.timed_groups_of(ledger, interface.id), clock),
    ]
    return firings, {day.row.day.isoformat() for day in every_day if day.undecided}


def _raised(firing: Firing, interface_id: str, earlier: Sequence[Alert], clock: int, zone: tzinfo) -> Alert:
    """`earlier` are the stored alerts of the same rule and subject. One that is still open carries on."""
    still_open = next((alert for alert in earlier if alert.state is AlertState.OPEN), None)
    # The day keeps a new ledger's alerts apart from those that an old one has delivered.
    new_id = stable_id(interface_id, firing.rule, firing.subject, len(earlier), day_of(clock, zone))
    raised_at = still_open.raised_at if still_open else whole_seconds(clock)
    deadline = firing.settings.deadline
    return Alert(
        id=still_open.id if still_open else new_id,
        interface_id=interface_id,
        rule=firing.rule,
        subject=firing.subject,
        summary=with_error_type(firing.wording.in_english(zone), firing.wording),
        wording=firing.wording,
        owner=firing.settings.owner,
        deputy=firing.settings.deputy,
        raised_at=raised_at,
        due=None if deadline is None else raised_at + deadline,
        acknowledged_by=still_open.acknowledged_by if still_open else None,
        acknowledged_at=still_open.acknowledged_at if still_open else None,
    )


def _resolved(alert: Alert, clock: int) -> Alert:
    return replace(alert, state=AlertState.RESOLVED, resolved_at=whole_seconds(clock))


def _is_covered(alert: Alert, observation: Observation) -> bool:
    if not observation.ranged:
        return True
    if alert.rule is AlertRule.DAILY_DIFFERENCE:
        return observation.first_day <= date.fromisoformat(alert.subject) <= observation.last_day
    return alert.rule is AlertRule.SOURCE_FAILED


def _covered_days(
    ledger: sa.Connection, interface: Interface, counts: Sequence[OpenCount], first: date, last: date
) -> list[_Day]:
    about_keys: Counter[date] = Counter()
    for each in counts:
        if each.kind not in UNSEEN:
            about_keys[each.day] += each.count
    return [_Day(row, about_keys[row.day]) for row in days.rows_of(ledger, interface.id, first, last)]


def _firings(
    ledger: sa.Connection, config: Config, interface: Interface, observation: Observation, covered: Sequence[_Day]
) -> Iterator[Firing]:
    rule = AlertRule.SOURCE_FAILED
    settings = config.rule(actions.Rule, rule, interface)
    if observation.failed_sources:  # then nothing else was judged
        yield from _if_firing(rule, settings, rules.source_failed(observation.failed_sources))
        return
    yield from _of_source_findings(ledger, config, interface)
    yield from _of_days(config, interface, covered)
    if not observation.ranged:  # these need every day to be up to date
        yield from _of_queue(config, interface, observation.queue, observation.clock)
        yield from _of_last_booking(ledger, config, interface, observation.booked_known_until)
        yield from _of_recent_traffic(ledger, config, interface, observation.clock)
        yield from _of_backlog(config, interface, observation.backlog)


def _if_firing(rule: AlertRule, settings: actions.Rule, wording: Message | None, subject: str = "") -> Iterator[Firing]:
    if wording and settings.enabled:
        yield Firing(rule, subject, settings, wording)


def _of_source_findings(ledger: sa.Connection, config: Config, interface: Interface) -> Iterator[Firing]:
    rule = AlertRule.SOURCE_FAILED
    settings = config.rule(actions.Rule, rule, interface)
    lines = alerts.open_unreadable_lines(ledger, interface.id)
    yield from _if_firing(rule, settings, rules.unreadable_lines(lines), LINES)
    yield from _if_firing(rule, settings, rules.gaps(alerts.open_gaps(ledger, interface.id)), GAPS)


def _of_days(config: Config, interface: Interface, covered: Sequence[_Day]) -> Iterator[Firing]:
    rule = AlertRule.DAILY_DIFFERENCE
    settings = config.rule(actions.Counting, rule, interface)
    for day in covered:
        wording = rules.daily_difference(day.row, day.open_findings, settings)
        yield from _if_firing(rule, settings, wording, day.row.day.isoformat())


def _of_queue(config: Config, interface: Interface, queued: Sequence[TimedGroup], clock: int) -> Iterator[Firing]:
    """Messages of a configured error type are watched apart, since other people answer for them."""
    configured = config.errors.keys() | interface.errors.keys()
    groups: dict[str | None, list[TimedGroup]] = defaultdict(list)
    for group in queued:
        groups[group.error_type if group.error_type in configured else None].append(group)
    for error_type, own in groups.items():
        for firing in _of_messages(config, interface, error_type, own, clock):
            yield _naming(firing, error_type) if error_type else firing


def _of_messages(
    config: Config, interface: Interface, error_type: str | None, groups: Sequence[TimedGroup], clock: int
) -> Iterator[Firing]:
    rule = AlertRule.QUEUE_GROWTH
    growth = config.rule(actions.QueueGrowth, rule, interface, error_type)
    entered = np.concatenate([np.fromstring(group.entry_times, np.int64, sep=",") for group in groups])
    yield from _if_firing(rule, growth, rules.queue_growth(entered, growth))

    rule = AlertRule.OLDEST_OPEN
    oldest = config.rule(actions.OldestOpen, rule, interface, error_type)
    first_due = min(groups, key=lambda group: group.due_at)
    yield from _if_firing(rule, oldest, rules.oldest_open(first_due, clock, config.work_time(interface), oldest))

    rule = AlertRule.RETRIES_EXHAUSTED
    exhausted = config.rule(actions.Counting, rule, interface, error_type)
    yield from _if_firing(rule, exhausted, rules.retries_exhausted(groups, interface.retry, exhausted))


def _naming(firing: Firing, error_type: str) -> Firing:
    return replace(firing, subject=error_type, wording=firing.wording.given(error_type=error_type))


def _of_last_booking(ledger: sa.Connection, config: Config, interface: Interface, known_until: int) -> Iterator[Firing]:
    if interface.is_retired(day_of(known_until, config.zone)):
        return
    rule = AlertRule.STALE_SUCCESS
    settings = config.rule(actions.StaleSuccess, rule, interface)
    state = interfaces.state_of(ledger, interface.id)
    since = (state.last_booked or state.first_event) if state else None
    wording = rules.stale_success(since, interface.cadence, known_until, config.work_time(interface), settings)
    yield from _if_firing(rule, settings, wording)


def _of_recent_traffic(ledger: sa.Connection, config: Config, interface: Interface, clock: int) -> Iterator[Firing]:
    """Yesterday and today."""
    yesterday = day_of(clock, config.zone) - ONE_DAY
    since = day_start(yesterday, config.zone)
    details = alerts.details_active_since(ledger, interface.id, since)

    rule = AlertRule.RATE_LIMITED
    settings = config.rule(actions.RateLimited, rule, interface)
    hours = [hour for detail in details.values() for hour in detail.hours if hour.hour >= since]
    yield from _if_firing(rule, settings, rules.rate_limited(hours, settings))

    rule = AlertRule.CLOCK_SKEW
    delays = [delay for day, detail in details.items() if day >= yesterday for delay in detail.delays]
    yield from _if_firing(rule, config.rule(actions.ClockSkew, rule, interface), rules.clock_skew(delays))


def _of_backlog(config: Config, interface: Interface, backlog: Sequence[int]) -> Iterator[Firing]:
    rule = AlertRule.RECEIVER_BACKLOG
    settings = config.rule(actions.ReceiverBacklog, rule, interface)
    yield from _if_firing(rule, settings, rules.receiver_backlog(backlog, settings))


def _follows_decisions(alert: Alert) -> bool:
    """A failed source has no subject, unlike unreadable lines and gaps. Only a run can end it."""
    if alert.state is not AlertState.OPEN:
        return False
    if alert.rule is AlertRule.SOURCE_FAILED:
        return bool(alert.subject)
    return alert.rule in (AlertRule.DAILY_DIFFERENCE, *QUEUE_RULES)
