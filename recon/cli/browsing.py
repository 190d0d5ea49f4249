"""The commands that show what is stored. They take no lock and change nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from recon.cli.app import (
    ConfigFile,
    Day,
    Direction,
    FirstDay,
    Format,
    IncidentId,
    InterfaceName,
    LastDay,
    OutputFormat,
    app,
    configuration,
)
from recon.cli.output import say, show
from recon.errors import UsageError
from recon.model.clock import days_text, parse_day
from recon.model.listed import Listed
from recon.model.vocabulary import Action, AlertRule, DayStatus, Kind, Outcome, Side, SourceState

if TYPE_CHECKING:
    from recon.model.run import Filter

Key = Annotated[str | None, typer.Option("--key", metavar="KEY", help="Only this key.")]
State = Annotated[Literal["open", "healed", "closed", "all"], typer.Option(help="Only findings in this state.")]

_MAIN_FIELDS = {
    "days": "interface direction day type sent booked difference sent_value booked_value currency pending status",
    "findings": "id interface direction day kind side key state attempts bookings sent_value booked_value file line"
    " origin assignee differences reason",
    "incidents": "id interface direction kind findings value currency state owner summary",
    "flows": "flow day step sent booked",
    "sources": "interface direction side name state files total_lines processed_lines filtered_lines failed_lines"
    " error",
    "queue": "id interface direction key attempts status action not_before poll owner advice",
    "alerts": "id interface direction state owner due acknowledged_by summary",
    "runs": "id command state exit_status clock interface from to user report",
}


def selection(
    interface: str | None, direction: str | None, days: Sequence[str | None] = (None,) * 3, **more: Any
) -> "Filter":
    """`days` are the options --day, --from and --to."""
    from recon.model.run import Filter

    day, first, last = map(parse_day, days, ("--day", "--from", "--to"))
    if day and (first or last):
        raise UsageError("give either --day, or --from and --to")
    if first and last and first > last:
        raise UsageError(f"--from {first} is after --to")
    return Filter(interface, direction, day or first, day or last, **more)


def _finding_in_table(row: Listed) -> Listed:
    """A gap has a span of days, and nothing to count."""
    if row["kind"] != Kind.GAP:
        return row
    return row | {"day": row["day"] or days_text(row["first_day"], row["last_day"]), "attempts": None, "bookings": None}


def _event_in_table(row: Listed) -> Listed:
    """`ok` would say that the sender saw success."""
    is_assumed = row["side"] == Side.SENT and row["outcome"] == Outcome.OK and not row["status"]
    return row | {"outcome": "no status"} if is_assumed else row


def _list(name: str, config: Path | None, style: Format, wanted: "Filter", by: str | None = None) -> None:
    from recon.report.fields import FIELDS
    from recon.report.listings import Listings, day_fields
    from recon.workspace import read_only

    settings = configuration(config)
    with read_only(settings) as workspace:
        listings = Listings(settings, workspace.ledger)
        listings.chosen(wanted)  # refuses an unknown name before anything is printed
        rows = listings.days(wanted, by) if by else getattr(listings, name)(wanted)
        if name == "findings" and style is Format.TABLE:
            rows = map(_finding_in_table, rows)
        fields = day_fields(by) if by else FIELDS[name]
        show(rows, fields, [field for field in _MAIN_FIELDS[name].split() if field in fields], style)


@app.command()
def days(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    status: Annotated[DayStatus | None, typer.Option(help="Only days with this status.")] = None,
    by: Annotated[Literal["type", "currency"] | None, typer.Option(help="Split each day's row by this.")] = None,
) -> None:
    """List what was sent and booked each day, and whether it agrees."""
    _list("days", config, style, selection(interface, direction, (day, first, last), state=status), by)


@app.command()
def findings(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    kind: Annotated[Kind | None, typer.Option(help="Only this kind.")] = None,
    key: Key = None,
    incident: IncidentId = None,
    state: State = "open",
) -> None:
    """List the findings: what is missing, doubled or otherwise wrong."""
    wanted = selection(interface, direction, (day, first, last), state=state, kind=kind, key=key, incident=incident)
    _list("findings", config, style, wanted)


@app.command()
def incidents(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    kind: Annotated[Kind | None, typer.Option(help="Only this kind.")] = None,
    state: State = "open",
) -> None:
    """List the incidents: findings that share a likely cause."""
    _list("incidents", config, style, selection(interface, direction, (day, first, last), state=state, kind=kind))


@app.command()
def flows(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    flow: Annotated[str | None, typer.Option(metavar="NAME", help="Only this flow.")] = None,
) -> None:
    """List how far each day's records got in a flow."""
    _list("flows", config, style, selection(interface, direction, (day, first, last), flow=flow))


@app.command()
def sources(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    state: Annotated[SourceState | None, typer.Option(help="Only this state.")] = None,
) -> None:
    """List the sources, with their state and line counts."""
    _list("sources", config, style, selection(interface, direction, state=state))


@app.command()
def queue(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    action: Annotated[Action | None, typer.Option(help="Only this action.")] = None,
    key: Key = None,
    incident: IncidentId = None,
) -> None:
    """List the unbooked messages, and what is safe to do about each."""
    wanted = selection(interface, direction, (day, first, last), kind=action, key=key, incident=incident)
    _list("queue", config, style, wanted)


@app.command()
def alerts(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
    direction: Direction = None,
    rule: Annotated[AlertRule | None, typer.Option(help="Only this rule.")] = None,
    state: Annotated[Literal["open", "resolved", "all"], typer.Option(help="Only this state.")] = "open",
) -> None:
    """List the alerts, and who must answer them by when."""
    _list("alerts", config, style, selection(interface, direction, state=state, kind=rule))


@app.command()
def runs(
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="Only the last N.")] = None,
) -> None:
    """List the runs, and the calls of resend, notify and prune with --apply."""
    _list("runs", config, style, selection(None, None, limit=limit))


@app.command()
def log(
    run: Annotated[
        int | None, typer.Argument(min=1, max=2**31 - 1, help="Its id in `recon runs`. Default: the last to end.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Show again what a run printed."""
    from recon.ledger.runs import output_of
    from recon.workspace import read_only

    with read_only(configuration(config)) as workspace:
        say(*output_of(workspace.ledger, run).splitlines())


@app.command()
def trace(
    key: Annotated[str, typer.Argument(help="A key, or a document number of the receiver.")],
    config: ConfigFile = None,
    style: OutputFormat = Format.TABLE,
    interface: InterfaceName = None,
) -> None:
    """Show the attempts and bookings of a key or document number, through its flow, with file and line."""
    from recon.commands import trace as tracing
    from recon.report.fields import FIELDS
    from recon.workspace import read_only

    with read_only(configuration(config)) as workspace:
        events = list(tracing.trace(workspace, key, interface))
        rows = map(_event_in_table, events) if style is Format.TABLE else events
        show(rows, FIELDS["trace"], [field for field in FIELDS["trace"] if field != "payload"], style)
        if style is Format.TABLE:
            say(*tracing.verdicts(workspace, events, key, interface))
