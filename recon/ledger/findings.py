"""The life of a finding: it opens, heals or is closed, and may open again. None is ever dropped."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Any

import sqlalchemy as sa

from recon.ledger.rows import chunks, upsert_columns
from recon.ledger.tables import finding_changes, findings
from recon.model.ids import stable_id
from recon.model.vocabulary import FindingState, Kind

OPEN, HEALED, CLOSED = FindingState.OPEN.value, FindingState.HEALED.value, FindingState.CLOSED.value
STANDING = (OPEN, CLOSED)
KEYLESS = "\x1e"  # begins the key that sql/records.sql makes up

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines")
_FRESH = {"state": OPEN, "pruned": False}

Columns = dict[str, list[Any]]


def finding_id(interface_id: str, kind: str, subject: str) -> str:
    return stable_id(interface_id, kind, subject)


@dataclass(frozen=True)
class Moment:
    run: int | None
    clock: int


def record(
    connection: sa.Connection,
    interface_id: str,
    moment: Moment,
    found: Iterable[Columns],
    judged: sa.ColumnElement[bool],
    spared: Collection[str] = (),
) -> None:
    """Stores what the data shows now. What `judged` selects and is not found has healed."""
    own = findings.c.interface_id == interface_id
    unseen = set(connection.scalars(sa.select(findings.c.id).where(own, findings.c.state.in_(STANDING), judged)))
    any_stored = connection.scalar(sa.select(sa.exists().where(own)))
    first = {"interface_id": interface_id, "first_seen": moment.clock, "first_run": moment.run}
    for columns in found:
        unseen.difference_update(columns["id"])
        changed, returning = _changes(connection, columns) if any_stored else (columns, {})
        constants = {name: [value] * len(changed["id"]) for name, value in (first | _FRESH).items()}
        upsert_columns(connection, findings, changed | constants, keep=[*first, "state"])
        for state, ids in returning.items():
            change_state(connection, ids, state, moment)
    change_state(connection, sorted(unseen.difference(spared)), HEALED, moment)


def _changes(connection: sa.Connection, columns: Columns) -> tuple[Columns, dict[str, list[str]]]:
    """The findings that are new or differ from the stored ones, and the ids of those that return to a state."""
    # A message that was called off stays so, even if it was pending for a while in between.
    called_off = (findings.c.kind == Kind.MISSING.value) & findings.c.closed_at.is_not(None)
    olds = (findings.c[name].label(f"old_{name}") for name in columns)
    query = sa.select(findings.c.id, findings.c.state, called_off, *olds)
    stored = {
        row[0]: (row[1], row[2], row[3:])
        for ids in chunks(columns["id"])
        for row in connection.execute(query.where(findings.c.id.in_(ids)))
    }
    substance = [at for at, name in enumerate(columns) if name in _SUBSTANCE]
    differs: list[bool] = []
    returning: dict[str, list[str]] = {OPEN: [], CLOSED: []}
    for identity, row in zip(columns["id"], zip(*columns.values(), strict=True), strict=True):
        state, was_called_off, old = stored.get(identity, (OPEN, False, ()))
        differs.append(row != old)
        if state != OPEN and any(old[at] != row[at] for at in substance):
            returning[OPEN].append(identity)
        elif state == HEALED:
            returning[CLOSED if was_called_off else OPEN].append(identity)
    return {name: list(compress(cells, differs)) for name, cells in columns.items()}, returning


def change_state(connection: sa.Connection, ids: Collection[str], state: str, moment: Moment, **closure: Any) -> None:
    cleared = dict.fromkeys(("closed_by", "closed_at", "closed_reason")) if state == OPEN else {}
    change = {OPEN: "reopened", HEALED: "healed", CLOSED: "closed"}[state]
    for chunk in chunks(ids):
        chosen = findings.c.id.in_(chunk)
        connection.execute(findings.update().where(chosen).values(state=state, **cleared, **closure))
        values = [sa.literal(value, kind) for value, kind in ((change, sa.Text), (moment.run, sa.BigInteger))]
        history = sa.select(findings.c.id, *values, sa.literal(moment.clock, sa.BigInteger)).where(chosen)
        connection.execute(finding_changes.insert().from_select(["finding_id", "change", "run", "clock"], history))


def closed_ids(connection: sa.Connection, interface_id: str, kind: Kind) -> set[str]:
    conditions = findings.c.interface_id == interface_id, findings.c.state == CLOSED, findings.c.kind == kind.value
    return set(connection.scalars(sa.select(findings.c.id).where(*conditions)))
