"""The open findings that the page lists, some with their evidence. Counts are always complete."""

import itertools
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar

from sqlalchemy import Connection

from recon.config.settings import Interface
from recon.ledger import catalog, findings, search
from recon.model.event import Event
from recon.model.finding import Difference, Finding
from recon.model.incident import CountedIncident
from recon.model.keys import logged_key, members_of, shown_key
from recon.model.message import Message
from recon.model.queue import MessageFilter
from recon.model.run import Filter
from recon.model.vocabulary import Kind, Side
from recon.report.evidence import evidence_of
from recon.report.standing import Unconfigured
from recon.retry.queue import advised_messages
from recon.support.text import redacted, redacted_message
from recon.workspace import Workspace

MOST_LISTED = 5000
SAMPLES_PER_KIND = 40
_LARGEST_WITH_EVIDENCE = 2
_EVENTS_AT_EACH_END = 4
_MOST_EVENTS = 24
_LONGEST_KEY = 60  # in a command

T = TypeVar("T")

ADVICE = {
    Kind.MISSING: Message("Sent, and not booked in time. Look for it at the receiver before sending it again."),
    Kind.DUPLICATE: Message("Booked more than once. Reverse the extra booking at the receiver."),
    Kind.UNEXPECTED: Message("The receiver has it, but the sender's log does not. Find out where it came from."),
    Kind.REVERSED: Message("Booked and taken back. Check that the sender knows."),
    Kind.VANISHED: Message("The receiver's table had this booking, and no longer has it. Find out who removed it."),
    Kind.NOT_CANCELLED: Message("The sender cancelled it, but it is still booked. Cancel it at the receiver."),
    Kind.VALUE_MISMATCH: Message("Booked with another value or currency. Correct the side that is wrong."),
    Kind.FIELD_MISMATCH: Message("Booked, but some details differ. Correct the side that is wrong."),
    Kind.OUTDATED: Message("The receiver does not have the newest state. Send that state again."),
    Kind.STUCK: Message("Booked here, but never sent on to the next system. Find out where it waits."),
    Kind.KEY_CONFLICT: Message("One key was sent with different contents. Check which one the receiver booked."),
    Kind.NO_KEY: Message("This record has no key, so it cannot be matched. Find its counterpart by time and value."),
    Kind.UNREADABLE: Message("Correct the line or the setting, and run again. Nothing will count twice."),
    Kind.GAP: Message(
        "Records may be absent here. Deliver them and run again, or close this if that is all there was."
    ),
}
UNCONFIGURED_ADVICE = Message(
    "Its interface is no longer configured, so this stays open. The to-do list says what to do."
)


@dataclass(frozen=True)
class TwinView:
    """The finding that is probably the same record, and the command that pairs the two."""

    finding: Finding
    is_shown: bool  # so it can be linked to
    command: str


@dataclass(frozen=True, kw_only=True)
class MemberView:
    """A key of a group, and how many rows name it."""

    key: str | None
    attempts: int
    booked_rows: int


@dataclass(frozen=True, kw_only=True)
class FindingView:
    finding: Finding  # redacted
    file: str | None  # the name of its `file_id`
    advice: Message
    events: Sequence[Event] = ()  # the first few and the last few
    hidden_events: int = 0  # those in between
    twin: TwinView | None = None
    differences: Sequence[Difference] = ()  # redacted
    members: Sequence[MemberView] = ()  # of a group

    @property
    def origin(self) -> str | None:
        return self.finding.shown_origin

    def with_events(self, events: list[Event], most: int = _MOST_EVENTS) -> "FindingView":
        """Of too many, those after the first few are left out."""
        hidden = max(len(events) - most, 0)
        shown = events[:_EVENTS_AT_EACH_END] + events[_EVENTS_AT_EACH_END + hidden :]
        return replace(self, events=shown, hidden_events=hidden)


@dataclass(frozen=True)
class KindView:
    kind: Kind
    count: int
    # Neither is redacted yet.
    samples: list[Finding]  # shown with their evidence
    others: list[Finding]  # listed without evidence
    places: dict[str, int]  # of the samples among all that are listed, the largest first


def kind_views(ledger: Connection, incidents: Sequence[CountedIncident], wanted: Filter) -> list[KindView]:
    """Gaps, which may hide anything, then the worst kind. `incidents` count what is `wanted`."""
    owners = {incident.id: incident.interface_id for incident in incidents}
    days = {(tally.kind, incident.id): tally.per_day for incident in incidents for tally in incident.tallies}
    counts = {name: sum(per_day.values()) for name, per_day in days.items()}
    # Each incident has its share, so that a large one leaves room for the records of a small one.
    listed = {
        (kind, id_): search.leading(
            ledger, owners[id_], replace(wanted, kind=kind, incident=id_, limit=limit), days[kind, id_]
        )
        for (kind, id_), limit in _shares(counts, MOST_LISTED).items()
    }
    kinds = [kind for kind in sorted(Kind, key=lambda kind: kind is not Kind.GAP) if any(kind is k for k, _ in counts)]
    sampled: set[str] = set()
    for kind in kinds:
        sizes = {id_: len(found) for (own, id_), found in listed.items() if own is kind}
        for id_, limit in _shares(sizes, SAMPLES_PER_KIND).items():
            sampled.update(each.id for each in _worth_evidence(listed[kind, id_], limit))

    def kind_view(kind: Kind) -> KindView:
        found = _largest_first(each for (own, _), rows in listed.items() if own is kind for each in rows)
        return KindView(
            kind,
            count=sum(count for (own, _), count in counts.items() if own is kind),
            samples=[each for each in found if each.id in sampled],
            others=[each for each in found if each.id not in sampled],
            places={each.id: place for place, each in enumerate(found) if each.id in sampled},
        )

    return [kind_view(kind) for kind in kinds]


