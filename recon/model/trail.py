"""What the audit traces: who decided what, and which file was read when."""

from dataclasses import dataclass
from datetime import date

from recon.model.alert import Wording
from recon.model.vocabulary import Kind, Side


@dataclass(frozen=True, kw_only=True)
class TracedDecision:
    """A person's decision, with what it was about."""

    id: int
    at: int
    action: str
    subject: str | None = None  # the id of a finding, a message or an alert, or what else it names
    user: str | None = None
    reason: str | None = None
    interface_id: str | None = None
    interface: str | None = None  # its name
    direction: str | None = None
    wording: Wording | None = None  # only where the subject is an alert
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
