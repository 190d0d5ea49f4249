"""The life of a finding: it opens, heals or is closed, and may open again. None is ever dropped."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cache

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.rows import FIRST_DAY, OWNER, Query, chunks
from recon.ledger.tables import days, finding_changes, findings
from recon.model.clock import days_between
from recon.model.finding import Finding
from recon.model.run import Moment
from recon.model.vocabulary import UNSEEN, FindingState, Kind

STANDING = findings.c.state.in_([FindingState.OPEN.value, FindingState.CLOSED.value])

_IS_OPEN = findings.c.state == FindingState.OPEN.value
IS_UNSEEN = findings.c.kind.in_([kind.value for kind in UNSEEN])
_IS_ABOUT_KEY = findings.c.kind.in_([kind.value for kind in Kind if kind not in UNSEEN])
# One finding may stand for many unreadable lines.
RECORDS = sa.case((findings.c.kind == Kind.UNREADABLE.value, sa.func.coalesce(findings.c.lines, 1)), else_=1)
_CHANGES = {FindingState.OPEN: "reopened", FindingState.HEALED: "healed", FindingState.CLOSED: "closed"}
_NAMED_ON = sa.func.coalesce(findings.c.day, findings.c.last_day)  # a line without a date: on its file's last day

_OWN_STANDING = findings.c.interface_id == OWNER, STANDING
_ABOUT_UNSEEN = sa.select(findings).where(*_OWN_STANDING, IS_UNSEEN).order_by(findings.c.id)
_UNSEEN_SPANS = sa.select(*findings.c["first_day", "last_day", "state"]).distinct().where(*_OWN_STANDING, IS_UNSEEN)


def _days_with_keys(state: FindingState) -> Query:
    """Asked of each day, so that the index is searched and a million findings are not counted."""
    own = findings.c.interface_id == OWNER, findings.c.state == state.value, _IS_ABOUT_KEY, findings.c.day == days.c.day
    return sa.select(days.c.day, sa.literal(state.value)).where(days.c.interface_id == OWNER, sa.exists().where(*own))


_DAYS_WITH_KEYS = sa.union_all(_days_with_keys(FindingState.OPEN), _days_with_keys(FindingState.CLOSED))


@dataclass(frozen=True)
class TroubledDays:
    """Which days have findings. A line without a date counts on every day of its file."""

    open: set[date]  # about keys
    open_unseen: set[date]  # unreadable lines and gaps
    closed: set[date]


@dataclass(frozen=True)
class OpenCount:
    day: date
    kind: Kind
    count: int  # findings, or unreadable lines


def change_state(
    connection: sa.Connection, ids: Collection[str], state: FindingState, moment: Moment, **closure: object
) -> None:
    cleared = dict.fromkeys(("closed_by", "closed_at", "closed_reason")) if state is FindingState.OPEN else {}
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


def about_unseen(connection: sa.Connection, interface_id: str) -> list[Finding]:
    """The open and the closed findings about lines, files and gaps."""
    return all_records(connection, Finding, _ABOUT_UNSEEN, owner=interface_id)


def troubled_days(connection: sa.Connection, interface_id: str) -> TroubledDays:
    """At least those that have a daily row."""
    found, bound = TroubledDays(set(), set(), set()), {"owner": interface_id}
    for day, state in connection.execute(_DAYS_WITH_KEYS, bound):
        (found.open if state == FindingState.OPEN else found.closed).add(date.fromisoformat(day))
    for first, last, state in connection.execute(_UNSEEN_SPANS, bound):
        span = days_between(date.fromisoformat(first), date.fromisoformat(last))
        (found.open_unseen if state == FindingState.OPEN else found.closed).update(span)
    return found


def open_counts(connection: sa.Connection, interface_id: str) -> list[OpenCount]:
    return all_records(connection, OpenCount, _open_counts(), owner=interface_id)


@cache
def _open_counts() -> sa.Executable:
    own = findings.c.interface_id == OWNER, _IS_OPEN
    # Those about keys are the many, and the index alone counts them.
    keys = sa.select(findings.c.day, findings.c.kind, sa.func.count().label("count"))
    keys = keys.where(*own, _IS_ABOUT_KEY).group_by(findings.c.kind, findings.c.day)
    unseen = sa.select(_NAMED_ON, findings.c.kind, sa.func.sum(RECORDS))
    return sa.union_all(keys, unseen.where(*own, IS_UNSEEN).group_by(_NAMED_ON, findings.c.kind))


def first_open(connection: sa.Connection, interface_id: str, of: OpenCount, limit: int) -> list[Finding]:
    return all_records(connection, Finding, _first_open(of.kind, limit), owner=interface_id, first=str(of.day))


@cache
def _first_open(kind: Kind, limit: int) -> Query:
    day = _NAMED_ON if kind in UNSEEN else findings.c.day
    chosen = findings.c.interface_id == OWNER, _IS_OPEN, findings.c.kind == kind.value, day == FIRST_DAY
    return sa.select(findings).where(*chosen).order_by(findings.c.key, findings.c.line).limit(limit)
