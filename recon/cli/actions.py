"""The commands by which people decide, and the two that write to other systems."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recon.cli.app import (
    Apply,
    ConfigFile,
    Day,
    Direction,
    FirstDay,
    IncidentId,
    InterfaceName,
    LastDay,
    app,
    configuration,
)
from recon.cli.browsing import selection
from recon.cli.output import say
from recon.errors import UsageError
from recon.model.clock import parse_day, parse_instant
from recon.model.run import Filter
from recon.model.vocabulary import AlertRule, Exit, Kind

if TYPE_CHECKING:
    from recon.commands.decide import Choice
    from recon.model.decision import Signature
    from recon.workspace import Workspace

Ids = Annotated[
    list[str] | None, typer.Argument(metavar="[ID]...", help="The ids, as the listings show them.", show_default=False)
]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept with your name and the time.")]
OptionalReason = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Why. It is kept with your name and the time.")
]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decides. Default: the login name.")]
FindingKind = Annotated[Kind | None, typer.Option(help="Only this kind.")]
Since = Annotated[str | None, typer.Option(metavar="TIME", help="Only what was first sent at this time or later.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Only what was first sent at this time or earlier.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="List what this would touch, and change nothing.")]


def _decide(
    config: Path | None,
    by: str | None,
    reason: str | None,
    command: Callable[["Workspace", "Signature"], list[str]],
    dry_run: bool = False,
) -> None:
    """What the command has to say is printed only once its decision is stored."""
    from recon.commands.decide import signed, tried
    from recon.workspace import writing

    with writing(configuration(config), dry_run) as workspace:
        decide = partial(command, workspace, signed(by, reason))
        if dry_run:
            lines = tried(workspace, decide)
        else:
            lines = decide()
            workspace.ledger.commit()
    say(*lines)


def _choice(
    config: Path | None, ids: list[str] | None, where: Filter, since: str | None = None, until: str | None = None
) -> "Choice":
    from recon.commands.decide import Choice

    zone = configuration(config).zone
    for option, text in (("--since", since), ("--until", until)):
        if text and len(text) <= len("2026-06-01"):  # as midnight, it would leave out the day that it names
            raise UsageError(f"{option} needs a day and a time of day, such as 2026-06-01T13:45")
    first, last = parse_instant(since, zone, "--since"), parse_instant(until, zone, "--until")
    return Choice(ids or [], replace(where, since=first, until=last))


@app.command()
def close(
    reason: Reason,
    ids: Ids = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    since: Since = None,
    until: Until = None,
    kind: FindingKind = None,
    incident: IncidentId = None,
    reopen_on: Annotated[
        str | None, typer.Option(metavar="DAY", help="Open them again on this day, unless they have healed.")
    ] = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Close findings that are explained, and take their messages out of the queue."""
    from recon.commands import decide

    where = selection(interface, direction, (day, first, last), kind=kind, incident=incident)
    choice = _choice(config, ids, where, since, until)
    command = partial(decide.close, choice=choice, reopen_on=parse_day(reopen_on, "--reopen-on"))
    _decide(config, by, reason, command, dry_run)


