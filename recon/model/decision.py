"""What a person has decided, and what the audit traces."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any

from recon.model.message import Message
from recon.model.vocabulary import Kind, Side


class DecisionKind(StrEnum):
    CLOSE = "close"
    REOPEN = "reopen"
    CONFIRM = "confirm"
    TRUST = "trust"  # its subject is the key whose double booking no longer counts against retries
    ACK = "ack"
    WITHDRAW = "withdraw"
    READMIT = "readmit"
    PRUNE = "prune"
    PAIR = "pair"
    UNPAIR = "unpair"
    ASSIGN = "assign"  # its reason starts with the assignee
    COMMENT = "comment"  # its reason is the comment


PAIRING = (DecisionKind.PAIR.value, DecisionKind.UNPAIR.value)  # their subject is a group


@dataclass(frozen=True)
class Signature:
    """Who decides, why and when. All decisions of one command share it."""

    user: str
    reason: str | None
    at: int

    def decision(self, action: DecisionKind, interface_id: str | None, subject: str) -> "Decision":
        return Decision(
            action=action, interface_id=interface_id, subject=subject, user=self.user, reason=self.reason, at=self.at
        )


@dataclass(frozen=True, kw_only=True)
class Decision:
    action: DecisionKind
    interface_id: str | None = None  # none for a pruning, which concerns them all
    subject: str  # the id of a finding, message or alert; a file; a group; or what was pruned
    user: str
    reason: str | None = None
    at: int
    reopen_on: date | None = None  # only for a closing that ends
    # Only for a queued message. A later attempt voids a confirmation, and a closing outlasts the message's id:
    attempts: int | None = None
    first_at: int | None = None
    last_at: int | None = None
    wire_key: str | None = None
    value: Decimal | None = None
    payload_hash: str | None = None


@dataclass(frozen=True, kw_only=True)
class SignedMonth:
    month: str  # such as 2026-06
    user: str
    reason: str | None
    at: int
    run: int  # that asked the sources again
    figures: dict[str, Any]  # by the interface's id: see commands/audit/signatures.py


@dataclass(frozen=True, kw_only=True)
class ClosedMessage:
    """As it was when a person closed it, as far as that is known."""

    interface_id: str
    key: str  # as stored
    attempts: int
    first_at: int
    last_at: int
    wire_key: str | None = None
    value: Decimal | None = None
    payload_hash: str | None = None


@dataclass(frozen=True, kw_only=True)
class ChosenFinding:
    """As much of a Finding as closing or reopening it needs. One command may choose a million."""

    id: str
    interface_id: str
    kind: Kind
    pruned: bool = False


@dataclass(frozen=True, kw_only=True)
class Touched:
    """The subject of a decision, as a dry run lists it."""

    action: DecisionKind
    interface_id: str
    subject: str
    what: str | None = None  # a finding's kind, or an alert's summary
    key: str | None = None
    first_at: int | None = None


@dataclass(frozen=True, kw_only=True)
class TracedDecision:
    """A person's decision, with what it was about."""

    id: int
    at: int
    action: str
    subject: str | None = None  # the id of a finding, a message or an alert, or what else it names
    user: str | None = None
    reason: str | None = None
    reopen_on: date | None = None
    interface_id: str | None = None
    interface: str | None = None  # its name
    direction: str | None = None
    wording: Message | None = None  # only where the subject is an alert
    # Only where the subject is a finding or a queued message:
    kind: Kind | None = None
    key: str | None = None  # as stored
    day: date | None = None


@dataclass(frozen=True, kw_only=True)
class TracedReading:
    """One run's reading of a file or a query."""

    file_id: int
    side: Side
    is_query: bool
    name: str  # at the time
    run: int
    clock: int
    size: int
    sha256: str
    writable: bool  # by the user that recon runs as
