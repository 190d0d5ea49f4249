"""Follows the records of some days through a flow, with the questions in sql/flows/. It writes nothing."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date

import pyarrow as pa

from recon.config.settings import Flow, Interface
from recon.flows.keys import as_read_by
from recon.match.bad_lines import bad_lines
from recon.match.engine import DuckEngine
from recon.match.matcher import Matcher
from recon.match.plan import Plan
from recon.match.sql import sql_file
from recon.match.steps import Step, alias, kept, view
from recon.model.clock import day_of, day_start
from recon.model.vocabulary import Match, Side
from recon.read.task import Changes, ReadTask
from recon.support.duck import Duck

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


def follow(
    duck: Duck, flow: Flow, steps: Sequence[Reconciled], days: Collection[date], asked: Sequence[Collection[str]]
) -> DuckEngine:
    """An engine with the tables `subjects`, `resting` and `journeys`. `asked` has further keys for each step."""
    tables: dict[str, list[pa.Table]] = {"subjects": [], "handovers": [], "spellings": [], "unreadable": []}
    arriving: list[pa.Array] = []
    for number, step in enumerate(steps):
        wanted = pa.chunked_array([pa.array(asked[number], pa.string()), *arriving])
        own = _records(duck, step, days, wanted)
        own["unreadable"] = pa.table({"key": bad_lines(step.matcher, duck, step.plan.start, step.task.unseen).keys})
        if step is steps[-1]:
            del own["handovers"]
        else:
            written = own["handovers"]["written"].cast(pa.string()).unique()
            arriving = list(as_read_by(steps[number + 1].interface, written))
            own["spellings"] = pa.concat_tables(pa.table({"written": written, "key": keys}) for keys in arriving)
        for name, rows in own.items():
            tables[name].append(rows.append_column("step", pa.repeat(number, len(rows))))

    engine = DuckEngine(duck)
    for name, parts in tables.items():
        engine.table(name, pa.concat_tables(parts))
    engine.table("days", _days(days))
    engine.table("steps", pa.Table.from_pylist([_limits(flow, steps, number) for number in range(len(steps) - 1)]))
    engine.table("gaps", _gaps(flow, steps))
    for name in ("links", "resting", "journeys"):
        kept(f"flows/{name}").take(engine, {})
    return engine


def _days(days: Collection[date]) -> pa.Table:
    return pa.table({"day": pa.array(sorted(days), pa.date32())})


def _records(duck: Duck, step: Reconciled, days: Collection[date], wanted: pa.ChunkedArray) -> dict[str, pa.Table]:
    """On DuckDB, whichever engine has matched."""
    engine, interface = DuckEngine(duck), step.interface
    matcher = replace(step.matcher, engine=engine)
    matcher.offer_archive(matcher.archive.catalog.counted())
    matcher.offer_earlier_findings()
    with_next_key = [source.name or "" for source in interface.booked if source.next_key]
    engine.table("sources_with_next_key", pa.table({"source": pa.array(with_next_key, pa.string())}))
    engine.table("wanted_keys", pa.table({"key": wanted.drop_null()}))
    engine.table("days", _days(days))
    parameters = asdict(step.plan.criteria) | {"first_day": min(days), "last_day": max(days)}
    for each in _to_standing_rows(interface):
        each.take(engine, parameters)
    tables = {name: engine.fetch(sql_file(f"flows/{name}"), {}) for name in ("subjects", "handovers")}
    engine.clear()
    return tables


def _to_standing_rows(interface: Interface) -> list[Step]:
    uses = [kept("reuse/key_uses"), kept("reuse/events")]
    sums = [Step("members", "select '' as key, '' as subject where false"), kept("sum/net_bookings", "bookings")]
    return [
        view("flows/named_events"),
        kept("flows/events_in_scope", "logged_events"),
        *(uses if interface.key_reuse_after else [alias("events", "logged_events")]),
        kept("flows/examined_keys"),
        kept("prepare/distinct_events"),
        kept("prepare/records"),
        kept("match/documents"),
        *(sums if interface.match is Match.SUM else [kept("match/bookings")]),
        kept("flows/standing_rows"),
    ]


def _limits(flow: Flow, steps: Sequence[Reconciled], number: int) -> dict[str, object]:
    """Grace runs in the later step's hours, and only as far as its sent export covers."""
    earlier, later = steps[number], steps[number + 1]
    task, zone = later.task, later.task.config.zone
    work = task.config.work_time(later.interface)
    overdue_before = work.before(task.clock, flow.grace)
    stuck_before = work.before(later.changes.known_until(Side.SENT) or task.clock, flow.grace)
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
