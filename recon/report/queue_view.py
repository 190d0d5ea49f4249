"""The queue by what to do about it, with samples. Counts are always complete."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from recon.config.settings import Config, Interface
from recon.ledger import days, queue
from recon.model.day import BookedAnyway
from recon.model.keys import shown_key
from recon.model.queue import AdvisedMessage, MessageFilter, Poll, QueuedMessage, Step
from recon.model.vocabulary import Action, Cause
from recon.report.incidents import responsible_for_queued
from recon.report.standing import Standing
from recon.retry.queue import advised_messages
from recon.retry.rules import STEPS
from recon.support.text import redacted

_SAMPLES = 60
_FEWEST_SAMPLES = 5  # of each interface
_MOST_GROUPS = 20  # of each interface


@dataclass(frozen=True, kw_only=True)
class GroupView:
    """An interface's messages with the same cause, error type and action."""

    interface: Interface
    cause: Cause
    error_type: str | None
    action: Action
    count: int
    owner: str | None
    due: int | None


@dataclass(frozen=True)
class MessageView:
    message: QueuedMessage  # redacted
    key: str | None  # as people see it
    step: Step
    last_poll: Poll | None


@dataclass(frozen=True)
class QueueView:
    groups: list[GroupView]
    samples: list[MessageView]  # each interface's oldest
    booked_twice: list[tuple[Interface, str | None]]  # a repeated key that shows why no retry is safe there


@dataclass(frozen=True)
class BookedAnywayView:
    count: int
    samples: list[tuple[Interface, BookedAnyway]]  # the newest


def queue_view(ledger: Connection, config: Config, standings: list[Standing]) -> QueueView:
    oldest = MessageFilter(limit=max(_SAMPLES // len(standings), _FEWEST_SAMPLES))
    groups: list[GroupView] = []
    samples: list[MessageView] = []
    booked_twice = []
    for standing in standings:
        if not standing.queue:
            continue
        interface = standing.interface
        groups += _groups(ledger, config, standing)
        samples += [_message_view(interface, each) for each in advised_messages(ledger, interface, oldest)]
        key = queue.repeat_booked_twice(ledger, interface.id)
        if key:
            booked_twice.append((interface, shown_key(key)))
    return QueueView(groups, samples, booked_twice)


def booked_anyway(ledger: Connection, interfaces: list[Interface], first: date, last: date) -> BookedAnywayView:
    count = 0
    samples = []
    for interface in interfaces:
        for of_one_day in days.booked_anyway(ledger, interface.id, first, last):
            count += of_one_day[0].total
            samples += [(interface, message) for message in of_one_day]
    return BookedAnywayView(count, sorted(samples, key=lambda sample: -sample[1].last_at)[:_SAMPLES])


def _groups(ledger: Connection, config: Config, standing: Standing) -> list[GroupView]:
    interface = standing.interface
    views = []
    for (cause, error_type, action), count in _count_by_action(ledger, standing).most_common(_MOST_GROUPS):
        alike = [group for group in standing.queue if group.error_type == error_type]
        (duty,) = responsible_for_queued(config, interface, alike)
        view = GroupView(
            interface=interface,
            cause=cause,
            error_type=redacted(error_type, interface.redact),
            action=action,
            count=count,
            owner=duty.owner,
            due=duty.due,
        )
        views.append(view)
    return views


def _count_by_action(ledger: Connection, standing: Standing) -> Counter[tuple[Cause, str | None, Action]]:
    counts: Counter[tuple[Cause, str | None, Action]] = Counter()
    for group in standing.queue:
        if group.cause is not Cause.UNKNOWN:
            action = Action.DECIDE if group.varied else STEPS[group.cause][0]
            counts[group.cause, group.error_type, action] += group.messages
    if all(group.cause is not Cause.UNKNOWN for group in standing.queue):
        return counts
    # Only here does the action depend on the single message.
    for each in advised_messages(ledger, standing.interface, MessageFilter(causes=[Cause.UNKNOWN])):
        counts[Cause.UNKNOWN, each.message.error_type, each.step.action] += 1
    return counts


def _message_view(interface: Interface, advised: AdvisedMessage) -> MessageView:
    message = advised.message
    error = redacted(message.error, interface.redact)
    payload = redacted(message.payload, interface.redact)
    return MessageView(
        replace(message, error=error, payload=payload), shown_key(message.key), advised.step, advised.last_poll
    )
