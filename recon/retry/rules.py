"""The retry rules, as pure functions. docs/morning.md says the same in words.

Those that read the parts of an HTTP answer never raise, whatever a partner sends.
"""

import json
import re
from dataclasses import dataclass
from datetime import UTC, date
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from typing import NamedTuple

from recon.config.actions import Retry
from recon.model.clock import DAY, SECOND, instant_of
from recon.model.message import Message
from recon.model.queue import Poll, QueuedMessage, Step
from recon.model.vocabulary import Action, Cause, Outcome
from recon.support.text import shortened

_NEVER = 2_900_000 * DAY  # near the last day that a date can show
_HTTP_DATE = re.compile(
    r"[A-Za-z]{3,9},? +(?:\d{1,2}[ -][A-Za-z]{3}[ -]\d{2,4}|[A-Za-z]{3} +\d{1,2}) \d\d:\d\d:\d\d \S+"
)
_MEMBERS = {"type": str, "status": int, "title": str, "detail": str, "instance": str}  # RFC 9457, 3.1
_QUOTED = re.compile(r'"(?:[^"\\]|\\["\\])*"')

# The first row that holds an HTTP code says what that answer means. Sections are those of RFC 9110.
ANSWERS: tuple[tuple[range | tuple[int, ...], Cause], ...] = (
    ((202,), Cause.ACCEPTED),  # 15.3.3: accepted, not completed
    (range(200, 300), Cause.SILENT_LOSS),  # 15.3: success, and yet no booking
    ((409,), Cause.CONFLICT),  # 15.5.10
    ((408, 429), Cause.UNKNOWN),  # 15.5.9, and RFC 6585, 4: may be repeated
    ((444, 460, 499), Cause.UNKNOWN),  # a proxy logs that the connection ended: the receiver may have gone on
    ((501, 505), Cause.REFUSED),  # 15.6.2, 15.6.6: repeating changes nothing
    (range(300, 500), Cause.REFUSED),  # 15.4, 15.5; an unknown code counts as its class (15)
)
OTHER_ANSWERS = Cause.UNKNOWN  # 15.6: a 5xx may follow a booking. So may no answer, and an invalid code (15)

IDEMPOTENT_METHODS = frozenset({"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"})  # 9.2.2

_MEANINGS = {Outcome.OK: Cause.SILENT_LOSS, Outcome.ACCEPTED: Cause.ACCEPTED, Outcome.FAILED: Cause.REFUSED}
_RECEIVER_SAYS = {Outcome.FAILED: Cause.RECEIVER_FAILED, Outcome.WAITING: Cause.ACCEPTED}

STEPS = {
    Cause.RECEIVER_FAILED: (
        Action.FIX,
        Message("The receiver has it and failed: correct it there and reprocess; do not resend."),
    ),
    Cause.ACCEPTED: (
        Action.POLL,
        Message("The receiver accepted it and has not booked it yet: ask for its status; do not resend."),
    ),
    Cause.SILENT_LOSS: (
        Action.INVESTIGATE,
        Message("The sender saw success, yet nothing is booked: search at the receiver first."),
    ),
    Cause.CONFLICT: (
        Action.CHECK,
        Message("It may be booked already or still running: check at the receiver; do not resend."),
    ),
    Cause.REFUSED: (
        Action.FIX,
        Message("It was refused: fix the cause, then send it with the same key, or a new key if changed."),
    ),
}
SAFE = {
    "confirmed": Message("Safe to retry: the receiver confirmed that it never applied it."),
    "method": Message("Safe to retry: this kind of call books nothing twice."),
    "idempotent": Message("Safe to retry: a second call books nothing twice."),
    "retention": Message("Safe to retry: the receiver still rejects this key if it is repeated."),
}
DOUBTS = {
    "varied": Message("Its attempts differ from each other: decide which one is right before anything is sent."),
    "reused": Message("Its key has since been used for another record: agree with the receiver how to deliver it."),
    "pruned": Message(
        "Its key is known from days that are pruned: check whether this is a repeat before anything is sent."
    ),
    "bad_line": Message("An unreadable line has this key: correct that line before anything is sent."),
    "exhausted": Message("It has had all its retries: agree with the receiver how to deliver it."),
    "expired": Message("The time for retries is over: agree with the receiver how to deliver it."),
    "disproved": Message(
        "A repeated key was booked twice, so repeats are not safe here: ask the receiver, then `recon confirm`."
        " Once it rejects repeats again, run `recon trust`."
    ),
    "called_off": Message(
        "A person has closed this message before, so recon does not send it: close it again, or deliver it by hand."
    ),
    "unproved": Message(
        "It may have been applied, and nothing proves a retry safe: ask the receiver, then `recon confirm`."
    ),
    "header": Message("Its key has characters that recon cannot send: deliver it by hand."),
}


