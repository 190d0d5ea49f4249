"""What is judged as one: a key, one use of a key that is reused, or a group of those."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import VALUE
from recon.match.engine import Session
from recon.model.finding import Finding
from recon.model.keys import AND, Pair, group_subject, logged_key, members_of

_MOST_NAMED = 20
_MEMBERS = pa.schema({"key": pa.string(), "subject": pa.string()})
_PAIRED_KEYS = pa.schema({"key": pa.string(), "other": pa.string(), "day": pa.date32()})
_LATER_USES = pa.schema({"key": pa.string(), "begins": pa.int64()})
_FOUND_BEFORE_REUSE = pa.schema({"key": pa.string(), "first_at": pa.int64()})
_FOUND_WITHOUT_KEY = pa.schema(
    dict.fromkeys(("key", "side", "source"), pa.string())
    | dict.fromkeys(("instant", "file_id", "line"), pa.int64())
    | {"amount": VALUE}
)

# A pair's day stands for its record without a key.
_LINKED_KEYS = """
    select key, cluster_id, null::date as day from clusters
    union all
    select null, cluster_id, day from paired_keys inner join clusters using (key) where day is not null
"""
_NO_LINKED_KEYS = "create temp table linked_keys (key varchar, cluster_id ubigint, day date)"
_ATTEMPTS_OF_REUSED_KEYS = """
    with attempts as (
        select key, instant from chosen_events where side = 'sent' and portion <> $resent and outcome <> 'cancelled'
    )
    select distinct key, instant
    from attempts
    where key in (select key from attempts group by key having max(instant) - min(instant) >= $key_reuse_after)
"""

Link = Sequence[str]


@dataclass(frozen=True)
class GroupNames:
    """A group's subject names all its members. In SQL, where each member has it, the first alone stands for it."""

    subjects: pa.Array
    short: pa.Array

    def shortened(self, rows: pa.Table) -> pa.Table:
        return _replaced(rows, "key", self.subjects, self.short)

    def spelled_out(self, rows: pa.Table, column: str = "key") -> pa.Table:
        return _replaced(rows, column, self.short, self.subjects)

    def abridged(self) -> "GroupNames":
        """For a list that names the group beside each member."""
        groups = map(members_of, self.subjects.to_pylist())
        subjects = [AND.join([*each[:_MOST_NAMED], "…"] if each[_MOST_NAMED:] else each) for each in groups]
        return GroupNames(pa.array(subjects, pa.string()), self.short)


def _replaced(rows: pa.Table, column: str, old: pa.Array, new: pa.Array) -> pa.Table:
    if not len(old):
        return rows
    cells = pc.coalesce(new.take(pc.index_in(rows[column], old)), rows[column])
    return rows.set_column(rows.schema.get_field_index(column), column, cells)


def bind_uses(session: Session, reuse_after: int | None, found_before: Sequence[tuple[str, int]]) -> None:
    """From `chosen_events` to `key_uses` and `events`."""
    if reuse_after is None:
        session.run("events/no_uses")
        return
    found = [{"key": key, "first_at": first_at} for key, first_at in found_before]
    session.bind_rows("found_before_reuse", pa.Table.from_pylist(found, _FOUND_BEFORE_REUSE))
    session.bind_rows("later_uses", _later_uses(session.fetch(_ATTEMPTS_OF_REUSED_KEYS), reuse_after))
    session.run("events/uses")


def _later_uses(attempts: pa.Table, reuse_after: int) -> pa.Table:
    """An attempt that long after the beginning of a use begins the next."""
    keys, beginnings = [], []
    for key, own in groupby(sorted(_tuples(attempts, "key", "instant")), itemgetter(0)):
        begins, *later = (instant for _, instant in own)
        for instant in later:
            if instant >= begins + reuse_after:
                begins = instant
                keys.append(key)
                beginnings.append(begins)
    return pa.table([keys, beginnings], _LATER_USES)


def bind_found_without_key(session: Session, findings: Sequence[Finding]) -> None:
    rows = []
    for each in findings:
        _, side, source, _ = (each.key or "").split("\x1f", 3)  # as sql/events/records.sql joins them
        value = each.sent_value if each.booked_value is None else each.booked_value
        place = {"instant": each.first_at, "file_id": each.file_id, "line": each.line}
        rows.append({"key": each.key, "side": side, "source": source, "amount": value and abs(value)} | place)
    session.bind_rows("found_without_key", pa.Table.from_pylist(rows, _FOUND_WITHOUT_KEY))


def bind_members(session: Session, has_groups: bool, pairs: Sequence[Pair]) -> GroupNames:
    """From `events` to `members`: the keys that a row names together, or that a person has paired."""
    groups = []
    if has_groups:
        session.run("events/links")
        groups = joined([*_tuples(session.rows("links"), "key", "other"), *(pair.members for pair in pairs)])
    keys = [key for group in groups for key in group]
    short = [min(group) + AND if len(group) > 1 else min(group) for group in groups]
    subjects = [name for group, name in zip(groups, short, strict=True) for _ in group]
    session.bind_rows("members", pa.table([keys, subjects], _MEMBERS))
    return GroupNames(pa.array(map(group_subject, groups), pa.string()), pa.array(short, pa.string()))


def bind_linked_keys(session: Session, has_groups: bool, pairs: Sequence[Pair]) -> None:
    """From `archive` to `linked_keys`: the keys that may be judged together have one `cluster_id`. Only on DuckDB."""
    if not has_groups:
        session.execute(_NO_LINKED_KEYS)
        return
    paired = [
        {"key": logged_key(pair.members[0]), "other": logged_key(member), "day": day}
        for pair in pairs
        for member in pair.members
        for day in pair.keyless_days or [None]
    ]
    session.bind_rows("paired_keys", pa.Table.from_pylist(paired, _PAIRED_KEYS))
    session.run("events/clusters")
    while len(session.fetch("select * from to_merge limit 1")):
        session.run("events/merge_clusters")
    session.bind_query("linked_keys", _LINKED_KEYS)


def joined(links: Iterable[Link]) -> list[set[str]]:
    """Groups that share a key are one."""
    group_of: dict[str, set[str]] = {}
    for link in links:
        largest, *others = sorted((group_of.setdefault(key, {key}) for key in link), key=len, reverse=True)
        for other in (each for each in others if each is not largest):
            largest |= other
            group_of.update(dict.fromkeys(other, largest))
    return list({id(group): group for group in group_of.values()}.values())


def _tuples(rows: pa.Table, *names: str) -> list[tuple[Any, ...]]:
    return list(zip(*(rows[name].to_pylist() for name in names), strict=True))
