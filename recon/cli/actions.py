"""The commands by which people decide, and the two that write to other systems."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recon.cli.app import Apply, ConfigFile, Day, Direction, FirstDay, InterfaceName, LastDay, app, configuration
from recon.cli.browsing import selection
from recon.cli.output import say
from recon.errors import UsageError
from recon.model.selection import Filter
from recon.model.vocabulary import AlertRule, Exit, Kind

if TYPE_CHECKING:
    from recon.commands.decide import Choice
    from recon.model.decision import Signature
    from recon.workspace import Workspace

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", show_default=False)]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept.")]
OptionalReason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why. It is kept.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decides. Default: the login name.")]
FindingKind = Annotated[Kind | None, typer.Option(help="Only this kind.")]


def _decide(
    config: Path | None, by: str | None, reason: str | None, command: Callable[["Workspace", "Signature"], list[str]]
) -> None:
    """What the command has to say is printed only once its decision is stored."""
    from recon.commands.decide import signed
    from recon.workspace import writing

    with writing(configuration(config)) as workspace:
        lines = command(workspace, signed(by, reason))
        workspace.ledger.commit()
    say(*lines)


def _choice(
    ids: list[str] | None, interface: str | None, direction: str | None, days: Sequence[str | None], kind: str | None
) -> "Choice":
    from recon.commands.decide import Choice

    return Choice(ids or [], selection(interface, direction, days, kind=kind))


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
    kind: FindingKind = None,
    by: By = None,
) -> None:
    """Close findings that are explained, and take their messages out of the queue."""
    from recon.commands import decide

    choice = _choice(ids, interface, direction, (day, first, last), kind)
    _decide(config, by, reason, partial(decide.close, choice=choice))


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
    kind: FindingKind = None,
    by: By = None,
) -> None:
    """Open closed findings again."""
    from recon.commands import decide

    choice = _choice(ids, interface, direction, (day, first, last), kind)
    _decide(config, by, reason, partial(decide.reopen, choice=choice))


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
    kind: FindingKind = None,
    by: By = None,
) -> None:
    """Record the receiver's word that it never applied a message, which makes one retry safe."""
    from recon.commands import decide

    choice = _choice(ids, interface, direction, (day, first, last), kind)
    _decide(config, by, reason, partial(decide.confirm, choice=choice))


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
    kind: FindingKind = None,
    by: By = None,
) -> None:
    """Give findings to a person or a team."""
    from recon.commands import decide

    choice = _choice(ids, interface, direction, (day, first, None), kind)
    _decide(config, by, reason, partial(decide.assign, choice=choice, assignee=to))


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
    kind: FindingKind = None,
    by: By = None,
) -> None:
    """Add a comment to findings."""
    from recon.commands import decide

    choice = _choice(ids, interface, direction, (day, first, last), kind)
    _decide(config, by, None, partial(decide.comment, choice=choice, text=text))


@app.command()
def ack(
    ids: Ids = None,
    reason: OptionalReason = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    day: Day = None,
    rule: Annotated[AlertRule | None, typer.Option("--rule", "--kind", help="Only this rule.")] = None,
    by: By = None,
) -> None:
    """Acknowledge alerts, so that they do not go to the deputy."""
    from recon.commands import decide

    choice = _choice(ids, interface, direction, (day, None, None), rule)
    _decide(config, by, reason, partial(decide.acknowledge, choice=choice))


@app.command()
def pair(
    reason: Reason,
    keys: Annotated[list[str] | None, typer.Argument(metavar="[KEY]...", show_default=False)] = None,
    twins: Annotated[bool, typer.Option("--twins", help="Pair every open finding with its twin.")] = False,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    by: By = None,
) -> None:
    """Judge several keys as one group. A finding's id stands for its record."""
    from recon.commands import pairing

    if twins and keys:
        raise UsageError("--twins pairs every twin, so it takes no keys. Leave out one or the other")
    where = Filter(interface, direction)
    command = pairing.pair_twins if twins else partial(pairing.pair, names=keys or [])
    _decide(config, by, reason, partial(command, where=where))


@app.command()
def unpair(
    key: str,
    reason: OptionalReason = None,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    direction: Direction = None,
    by: By = None,
) -> None:
    """Undo each pair that holds this key."""
    from recon.commands import pairing

    _decide(config, by, reason, partial(pairing.unpair, name=key, where=Filter(interface, direction)))


@app.command()
def withdraw(
    file: Path,
    reason: Reason,
    config: ConfigFile = None,
    interface: InterfaceName = None,
    by: By = None,
    undo: Annotated[bool, typer.Option("--undo", help="Stop skipping it, so that it is read again.")] = False,
) -> None:
    """Take back everything that a wrong file gave, and skip that content from now on."""
    from recon.commands.withdraw import readmit, withdraw

    _decide(config, by, reason, partial(readmit if undo else withdraw, path=file, interface_name=interface))


@app.command()
def resend(config: ConfigFile = None, interface: InterfaceName = None, apply: Apply = False) -> None:
    """Send the retries that are safe and due, and poll accepted messages. Without --apply, print the plan."""
    from recon.commands import outbound

    raise typer.Exit(outbound.resend(configuration(config), say, apply, interface))


@app.command()
def notify(
    config: ConfigFile = None,
    apply: Apply = False,
    trial: Annotated[bool, typer.Option("--test", help="Send each channel a trial message instead.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing unless a delivery fails.")] = False,
) -> None:
    """Deliver alerts to the configured channels. Without --apply, print the plan."""
    from recon.commands import outbound

    held: list[str] = []
    status = outbound.notify(configuration(config), held.append if quiet else say, apply, trial)
    if status is not Exit.CLEAN:
        say(*held)
    raise typer.Exit(status)
