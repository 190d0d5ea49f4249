"""Collects a month's evidence."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from recon.commands.audit import figures
from recon.commands.audit.decided import decisions_about
from recon.commands.audit.files import file_row, readings_for, settings_used
from recon.commands.audit.limits import knows_transit, limits_of, reach_of
from recon.commands.audit.logs import logs_and_silent_days
from recon.commands.audit.month import Month, month_named
from recon.config.settings import Interface
from recon.ledger import days
from recon.match import lookups
from recon.model.clock import now
from recon.model.listed import Listed
from recon.workspace import Workspace


@dataclass(frozen=True)
class _InterfaceEvidence:
    sections: dict[str, list[Listed]]
    limits: list[Listed]
    transit: Listed  # the count, since its section may hold fewer
    runs: set[int]  # those that read the month's logs


def evidence(workspace: Workspace, month_text: str, most_in_transit: int | None = None) -> Listed:
    """As `--format json` prints it. `most_in_transit` holds for each interface."""
    month = month_named(month_text, workspace.config)
    parts = [_evidence_of(workspace, interface, month, most_in_transit) for interface in workspace.config.interface]
    return {
        "month": month_text,
        "timezone": workspace.config.timezone,
        "written": month.time(now()),
        **{name: [row for part in parts for row in part.sections[name]] for name in parts[0].sections},
        "in_transit_count": sum(part.transit["count"] for part in parts),
        "settings": list(settings_used(workspace, month, {run for part in parts for run in part.runs})),
        "decisions": list(decisions_about(workspace, month)),
        "month_ended": month.end < now(),
        "limits": [row for part in parts for row in part.limits],
        "in_transit_counts": [part.transit for part in parts],
    }


def as_json(found: Listed) -> str:
    return json.dumps(found, indent=1) + "\n"


def _evidence_of(
    workspace: Workspace, interface: Interface, month: Month, most_in_transit: int | None
) -> _InterfaceEvidence:
    archive = workspace.archive(interface.id)
    archive.require_whole(thorough=True)
    details = days.details_of(workspace.ledger, interface.id, month.first_day, month.last_day)
    reach = reach_of(workspace, interface, archive.catalog)
    gaps, lost_events = list(figures.gaps(workspace, interface, month)), list(figures.lost_events(archive, month))
    logs, silent_days = logs_and_silent_days(workspace, interface, archive, month, reach, gaps)
    read = list(readings_for(workspace, interface, archive, month))
    of_files = [reading for reading in read if not reading.is_query]
    last_writable = {reading.file_id: reading for reading in of_files if reading.writable}
    in_transit = lookups.in_transit(workspace.matcher(interface, archive, now()), month.start, month.end)
    sections: dict[str, Iterable[Listed]] = {
        "totals": figures.totals(workspace, interface, details, month),
        "gaps": gaps,
        "lost_events": lost_events,
        "logs": logs,
        "silent_days": silent_days,
        "clock_offsets": figures.clock_offsets(details),
        "files": [file_row(each, month) | {"bytes": each.size, "sha256": each.sha256} for each in of_files],
        "writable_logs": [file_row(each, month) for each in last_writable.values()],
        "restatements": figures.restated_days(workspace, interface, month),
        "in_transit": figures.in_transit(in_transit[:most_in_transit], month),
    }
    whose: Listed = {"interface": interface.name, "direction": interface.direction}
    is_certain = knows_transit(reach, month) and not (gaps or lost_events)
    return _InterfaceEvidence(
        sections={name: [whose | row for row in rows] for name, rows in sections.items()},
        limits=[whose | row for row in limits_of(reach, month)],
        transit=whose | {"count": len(in_transit), "certain": is_certain},
        runs={reading.run for reading in read},
    )
