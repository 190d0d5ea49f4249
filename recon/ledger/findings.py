"""The life of a finding: it opens, heals or is closed, and may open again. None is ever dropped."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from recon.ledger.rows import chunks, upsert_plain
from recon.ledger.tables import finding_changes, findings
from recon.model import FindingState, Kind, stable_id

OPEN, HEALED, CLOSED = FindingState.OPEN.value, FindingState.HEALED.value, FindingState.CLOSED.value
KEYLESS = "\x1e"  # begins the key that sql/records.sql makes up

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines")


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
    names: Sequence[str],
    found: Iterable[tuple[Any, ...]],
    judged: sa.ColumnElement[bool],
    spared: Callable[[str], bool] = lambda _: False,
) -> None:
    """Stores what the data shows now. `names` starts with `id`. What `judged` selects and is not found has healed."""
    own = findings.c.interface_id == interface_id
    columns = [findings.c[name] for name in names]
    substance = [at for at, name in enumerate(names) if name in _SUBSTANCE]
    unseen = set(connection.scalars(sa.select(findings.c.id).where(own, findings.c.state != HEALED, judged)))
    any_stored = connection.scalar(sa.select(sa.exists().where(own)))
    reopened, first = [], (interface_id, moment.clock, moment.run, False)
    for chunk in chunks(found):
        ids = [row[0] for row in chunk]
        unseen.difference_update(ids)
        query = sa.select(*columns, findings.c.state).where(findings.c.id.in_(ids))
        stored = {row[0]: tuple(row) for row in connection.execute(query)} if any_stored else {}
        changed = []
        for row in chunk:
            old = stored.get(row[0])
            state = old[-1] if old else OPEN
            if old and (state == HEALED or (state == CLOSED and any(old[at] != row[at] for at in substance))):
                state = OPEN
                reopened.append(row[0])
            if (*row, state) != old:
                changed.append((*row, state, *first))
        constant = ("interface_id", "first_seen", "first_run", "pruned")
        upsert_plain(connection, findings, [*names, "state", *constant], changed, keep=constant)
    change_state(connection, reopened, OPEN, moment)
    change_state(connection, sorted(each for each in unseen if not spared(each)), HEALED, moment)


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
