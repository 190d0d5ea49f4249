"""The commands that reconcile and report."""

import gc
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from recon.cli.app import Apply, ConfigFile, FirstDay, InterfaceName, LastDay, app, configuration
from recon.cli.output import progress_bars, say, write
from recon.errors import ReconError
from recon.model.clock import parse_day, parse_instant
from recon.model.vocabulary import Exit


class AuditFormat(StrEnum):
    HTML = "html"
    JSON = "json"


@cache
def _keep_imports_for_good() -> None:
    """Their objects are no garbage, and searching them takes a tenth of a second."""
    gc.freeze()


@app.command()
def run(
    config: ConfigFile = None,
    first: FirstDay = None,
    last: LastDay = None,
    interface: InterfaceName = None,
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="Set the run's clock to a past time.")] = None,
    reread: Annotated[
        bool, typer.Option("--reread", help="Replace what each present file gave by what it holds now.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Store nothing.")] = False,
    accept_ledger: Annotated[
        bool, typer.Option("--accept-ledger", help="Go on with a ledger that is older than the archive.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing unless a person is needed.")] = False,
) -> None:
    """Read the logs, match every key, store the results and write the report.

    Exit status: 0 nothing needs a person, 1 findings or alerts are open, 2 wrong usage or configuration,
    3 not everything could be checked.
    """
    settings = configuration(config)
    first_day = parse_day(first, "--from")
    last_day = parse_day(last, "--to")
    clock = parse_instant(as_of, settings.zone, "--as-of")
    from recon.commands import run as nightly

    _keep_imports_for_good()
    try:
        with progress_bars(not quiet) as progress:
            options = nightly.Options(
                first_day=first_day,
                last_day=last_day,
                interface=interface,
                as_of=clock,
                reread=reread,
                dry_run=dry_run,
                accept_ledger=accept_ledger,
                progress=progress,
            )
            result = nightly.run(settings, options)
    except KeyboardInterrupt:
        raise ReconError("interrupted") from None
    if not quiet or result.status is not Exit.CLEAN:
        say(*result.lines)
    raise typer.Exit(result.status)


@app.command()
def report(config: ConfigFile = None) -> None:
    """Render the report again from what is stored."""
    from recon.report.publish import publish_again
    from recon.workspace import writing

    with writing(configuration(config)) as workspace:
        say(f"Report: {publish_again(workspace)}")


@app.command()
def audit(
    month: Annotated[str, typer.Option(metavar="YYYY-MM", help="Such as 2026-06.")],
    config: ConfigFile = None,
    style: Annotated[
        AuditFormat, typer.Option("--format", help="HTML goes to a file; JSON is printed.")
    ] = AuditFormat.HTML,
    output: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write to this file.")] = None,
) -> None:
    """Collect a month's evidence that the logs were written, read and reconciled."""
    from recon.commands.audit.collect import as_json, evidence
    from recon.commands.audit.page import MOST_ROWS, as_html
    from recon.support.files import publish_text
    from recon.workspace import read_only

    settings = configuration(config)
    with read_only(settings) as workspace:
        found = evidence(workspace, month, MOST_ROWS if style is AuditFormat.HTML else None)
    if style is AuditFormat.JSON and not output:
        write(as_json(found))
        return
    path = output or settings.resolve(settings.report_dir) / f"audit-{found['month']}.html"
    publish_text(path, as_json(found) if style is AuditFormat.JSON else as_html(found, settings))
    say(f"Audit: {path}")


@app.command()
def prune(
    before: Annotated[str, typer.Option(metavar="DAY", help="The first day to keep.")],
    config: ConfigFile = None,
    apply: Apply = False,
) -> None:
    """Remove old events, payloads and reports. Daily rows, decisions and open findings stay."""
    from recon.commands.prune import prune as remove
    from recon.workspace import read_only, writing

    day = parse_day(before, "--before")
    assert day
    with (writing if apply else read_only)(configuration(config)) as workspace:
        say(*remove(workspace, day, apply))
