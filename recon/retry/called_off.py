"""Which queued messages a person has closed, under whatever id they had then."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import decisions, interfaces, queue
from recon.model.decision import ClosedMessage
from recon.model.keys import logged_key, members_of
from recon.model.queue import MessageFilter, QueuedMessage
from recon.model.vocabulary import Cause, Match


def mark_called_off(ledger: sa.Connection, config: Config, interface: Interface) -> None:
    """Sets `called_off` on those that could otherwise be retried."""
    state = interfaces.state_of(ledger, interface.id)
    if state is None or state.complete_clock is None:
        return
    since = state.complete_clock - interface.retry.give_up_after
    # Renaming an interface starts a new history, so those that are no longer configured count too.
    others = [each.id for each in config.interface if each.id != interface.id]
    wanted = MessageFilter(since=since, causes=[Cause.UNKNOWN])
    has_any = list(queue.messages_of(ledger, interface.id, replace(wanted, limit=1)))
    closed = decisions.closed_messages(ledger, others, since) if has_any else []
    ids = []
    if closed:
        messages = list(queue.messages_of(ledger, interface.id, wanted))
        present = queue.attempts_by_beginning(ledger, interface.id, min(each.first_at for each in closed))
        gone = [each for each in closed if present.get((logged_key(each.key), each.first_at), 0) < each.attempts]
        ids = [*_by_key(interface, messages, closed), *_by_time(messages, gone)]
    queue.set_called_off(ledger, interface.id, ids)


def _by_key(interface: Interface, messages: Sequence[QueuedMessage], closed: Sequence[ClosedMessage]) -> Iterator[str]:
    """No key rule changes the key as the sender wrote it."""
    named = defaultdict(list)
    for each in closed:
        for key in {*map(logged_key, members_of(each.key)), each.wire_key}:
            named[key].append(each)
    for message in messages:
        namesakes = [*named[logged_key(message.key)], *named[message.receivers_key]]
        if not all(_is_another(interface, message, each) for each in namesakes):
            yield message.id


def _is_another(interface: Interface, message: QueuedMessage, closed: ClosedMessage) -> bool:
    """Although it has the same key."""
    if message.first_at <= closed.last_at and closed.first_at <= message.last_at:
        return False
    if closed.interface_id != interface.id:
        return True
    if interface.match is Match.LATEST:
        return not _has_content_of(message, closed)
    reuse_after = interface.key_reuse_after
    return reuse_after is not None and abs(message.first_at - closed.first_at) >= reuse_after


def _by_time(messages: Sequence[QueuedMessage], gone: Sequence[ClosedMessage]) -> Iterator[str]:
    """What is gone from the queue may be back under any key, as when another column has become the key."""
    gone = sorted(gone, key=lambda each: each.first_at)
    reach = list(accumulate((each.last_at for each in gone), max))
    for message in messages:
        first = bisect_right(reach, message.first_at - 1)
        last = bisect_right(gone, message.last_at, key=lambda each: each.first_at)
        if any(each.last_at >= message.first_at and _has_content_of(message, each) for each in gone[first:last]):
            yield message.id


def _has_content_of(message: QueuedMessage, closed: ClosedMessage) -> bool:
    if message.payload_hash and closed.payload_hash:
        return message.payload_hash == closed.payload_hash
    return message.value == closed.value or None in (message.value, closed.value)