def finding_views(
    workspace: Workspace, interface: Interface | Unconfigured, shown: list[Finding], clock: int
) -> list[FindingView]:
    """Any of one interface's findings, as a page shows them."""
    if not shown:
        return []
    if isinstance(interface, Unconfigured):
        return _unconfigured_views(workspace, interface, shown)
    evidence = evidence_of(workspace, interface, shown, clock)
    ids = {finding.id for finding in shown}
    files = catalog.file_names(workspace.ledger, interface.id)
    queued = advised_messages(workspace.ledger, interface, MessageFilter(ids=ids))
    advice = {each.message.id: each.step.advice for each in queued}
    twins = _twin_views(workspace, interface, shown)

    def view(finding: Finding) -> FindingView:
        events = evidence.get(finding.id, [])
        members = _members(finding, events)
        bare = FindingView(
            finding=replace(
                finding,
                reason=finding.reason and redacted_message(finding.reason, interface.redact),
                text=redacted(finding.text, interface.redact),
            ),
            file=files.get(finding.file_id),
            advice=advice.get(finding.id, ADVICE[finding.kind]),
            differences=_differences(finding, interface.redact),
            members=members,
            twin=twins.get(finding.id),
        )
        return bare.with_events(events, _MOST_EVENTS if members else 2 * _EVENTS_AT_EACH_END)

    return [view(finding) for finding in shown]


def _shares(counts: dict[T, int], room: int) -> dict[T, int]:
    """The room, divided evenly. What one does not need goes to the others."""
    shares: dict[T, int] = {}
    for name in sorted(counts, key=counts.__getitem__):
        shares[name] = min(counts[name], room // (len(counts) - len(shares)))
        room -= shares[name]
    return shares


def _largest_first(found: Iterable[Finding]) -> list[Finding]:
    """Currencies take turns, since their amounts cannot be compared."""
    turns: defaultdict[str | None, Iterator[int]] = defaultdict(itertools.count)
    placed = [(next(turns[each.currency]), each.currency or "", each) for each in sorted(found, key=_by_size)]
    return [each for *_, each in sorted(placed, key=lambda each: each[:2])]


def _by_size(finding: Finding) -> tuple[float, int, int, int]:
    return -search.size_of(finding), -finding.first_day.toordinal(), finding.first_at or 0, finding.line or 0


def _worth_evidence(leading: list[Finding], limit: int) -> list[Finding]:
    """The largest few, then the recent days in turns, then older ones. Each day must be searched in the archive."""
    newest_days = sorted({each.first_day for each in leading})[-search.RECENT_DAYS :]
    largest = {each.id for each in _largest_first(leading)[:_LARGEST_WITH_EVIDENCE]}

    turns: defaultdict[date, Iterator[int]] = defaultdict(itertools.count)
    place_on_day = {each.id: next(turns[each.first_day]) for each in leading}

    def turn(each: Finding) -> tuple[bool, int, int]:
        return each.id not in largest, max((newest_days[0] - each.first_day).days, 0), place_on_day[each.id]

    return sorted(leading, key=turn)[:limit]


def _unconfigured_views(workspace: Workspace, interface: Unconfigured, shown: list[Finding]) -> list[FindingView]:
    """Its `redact` is gone with its settings, so nothing is quoted from its logs."""
    files = catalog.file_names(workspace.ledger, interface.id)
    return [
        FindingView(
            finding=replace(finding, text=None, reason=finding.reason if finding.kind is Kind.GAP else None),
            file=files.get(finding.file_id),
            advice=UNCONFIGURED_ADVICE,
        )
        for finding in shown
    ]


def _twin_views(workspace: Workspace, interface: Interface, shown: list[Finding]) -> dict[str, TwinView]:
    """By the id of the finding whose twin it is."""
    ids = {finding.id for finding in shown}
    others = findings.open_with_ids(workspace.ledger, interface.id, [each.twin for each in shown if each.twin])
    is_alone = len(workspace.config.interface) == 1
    options = [] if is_alone else ["--interface", interface.name, "--direction", interface.direction]

    def view(finding: Finding, twin: Finding) -> TwinView:
        names = [_name(each, interface) for each in sorted((finding, twin), key=lambda each: not each.attempts)]
        return TwinView(twin, twin.id in ids, f'recon pair {shlex.join([*names, *options])} --reason "…"')

    return {each.id: view(each, others[each.twin]) for each in shown if each.twin in others}


def _name(finding: Finding, interface: Interface) -> str:
    """Its key, if that can be pasted and means nothing else."""
    key = finding.key or ""
    is_plain = key.isprintable() and len(key) <= _LONGEST_KEY and not key.startswith("-") and "  " not in key
    return key if is_plain and interface.key_reuse_after is None else finding.id


def _members(finding: Finding, events: list[Event]) -> list[MemberView]:
    """Of a group."""
    members = members_of(finding.key or "")
    if len(members) == 1:
        return []
    naming = defaultdict(list)
    for event in events:
        for key in {event.key, *event.other_keys}:
            naming[key].append(event)
    return [
        MemberView(
            key=shown_key(member),
            attempts=sum(event.side is Side.SENT for event in naming[logged_key(member)]),
            booked_rows=sum(event.side is Side.BOOKED for event in naming[logged_key(member)]),
        )
        for member in members
    ]


def _differences(finding: Finding, redact: Sequence[str]) -> list[Difference]:
    return [
        Difference(each.field, redacted(each.sent, redact) or "", redacted(each.booked, redact) or "")
        for each in finding.differing_fields
    ]
