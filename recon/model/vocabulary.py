"""The words that the modules, the SQL and the listings share."""

from enum import IntEnum, StrEnum

from recon.model.message import Message

MIXED = "mixed"  # in place of a currency, where there are several


class Side(StrEnum):
    SENT = "sent"
    BOOKED = "booked"


class Outcome(StrEnum):
    """What a logged status means."""

    OK = "ok"
    ACCEPTED = "accepted"
    BOOKED = "booked"
    WAITING = "waiting"
    FAILED = "failed"
    CANCELLED = "cancelled"
    REVERSAL = "reversal"
    IGNORED = "ignored"
    UNREADABLE = "unreadable"


class Kind(StrEnum):
    """The kinds of finding, worst first."""

    MISSING = "missing"
    DUPLICATE = "duplicate"
    UNEXPECTED = "unexpected"
    REVERSED = "reversed"
    VANISHED = "vanished"
    NOT_CANCELLED = "not_cancelled"
    VALUE_MISMATCH = "value_mismatch"
    FIELD_MISMATCH = "field_mismatch"
    OUTDATED = "outdated"
    STUCK = "stuck"
    KEY_CONFLICT = "key_conflict"
    NO_KEY = "no_key"
    UNREADABLE = "unreadable"
    GAP = "gap"


UNSEEN = (Kind.UNREADABLE, Kind.GAP)  # about what was not seen; the other kinds are verdicts on a key
QUEUED = (Kind.MISSING, Kind.OUTDATED)  # their records are in the queue, under the same id
BESIDE_VERDICT = (Kind.STUCK, Kind.VANISHED)  # a key can have these as well as its verdict
PENDING = "pending"
MATCHED = "matched"
FINDING_VERDICTS = tuple(kind.value for kind in Kind if kind not in UNSEEN)
COUNTED_VERDICTS = (*FINDING_VERDICTS, PENDING)


class Match(StrEnum):
    """What a key is."""

    ONCE = "once"  # one message, booked once
    SUM = "sum"  # an amount, booked in any number of pieces
    LATEST = "latest"  # a thing whose newest state must arrive


class FindingState(StrEnum):
    OPEN = "open"
    HEALED = "healed"
    CLOSED = "closed"


class DayStatus(StrEnum):
    INCOMPLETE = "incomplete"
    OFFSETTING = "offsetting"
    DIFFERENCE = "difference"
    PENDING = "pending"
    EXPLAINED = "explained"
    IDLE = "idle"
    OK = "ok"


class SourceState(StrEnum):
    SUCCEEDED = "succeeded"
    PARTIAL = "partially_succeeded"
    FAILED = "failed"


class RunState(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"


class AlertState(StrEnum):
    OPEN = "open"
    RESOLVED = "resolved"


class Cause(StrEnum):
    RECEIVER_FAILED = "receiver_failed"
    ACCEPTED = "accepted"
    SILENT_LOSS = "silent_loss"
    CONFLICT = "conflict"
    UNKNOWN = "unknown"
    REFUSED = "refused"


class Action(StrEnum):
    FIX = "fix"
    POLL = "poll"
    INVESTIGATE = "investigate"
    CHECK = "check"
    RETRY = "retry"
    DECIDE = "decide"


class AlertRule(StrEnum):
    DAILY_DIFFERENCE = "daily_difference"
    QUEUE_GROWTH = "queue_growth"
    OLDEST_OPEN = "oldest_open"
    STALE_SUCCESS = "stale_success"
    RATE_LIMITED = "rate_limited"
    RETRIES_EXHAUSTED = "retries_exhausted"
    RECEIVER_BACKLOG = "receiver_backlog"
    CLOCK_SKEW = "clock_skew"
    SOURCE_FAILED = "source_failed"


class Exit(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    USAGE = 2
    INCOMPLETE = 3


VERDICTS = {
    Exit.CLEAN: Message("Nothing needs a person"),
    Exit.FINDINGS: Message("Action needed"),
    Exit.INCOMPLETE: Message("Not everything could be checked"),
}
