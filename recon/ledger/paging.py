"""One page of the findings or of the queue, and whether what a page showed still holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from recon.ledger.filters import Conditions, in_incident, with_key
from recon.ledger.queue import queued
from recon.ledger.rows import all_records, chunks
from recon.ledger.search import conditions
from recon.ledger.tables import FINDINGS_ORDER, QUEUE_ORDER, alerts, decisions, findings, queue, runs
from recon.model.decision import Decision
from recon.model.run import Filter
from recon.model.vocabulary import FindingState, Kind, RunState

MOST_MATCHES = 10_000
_KINDS = sorted(Kind, key=lambda kind: kind is not Kind.GAP)  # as in the report


@dataclass(frozen=True)
class Search:
    interface_ids: Sequence[str]
    wanted: Filter  # its days, state, kind and incident
    texts: Collection[str] = ()  # an id, or part of a key, in each of its spellings
    assignee: str | None = None


@dataclass(frozen=True)
class Page:
    ids: list[str]
    total: int
    is_cut: bool = False  # more match than were counted


def of_findings(connection: sa.Connection, search: Search, skip: int, size: int) -> Page:
    """Open ones first, then the worst kind, then the newest day."""
    if search.texts or search.assignee:
        return _searched(connection, search, skip, size)
    # Within one group the index has the order, so nothing is sorted however many there are.
    group = findings.c.interface_id, findings.c.state, findings.c.kind
    counts = connection.execute(sa.select(*group, sa.func.count()).where(*_narrowed(search)).group_by(*group)).all()
    newest_first = [column.desc() for column in _as_indexed(connection, findings, FINDINGS_ORDER[1:])]
    ids: list[str] = []
    for *values, count in sorted(counts, key=_rank):
        if skip < count and len(ids) < size:
            own = [column == value for column, value in zip(group, values, strict=True)]
            query = sa.select(findings.c.id).where(*own, *conditions(search.wanted))
            ids += connection.scalars(query.order_by(*newest_first).offset(skip).limit(size - len(ids)))
        skip = max(skip - count, 0)
    return Page(ids, sum(row[-1] for row in counts))


def _searched(connection: sa.Connection, search: Search, skip: int, size: int) -> Page:
    """One pass over the table, which ends once there are too many matches."""
    table = findings.c
    chosen = _narrowed(search)
    if search.texts:
        # SQLite ignores case by itself, and `lower` would double the time.
        contains = table.key.contains if connection.dialect.name == "sqlite" else table.key.icontains
        parts = (contains(text, autoescape=True) for text in search.texts)
        groups = (each for text in search.texts if " + " in text for each in with_key(table.key, text, ()))
        chosen.append(sa.or_(table.id.in_(search.texts), table.origin.in_(search.texts), *parts, *groups))
    if search.assignee:
        chosen.append(sa.func.lower(table.assignee) == sa.func.lower(search.assignee))
    query = sa.select(table.interface_id, table.state, table.kind, table.last_day, table.id).where(*chosen)
    rows = connection.execute(query.limit(MOST_MATCHES + 1)).all()
    newest_first = sorted(rows[:MOST_MATCHES], key=lambda row: (row.last_day, row.id), reverse=True)
    ids = [row.id for row in sorted(newest_first, key=_rank)]
    return Page(ids[skip : skip + size], len(ids), is_cut=len(rows) > MOST_MATCHES)


def _narrowed(search: Search) -> Conditions:
    return [findings.c.interface_id.in_(search.interface_ids), *conditions(search.wanted)]


def _rank(row: Sequence[Any]) -> tuple[int, int, str]:
    interface_id, state, kind = row[:3]
    return list(FindingState).index(state), _KINDS.index(kind), interface_id


def incident_counts(connection: sa.Connection, incident: str) -> dict[FindingState, int]:
    """How many findings it has in each state, the open ones first."""
    query = sa.select(findings.c.state, sa.func.count()).where(*in_incident(incident)).group_by(findings.c.state)
    counts = dict(connection.execute(query).all())
    return {state: counts.get(state, 0) for state in (FindingState.OPEN, FindingState.CLOSED, FindingState.HEALED)}


def of_queue(connection: sa.Connection, interface_ids: Sequence[str], skip: int, size: int) -> Page:
    """Interface by interface, the oldest day first."""
    ids: list[str] = []
    total = 0
    for interface_id in interface_ids:
        query = queued(interface_id, queue.c.id).order_by(*_as_indexed(connection, queue, QUEUE_ORDER))
        ids += connection.scalars(query.offset(max(skip - total, 0)).limit(size - len(ids)))
        total += connection.execute(queued(interface_id, sa.func.count())).scalar_one()
    return Page(ids, total)


def _as_indexed(connection: sa.Connection, table: sa.Table, from_day: Iterable[Any]) -> list[Any]:
    """By day, and then in whatever order needs no sorting."""
    return [*from_day, sa.literal_column("rowid")] if connection.dialect.name == "sqlite" else [table.c.day, table.c.id]


def decisions_on(connection: sa.Connection, subject: str) -> list[Decision]:
    query = sa.select(decisions).where(decisions.c.subject == subject)
    return all_records(connection, Decision, query.order_by(decisions.c.id))


def interface_ids(connection: sa.Connection, ids: Collection[str]) -> dict[str, str]:
    """Of a page's findings, queued messages or alerts."""
    own = (sa.select(*table.c["id", "interface_id"]).where(table.c.id.in_(ids)) for table in (findings, queue, alerts))
    return dict(connection.execute(sa.union(*own)).all())


def stamps(connection: sa.Connection, ids: Collection[str]) -> dict[str, str]:
    """For each finding, queued message or alert, a text that changes whenever it does."""
    stored = defaultdict(list)
    for chunk in chunks(ids):
        decided = sa.select(decisions.c.subject, sa.func.max(decisions.c.id)).where(decisions.c.subject.in_(chunk))
        queries = [sa.select(table).where(table.c.id.in_(chunk)) for table in (findings, queue, alerts)]
        for query in (*queries, decided.group_by(decisions.c.subject)):
            for row in connection.execute(query):
                stored[row[0]].append(tuple(row))
    return {each: sha256(repr(rows).encode()).hexdigest()[:16] for each, rows in stored.items()}


def version(connection: sa.Connection) -> str:
    """Changes with every stored run, every decision, and every other command that changes what pages show."""
    has_ended = runs.c.state != RunState.RUNNING.value, runs.c.command != "notify"
    run = connection.scalar(sa.select(sa.func.max(runs.c.id)).where(runs.c.committed | sa.and_(*has_ended)))
    return f"{run}-{connection.scalar(sa.select(sa.func.max(decisions.c.id)))}"
