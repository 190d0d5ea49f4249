"""The commands for getting started."""

from pathlib import Path
from typing import Annotated

import typer

from recon.cli.app import ConfigFile, InterfaceName, app, configuration
from recon.cli.output import say, show
from recon.errors import UsageError
from recon.model.vocabulary import Exit


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("recon-demo")) -> None:
    """Write a month of logs with known faults, reconcile them, and print the report's path."""
    from recon.commands.demo.scenario import run_demo

    say(*run_demo(folder))


@app.command()
def init(
    sent: Annotated[Path, typer.Argument(help="A sample of the sender's log.")],
    booked: Annotated[Path, typer.Argument(help="A sample of the receiver's log, from the same time.")],
    output: Annotated[Path, typer.Option("--output", "--config", metavar="FILE", help="Where to write it.")] = Path(
        "recon.toml"
    ),
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The business zone. Default: this machine's.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of a sample that is not UTF-8.")] = None,
) -> None:
    """Draft a recon.toml from two sample files."""
    from recon.commands.init.writer import draft

    if output.exists():
        raise UsageError(f"{output} exists already. Name another file with --output")
    if not output.parent.is_dir():
        raise UsageError(f"the folder {output.parent} does not exist")
    text = draft(sent, booked, output.absolute().parent, timezone, encoding)
    output.write_text(text, "utf-8")
    say(*text.splitlines(), "", f"Wrote {output}. Check the lines marked CHECK, then try `recon preview`.")


@app.command()
def preview(
    config: ConfigFile = None,
    interface: InterfaceName = None,
    rows: Annotated[int, typer.Option(min=1, metavar="N", help="How many records to show per source.")] = 5,
) -> None:
    """Show each source's first records as they are understood, and why other lines are not."""
    from recon.commands.preview import FIELDS, previews

    status = Exit.CLEAN
    for each in previews(configuration(config), interface, rows):
        say(each.heading)
        if each.records:
            show(each.records, FIELDS, FIELDS, "table")
        say(*each.remarks, "")
        status = Exit.INCOMPLETE if each.failed else status
    raise typer.Exit(status)
