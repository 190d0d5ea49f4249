"""Opens and heals the findings about records that one step booked and the next never sent."""

from collections.abc import Collection, Sequence
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.flows.journeys import Journeys, Reconciled
from recon.ledger import days, findings, results
from recon.model.finding import Finding
from recon.model.keys import shown_key
from recon.model.message import Message
from recon.model.run import Moment
from recon.model.vocabulary import FindingState, Kind, Side
from recon.store import with_ids

_OF_A_FINDING = (
    *("day", "first_day", "last_day", "first_at", "type", "attempts", "bookings", "booked_value", "booked_currency"),
    *("file_id", "line"),
)


def can_judge(earlier: Reconciled, later: Reconciled) -> bool:
    return not earlier.plan.source_failed and all(each.side is Side.BOOKED for each in later.changes.failed_sources)


def store_stuck(
    ledger: sa.Connection,
    journeys: Journeys,
    number: int,
    steps: Sequence[Reconciled],
    chosen: Collection[date],
    known: Sequence[Finding],
) -> None:
    earlier, later = steps[number], steps[number + 1]
    if not can_judge(earlier, later):
        return
    interface_id, plan, moment = earlier.interface.id, earlier.plan, Moment(earlier.task.run, earlier.task.clock)
    resting = journeys.resting.filter(pc.equal(journeys.resting["step"], number))
    judged = pa.array(plan.covered.intersection(chosen), pa.date32())
    stuck = resting.filter(pc.and_(pc.equal(resting["state"], "stuck"), pc.is_in(resting["day"], judged)))
    results.save_findings(ledger, interface_id, moment, with_ids(interface_id, _as_findings(stuck, later)))

    states = dict(zip(resting["subject"].to_pylist(), resting["state"].to_pylist(), strict=True))
    healed = [each.id for each in known if _has_evidence(each, states.get(each.key), earlier)]
    findings.change_state(ledger, healed, FindingState.HEALED, moment)

    final = {day for day, row in plan.stored.days.items() if row.final}
    days.count_findings(ledger, interface_id, Kind.STUCK, final, moment)
    days.refresh(ledger, interface_id, plan.first_day, plan.last_day)


def _as_findings(stuck: pa.Table, later: Reconciled) -> pa.Table:
    reasons = [_reason(later.interface.label, shown_key(key)).as_text() for key in stuck["written"].to_pylist()]
    own = {"kind": pa.repeat(Kind.STUCK.value, len(stuck)), "reason": pa.array(reasons, pa.string())}
    return pa.table(own | {"key": stuck["subject"]} | {name: stuck[name] for name in _OF_A_FINDING})


def _reason(step: str, key: str | None) -> Message:
    if not key:
        return Message("its booking names no key for the next step, {interface}", interface=step)
    return Message("{interface} has not sent {key}", interface=step, key=key)


def next_key(finding: Finding) -> str:
    """The key under which the next step should have sent a stuck record. Empty for any other."""
    return str(finding.reason.parameters.get("key", "")) if finding.kind is Kind.STUCK and finding.reason else ""


def _has_evidence(finding: Finding, state: str | None, earlier: Reconciled) -> bool:
    """Without a state, the record was sent on, or its booking was reversed or withdrawn."""
    if state not in (None, "in_grace") or finding.last_day < earlier.plan.looks_back_to:
        return False
    return not any(each.touches(finding.first_day, finding.last_day) for each in earlier.matcher.archive.catalog.lost())
