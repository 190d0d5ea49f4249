"""Follows the records of some days through a flow, with the questions in sql/flows/. It writes nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import date

import pyarrow as pa

from recon.config.settings import Flow, Interface
from recon.flows.keys import as_read_by, bind_step
from recon.match.bad_lines import bad_lines
from recon.match.engine import DuckEngine, Session
from recon.match.matcher import Matcher
from recon.match.plan import Plan
from recon.model.clock import day_of, day_start
from recon.model.vocabulary import Side
from recon.read.task import Changes, ReadTask

_GAPS = pa.schema({"step": pa.int64(), "since": pa.int64(), "first_day": pa.date32(), "last_day": pa.date32()})


@dataclass(frozen=True)
class Reconciled:
    """An interface whose results this run has stored."""

    task: ReadTask
    changes: Changes
    matcher: Matcher
    plan: Plan

    @property
    def interface(self) -> Interface:
        return self.task.interface


@dataclass(frozen=True)
class Journeys:
    """Tables of sql/flows."""

    resting: pa.Table
    spans: pa.Table
    funnel: pa.Table
    origins: pa.Table


def follow(
    flow: Flow, steps: Sequence[Reconciled], days: Collection[date], asked: Sequence[Collection[str]]
) -> Journeys:
    """`asked` has further keys for each step."""
    tables: dict[str, list[pa.Table]] = defaultdict(list)
    arriving: list[pa.Array] = []
    for number, step in enumerate(steps):
        wanted = pa.chunked_array([pa.array(asked[number], pa.string()), *arriving])
        own = _records(step, days, wanted)
        own["unreadable"] = pa.table({"key": bad_lines(step.matcher, step.plan.start, step.task.source_findings).keys})
        if step is steps[-1]:
            del own["handovers"]
        else:
            own["spellings"] = _spellings(own["handovers"], steps[number + 1].interface)
            arriving = own["spellings"]["key"].chunks
        for name, rows in own.items():
            tables[name].append(rows.append_column("step", pa.repeat(number, len(rows))))

    with Session(DuckEngine(steps[0].matcher.duck), {}) as session:
        for name, parts in tables.items():
            session.bind_rows(name, pa.concat_tables(parts))
        session.bind_days("days", days)
        limits = [_limits(flow, steps, number) for number in range(len(steps) - 1)]
        session.bind_rows("steps", pa.Table.from_pylist(limits))
        session.bind_rows("gaps", _gaps(flow, steps))
        session.run("flows/journeys", "flows/results")
        return Journeys(*(session.rows(each.name) for each in fields(Journeys)))


def _spellings(handovers: pa.Table, later: Interface) -> pa.Table:
    """Each `written` with the keys that it may have in the next step."""
    written = handovers["written"].cast(pa.string()).unique()
    paired = handovers.select(["written", "also_written"]).drop_null()
    forms = (written, written), [column.cast(pa.string()).combine_chunks() for column in paired.columns]
    return pa.concat_tables(
        pa.table({"written": own, "key": keys}) for own, cells in forms for keys in as_read_by(later, cells)
    )


def _records(step: Reconciled, days: Collection[date], wanted: pa.ChunkedArray) -> dict[str, pa.Table]:
    """On DuckDB, whichever engine has matched."""
    matcher = step.matcher
    with matcher.session(matcher.events(), first_day=min(days), last_day=max(days)) as session:
        bind_step(session, matcher, days, wanted)
        return {name: session.rows(name) for name in ("subjects", "carried", "handovers")}


def grace_over_before(flow: Flow, later: Reconciled) -> int:
    """Grace runs in the later step's hours, and only as far as its sent export covers."""
    work = later.task.config.work_time(later.interface)
    return work.before(later.changes.known_until(Side.SENT) or later.task.clock, flow.grace)


def _limits(flow: Flow, steps: Sequence[Reconciled], number: int) -> dict[str, object]:
    earlier, later = steps[number], steps[number + 1]
    task, zone = later.task, later.task.config.zone
    work = task.config.work_time(later.interface)
    overdue_before = work.before(task.clock, flow.grace)
    stuck_before = grace_over_before(flow, later)
    reuse = (earlier.interface.key_reuse_after, later.interface.key_reuse_after)
    return {
        "step": number,
        "known_from": max(later.interface.start or date.min, task.pruned_before or date.min),
        "overdue_before": overdue_before,
        "overdue_before_day": day_of(overdue_before - 1, zone),
        "stuck_before": stuck_before,
        "stuck_before_day": day_of(stuck_before - 1, zone),
        "reuse_after": min(filter(None, reuse), default=None),
    }


def _gaps(flow: Flow, steps: Sequence[Reconciled]) -> pa.Table:
    """For each step, the times of the bookings that may have been sent on in a gap."""
    rows = []
    for number, later in enumerate(steps[1:]):
        work = later.task.config.work_time(later.interface)
        for gap in later.plan.open_gaps:
            if gap.side is Side.SENT:
                since = work.before(day_start(gap.first_day, work.zone), flow.grace)
                first = day_of(since, work.zone)
                rows.append({"step": number, "since": since, "first_day": first, "last_day": gap.last_day})
    return pa.Table.from_pylist(rows, _GAPS)
