"""Works out what the SQL needs from the settings, the clock and the ledger."""

from datetime import date
from pathlib import Path

import pyarrow as pa
import sqlalchemy as sa

from recon.archive.schema import EXACT_TIME
from recon.archive.segments import SegmentWriter
from recon.archive.store import Store
from recon.config.actions import ClockSkew
from recon.config.settings import Config, Interface
from recon.ledger.rows import fetch
from recon.ledger.tables import resends
from recon.match.engine import Engine
from recon.match.matching import RESENDS, Criteria, Matcher
from recon.model.clock import FOREVER, HOUR, SECOND, day_of, moment_of
from recon.model.ids import stable_id
from recon.model.vocabulary import Side
from recon.read.history.context import SourceResult, description
from recon.read.parse.statuses import http_answer
from recon.workspace import Workspace


def criteria_for(config: Config, interface: Interface, clock: int, sources: list[SourceResult]) -> Criteria:
    work, zone = config.work_time(interface), config.zone
    sent, booked = (
        min((source.vouched for source in sources if source.side is side and source.vouched), default=None)
        for side in Side
    )
    missing_before = work.before(booked or clock, interface.grace)
    sent_known_until = work.before(sent, interface.grace) if sent else None
    offset = moment_of(clock, zone).utcoffset()
    return Criteria(
        missing_before=missing_before,
        missing_before_day=day_of(missing_before - 1, zone),
        sent_known_until=sent_known_until or FOREVER,
        sent_unknown_from=day_of(sent_known_until, zone) if sent_known_until else date(9000, 1, 1),
        tolerance=interface.tolerance,
        compare_values=all(interface.maps(side, "value") for side in Side),
        hour_shift=int(offset.total_seconds()) * SECOND % HOUR if offset else 0,
        skew_limit=config.rule(ClockSkew, "clock_skew", interface).limit // SECOND,
    )


def settings_of(config: Config, interface: Interface, criteria: Criteria) -> str:
    """Changes whenever the same archive could give other results."""
    own = interface.model_dump_json(include={"start", "grace", "tolerance", "hours", "holidays", "retry"})
    sources = [
        (side, s.name, s.overlap, s.max_age, description(config, interface, s)) for side, s in interface.all_sources()
    ]
    return stable_id(own, sources, criteria.skew_limit)


def matcher_for(
    workspace: Workspace, engine: Engine, interface: Interface, store: Store, clock: int, only: set[str] | None = None
) -> Matcher:
    """`only` limits the keys whose resent attempts count."""
    descriptions = {description(workspace.config, interface, source) for _, source in interface.all_sources()}
    return Matcher(engine, store, interface, descriptions, clock, _own_attempts(workspace, interface, store, only))


def _own_attempts(workspace: Workspace, interface: Interface, store: Store, only: set[str] | None) -> Path | None:
    """What `recon resend` has sent counts with the logged attempts. Their ids stand in for lines."""
    rows = fetch(workspace.ledger, sa.select(resends).where(resends.c.interface_id == interface.id))
    events = [
        {name: row[name] for name in ("key", "method", "retry_after", "error", "run")}
        | http_answer(str(row["code"]))
        | {"instant": row["at"], "day": day_of(row["at"], workspace.config.zone), "status": str(row["code"])}
        | {"vagueness": EXACT_TIME, "has_value": False, "line": row["id"], "portion": RESENDS}
        for row in rows
        if only is None or row["key"] in only
    ]
    writer = SegmentWriter(store.scratch_file())
    writer.write(pa.Table.from_pylist(events))
    return writer.path if writer.close() else None
