"""A set of one interface's findings with one likely cause, and the evidence for it."""

from dataclasses import dataclass
from enum import StrEnum

from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.vocabulary import Kind


class Pattern(StrEnum):
    OUTAGE = "outage"
    SEGMENT = "segment"
    RETRY = "retry"
    REPLAY = "replay"
    VALUE_RULE = "value_rule"
    KEY_RULE = "key_rule"
    NONE = "none"


@dataclass(frozen=True)
class Share:
    """How many of some records the incident has hit."""

    label: Message
    hit: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Timeline:
    """Records in equal steps of time. In a segment, only those of the segment."""

    start: int
    step: int
    hit: tuple[int, ...]
    unharmed: tuple[int, ...]


@dataclass(frozen=True)
class Example:
    """A key, value or field, as each side has it."""

    sent: str
    booked: str


@dataclass(frozen=True, kw_only=True)
class Picture:
    """What gives an incident away. A page draws whichever parts it has."""

    timeline: Timeline | None = None
    shares: tuple[Share, ...] = ()
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Cause:
    pattern: Pattern
    kind: Kind  # a `key_rule` also holds `unexpected` findings
    summary: Message  # it may quote cells
    columns: tuple[str, ...] = ()
    picture: Picture = Picture()
    ongoing: bool = False  # nothing that was logged since shows that it has ended


@dataclass(frozen=True, kw_only=True)
class Incident(Cause):
    """Its findings name it. Those that name none are the rest of their kind, which is not stored: see `rest_id`."""

    id: str
    interface_id: str


def rest_id(interface_id: str, kind: str) -> str:
    """Of the incident with the pattern `none`."""
    return stable_id(interface_id, Pattern.NONE, kind)
