"""What has changed since the previous morning."""

from dataclasses import dataclass

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger import runs, tables
from recon.ledger.findings import CLOSED, HEALED, OPEN
from recon.ledger.rows import fetch
from recon.model.clock import HOUR
from recon.model.vocabulary import Row
from recon.report.listings import finding_key

# The run compared with is at least this old, so that neither a rerun nor a run every 15 minutes hides the news.
_A_NIGHT = 20 * HOUR
_SAMPLES = 30


@dataclass
class Changes:
    since: int | None
    groups: list[tuple[str, int, list[Row]]]  # name, count and samples
    restated: list[Row]
    restated_count: int


def changes(ledger: sa.Connection, interfaces: list[Interface], clock: int) -> Changes:
    findings, history, restatements = tables.findings, tables.finding_changes, tables.restatements
    by_id = {interface.id: interface for interface in interfaces}
    previous = runs.newest(ledger, tables.runs.c.clock <= clock - _A_NIGHT, *runs.UNRANGED)
    since = previous["clock"] if previous else 0
    changed = findings.c.id.in_(sa.select(history.c.finding_id).where(history.c.clock > since))
    is_new = (findings.c.first_seen > since) | changed
    conditions = {
        "new": (findings.c.state == OPEN) & is_new,
        "still open": (findings.c.state == OPEN) & ~is_new,
        "healed": (findings.c.state == HEALED) & changed,
        "closed": (findings.c.state == CLOSED) & changed,
    }
    groups = []
    for name, condition in conditions.items():
        chosen = findings.c.interface_id.in_(list(by_id)), condition
        count = ledger.scalar(sa.select(sa.func.count()).select_from(findings).where(*chosen)) or 0
        query = sa.select(findings).where(*chosen).order_by(findings.c.first_seen, findings.c.first_at, findings.c.id)
        samples = fetch(ledger, query.limit(_SAMPLES)) if count else []
        groups.append(
            (
                name,
                count,
                [row | {"interface": by_id[row["interface_id"]], "shown": finding_key(row["key"])} for row in samples],
            )
        )
    query = sa.select(restatements).where(restatements.c.interface_id.in_(list(by_id)), restatements.c.clock > since)
    restated: dict[tuple[str, str], Row] = {}
    for row in fetch(ledger, query.order_by(restatements.c.id)):
        first = restated.setdefault((row["day"], row["interface_id"]), row | {"interface": by_id[row["interface_id"]]})
        first["now"] = row["now"]
    different = [row for _, row in sorted(restated.items(), reverse=True) if row["was"] != row["now"]]
    return Changes(since or None, groups, different[:_SAMPLES], len(different))