class Problem(NamedTuple):
    """RFC 9457 problem details."""

    type: str
    title: str | None
    detail: str | None
    has_other_members: bool


def retry_after(text: str | None, answered_at: int) -> int | None:
    """The instant that a Retry-After header names (RFC 9110, 10.2.3), or nothing if it is malformed."""
    text = (text or "").strip()
    if seconds := re.fullmatch(r"([0-9]+)(?:\.0+)?", text):
        return min(answered_at + int(seconds[1].lstrip("0")[:15] or 0) * SECOND, _NEVER)
    if not _HTTP_DATE.fullmatch(text):
        return None
    try:
        moment = parsedate_to_datetime(text)
        return min(instant_of(moment if moment.tzinfo else moment.replace(tzinfo=UTC)), _NEVER)
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def problem(error: str | None) -> Problem | None:
    """Members of the wrong type are ignored, as RFC 9457, 3.1 demands."""
    if not error or not error.lstrip().startswith("{"):
        return None
    try:
        members = json.loads(error)
    except (ValueError, RecursionError):
        return None
    kind, title, detail = (_text(members.get(name)) for name in ("type", "title", "detail"))
    others = [name for name, value in members.items() if not isinstance(value, _MEMBERS.get(name, ()))]
    # A log does not keep the media type, and many other forms of error have a `status` too.
    if not (kind or title or detail) and (others or not members):
        return None
    return Problem(kind or "about:blank", title, detail, bool(others))


def error_in_words(error: str | None) -> str | None:
    """Without a `detail`, the message may be in any other member, so the error is shown as it came."""
    details = problem(error)
    if details is None or (details.has_other_members and not details.detail):
        return error
    return ": ".join(filter(None, (details.title, details.detail))) or error


def _text(member: object) -> str | None:
    return shortened(member, 500).encode(errors="replace").decode() if isinstance(member, str) else None


def fits_header(key: str) -> bool:
    return re.fullmatch(r"[!-~](?:[ -~]{0,4000}[!-~])?", key) is not None


def quoted_key(key: str) -> str:
    """As a String of RFC 9651, 3.3.3. A key that was logged in that form would become another key if quoted again."""
    if _QUOTED.fullmatch(key):
        return key
    escaped = key.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


@dataclass(frozen=True)
class Circumstances:
    """What is known beyond the message's own attempts."""

    policy: Retry
    clock: int
    disproved: bool = False  # a repeat was booked twice, and nobody has lifted that
    sent_gap_since: date | None = None  # the first day of the oldest open gap in the sent log


def meaning_of(code: int, policy: Retry) -> Cause:
    override = policy.codes.get(code)
    return Cause(override.cause) if override and override.cause else _usual_meaning(code)


@cache
def _usual_meaning(code: int) -> Cause:
    return next((cause for codes, cause in ANSWERS if code in codes), OTHER_ANSWERS)


def refusals(policy: Retry) -> list[int]:
    """The codes after which the receiver has certainly applied nothing."""
    refusing = Cause.REFUSED, Cause.CONFLICT
    candidates = {*_usually(refusing), *policy.codes}
    return sorted(code for code in candidates if meaning_of(code, policy) in refusing)


