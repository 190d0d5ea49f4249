"""The command group, and the options that commands share. Heavy libraries are imported inside the commands."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recon.cli.output import say
from recon.cli.overview import Overview

if TYPE_CHECKING:
    from recon.config.settings import Config

app = typer.Typer(
    cls=Overview, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


ConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The settings. Default: $RECON_CONFIG, or recon.toml.")
]
InterfaceName = Annotated[str | None, typer.Option("--interface", metavar="NAME", help="Only this interface.")]
Direction = Annotated[str | None, typer.Option("--direction", metavar="TEXT", help="Only this direction.")]
Day = Annotated[str | None, typer.Option("--day", metavar="DAY", help="Only this day.")]
FirstDay = Annotated[str | None, typer.Option("--from", metavar="DAY", help="The first day, such as 2026-06-01.")]
LastDay = Annotated[str | None, typer.Option("--to", metavar="DAY", help="The last day, inclusive.")]
IncidentId = Annotated[str | None, typer.Option("--incident", metavar="ID", help="Only those of this incident.")]
OutputFormat = Annotated[Format, typer.Option("--format", help="A table shows the main fields; CSV and JSON show all.")]
Apply = Annotated[bool, typer.Option("--apply", help="Do it. Without this, only the plan is printed.")]

_leading_config: list[Path | None] = [None]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"recon {version('interface-recon')}")
        raise typer.Exit


@app.callback()
def _recon(
    config: ConfigFile = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find out whether every record that one system sent was booked by the other exactly once."""
    _leading_config[0] = config


def configuration(path: Path | None) -> "Config":
    """`--config` may stand before the command or after it."""
    from recon.config.load import load

    return load(path or _leading_config[0])
