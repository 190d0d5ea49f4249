"""A message that was sent and is not booked."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from recon.model.keys import finding_id, logged_key, shown_key, stable_id
from recon.model.message import Message
from recon.model.vocabulary import Action, Cause, Kind, Outcome


@dataclass(frozen=True, kw_only=True)
class QueuedMessage:
    """What the logs show. What to do about it depends on the clock, and is worked out when asked."""

    id: str  # that of its finding, which it may not have yet
    interface_id: str
    key: str  # as stored
    day: date
    value: Decimal | None = None
    currency: str | None = None
    cause: Cause
    entered_at: int  # its first failure, or else the end of its grace

    attempts: int
    first_at: int
    last_at: int
    due_at: int | None = None  # its own `due`, if that is after its first attempt
    method: str | None = None
    payload: str | None = None
    wire_key: str | None = None  # the key as the receiver knows it, where that is not `key`
    state_key: str | None = None  # with `match = "latest"`, the idempotency key of this one state
    maybe_applied: bool = False  # an attempt before the last may have been booked
    varied: bool = False  # its attempts differ from each other
    reused: bool = False  # its key has since begun another message
    withheld: bool = False  # an open unreadable line has its key
    was_pruned: bool = False  # its key had events before, which are pruned: `first_at` is not its first attempt
    called_off: bool = False  # a person has closed it, under another id or before it opened again
    sendings: int | None = None  # for its finding: see ledger/results.py

    # The last attempt's answer:
    outcome: Outcome
    status: str | None = None  # as logged
    code: int | None = None  # the HTTP code, 0 for no answer; none where the status is no HTTP code
    retry_after: str | None = None
    error: str | None = None  # the receiver's own, if it has failed there
    error_type: str | None = None  # the `type` of an RFC 9457 problem

    # The newest row in the receiver's log:
    receiver_outcome: Outcome | None = None
    receiver_status: str | None = None

    @property
    def shown_key(self) -> str | None:
        return shown_key(self.key)

    @property
    def kind(self) -> Kind:
        """Of its finding."""
        return Kind.OUTDATED if self.id == finding_id(self.interface_id, Kind.OUTDATED, self.key) else Kind.MISSING

    @property
    def payload_hash(self) -> str | None:
        return stable_id(self.payload) if self.payload else None

    @property
    def idempotency_key(self) -> str:
        return self.state_key or self.receivers_key

    @property
    def receivers_key(self) -> str:
        return self.wire_key or logged_key(self.key)


@dataclass(frozen=True, kw_only=True)
class MessageFilter:
    """Which of an interface's queued messages are wanted. Whatever is left out selects everything."""

    since: int | None = None  # with `until`: as in Filter
    until: int | None = None
    ids: Collection[str] | None = None
    first_day: date | None = None
    last_day: date | None = None
    keys: Collection[str] | None = None  # as stored
    shown_key: str | None = None  # as people see it; given with `keys`, either may fit
    causes: Collection[Cause] | None = None
    incident: str | None = None  # that of their findings
    limit: int | None = None


WHOLE_QUEUE = MessageFilter()


@dataclass(frozen=True, kw_only=True)
class MessageGroup:
    """One day's queued messages that are alike in the first five fields."""

    cause: Cause
    error_type: str | None = None
    code: int | None = None
    attempts: int
    varied: bool = False

    messages: int
    first_at: int  # with the next two: the earliest among them
    due_at: int  # its own `due`, or else its first attempt
    entered_at: int


@dataclass(frozen=True, kw_only=True)
class Poll:
    """One question to the receiver about a message that it has accepted."""

    message_id: str
    run: int
    at: int
    code: int  # the HTTP code, 0 for no answer
    result: str  # done, running, failed, not found or unknown
    retry_after: str | None = None


@dataclass(frozen=True, kw_only=True)
class ResentAttempt:
    """An attempt by `recon resend`. It counts with the logged attempts."""

    id: int
    interface_id: str
    key: str  # as stored
    method: str | None = None
    run: int
    at: int
    code: int  # the HTTP code, 0 for no answer
    retry_after: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Answer:
    """What came of a call to the receiver."""

    code: int  # the HTTP code, 0 for no answer
    text: str  # the start of the body, or what went wrong
    retry_after: str | None = None

    @property
    def is_success(self) -> bool:
        return 200 <= self.code < 300


@dataclass(frozen=True)
class Step:
    """What to do next about a queued message."""

    action: Action
    advice: Message
    not_before: int | None = None  # only for a retry or a poll


@dataclass(frozen=True)
class AdvisedMessage:
    """A queued message, with what to do about it."""

    message: QueuedMessage
    step: Step
    last_poll: Poll | None
    confirmed: bool  # the receiver has said that it applied none of these attempts
