"""A command that wrote, what it was asked for, and how far the runs have got."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from recon.model.control import Proof
from recon.model.message import Message
from recon.model.vocabulary import Exit, RunState, Side, SourceState

Say = Callable[[str], None]  # takes each line of a command as soon as it is known


@dataclass(frozen=True, kw_only=True)
class Run:
    id: int
    command: str
    state: RunState
    exit_status: Exit | None = None
    committed: bool = False  # whether it is a reconciliation whose results are in the ledger
    clock: int  # what it took for the present: `started`, or --as-of
    started: int
    finished: int | None = None
    first_day: date | None = None  # with `last_day` and `interface`: what it was asked to cover
    last_day: date | None = None
    interface: str | None = None
    user: str
    host: str
    pid: int
    settings_sha256: str | None = None
    report: str | None = None  # its kept report, within `report_dir`
    verdict: str | None = None  # at the top of that report

    @property
    def ranged(self) -> bool:
        return bool(self.first_day or self.last_day)


@dataclass(frozen=True, kw_only=True)
class InterfaceState:
    id: str
    name: str
    direction: str
    clock: int  # of the last run
    complete_clock: int | None = None  # of the last run in which no source had failed
    settings_hash: str | None = None  # of the settings by which its days were judged
    missing_before: int | None = None  # with `sent_known_until`: the match.criteria.Criteria at `complete_clock`
    sent_known_until: int | None = None
    resends_seen: int = 0  # the id of the newest resent attempt that has been matched
    pruned_before: date | None = None
    unhashed_before: date | None = None  # events pruned before this day have left no hashes, as in release 0.1.0
    explained_basis: str | None = None  # a hash of what its incidents were last worked out from
    first_event: int | None = None
    last_sent: int | None = None
    last_booked: int | None = None


@dataclass(frozen=True, kw_only=True)
class SourceStatus:
    """How a source's last reading went."""

    interface_id: str
    side: Side
    name: str  # '' for a side's only source, unless it has one
    state: SourceState
    location: str  # its `path`, or its database
    file_count: int = 0
    files: tuple[str, ...] = ()  # the last few
    processed_lines: int = 0  # of the files now present
    filtered_lines: int = 0
    failed_lines: int = 0
    first_time: int | None = None  # of its events in the archive
    last_time: int | None = None
    last_good_read: int | None = None  # the clock of the last run in which it had not failed
    writings: tuple[int, ...] = ()  # with `max_age`: when its files were written, as far back as needed
    oldest_rows: dict[int, int] = field(default_factory=dict)  # by writing: the instant of its oldest row
    errors: tuple[Message, ...] = ()  # why it has failed
    problems: dict[Message, int] = field(default_factory=dict)  # why lines are unreadable, and how many
    notes: tuple[Message, ...] = ()
    proved_by: tuple[Proof, ...] = ()  # what shows that the files now present are whole

    @property
    def total_lines(self) -> int:
        return self.processed_lines + self.filtered_lines + self.failed_lines

    @property
    def label(self) -> str:
        return f"{self.side} {self.name}".strip()


@dataclass(frozen=True, kw_only=True)
class Scope:
    """What a run is asked to do."""

    first_day: date | None = None
    last_day: date | None = None
    interface: str | None = None
    reread: bool = False

    @property
    def ranged(self) -> bool:
        return bool(self.first_day or self.last_day)


@dataclass(frozen=True)
class Moment:
    """When something is stored."""

    run: int | None  # nothing for a person's decision
    clock: int


@dataclass(frozen=True)
class Filter:
    """Whatever is left out selects everything."""

    interface: str | None = None
    direction: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    state: str | None = None  # or a day's status
    kind: str | None = None  # or an alert's rule, or a queued message's action
    key: str | None = None
    limit: int | None = None
    flow: str | None = None
    incident: str | None = None
    since: int | None = None  # with `until`: the time of the first attempt, both included
    until: int | None = None


def scope_of(run: Run) -> Filter:
    """A rerun of a range reports on that range. Any other run reports on everything."""
    return Filter(run.interface, first_day=run.first_day, last_day=run.last_day) if run.ranged else Filter()
