"""Keys that a row names together, or that a person has paired, are a group. Groups that share a key are one."""

from collections.abc import Iterable, Sequence

import pyarrow as pa

from recon.model.keys import Pair, group_subject, logged_key

MEMBERS = pa.schema({"key": pa.string(), "subject": pa.string()})
# For finding what else a change concerns. A reused key is here as logged, so one cluster may hold several groups.
LINKED_KEYS = pa.schema({"key": pa.string(), "cluster_id": pa.int64(), "day": pa.date32()})


def joined(links: Iterable[Sequence[str]]) -> list[set[str]]:
    group_of: dict[str, set[str]] = {}
    for link in links:
        largest, *others = sorted((group_of.setdefault(key, {key}) for key in link), key=len, reverse=True)
        for other in (each for each in others if each is not largest):
            largest |= other
            group_of.update(dict.fromkeys(other, largest))
    return list({id(group): group for group in group_of.values()}.values())


def members(links: pa.Table, pairs: Sequence[Pair]) -> pa.Table:
    """`links` are the rows of sql/groups/links.sql."""
    groups = joined([*_rows(links), *(pair.members for pair in pairs)])
    keys = [key for group in groups for key in group]
    subjects = [subject for group in groups for subject in [group_subject(group)] * len(group)]
    return pa.table([keys, subjects], MEMBERS)


def linked_keys(links: pa.Table, pairs: Sequence[Pair]) -> pa.Table:
    clusters = joined([*_rows(links), *(list(map(logged_key, pair.members)) for pair in pairs)])
    ids = {key: number for number, cluster in enumerate(clusters) for key in cluster}
    rows: list[dict[str, object]] = [{"key": key, "cluster_id": number} for key, number in ids.items()]
    for pair in pairs:
        rows += [{"cluster_id": ids[logged_key(pair.members[0])], "day": day} for day in pair.keyless_days]
    return pa.Table.from_pylist(rows, LINKED_KEYS)


def _rows(links: pa.Table) -> Iterable[tuple[str, str]]:
    return zip(links["key"].to_pylist(), links["other"].to_pylist(), strict=True)
