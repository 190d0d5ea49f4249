"""May a finding heal? Only this module says so. That a run no longer finds it is not enough: it takes evidence.

Events leave the archive by a person's act, by a `snapshot`, or when their line is read again or corrected
(recon/read). All of those are evidence. Whatever else could make a finding disappear is ruled out here.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.catalog import Catalog, EventSet, Presence
from recon.match.plan import Plan
from recon.model.finding import Finding
from recon.model.vocabulary import PENDING, FindingState, Kind


@dataclass(frozen=True, slots=True)
class _NoLongerFound:
    """A row of sql/verdict/no_longer_found.sql."""

    id: str
    kind: str
    state: str
    first_day: date
    last_day: date
    verdict: str | None  # its key's, now; none if it is a plain pair, or has no events
    withheld: bool
    day: date | None  # on which its key counts now
    has_attempt: bool
    has_booking: bool


def healed_keys(no_longer_found: pa.Table, plan: Plan, catalog: Catalog) -> list[str]:
    """The ids."""
    lost = catalog.lost()
    rows = (_NoLongerFound(**row) for batch in no_longer_found.to_batches(10_000) for row in batch.to_pylist())
    return sorted(row.id for row in rows if _has_evidence(row, plan.to_match, lost))


def _has_evidence(row: _NoLongerFound, judged: Collection[date], lost: Sequence[EventSet]) -> bool:
    if row.withheld:
        return False  # its key has no verdict
    if row.state == FindingState.CLOSED and row.kind in (Kind.MISSING, Kind.OUTDATED) and row.verdict == PENDING:
        return False  # it was called off before it was missing
    if row.kind in (Kind.MISSING, Kind.UNEXPECTED) and row.has_attempt and row.has_booking:
        return True  # its other half has arrived
    if row.day and row.day not in judged:
        return False  # an earlier event has moved it to a day that was not looked at
    return not any(each.touches(row.first_day, row.last_day) for each in lost)


def healed_vanished(existing: pa.Table, still_absent: pa.ChunkedArray, catalog: Catalog) -> list[str]:
    """The ids of those whose rows are back, corrected or withdrawn, or may leave."""
    healed = existing.filter(pc.invert(pc.is_in(existing["key"], still_absent)))
    for each in catalog.lost():
        if each.presence is Presence.LEFT:
            healed = healed.filter((pc.field("last_day") < each.first_day) | (pc.field("first_day") > each.last_day))
    return sorted(healed["id"].to_pylist())


def healed_source_findings(
    existing: Iterable[Finding], found: Iterable[Finding], plan: Plan, catalog: Catalog
) -> list[str]:
    """The ids of the unreadable lines that were mended, and of the gaps that were filled."""
    found_ids = {each.id for each in found}
    lost_files = {each.file_id for each in catalog.lost()}

    def has_evidence(finding: Finding) -> bool:
        if finding.kind is Kind.GAP:
            return True  # only evidence takes it out of the catalog
        was_looked_at = finding.last_day >= plan.looks_back_to and finding.first_day <= plan.last_day
        return was_looked_at and finding.file_id not in lost_files

    return [each.id for each in existing if each.id not in found_ids and has_evidence(each)]
