"""The stored queue, with what to do about each message."""

from collections.abc import Iterator
from dataclasses import replace

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger import alerts, decisions, interfaces, queue
from recon.model.message import Message
from recon.model.queue import WHOLE_QUEUE, AdvisedMessage, MessageFilter, QueuedMessage, Step
from recon.model.vocabulary import Action, Cause, Side
from recon.retry.rules import Circumstances, next_step

NO_STATUS_ADVICE = Message("Still not booked or paid: ask the other side what became of it before you send it again.")


def circumstances(ledger: sa.Connection, interface: Interface, clock: int) -> Circumstances:
    disproved = queue.repeat_booked_twice(ledger, interface.id) is not None
    gaps = [gap.first_day for gap in alerts.open_gaps(ledger, interface.id) if gap.side is Side.SENT]
    return Circumstances(interface.retry, clock, disproved, min(gaps, default=None))


def advised_messages(
    ledger: sa.Connection, interface: Interface, wanted: MessageFilter = WHOLE_QUEUE, clock: int | None = None
) -> Iterator[AdvisedMessage]:
    """The oldest first. Without a `clock`, the advice is as of the last run that saw every source."""
    state = interfaces.state_of(ledger, interface.id)
    if state is None or state.complete_clock is None:
        return  # only such a run fills the queue
    known = circumstances(ledger, interface, clock or state.complete_clock)
    last_polls = queue.last_polls(ledger, interface.id)
    confirmations = decisions.confirmations_of(ledger, interface.id)
    confirmed_attempts = {(each.subject, each.attempts, each.last_at) for each in confirmations}
    for message in queue.messages_of(ledger, interface.id, wanted):
        last_poll = last_polls.get(message.id)
        if last_poll and message.state_key and last_poll.at < message.first_at:
            last_poll = None  # it asked about an earlier state
        # A later attempt voids a confirmation.
        confirmed = (message.id, message.attempts, message.last_at) in confirmed_attempts
        step = _true_to_the_log(next_step(message, known, confirmed, last_poll), message)
        yield AdvisedMessage(message, step, last_poll, confirmed)


def _true_to_the_log(step: Step, message: QueuedMessage) -> Step:
    """An attempt without a status is treated like a success, but nobody saw one."""
    is_silent_loss = message.cause is Cause.SILENT_LOSS and step.action is Action.INVESTIGATE
    has_status = bool(message.status) or message.code is not None
    return replace(step, advice=NO_STATUS_ADVICE) if is_silent_loss and not has_status else step
