"""The life of a finding: it opens, heals or is closed, and may open again. None is ever dropped."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

import sqlalchemy as sa

from recon.ledger.filters import in_incident
from recon.ledger.rows import OWNER, Query, all_records, chunks
from recon.ledger.tables import days, decisions, finding_changes, findings, queue
from recon.model.clock import days_between
from recon.model.decision import PAIRING, DecisionKind
from recon.model.finding import Finding
from recon.model.keys import AND, MADE_UP, USED_ON, Pair, group_subject, members_of
from recon.model.run import Moment
from recon.model.vocabulary import UNSEEN, FindingState, Kind

IS_EXISTING = findings.c.state.in_([FindingState.OPEN.value, FindingState.CLOSED.value])  # not healed

_IS_OPEN = findings.c.state == FindingState.OPEN.value
IS_ABOUT_SOURCE = findings.c.kind.in_([kind.value for kind in UNSEEN])
_IS_ABOUT_KEY = findings.c.kind.in_([kind.value for kind in Kind if kind not in UNSEEN])
# One finding may stand for many unreadable lines.
RECORDS = sa.case((findings.c.kind == Kind.UNREADABLE.value, sa.func.coalesce(findings.c.lines, 1)), else_=1)
_CLOSURE = "closed_by", "closed_at", "closed_reason", "reopen_on"
_CHANGES = {FindingState.OPEN: "reopened", FindingState.HEALED: "healed", FindingState.CLOSED: "closed"}
_NAMED_ON = sa.func.coalesce(findings.c.day, findings.c.last_day)  # a line without a date: on its file's last day

_OWN_EXISTING = findings.c.interface_id == OWNER, IS_EXISTING
_SOURCE_FINDINGS = sa.select(findings).where(*_OWN_EXISTING, IS_ABOUT_SOURCE).order_by(findings.c.id)
_SOURCE_SPANS = (
    sa.select(*findings.c["first_day", "last_day", "state"]).distinct().where(*_OWN_EXISTING, IS_ABOUT_SOURCE)
)


def _days_with_keys(state: FindingState) -> Query:
    """Asked of each day, so that the index is searched and a million findings are not counted."""
    own = findings.c.interface_id == OWNER, findings.c.state == state.value, _IS_ABOUT_KEY, findings.c.day == days.c.day
    return sa.select(days.c.day, sa.literal(state.value)).where(days.c.interface_id == OWNER, sa.exists().where(*own))


_DAYS_WITH_KEYS = sa.union_all(_days_with_keys(FindingState.OPEN), _days_with_keys(FindingState.CLOSED))


@dataclass(frozen=True)
class TroubledDays:
    """Which days have findings. A line without a date counts on every day of its file."""

    open: set[date]  # about keys
    open_about_sources: set[date]  # unreadable lines and gaps
    closed: set[date]


@dataclass(frozen=True)
class OpenCount:
    day: date
    kind: Kind
    count: int  # findings, or unreadable lines


def change_state(
    connection: sa.Connection, ids: Collection[str], state: FindingState, moment: Moment, **closure: object
) -> None:
    cleared = dict.fromkeys(_CLOSURE) if state is FindingState.OPEN else {}
    change = (
        sa.literal(_CHANGES[state], sa.Text),
        sa.literal(moment.run, sa.BigInteger),
        sa.literal(moment.clock, sa.BigInteger),
    )
    for chunk in chunks(ids):
        chosen = findings.c.id.in_(chunk)
        connection.execute(findings.update().where(chosen).values(state=state.value, **cleared, **closure))
        history = sa.select(findings.c.id, *change).where(chosen)
        connection.execute(finding_changes.insert().from_select(["finding_id", "change", "run", "clock"], history))


def source_findings(connection: sa.Connection, interface_id: str) -> list[Finding]:
    """The open and the closed findings about lines, files and gaps."""
    return all_records(connection, Finding, _SOURCE_FINDINGS, owner=interface_id)


def troubled_days(connection: sa.Connection, interface_id: str) -> TroubledDays:
    """At least those that have a daily row."""
    found, bound = TroubledDays(set(), set(), set()), {"owner": interface_id}
    for day, state in connection.execute(_DAYS_WITH_KEYS, bound):
        (found.open if state == FindingState.OPEN else found.closed).add(date.fromisoformat(day))
    for first, last, state in connection.execute(_SOURCE_SPANS, bound):
        span = days_between(date.fromisoformat(first), date.fromisoformat(last))
        (found.open_about_sources if state == FindingState.OPEN else found.closed).update(span)
    return found


def open_counts(connection: sa.Connection, interface_id: str) -> list[OpenCount]:
    return all_records(connection, OpenCount, _open_counts(), owner=interface_id)


@cache
def _open_counts() -> sa.Executable:
    own = findings.c.interface_id == OWNER, _IS_OPEN
    # Those about keys are the many, and the index alone counts them.
    keys = sa.select(findings.c.day, findings.c.kind, sa.func.count().label("count"))
    keys = keys.where(*own, _IS_ABOUT_KEY).group_by(findings.c.kind, findings.c.day)
    sources = sa.select(_NAMED_ON, findings.c.kind, sa.func.sum(RECORDS))
    return sa.union_all(keys, sources.where(*own, IS_ABOUT_SOURCE).group_by(_NAMED_ON, findings.c.kind))


# The findings that may be twins, and those that are.

_OPEN = findings.c.interface_id == OWNER, _IS_OPEN, ~findings.c.pruned
_IS_STRAY = findings.c.kind.in_([Kind.UNEXPECTED.value, Kind.NO_KEY.value])
_STRAYS = *_OPEN, _IS_STRAY, findings.c.attempts == 0, findings.c.bookings > 0
_STRAY_VALUES = sa.select(sa.func.coalesce(findings.c.booked_value, "")).where(*_STRAYS).correlate(None)
_ANY_STRAY = _STRAY_VALUES.limit(1)
_BOOKED_SINGLES = sa.select(*findings.c["id", "key", "first_at", "booked_value", "booked_currency"]).where(*_STRAYS)
_SENT_SINGLES = sa.select(*findings.c["id", "key", "first_at", "sent_value", "sent_currency"]).where(
    *_OPEN, findings.c.kind == Kind.MISSING.value, sa.func.coalesce(findings.c.sent_value, "").in_(_STRAY_VALUES)
)
_TWINS = sa.select(*findings.c["id", "twin"]).where(findings.c.interface_id == OWNER, findings.c.twin.is_not(None))


class Single(NamedTuple):
    """A record that the other side lacks. There may be a million."""

    id: str
    key: str
    at: int
    value: str | None  # equal amounts are stored as equal text
    currency: str | None


def twin_candidates(connection: sa.Connection, interface_id: str) -> tuple[list[Single], list[Single]]:
    """The sent and the booked ones, less the sent ones whose value no booked one has. Both or neither are empty."""
    owner = {"owner": interface_id}
    if not connection.execute(_ANY_STRAY, owner).first():
        return [], []
    sent = list(map(Single._make, connection.execute(_SENT_SINGLES, owner)))
    if not sent:
        return [], []
    return sent, list(map(Single._make, connection.execute(_BOOKED_SINGLES, owner)))


def replace_twins(connection: sa.Connection, interface_id: str, twin_of: Mapping[str, str]) -> None:
    """Every other finding of the interface has none."""
    stored: dict[str, str] = dict(connection.execute(_TWINS, {"owner": interface_id}).all())
    changed = sorted(id_ for id_ in stored.keys() | twin_of.keys() if stored.get(id_) != twin_of.get(id_))
    if changed:
        update = findings.update().where(findings.c.id == sa.bindparam("own")).values(twin=sa.bindparam("other"))
        connection.execute(update, [{"own": id_, "other": twin_of.get(id_)} for id_ in changed])


def open_twins(connection: sa.Connection, interface_id: str, incident: str | None) -> list[tuple[str, str]]:
    """The keys of each two that are both still open."""
    other = findings.alias()
    query = sa.select(findings.c.key, other.c.key).join_from(findings, other, findings.c.twin == other.c.id)
    chosen = *_OPEN, findings.c.kind == Kind.MISSING.value, *in_incident(incident)
    is_open = other.c.state == FindingState.OPEN.value
    return [
        (sent, booked) for sent, booked in connection.execute(query.where(*chosen, is_open), {"owner": interface_id})
    ]


def open_with_ids(connection: sa.Connection, interface_id: str, ids: Collection[str]) -> dict[str, Finding]:
    query = sa.select(findings).where(findings.c.id.in_(ids), *_OPEN)
    return (
        {finding.id: finding for finding in all_records(connection, Finding, query, owner=interface_id)} if ids else {}
    )


# What the ledger knows about which events are judged as one.

_PAIRINGS = (
    sa.select(decisions.c.subject, decisions.c.action)
    .where(decisions.c.interface_id == OWNER, decisions.c.action.in_(PAIRING))
    .order_by(decisions.c.id)
)


def pairs_of(connection: sa.Connection, interface_id: str) -> list[Pair]:
    """Those that were made and not undone. An `unpair` has the subject of its `pair`."""
    newest = dict(connection.execute(_PAIRINGS, {"owner": interface_id}).all())
    in_force = sorted(subject for subject, action in newest.items() if action == DecisionKind.PAIR)
    day_of_member = _keyless_days(connection, interface_id) if any(MADE_UP in subject for subject in in_force) else {}
    return [
        Pair(tuple(members), tuple(day_of_member[member] for member in members if member in day_of_member))
        for members in map(members_of, in_force)
    ]


def _keyless_days(connection: sa.Connection, interface_id: str) -> dict[str, date]:
    keyless = findings.c.interface_id == interface_id, findings.c.kind == Kind.NO_KEY.value
    rows = connection.execute(sa.select(findings.c.key, findings.c.day).where(*keyless))
    return {key: date.fromisoformat(day) for key, day in rows}


def found_before_reuse(connection: sa.Connection, interface_id: str) -> list[tuple[str, int]]:
    """The key and a time of each message that had a finding, or was paired, before `key_reuse_after` was set."""
    own = findings.c.interface_id == interface_id, findings.c.attempts > 0, ~findings.c.key.contains(USED_ON)
    found = dict(connection.execute(sa.select(findings.c.key, findings.c.first_at).where(*own)).all())
    is_pair = decisions.c.interface_id == interface_id, decisions.c.action == DecisionKind.PAIR.value
    pairs = connection.execute(sa.select(decisions.c.subject, decisions.c.at).where(*is_pair).order_by(decisions.c.id))
    paired = {key: at for subject, at in pairs for key in members_of(subject) if USED_ON not in key}
    return sorted((paired | found).items())


def found_without_key(connection: sa.Connection, interface_id: str) -> list[Finding]:
    """Healed ones too, since a pair heals its findings."""
    query = sa.select(findings).where(findings.c.interface_id == OWNER, findings.c.kind == Kind.NO_KEY.value)
    return all_records(connection, Finding, query, owner=interface_id)


def subject_with_id(connection: sa.Connection, interface_id: str, id_: str) -> str | None:
    """Of a finding or a queued message. Lines and gaps have none."""
    found = sa.select(findings.c.key).where(
        findings.c.id == id_, findings.c.interface_id == interface_id, ~IS_ABOUT_SOURCE
    )
    queued = sa.select(queue.c.key).where(queue.c.id == id_, queue.c.interface_id == interface_id)
    return connection.scalar(sa.union(found, queued))


def known_groups(connection: sa.Connection, interface_id: str) -> list[str]:
    """Those that are paired, or have had a finding."""
    query = sa.select(findings.c.key).where(findings.c.interface_id == interface_id, findings.c.key.contains(AND))
    paired = (group_subject(pair.members) for pair in pairs_of(connection, interface_id))
    return sorted({*connection.scalars(query), *paired})


def findings_about(connection: sa.Connection, interface_id: str, subjects: Collection[str]) -> list[Finding]:
    chosen = findings.c.interface_id == interface_id, findings.c.key.in_(subjects), ~IS_ABOUT_SOURCE
    return all_records(connection, Finding, sa.select(findings).where(*chosen).order_by(findings.c.day, findings.c.id))


def take_out_of_queue(connection: sa.Connection, interface_id: str, keys: Iterable[str]) -> None:
    for chunk in chunks(keys):
        connection.execute(queue.delete().where(queue.c.interface_id == interface_id, queue.c.key.in_(chunk)))
