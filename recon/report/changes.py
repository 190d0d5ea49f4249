"""What has changed since the previous morning."""

from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from recon.ledger import finding_search, restatements, runs
from recon.model.clock import HOUR
from recon.model.day import Restatement
from recon.model.tally import Change, Sample

# The run compared with is at least this old, so that neither a rerun nor a run every 15 minutes hides the news.
_A_NIGHT = 20 * HOUR
_SAMPLES = 30


@dataclass(frozen=True)
class Changes:
    since: int | None  # the clock of the run compared with; without one, everything is news
    findings: dict[Change, Sample]
    restated: list[Restatement]  # the newest few days
    restated_count: int


def changes(ledger: Connection, ids: list[str], clock: int) -> Changes:
    """`ids` are those of the interfaces."""
    previous = runs.last_reconciliation(ledger, unranged=True, until=clock - _A_NIGHT)
    since = previous.clock if previous else 0
    restated = _net_changes(restatements.made_since(ledger, ids, since))
    return Changes(
        since=previous.clock if previous else None,
        findings=finding_search.changed_since(ledger, ids, since, _SAMPLES),
        restated=restated[:_SAMPLES],
        restated_count=len(restated),
    )


def _net_changes(made: list[Restatement]) -> list[Restatement]:
    """One for each day, from its first figures to its last, unless these are the same. The newest day comes first."""
    by_day: dict[tuple[date, str], list[Restatement]] = {}
    for restatement in made:
        by_day.setdefault((restatement.day, restatement.interface_id), []).append(restatement)
    net = [replace(own[0], now=own[-1].now) for _, own in sorted(by_day.items(), reverse=True)]
    return [restatement for restatement in net if restatement.was != restatement.now]
