"""Sends due retries and asks about accepted messages. Every attempt is recorded before it is made."""

from collections.abc import Sequence
from dataclasses import replace

import httpx
import sqlalchemy as sa

from recon.ledger import resends
from recon.model.clock import now
from recon.model.message import AdvisedMessage, Answer, Poll, QueuedMessage
from recon.model.run import Say
from recon.model.vocabulary import Action, Exit
from recon.retry.queue import circumstances
from recon.retry.receiver import Receiver, ask_status, client_for, poll_result, send_again
from recon.retry.rules import next_step
from recon.support.safe_text import without_secrets

_MOST_SILENCES = 3  # in a row; a receiver that is down must not use up every message's retries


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
    attempt_id = resends.begin_attempt(ledger, message, run, now())
    ledger.commit()
    answer = send_again(client, receiver, message)
    error = None if answer.is_success else without_secrets(answer.text)
    resends.finish_attempt(ledger, attempt_id, answer.code, answer.retry_after, error)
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
    resends.add_poll(ledger, poll)
    ledger.commit()
    caveat = "; it stays in the queue until it is booked" if result == "done" else ""
    say(f"polled {message.shown_key}: {result} ({answer.code or answer.text}){caveat}")
    return answer
