"""What is judged as one: a key, one use of a key that is reused, or a group of those."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from recon.archive.schema import VALUE
from recon.match.engine import Session
from recon.model.finding import Finding
from recon.model.keys import Pair, group_subject, logged_key

_MEMBERS = pa.schema({"key": pa.string(), "subject": pa.string()})
# For finding what else a change concerns. A reused key is here as logged, so one cluster may hold several groups.
_LINKED_KEYS = pa.schema({"key": pa.string(), "cluster_id": pa.int64(), "day": pa.date32()})
_LATER_USES = pa.schema({"key": pa.string(), "begins": pa.int64()})
_FOUND_BEFORE_REUSE = pa.schema({"key": pa.string(), "first_at": pa.int64()})
_FOUND_WITHOUT_KEY = pa.schema(
    dict.fromkeys(("key", "side", "source"), pa.string())
    | dict.fromkeys(("instant", "file_id", "line"), pa.int64())
    | {"amount": VALUE}
)

_LOGGED_LINKS = """
    with named as (
        select key, unnest(string_split(other_keys, $and)) as other from archive where other_keys is not null
    )
    select distinct key, other from named
"""
_ATTEMPTS_OF_REUSED_KEYS = """
    with attempts as (
        select key, instant from chosen_events where side = 'sent' and portion <> $resent and outcome <> 'cancelled'
    )
    select distinct key, instant
    from attempts
    where key in (select key from attempts group by key having max(instant) - min(instant) >= $key_reuse_after)
"""

Link = Sequence[str]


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


def bind_members(session: Session, has_groups: bool, pairs: Sequence[Pair]) -> None:
    """From `events` to `members`: the keys that a row names together, or that a person has paired."""
    groups = []
    if has_groups:
        session.run("events/links")
        groups = joined([*_tuples(session.rows("links"), "key", "other"), *(pair.members for pair in pairs)])
    keys = [key for group in groups for key in group]
    subjects = [subject for group in groups for subject in [group_subject(group)] * len(group)]
    session.bind_rows("members", pa.table([keys, subjects], _MEMBERS))


def bind_linked_keys(session: Session, has_groups: bool, pairs: Sequence[Pair]) -> None:
    """From `archive` to `linked_keys`."""
    links = _tuples(session.fetch(_LOGGED_LINKS), "key", "other") if has_groups else []
    clusters = joined([*links, *(list(map(logged_key, pair.members)) for pair in pairs)])
    ids = {key: number for number, cluster in enumerate(clusters) for key in cluster}
    rows: list[dict[str, object]] = [{"key": key, "cluster_id": number} for key, number in ids.items()]
    for pair in pairs:
        rows += [{"cluster_id": ids[logged_key(pair.members[0])], "day": day} for day in pair.keyless_days]
    session.bind_rows("linked_keys", pa.Table.from_pylist(rows, _LINKED_KEYS))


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
