"""A message that was sent and is not booked."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from recon.model.vocabulary import Cause, Outcome


@dataclass(frozen=True, kw_only=True)
class QueuedMessage:
    """What the logs show. What to do about it depends on the clock, and is worked out when asked."""

    id: str  # that of its `missing` finding, which it may not have yet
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
    method: str | None = None
    payload: str | None = None
    wire_key: str | None = None  # the key as the receiver knows it, where that is not `key`
    maybe_applied: bool = False  # an attempt before the last may have been booked
    varied: bool = False  # its attempts differ from each other
    has_bad_line: bool = False  # an open unreadable line has its key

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