@app.command()
def reopen(
    ids: Ids = None,
    reason: OptionalReason = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    since: Since = None,
    until: Until = None,
    kind: FindingKind = None,
    incident: IncidentId = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Open closed findings again."""
    from recon.commands import decide

    where = selection(interface, direction, (day, first, last), kind=kind, incident=incident)
    choice = _choice(config, ids, where, since, until)
    _decide(config, by, reason, partial(decide.reopen, choice=choice), dry_run)


@app.command()
def confirm(
    reason: Reason,
    ids: Ids = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    since: Since = None,
    until: Until = None,
    kind: FindingKind = None,
    incident: IncidentId = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Record the receiver's word that it never applied a message, which makes one retry safe."""
    from recon.commands import decide

    where = selection(interface, direction, (day, first, last), kind=kind, incident=incident)
    choice = _choice(config, ids, where, since, until)
    _decide(config, by, reason, partial(decide.confirm, choice=choice), dry_run)


@app.command()
def trust(
    reason: Reason,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Allow retries again after a repeat was booked twice, once the receiver has mended that.

    It covers the double bookings that are known so far.
    """
    from recon.commands import decide

    _decide(config, by, reason, partial(decide.trust, where=Filter(interface, direction)), dry_run)


@app.command()
def assign(
    to: Annotated[str, typer.Option(metavar="NAME", help="Who works on them from now on.")],
    ids: Ids = None,
    reason: OptionalReason = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    since: Since = None,
    until: Until = None,
    kind: FindingKind = None,
    incident: IncidentId = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Give findings to a person or a team."""
    from recon.commands import decide

    where = selection(interface, direction, (day, first, None), kind=kind, incident=incident)
    choice = _choice(config, ids, where, since, until)
    _decide(config, by, reason, partial(decide.assign, choice=choice, assignee=to), dry_run)


@app.command()
def comment(
    text: Annotated[str, typer.Option("--text", metavar="TEXT", help="What to note. It is kept.")],
    ids: Ids = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    first: FirstDay = None,
    last: LastDay = None,
    since: Since = None,
    until: Until = None,
    kind: FindingKind = None,
    incident: IncidentId = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Add a comment to findings."""
    from recon.commands import decide

    where = selection(interface, direction, (day, first, last), kind=kind, incident=incident)
    choice = _choice(config, ids, where, since, until)
    _decide(config, by, None, partial(decide.comment, choice=choice, text=text), dry_run)


@app.command()
def ack(
    ids: Ids = None,
    reason: OptionalReason = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    rule: Annotated[AlertRule | None, typer.Option("--rule", "--kind", help="Only this rule.")] = None,
    incident: IncidentId = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Acknowledge alerts, so that they do not go to the deputy."""
    from recon.commands import decide

    choice = _choice(config, ids, selection(interface, direction, (day, None, None), kind=rule, incident=incident))
    _decide(config, by, reason, partial(decide.acknowledge, choice=choice), dry_run)


@app.command()
def pair(
    reason: Reason,
    keys: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY]...", help="The keys that belong together.", show_default=False)
    ] = None,
    twins: Annotated[bool, typer.Option("--twins", help="Pair every open finding with its twin.")] = False,
    incident: Annotated[str | None, typer.Option(metavar="ID", help="Pair only the twins of this incident.")] = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    by: By = None,
    dry_run: DryRun = False,
) -> None:
    """Match records by hand whose keys differ, as after a typing error.

    They are judged as one group. A finding's id stands for its record.
    """
    from recon.commands import pairing

    if (twins or incident) and keys:
        raise UsageError("--twins and --incident pair every twin, so they take no keys. Leave out one or the other")
    where = Filter(interface, direction, incident=incident)
    if keys and not dry_run and sys.stdin.isatty() and sys.stdout.isatty():
        _confirm_sums(config, by, reason, keys, where)
    command = pairing.pair_twins if twins or incident else partial(pairing.pair, names=keys or [])
    _decide(config, by, reason, partial(command, where=where), dry_run)


def _confirm_sums(config: Path | None, by: str | None, reason: str | None, keys: list[str], where: Filter) -> None:
    """The pair is tried and taken back, so that no lock is held while a person thinks."""
    from recon.commands.decide import signed
    from recon.commands.pairing import make_pair
    from recon.workspace import writing

    with writing(configuration(config), dry=True) as workspace:
        sums = make_pair(workspace, signed(by, reason), keys, where).differing_sums
        workspace.ledger.rollback()
    if sums:
        sent, booked = sums.shown()
        say(f"The two sides do not agree: {sent} sent, {booked} booked. Pair them anyway? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise UsageError("nothing was paired. Name every record that belongs to the pair")


@app.command()
def unpair(
    key: Annotated[str | None, typer.Argument(help="Any key of the pair.", show_default=False)] = None,
    incident: IncidentId = None,
    reason: OptionalReason = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    by: By = None,
) -> None:
    """Undo each pair that holds this key, or a record of this incident."""
    from recon.commands import pairing

    if bool(key) == bool(incident):
        raise UsageError("name either a key, or an incident with --incident")
    command = partial(pairing.unpair, name=key) if key else pairing.unpair_incident
    _decide(config, by, reason, partial(command, where=Filter(interface, direction, incident=incident)))


@app.command()
def withdraw(
    file: Annotated[Path, typer.Argument(help="The file that should not have been read.")],
    reason: Reason,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    by: By = None,
    undo: Annotated[bool, typer.Option("--undo", help="Stop skipping it, so that it is read again.")] = False,
) -> None:
    """Take back everything that a wrong file gave, such as a test export.

    That content is skipped from now on. The next run updates the figures.
    """
    from recon.commands.withdraw import readmit, withdraw

    _decide(config, by, reason, partial(readmit if undo else withdraw, path=file, interface_name=interface))


@app.command()
def resend(config: ConfigFile = None, interface: InterfaceName = None, apply: Apply = False) -> None:
    """Send the retries that are safe and due, and poll accepted messages."""
    from recon.commands import outbound

    raise typer.Exit(outbound.resend(configuration(config), say, apply, interface))


@app.command()
def notify(
    config: ConfigFile = None,
    apply: Apply = False,
    trial: Annotated[bool, typer.Option("--test", help="Send each channel a trial message instead.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing unless a delivery fails.")] = False,
) -> None:
    """Deliver alerts to the configured channels."""
    from recon.commands import outbound

    held: list[str] = []
    status = outbound.notify(configuration(config), held.append if quiet else say, apply, trial)
    if status is not Exit.CLEAN:
        say(*held)
    raise typer.Exit(status)