@cache
def _usually(causes: tuple[Cause, ...]) -> list[int]:
    return [code for code in range(1000) if _usual_meaning(code) in causes]


def cause_of(policy: Retry, receiver_outcome: str | None, outcome: str, code: int | None, maybe_applied: bool) -> Cause:
    if receiver_outcome in _RECEIVER_SAYS:
        return _RECEIVER_SAYS[Outcome(receiver_outcome)]
    cause = _MEANINGS[Outcome(outcome)] if code is None else meaning_of(code, policy)
    return Cause.CONFLICT if cause is Cause.REFUSED and maybe_applied else cause


def waits_after(code: int | None, policy: Retry) -> tuple[int, ...]:
    override = policy.codes.get(code) if code is not None else None
    return override.waits if override and override.waits is not None else policy.waits


def method_of(message: QueuedMessage, policy: Retry) -> str:
    return message.method or policy.method


def proof_of(message: QueuedMessage, known: Circumstances) -> str | None:
    """Names in SAFE a proof that does not rest on anyone's word about this one message."""
    policy = known.policy
    if method_of(message, policy) in IDEMPOTENT_METHODS:
        return "method"
    if policy.idempotent:
        return "idempotent"
    receiver_knows_key = message.idempotency_key == message.receivers_key
    may_be_older = (known.sent_gap_since or date.max) <= message.day
    is_young = not may_be_older and known.clock - message.first_at < (policy.dedupe_retention or 0)
    if receiver_knows_key and policy.dedupe_retention and is_young:
        return "retention"
    return None


def next_step(
    message: QueuedMessage, known: Circumstances, confirmed: bool = False, last_poll: Poll | None = None
) -> Step:
    if message.reused:
        return Step(Action.DECIDE, DOUBTS["reused"])
    if message.was_pruned:
        return Step(Action.DECIDE, DOUBTS["pruned"])
    if message.varied:
        return Step(Action.DECIDE, DOUBTS["varied"])
    if message.cause is Cause.UNKNOWN:
        return _retry_if_safe(message, known, confirmed)
    action, advice = STEPS[message.cause]
    if message.cause is Cause.ACCEPTED:
        return Step(action, advice, _next_poll_at(message, known.policy, last_poll))
    return Step(action, advice)


def _next_poll_at(message: QueuedMessage, policy: Retry, last_poll: Poll | None) -> int:
    due = _after_wait(message.last_at, policy.poll_after, message.retry_after)
    return max(due, _after_wait(last_poll.at, policy.poll_after, last_poll.retry_after)) if last_poll else due


def _retry_if_safe(message: QueuedMessage, known: Circumstances, confirmed: bool) -> Step:
    waits = waits_after(message.code, known.policy)
    proof = "confirmed" if confirmed else proof_of(message, known)
    if message.called_off:
        return Step(Action.DECIDE, DOUBTS["called_off"])
    if message.withheld:
        return Step(Action.DECIDE, DOUBTS["bad_line"])
    if message.attempts > len(waits):
        return Step(Action.DECIDE, DOUBTS["exhausted"])
    if known.clock - message.first_at >= known.policy.give_up_after:
        return Step(Action.DECIDE, DOUBTS["expired"])
    if proof is None:
        return Step(Action.DECIDE, DOUBTS["unproved"])
    if known.disproved and not confirmed:
        return Step(Action.DECIDE, DOUBTS["disproved"])
    if not fits_header(message.idempotency_key):
        return Step(Action.DECIDE, DOUBTS["header"])
    due = _after_wait(message.last_at, waits[message.attempts - 1], message.retry_after)
    return Step(Action.RETRY, SAFE[proof], due)


def _after_wait(answered_at: int, wait: int, retry_after_header: str | None) -> int:
    """The header extends a wait and never shortens it."""
    due = answered_at + wait
    return max(due, retry_after(retry_after_header, answered_at) or due)
