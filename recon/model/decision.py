"""What a person has decided."""

from dataclasses import dataclass
from enum import StrEnum

from recon.model.vocabulary import Kind


class DecisionKind(StrEnum):
    CLOSE = "close"
    REOPEN = "reopen"
    CONFIRM = "confirm"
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
    # Only for a confirmation, which a later attempt voids:
    attempts: int | None = None
    last_at: int | None = None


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
