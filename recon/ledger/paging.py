"""Searches the findings and the queue, and says whether what a page showed still holds."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

import sqlalchemy as sa

from recon.ledger.filters import Conditions, in_incident, with_key, with_part, within_days, within_times
from recon.ledger.rows import all_records, chunks
from recon.ledger.search import conditions
from recon.ledger.tables import alerts, decisions, findings, queue, runs
from recon.model.decision import PAIRING, Decision, DecisionKind
from recon.model.keys import members_of
from recon.model.run import Filter
from recon.model.vocabulary import FindingState, Kind, RunState

_KINDS = sorted(Kind, key=lambda kind: kind is not Kind.GAP)  # as in the report


@dataclass(frozen=True)
class Search:
    interface_ids: Sequence[str]
    wanted: Filter  # its days, times, state, kind and incident
    texts: Collection[str] = ()  # an id, or part of a key, in each of its spellings
    in_queue: bool = False  # or else among the findings
    ids: Collection[str] | None = None


class Match(NamedTuple):
    """As much of a finding or a queued message as says whose it is. There may be a million."""

    id: str
    interface_id: str
    key: str | None
    day: str | None
    kind: Kind
    state: str
    first_seen: int
    assignee: str | None
    incident: str | None
    error_type: str | None
    entered_at: int | None  # only if it is in the queue


def matches(connection: sa.Connection, search: Search, skip: int = 0, size: int | None = None) -> Iterator[Match]:
    """The exact key first. Then the queue's oldest, or the open findings of the worst kind, the newest first."""
    found, table = findings.c, _table(search)
    kind = sa.func.coalesce(found.kind, Kind.MISSING.value)
    state = sa.literal(FindingState.OPEN.value) if search.in_queue else found.state
    order: list[Any] = [queue.c.first_at]
    if not search.in_queue:
        ranks = _rank(found.state, list(FindingState)), _rank(found.kind, _KINDS)
        order = [*ranks, found.last_day.desc(), found.first_at.desc().nulls_last(), found.line]
    if search.texts:
        exact = (each for text in search.texts for each in with_key(table.c.key, text, [text]))
        order.insert(0, sa.case((sa.or_(*exact), 0), else_=1))
    columns = *table.c["id", "interface_id", "key", "day"], kind, state, *found["first_seen", "assignee", "incident"]
    query = sa.select(*columns, *queue.c["error_type", "entered_at"]).where(*_conditions(search))
    query = query.select_from(table.outerjoin(findings if search.in_queue else queue, findings.c.id == queue.c.id))
    query = query.order_by(*order, table.c.key, table.c.id).offset(skip).limit(size)
    return map(Match._make, connection.execute(query))


def count(connection: sa.Connection, search: Search) -> int:
    source = queue.outerjoin(findings, findings.c.id == queue.c.id) if search.in_queue else findings
    return connection.scalar(sa.select(sa.func.count()).select_from(source).where(*_conditions(search))) or 0


def _table(search: Search) -> sa.Table:
    return queue if search.in_queue else findings


def _rank(column: sa.Column[str], values: Sequence[str]) -> sa.ColumnElement[int]:
    return sa.case({str(value): place for place, value in enumerate(values)}, value=column)


def _conditions(search: Search) -> Conditions:
    table, wanted = _table(search).c, search.wanted
    chosen: Conditions = [table.interface_id.in_(search.interface_ids)]
    if search.ids is not None:
        chosen.append(table.id.in_(search.ids))
    if search.in_queue:
        chosen += [findings.c.state.is_distinct_from(FindingState.CLOSED.value), *in_incident(wanted.incident)]
        chosen += [*within_days(table.day, wanted), *within_times(table.first_at, wanted.since, wanted.until)]
        chosen += [sa.func.coalesce(findings.c.kind, Kind.MISSING.value) == wanted.kind] if wanted.kind else []
    else:
        chosen += conditions(wanted)
    if search.texts:
        parts = (with_part(table.key, text) for text in search.texts)
        groups = (each for text in search.texts if " + " in text for each in with_key(table.key, text, ()))
        chosen.append(sa.or_(table.id.in_(search.texts), findings.c.origin.in_(search.texts), *parts, *groups))
    return chosen


def incident_counts(connection: sa.Connection, incident: str) -> dict[FindingState, int]:
    """How many findings it has in each state, the open ones first."""
    query = sa.select(findings.c.state, sa.func.count()).where(*in_incident(incident)).group_by(findings.c.state)
    counts = dict(connection.execute(query).all())
    return {state: counts.get(state, 0) for state in (FindingState.OPEN, FindingState.CLOSED, FindingState.HEALED)}


class Pairings:
    """What people have paired and unpaired. Such a decision names keys, and concerns every finding of them."""

    def __init__(self, connection: sa.Connection) -> None:
        self._by_key: dict[tuple[str | None, str], list[Decision]] = defaultdict(list)
        query = sa.select(decisions).where(decisions.c.action.in_(PAIRING)).order_by(decisions.c.id)
        for each in all_records(connection, Decision, query):
            for member in members_of(each.subject):
                self._by_key[each.interface_id, member].append(each)

    def of(self, interface_id: str, key: str | None) -> list[Decision]:
        """The oldest first."""
        own = (each for member in members_of(key or "") for each in self._by_key.get((interface_id, member), ()))
        return sorted(dict.fromkeys(own), key=lambda each: each.at)

    def in_force(self, interface_id: str, key: str | None) -> Decision | None:
        newest = {each.subject: each for each in self.of(interface_id, key)}
        return next((each for each in reversed(newest.values()) if each.action == DecisionKind.PAIR), None)


def decisions_on(connection: sa.Connection, subject: str) -> list[Decision]:
    query = sa.select(decisions).where(decisions.c.subject == subject)
    return all_records(connection, Decision, query.order_by(decisions.c.id))


def interface_ids(connection: sa.Connection, ids: Collection[str]) -> dict[str, str]:
    """Of a page's findings, queued messages or alerts."""
    own = (sa.select(*table.c["id", "interface_id"]).where(table.c.id.in_(ids)) for table in (findings, queue, alerts))
    return dict(connection.execute(sa.union(*own)).all())


def stamps(connection: sa.Connection, ids: Collection[str]) -> dict[str, str]:
    """For each finding, queued message or alert, a text that changes whenever it does."""
    stored: dict[str, list[object]] = defaultdict(list)
    pairings = Pairings(connection)
    for chunk in chunks(ids):
        decided = sa.select(decisions.c.subject, sa.func.max(decisions.c.id)).where(decisions.c.subject.in_(chunk))
        queries = [sa.select(table).where(table.c.id.in_(chunk)) for table in (findings, queue, alerts)]
        for query in (*queries, decided.group_by(decisions.c.subject)):
            for row in connection.execute(query):
                stored[row[0]].append(tuple(row))
                if "key" in row._fields:
                    stored[row[0]] += pairings.of(row.interface_id, row.key)
    return {each: sha256(repr(rows).encode()).hexdigest()[:16] for each, rows in stored.items()}


def version(connection: sa.Connection) -> str:
    """Changes with every stored run, every decision, and every other command that changes what pages show."""
    has_ended = runs.c.state != RunState.RUNNING.value, runs.c.command != "notify"
    run = connection.scalar(sa.select(sa.func.max(runs.c.id)).where(runs.c.committed | sa.and_(*has_ended)))
    return f"{run}-{connection.scalar(sa.select(sa.func.max(decisions.c.id)))}"
