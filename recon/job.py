"""The nightly run: read, match, store, report."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from threading import Thread

import pyarrow as pa
import sqlalchemy as sa

from recon.alerts import health
from recon.alerts.watch import Observation, backlog_marks, resolve_unconfigured, update_alerts
from recon.archive.catalog import id_sequence
from recon.archive.compaction import compact
from recon.config.database import database_engine, database_url
from recon.config.settings import Config, Interface
from recon.errors import ReconError, UsageError
from recon.judge.interface import Judge, Judged
from recon.judge.reading import read_interface
from recon.ledger import interfaces, runs, tables
from recon.match.engine import DuckEngine, Engine
from recon.match.spark import SparkEngine, require_spark
from recon.model.clock import MINUTE, day_of, day_start, now, rfc3339, whole_seconds
from recon.model.vocabulary import VERDICTS, Exit, Side, SourceState
from recon.read.history.context import Intake, Progress
from recon.read.parse.expressions import Expressions
from recon.report.pages import warm_up
from recon.report.publish import publish
from recon.report.summary import summarise
from recon.support.duck import DuckError
from recon.support.safe_text import first_line, printable
from recon.workspace import Workspace, writing


@dataclass(frozen=True)
class Options:
    first_day: date | None = None
    last_day: date | None = None
    interface: str | None = None
    as_of: int | None = None
    reread: bool = False
    dry_run: bool = False
    progress: Progress | None = None
    inspect: Callable[[Workspace], None] | None = None  # sees the results, even those of a dry run

    @property
    def ranged(self) -> bool:
        return bool(self.first_day or self.last_day)

    @property
    def watched(self) -> bool:
        """Whether a monitor may take this run for the whole job, now."""
        return not (self.dry_run or self.ranged or self.interface or self.as_of)


@dataclass
class Outcome:
    status: Exit = Exit.CLEAN
    lines: list[str] = field(default_factory=list)
    report: Path | None = None
    dry: bool = False


def run(config: Config, options: Options) -> Outcome:
    notes = health.ping(config, health.START) if options.watched else []
    outcome = Outcome(Exit.INCOMPLETE)
    try:
        _check(config, options)
        with writing(config, options.dry_run) as workspace:
            outcome = reconcile(workspace, options)
    finally:
        if options.watched:
            notes += health.ping(config, health.SUCCESS if outcome.status <= Exit.FINDINGS else health.FAILURE)
    outcome.lines += dict.fromkeys(notes)
    return outcome


def reconcile(workspace: Workspace, options: Options) -> Outcome:
    config, ledger, clock = workspace.config, workspace.ledger, options.as_of or now()
    outcome = _begin(workspace, options, clock)
    scope = {
        name: getattr(options, name) and str(getattr(options, name)) for name in ("first_day", "last_day", "interface")
    }
    unstored = nullcontext((ledger.scalar(sa.select(sa.func.max(tables.runs.c.id))) or 0) + 1)
    with unstored if outcome.dry else workspace.recorded("run", clock, **scope) as run_id:
        engine: Engine = SparkEngine(config.spark) if config.engine == "spark" else DuckEngine(workspace.duck)
        ids = id_sequence(run_id)
        with _explained(workspace, outcome.dry):
            for interface in config.named(options.interface):
                status, lines = _interface(workspace, engine, interface, options, run_id, ids, clock, outcome.dry)
                outcome.status, outcome.lines = max(outcome.status, status), outcome.lines + lines
            engine.clear()
        resolve_unconfigured(ledger, config, whole_seconds(clock))
        if options.ranged and not _has_days(workspace, options):
            outcome.status = Exit.INCOMPLETE
        outcome.lines.append(f"{VERDICTS[outcome.status]}.")
        if options.inspect:
            options.inspect(workspace)
        if outcome.dry:
            ledger.rollback()
            return outcome
        runs.update(ledger, run_id, committed=True, exit_status=int(outcome.status))
        runs.append_output(ledger, run_id, list(map(printable, outcome.lines)))
        ledger.commit()  # the one commit point

        outcome.report = publish(workspace, run_id)
        runs.finish(ledger, run_id, outcome.status)
        closing = health.write_metrics(config, ledger, outcome.status, clock) if options.watched else []
        closing.append(f"Report: {outcome.report}")
        runs.append_output(ledger, run_id, closing)
        ledger.commit()
    outcome.lines += closing
    return outcome


def _interface(
    workspace: Workspace,
    engine: Engine,
    interface: Interface,
    options: Options,
    run_id: int,
    ids: Iterator[int],
    clock: int,
    dry: bool,
) -> tuple[Exit, list[str]]:
    config = workspace.config
    store, stored = workspace.store(interface.id, ids, dry)
    earliest = day_start(options.first_day, config.zone) if options.first_day else clock
    intake = Intake(config, interface, store, run_id, clock, earliest, options.reread, options.progress)
    sources = read_interface(workspace, intake)
    Thread(target=warm_up).start()
    judged = Judge(workspace, engine, intake, sources).judge(options.first_day, options.last_day)
    alerts = update_alerts(workspace.ledger, config, interface, _observed(workspace, judged, options.ranged))
    if not dry:
        compact(store)
    stored.save(workspace.ledger)
    return summarise(workspace.ledger, judged, alerts)


def _observed(workspace: Workspace, judged: Judged, ranged: bool) -> Observation:
    interface, clock = judged.intake.interface, judged.intake.clock
    failed = [f"{each.side} {each.name}".strip() for each in judged.sources if each.state is SourceState.FAILED]
    known_until = min(each.vouched or clock for each in judged.sources if each.side is Side.BOOKED)
    state = interfaces.state_of(workspace.ledger, interface.id)
    marks = backlog_marks(workspace.config, interface, known_until, state.last_sent if state else None)
    backlog = judged.matcher.backlog(marks) if marks and not (ranged or failed) else []
    return Observation(clock, judged.first_day, judged.last_day, ranged, failed, known_until, backlog)


def _has_days(workspace: Workspace, options: Options) -> bool:
    days, ids = tables.days, [interface.id for interface in workspace.config.named(options.interface)]
    in_range = days.c.day.between(str(options.first_day or date.min), str(options.last_day or date.max))
    return bool(workspace.ledger.scalar(sa.select(sa.exists().where(days.c.interface_id.in_(ids), in_range))))


def _begin(workspace: Workspace, options: Options, clock: int) -> Outcome:
    newest = runs.newest(workspace.ledger)
    if options.as_of and newest and clock < newest["clock"]:
        when = rfc3339(whole_seconds(newest["clock"]), workspace.config.zone)
        return Outcome(
            lines=[f"Dry run, since --as-of is before the newest stored run ({when}): nothing is stored."], dry=True
        )
    return Outcome(lines=["Dry run: nothing is stored."], dry=True) if options.dry_run else Outcome()


def _check(config: Config, options: Options) -> None:
    """Whatever is wrong with the request shows before anything is read."""
    if options.as_of and options.as_of > now() + MINUTE:
        raise UsageError("--as-of must be a past time")
    today = day_of(options.as_of or now(), config.zone)
    if options.first_day and options.first_day > min(options.last_day or today, today):
        raise UsageError(f"--from {options.first_day} is after {'today' if options.first_day > today else '--to'}")
    if config.engine == "spark":
        require_spark()
    for interface in config.named(options.interface):
        for side, source in interface.all_sources():
            try:
                Expressions(source)
                if source.url:
                    database_engine(database_url(source.url, "url", config.file.parent), "url")
            except UsageError as error:
                raise UsageError(f"{config.file.name}: interface[{interface.name}].{side}: {error}") from None


@contextmanager
def _explained(workspace: Workspace, dry: bool) -> Iterator[None]:
    """An error from the engine may mean that an archive file has rotted since it was last hashed."""
    try:
        yield
    except (DuckError, pa.ArrowException) as error:
        workspace.ledger.rollback()
        faults: list[str] = []
        for interface in () if dry else workspace.config.interface:
            store, stored = workspace.store(interface.id, iter(()))
            faults += store.damaged(thorough=True).values()
            stored.save(workspace.ledger)
            workspace.ledger.commit()
        hint = ". Raise `memory_limit`" if "Out of Memory" in str(error) else ""
        raise ReconError("\n".join(faults) or f"matching failed: {first_line(error)}{hint}") from error
