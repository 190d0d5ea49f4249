"""`recon run`: takes every interface through job.py in one transaction, and then publishes the report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

import pyarrow as pa

from recon.alerts import health
from recon.alerts.watch import resolve_unconfigured
from recon.archive.catalog import id_sequences
from recon.commands.accept_ledger import accept_ledger
from recon.commands.decide import end_closings
from recon.commands.renames import renamed_archive
from recon.config.database import database_engine, database_url
from recon.config.settings import Config, Interface
from recon.errors import ReconError, UsageError
from recon.job import commit_and_report, run_stages
from recon.ledger import catalog, days, findings, interfaces, runs
from recon.match.spark import SparkEngine, require_spark
from recon.model.clock import MINUTE, day_of, day_start, now, rfc3339, whole_seconds
from recon.model.run import Filter, Scope
from recon.model.vocabulary import VERDICTS, Exit, FindingState
from recon.read.download import remove_unused_mirrors
from recon.read.task import Progress, ReadTask
from recon.report.standing import unconfigured_interfaces
from recon.report.summary import Summary, summarise_unconfigured
from recon.sources.cells.events import Mapping
from recon.sources.places.remote import require_remote
from recon.support.duck import DuckError
from recon.support.text import first_line
from recon.workspace import Workspace, writing


@dataclass(frozen=True, kw_only=True)
class Options(Scope):
    as_of: int | None = None
    dry_run: bool = False
    accept_ledger: bool = False
    progress: Progress | None = None
    inspect: Callable[[Workspace], None] | None = None  # sees the results, even those of a dry run

    @property
    def watched(self) -> bool:
        """Whether a monitor may take this run for the whole job, now."""
        return not (self.dry_run or self.ranged or self.interface or self.as_of)


@dataclass(frozen=True)
class RunResult:
    status: Exit
    lines: Sequence[str]
    report: Path | None = None  # nothing after a dry run


def run(config: Config, options: Options) -> RunResult:
    notes = health.ping(config, health.START) if options.watched else []
    status = Exit.INCOMPLETE
    try:
        check(config, options)
        mend = partial(accept_ledger, clock=options.as_of or now()) if options.accept_ledger else None
        with writing(config, options.dry_run, mend) as workspace:
            result = reconcile(workspace, options)
        status = result.status
    finally:
        if options.watched:
            notes += health.ping(config, health.SUCCESS if status <= Exit.FINDINGS else health.FAILURE)
    return replace(result, lines=[*result.lines, *dict.fromkeys(notes)])


def reconcile(workspace: Workspace, options: Options) -> RunResult:
    config, ledger, clock = workspace.config, workspace.ledger, options.as_of or now()
    if why_dry := _why_dry(workspace, options, clock):
        summary = _all_interfaces(workspace, options, runs.next_id(ledger), clock, dry=True)
        ledger.rollback()
        return RunResult(summary.status, [why_dry, *summary.lines])
    with workspace.recorded("run", clock, options) as run_id:
        summary = _all_interfaces(workspace, options, run_id, clock, dry=False)
        report = commit_and_report(workspace, run_id, summary)
        runs.finish(ledger, run_id, summary.status)
        closing = health.write_metrics(config, ledger, summary.status, clock) if options.watched else []
        closing.append(f"Report: {report}")
        runs.append_output(ledger, run_id, closing)
        ledger.commit()
    return RunResult(summary.status, [*summary.lines, *closing], report)


def _all_interfaces(workspace: Workspace, options: Options, run_id: int, clock: int, dry: bool) -> Summary:
    config, ids = workspace.config, id_sequences(run_id)
    spark = SparkEngine(config.spark, workspace.scratch) if config.engine == "spark" else None
    end_closings(workspace, options.interface, run_id, clock)
    tasks = (
        (renamed_archive(workspace, each, ids, clock, dry), _read_task(workspace, each, options, run_id, clock))
        for each in config.named(options.interface)
    )
    if not dry:
        remove_unused_mirrors(config)
    with _engine_errors_explained(workspace, dry):
        summaries = run_stages(workspace, spark, tasks, options)
    left = unconfigured_interfaces(workspace.ledger, config, Filter(state=FindingState.OPEN))
    resolve_unconfigured(workspace.ledger, config, [each.id for each in left], clock)
    wanted = Filter(options.interface, None, options.first_day, options.last_day, FindingState.OPEN)
    summaries += map(summarise_unconfigured, unconfigured_interfaces(workspace.ledger, config, wanted))
    status = max(summary.status for summary in summaries)
    if options.ranged and not _has_days(workspace, options):
        status = Exit.INCOMPLETE
    if options.inspect:
        options.inspect(workspace)
    lines = [*(line for summary in summaries for line in summary.lines), f"{VERDICTS[status]}."]
    return Summary(status, lines)


def _read_task(workspace: Workspace, interface: Interface, options: Options, run_id: int, clock: int) -> ReadTask:
    config, ledger = workspace.config, workspace.ledger
    state = interfaces.state_of(ledger, interface.id)
    return ReadTask(
        config=config,
        interface=interface,
        run=run_id,
        clock=clock,
        earliest=day_start(options.first_day, config.zone) if options.first_day else clock,
        reread=options.reread,
        progress=options.progress,
        last_statuses=catalog.source_statuses(ledger, interface.id),
        source_findings=findings.source_findings(ledger, interface.id),
        pruned_before=state.pruned_before if state else None,
        unhashed_before=state.unhashed_before if state else None,
    )


def _has_days(workspace: Workspace, options: Options) -> bool:
    first, last = options.first_day or date.min, options.last_day or date.max
    return any(
        days.rows_of(workspace.ledger, each.id, first, last) for each in workspace.config.named(options.interface)
    )


def _why_dry(workspace: Workspace, options: Options, clock: int) -> str | None:
    newest = runs.last_reconciliation(workspace.ledger)
    if options.as_of and newest and clock < newest.clock:
        when = rfc3339(whole_seconds(newest.clock), workspace.config.zone)
        return f"Dry run, since --as-of is before the newest stored run ({when}): nothing is stored."
    return "Dry run: nothing is stored." if options.dry_run else None


def check(config: Config, options: Options) -> None:
    """Whatever is wrong with the request shows before anything is read."""
    if options.accept_ledger and options.dry_run:
        raise UsageError("--accept-ledger moves files, so it does not go with --dry-run")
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
                Mapping(source, side, config.zone, now())
                if source.scheme:
                    require_remote(source)
                if source.url:
                    database_engine(database_url(source.url, "url", config.file.parent), "url")
            except UsageError as error:
                raise UsageError(f"{config.file.name}: interface[{interface.name}].{side}: {error}") from None


@contextmanager
def _engine_errors_explained(workspace: Workspace, dry: bool) -> Iterator[None]:
    """An error from the engine may mean that an archive file has rotted since it was last hashed."""
    try:
        yield
    except (DuckError, pa.ArrowException) as error:
        workspace.ledger.rollback()
        faults: list[str] = []
        for interface in () if dry else workspace.config.interface:
            archive = workspace.archive(interface.id)
            faults += map(str, archive.damaged(thorough=True).values())
            catalog.save(workspace.ledger, archive.catalog)
            workspace.ledger.commit()
        hint = ". Raise `memory_limit`" if "Out of Memory" in str(error) else ""
        if faults:
            raise ReconError("\n".join([*faults, "The next `recon run` rebuilds what it can"])) from error
        raise ReconError(f"matching failed: {first_line(error)}{hint}") from error
