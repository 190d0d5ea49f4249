"""The commands that set up, reconcile, report and serve."""

import gc
import shlex
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from recon.cli.app import Apply, ConfigFile, FirstDay, InterfaceName, LastDay, app, configuration
from recon.cli.output import progress_bars, say, show, write
from recon.errors import ReconError, UsageError
from recon.model.clock import parse_day, parse_instant
from recon.model.vocabulary import Exit

EXITS = {
    Exit.CLEAN: "Nothing needs a person",
    Exit.FINDINGS: "Findings or alerts are open",
    Exit.USAGE: "The command or a setting is wrong",
    Exit.INCOMPLETE: "Not everything could be checked: a source failed, a day is incomplete, no day of the range was"
    " judged, another command is writing, or recon itself failed. This outranks 1",
}


class AuditFormat(StrEnum):
    HTML = "html"
    JSON = "json"


@cache
def _keep_imports_for_good() -> None:
    """Their objects are no garbage, and searching them takes a tenth of a second."""
    gc.freeze()


@app.command(epilog="\n\n".join(f"Exit status {status:d}: {meaning}." for status, meaning in EXITS.items()))
def run(
    config: ConfigFile = None,
    first: FirstDay = None,
    last: LastDay = None,
    interface: InterfaceName = None,
    as_of: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Judge as at this past time. Before the newest run, it is a dry run."),
    ] = None,
    reread: Annotated[
        bool, typer.Option("--reread", help="Replace what each present file gave by what it holds now.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the summary, and store nothing.")] = False,
    accept_ledger: Annotated[
        bool,
        typer.Option("--accept-ledger", help="After a restore: go on with a ledger that is older than the archive."),
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing unless a person is needed.")] = False,
) -> None:
    """Read the logs, match every key, store the results and write the report.

    It covers every day from `start` to today, and matches again only the days that can have changed. So missed nights
    catch up, and a late duplicate corrects its day.

    With --from or --to, only those days change, and --from alone runs to today. Such a run gets a report of its own,
    and index.html stays.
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
    """Write the report again, with the decisions made since the last run."""
    from recon.report.publish import publish_again
    from recon.workspace import writing

    with writing(configuration(config)) as workspace:
        say(f"Report: {publish_again(workspace)}")


@app.command()
def audit(
    month: Annotated[str, typer.Option(metavar="YYYY-MM", help="The month, such as 2026-06.")],
    config: ConfigFile = None,
    style: Annotated[
        AuditFormat, typer.Option("--format", help="HTML goes to a file; JSON is printed.")
    ] = AuditFormat.HTML,
    output: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write to this file.")] = None,
) -> None:
    """Collect a month's evidence that the logs were written, read and reconciled."""
    from recon.commands.audit.evidence import as_json, evidence
    from recon.commands.audit.page import MOST_ROWS, as_html
    from recon.support.files import publish_text
    from recon.workspace import read_only

    settings = configuration(config)
    with read_only(settings) as workspace:
        found = evidence(workspace, month, MOST_ROWS if style is AuditFormat.HTML else None).listed
    if style is AuditFormat.JSON and not output:
        write(as_json(found))
        return
    path = output or settings.resolve(settings.report_dir) / f"audit-{found['month']}.html"
    publish_text(path, as_json(found) if style is AuditFormat.JSON else as_html(found, settings))
    say(f"Audit: {path}")


@app.command()
def sign(
    month: Annotated[str, typer.Option(metavar="YYYY-MM", help="The month, such as 2026-06.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept with your name and the time.")],
    config: ConfigFile = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who signs. Default: the login name.")] = None,
) -> None:
    """Read a month's sources again, and keep its figures with your name. The audit lists later changes."""
    from recon.commands.decide import signed
    from recon.commands.sign import sign as sign_month

    say(*sign_month(configuration(config), month, signed(by, reason)))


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


@app.command()
def move_ledger(
    url: Annotated[
        str,
        typer.Argument(
            metavar="URL", help="The new database, as in the setting `database`. Write a password as ${NAME}."
        ),
    ],
    config: ConfigFile = None,
) -> None:
    """Move the ledger, whole, to an empty SQLite or PostgreSQL database."""
    from recon.commands.move_ledger import move_ledger as move

    say(*move(configuration(config), url))


@app.command()
def serve(
    config: ConfigFile = None,
    host: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where to listen. Default: 127.0.0.1.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one. Default: 8765.")
    ] = None,
    socket: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Listen on this Unix socket instead, for a proxy.")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The address that people type, if it is another.")
    ] = None,
    user_header: Annotated[
        str | None, typer.Option(metavar="NAME", help="The header in which a proxy names the person. No token then.")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None, typer.Option(metavar="ADDRESS", help="Who may send that header, without --socket.")
    ] = None,
) -> None:
    """Show the report live in a browser, with buttons for the decisions. It never resends."""
    from recon.web import server

    access = server.access_for(host, port, socket, url, user_header, trusted_proxy or [])
    server.serve(partial(configuration, config), access, say)


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The folder to write into.")] = Path("recon-demo"),
) -> None:
    """Try recon on a month of made-up logs with known faults."""
    from recon.commands.demo.scenario import run_demo

    say(*run_demo(folder))


@app.command()
def init(
    sent: Annotated[str, typer.Argument(help="A file of the sender's log, or a table as URL#TABLE.")],
    booked: Annotated[str, typer.Argument(help="The same of the receiver, from the same time.")],
    output: Annotated[Path, typer.Option("--output", "--config", metavar="FILE", help="Where to write it.")] = Path(
        "recon.toml"
    ),
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The business zone. Default: this machine's.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The encoding of a sample that is not UTF-8.")
    ] = None,
) -> None:
    """Draft a recon.toml from a sample of each log, and say how well they agree."""
    from recon.commands.init.writer import draft

    if output.exists():
        raise UsageError(f"{output} exists already. Name another file with --output")
    if not output.parent.is_dir():
        raise UsageError(f"the folder {output.parent} does not exist. Create it, or change --output")
    drafted = draft(sent, booked, output.absolute().parent, timezone, encoding)
    output.write_text(drafted.text, "utf-8")
    option = "" if output == Path("recon.toml") else f" --config {shlex.quote(str(output))}"
    first = "Go through the lines marked CHECK, then type" if "CHECK" in drafted.text else "Now type"
    say(*drafted.text.splitlines(), "", drafted.agreement)
    say(f"Wrote {output}. {first} `recon preview{option}` and `recon run{option}`.")


@app.command()
def preview(
    config: ConfigFile = None,
    interface: InterfaceName = None,
    rows: Annotated[int, typer.Option(min=1, metavar="N", help="How many records to show per source.")] = 5,
) -> None:
    """Show each source's first records as they are understood, and why other lines are not.

    It reads the three newest files, the newest first, and stores nothing.
    """
    from recon.commands.preview import FIELDS, previews

    settings, status = configuration(config), Exit.CLEAN
    for each in previews(settings, interface, rows):
        say(each.heading)
        if each.records:
            show(each.records, FIELDS, FIELDS, "table")
        say(*each.remarks, "")
        status = Exit.INCOMPLETE if each.failed else status
    say(f"Times are shown in {settings.timezone}.")
    raise typer.Exit(status)
