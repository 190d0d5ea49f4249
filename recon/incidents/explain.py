"""Tries each pattern on what the earlier ones have left, and gives the explanations lasting ids."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from recon.incidents.evidence import Evidence, Explanation
from recon.incidents.patterns.key_rule import key_rule
from recon.incidents.patterns.replay import replay
from recon.incidents.patterns.retry import retry
from recon.incidents.patterns.segments import segments
from recon.incidents.patterns.value_rule import value_rule
from recon.model.incident import Incident
from recon.model.keys import stable_id

# Those that say how it happened come before the one that says only where and when.
PATTERNS: Sequence[Callable[[Evidence], Iterable[Explanation]]] = (key_rule, retry, replay, value_rule, segments)


@dataclass(frozen=True)
class Explained:
    incidents: Sequence[Incident]
    moves: pa.Table  # the `id` of each finding that changes its `incident`, which is null for the rest of its kind


def explanations(evidence: Evidence) -> list[Explanation]:
    found: list[Explanation] = []
    for pattern in PATTERNS:
        own = list(pattern(evidence))
        found += own
        evidence = evidence.without(own)
    return found


def with_ids(
    interface_id: str, found: Sequence[Explanation], findings: pa.Table, sizes: Mapping[str, int]
) -> Explained:
    """A stored id goes to the incident that has most of its findings now. `sizes` are of those, by id."""
    ids, earlier = findings["id"].combine_chunks(), findings["incident"].combine_chunks()
    # Once part of an incident is healed or old, what is left may be too little to show its cause again.
    present = _counts(earlier)
    in_part = pa.array([id_ for id_, size in sizes.items() if size > present.get(id_, 0)], pa.string())
    later = pc.if_else(pc.is_in(earlier, in_part), earlier, None)
    incidents: dict[str, Incident] = {}
    for each in sorted(found, key=lambda each: -len(each.findings)):
        is_member = pc.is_in(ids, each.findings)
        shared = _counts(earlier.filter(is_member))
        heirs = {id_: count for id_, count in shared.items() if 2 * count >= present[id_] and id_ not in incidents}
        id_ = max(sorted(heirs), key=heirs.__getitem__, default=None) or _new_id(
            interface_id, each, {*sizes, *incidents}
        )
        incidents[id_] = Incident(id=id_, interface_id=interface_id, **vars(each.cause))
        later = pc.if_else(is_member, id_, later)
    has_moved = pc.not_equal(earlier.fill_null(""), later.fill_null(""))
    return Explained(list(incidents.values()), pa.table({"id": ids, "incident": later}).filter(has_moved))


def _counts(ids: pa.Array) -> dict[str, int]:
    return {each["values"]: each["counts"] for each in pc.value_counts(ids.drop_null()).to_pylist()}


def _new_id(interface_id: str, explanation: Explanation, taken: Collection[str]) -> str:
    id_ = stable_id(interface_id, explanation.cause.pattern, pc.min(explanation.findings).as_py())
    while id_ in taken:
        id_ = stable_id(id_)
    return id_
