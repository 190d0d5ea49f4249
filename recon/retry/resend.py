"""Sends due retries and asks about accepted messages. Every attempt is recorded before it is made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import httpx
import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import alerts, catalog, queue
from recon.model.clock import minute_text, now
from recon.model.finding import Finding
from recon.model.queue import AdvisedMessage, Answer, MessageFilter, Poll, QueuedMessage
from recon.model.run import Say
from recon.model.vocabulary import Action, Cause, Exit, Match, Side
from recon.retry.queue import advised_messages, circumstances
from recon.retry.receiver import BODILESS_METHODS, Receiver, ask_status, client_for, poll_result, send_again
from recon.retry.rules import method_of, next_step
from recon.support.text import without_secrets

_MAY_BE_DUE = MessageFilter(causes=(Cause.UNKNOWN, Cause.ACCEPTED))

_MOST_SILENCES = 3  # in a row; a receiver that is down must not use up every message's retries


@dataclass(frozen=True)
class Plan:
    due: Sequence[AdvisedMessage]
    remarks: Sequence[str]  # on what is left out, and why
    status: Exit


def plan_for(ledger: sa.Connection, config: Config, receiver: Receiver, clock: int) -> Plan:
    """Which retries and polls are due now. It neither sends nor writes."""
    interface = receiver.interface
    if obstacle := _obstacle(ledger, interface):
        return Plan([], [f"left alone: {obstacle}"], Exit.INCOMPLETE)
    sent_gaps = [gap for gap in alerts.open_gaps(ledger, interface.id) if gap.side is Side.SENT]
    due, later, remarks = [], [], []
    status = Exit.CLEAN
    for advised in advised_messages(ledger, interface, _MAY_BE_DUE, clock):
        message, step = advised.message, advised.step
        if message.called_off:
            remarks.append(f"{message.shown_key} is not sent: it was closed by a person before")
        if not _takes(receiver, step.action):
            continue
        if step.not_before and step.not_before > clock:
            later.append(step.not_before)
        elif _may_be_sent_already(interface, advised, sent_gaps):
            remarks.append(f"{message.shown_key} is not sent: a gap in the sent log may hide a later attempt")
            status = Exit.INCOMPLETE
        elif column := _empty_column(interface, advised):
            remarks.append(f"{message.shown_key} is not sent: its `{column}` is empty")
            status = Exit.INCOMPLETE
        else:
            due.append(advised)
    if later:
        remarks.append(f"{len(later)} not due yet, the first at {minute_text(min(later), config.zone)}")
    return Plan(due, remarks, status)


def described(advised: AdvisedMessage) -> str:
    message = advised.message
    if advised.step.action is Action.POLL:
        return f"would poll {message.shown_key}"
    return f"would resend {message.shown_key} (attempt {message.attempts + 1}). {advised.step.advice}"


def _obstacle(ledger: sa.Connection, interface: Interface) -> str | None:
    """What recon has not seen may be the very booking."""
    if catalog.has_failed_source(ledger, interface.id):
        return "a source has failed"
    if alerts.has_open_unreadable(ledger, interface.id):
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


def carry_out(ledger: sa.Connection, run: int, receiver: Receiver, due: Sequence[AdvisedMessage], say: Say) -> Exit:
    known = circumstances(ledger, receiver.interface, now())
    status = Exit.CLEAN
    silences = 0
    with client_for(receiver) as client:
        for done, advised in enumerate(due, 1):
            message = advised.message
            # A proof can run out while earlier messages are sent.
            step = next_step(message, replace(known, clock=now()), advised.confirmed, advised.last_poll)
            if step.action is not advised.step.action:
                say(f"{message.shown_key} is not sent. {step.advice}")
                continue
            call = _resend if step.action is Action.RETRY else _poll
            answer = call(ledger, run, client, receiver, message, say)
            if answer.code:
                silences = 0
            else:
                silences += 1
                status = Exit.INCOMPLETE
            reason = _reason_to_stop(answer, silences)
            if reason and done < len(due):
                say(f"the receiver {reason}; {len(due) - done} more wait for the next call")
                break
    return status


def _reason_to_stop(answer: Answer, silences: int) -> str | None:
    if answer.code == httpx.codes.TOO_MANY_REQUESTS:
        return "asks to slow down"
    return "does not answer" if silences >= _MOST_SILENCES else None


def _resend(
    ledger: sa.Connection, run: int, client: httpx.Client, receiver: Receiver, message: QueuedMessage, say: Say
) -> Answer:
    attempt_id = queue.begin_attempt(ledger, message, run, now())
    ledger.commit()
    answer = send_again(client, receiver, message)
    error = None if answer.is_success else without_secrets(answer.text)
    queue.finish_attempt(ledger, attempt_id, answer.code, answer.retry_after, error)
    ledger.commit()
    say(f"resent {message.shown_key} (attempt {message.attempts + 1}): {answer.code or 'no answer: ' + answer.text}")
    return answer


def _poll(
    ledger: sa.Connection, run: int, client: httpx.Client, receiver: Receiver, message: QueuedMessage, say: Say
) -> Answer:
    answer = ask_status(client, receiver, message)
    result = poll_result(answer, receiver.settings)
    poll = Poll(
        message_id=message.id, run=run, at=now(), code=answer.code, result=result, retry_after=answer.retry_after
    )
    queue.add_poll(ledger, poll)
    ledger.commit()
    caveat = "; it stays in the queue until it is booked" if result == "done" else ""
    say(f"polled {message.shown_key}: {result} ({answer.code or answer.text}){caveat}")
    return answer
