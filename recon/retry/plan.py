"""Which retries and polls are due now. Nothing here sends or writes."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import metrics, resends, sources
from recon.model.clock import rfc3339, whole_seconds
from recon.model.finding import Finding
from recon.model.message import AdvisedMessage, MessageFilter
from recon.model.vocabulary import Action, Cause, Exit, Match, Side, SourceState
from recon.retry.queue import advised_messages
from recon.retry.receiver import BODILESS_METHODS, Receiver
from recon.retry.rules import method_of

_MAY_BE_DUE = MessageFilter(causes=(Cause.UNKNOWN, Cause.ACCEPTED))


@dataclass(frozen=True)
class Plan:
    due: Sequence[AdvisedMessage]
    remarks: Sequence[str]  # on what is left out, and why
    status: Exit


def plan_for(ledger: sa.Connection, config: Config, receiver: Receiver, clock: int) -> Plan:
    interface = receiver.interface
    if obstacle := _obstacle(ledger, interface):
        return Plan([], [f"left alone: {obstacle}"], Exit.INCOMPLETE)
    # Renaming an interface starts a new history, which must not send what a person has called off.
    called_off = resends.called_off_outside(ledger, [each.id for each in config.interface])
    sent_gaps = [gap for gap in metrics.open_gaps(ledger, interface.id) if gap.side is Side.SENT]
    due, later, remarks = [], [], []
    status = Exit.CLEAN
    for advised in advised_messages(ledger, interface, _MAY_BE_DUE, clock):
        message, step = advised.message, advised.step
        if not _takes(receiver, step.action):
            continue
        if step.not_before and step.not_before > clock:
            later.append(step.not_before)
        elif step.action is Action.RETRY and (message.key, message.first_at) in called_off:
            remarks.append(f"{message.shown_key} is not sent: it was closed in an interface that is now unconfigured")
        elif _may_be_sent_already(interface, advised, sent_gaps):
            remarks.append(f"{message.shown_key} is not sent: a gap in the sent log may hide a later attempt")
            status = Exit.INCOMPLETE
        elif column := _empty_column(interface, advised):
            remarks.append(f"{message.shown_key} is not sent: its `{column}` is empty")
            status = Exit.INCOMPLETE
        else:
            due.append(advised)
    if later:
        remarks.append(f"{len(later)} not due yet, the first at {rfc3339(whole_seconds(min(later)), config.zone)}")
    return Plan(due, remarks, status)


def described(advised: AdvisedMessage) -> str:
    message = advised.message
    if advised.step.action is Action.POLL:
        return f"would poll {message.shown_key}"
    return f"would resend {message.shown_key} (attempt {message.attempts + 1}). {advised.step.advice}"


def _obstacle(ledger: sa.Connection, interface: Interface) -> str | None:
    """What recon has not seen may be the very booking."""
    if any(source.state is SourceState.FAILED for source in sources.statuses(ledger, interface.id)):
        return "a source has failed"
    if metrics.has_open_unreadable(ledger, interface.id):
        return "an unreadable line is open"
    return None


def _may_be_sent_already(interface: Interface, advised: AdvisedMessage, sent_gaps: Sequence[Finding]) -> bool:
    """That matters unless the receiver takes a repeated call as one. A newer state would be overwritten even then."""
    is_harmless = interface.retry.idempotent and interface.match is not Match.LATEST
    if advised.step.action is not Action.RETRY or is_harmless:
        return False
    return any(gap.last_day >= advised.message.day for gap in sent_gaps)


def _takes(receiver: Receiver, action: Action) -> bool:
    if action is Action.RETRY:
        return receiver.url is not None
    return action is Action.POLL and receiver.status_url is not None


def _empty_column(interface: Interface, advised: AdvisedMessage) -> str | None:
    """The name of one that the call needs."""
    message = advised.message
    needs_body = advised.step.action is Action.RETRY and method_of(message, interface.retry) not in BODILESS_METHODS
    if needs_body and not message.payload:
        return "payload"
    if interface.maps(Side.SENT, "idempotency_key") and not message.wire_key:
        return "idempotency_key"
    return None
