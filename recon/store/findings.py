"""Stores the findings of a run, and heals those that it no longer finds."""

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger import findings, results
from recon.ledger.records import as_stored
from recon.match.bad_lines import BadLines
from recon.match.matcher import Verdicts
from recon.match.plan import Plan
from recon.model.ids import finding_id
from recon.model.run import Moment
from recon.model.vocabulary import FindingState, Kind

_OF_A_LINE = [
    "id",
    "kind",
    "key",
    "day",
    "first_day",
    "last_day",
    "side",
    "file_id",
    "line",
    "lines",
    "reason",
    "text",
    "attempts",
    "bookings",
]


def store_line_findings(ledger: sa.Connection, interface_id: str, moment: Moment, plan: Plan, lines: BadLines) -> None:
    rows = as_stored(lines.findings)
    table = pa.table({name: [row[name] for row in rows] for name in _OF_A_LINE})
    gone = results.save_line_findings(ledger, interface_id, moment, table, plan.start, plan.first_day, plan.last_day)
    findings.change_state(ledger, gone, FindingState.HEALED, moment)


def store_key_findings(
    ledger: sa.Connection, interface_id: str, moment: Moment, plan: Plan, verdicts: Verdicts, lines: BadLines
) -> None:
    table = verdicts.findings
    pairs = zip(table["kind"].to_numpy(), table["key"].to_numpy(), strict=True)
    ids = pa.array([finding_id(interface_id, kind, key) for kind, key in pairs], pa.string())
    gone = results.save_key_findings(ledger, interface_id, moment, table.append_column("id", ids), plan.to_match)
    spared = _still_closed(ledger, interface_id, verdicts, lines) if gone else set()
    findings.change_state(ledger, [each for each in gone if each not in spared], FindingState.HEALED, moment)


def _still_closed(ledger: sa.Connection, interface_id: str, verdicts: Verdicts, lines: BadLines) -> set[str]:
    """A decision outlasts a time without verdict: before a message is missing, or while a bad line has its key."""
    closed = findings.closed_findings(ledger, interface_id)
    if not closed:
        return set()
    queued, on_bad_lines = set(verdicts.queue["key"].to_pylist()), set(lines.keys.to_pylist())
    return {
        each.id for each in closed if each.key in on_bad_lines or (each.kind is Kind.MISSING and each.key in queued)
    }
