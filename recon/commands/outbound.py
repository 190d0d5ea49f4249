"""`recon resend` and `recon notify`: the only commands that write to other systems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger import runs
from recon.model.clock import now
from recon.model.keys import logged_key, members_of
from recon.model.queue import AdvisedMessage
from recon.model.run import Say
from recon.model.vocabulary import Exit, Match, Side
from recon.support.text import printable
from recon.workspace import Workspace, read_only, writing

if TYPE_CHECKING:  # each command loads only the libraries that it needs
    from recon.retry.receiver import Receiver

_PLAN_ONLY = "This is a plan. --apply carries it out."


@dataclass(frozen=True)
class _Transcript:
    """Each line is stored before it is shown, so it survives whatever becomes of the terminal."""

    workspace: Workspace
    run: int
    echo: Say

    def say(self, line: str) -> None:
        runs.append_output(self.workspace.ledger, self.run, [printable(line)])
        self.workspace.ledger.commit()
        self.echo(line)

    def say_about(self, interface: Interface, line: str) -> None:
        self.say(f"{interface.label}: {line}")


def _transcribed(config: Config, command: str, echo: Say, work: Callable[[_Transcript], Exit]) -> Exit:
    """Does the work under the lock, and lists it among the runs."""
    with writing(config) as workspace, workspace.recorded(command, now()) as run:
        status = work(_Transcript(workspace, run, echo))
        runs.finish(workspace.ledger, run, status)
        workspace.ledger.commit()
    return status


def notify(config: Config, echo: Say, apply: bool, trial: bool) -> Exit:
    from recon.alerts.delivery import deliver
    from recon.report.language import Language

    language = Language(config.language, config.zone)
    if not config.notify:
        if trial:
            raise UsageError("there is no channel to try. Add a [[notify]] table with its `url`")
        echo("No [[notify]] channel is configured.")
        return Exit.CLEAN

    def send(transcript: _Transcript) -> Exit:
        return deliver(transcript.workspace.ledger, config, language, transcript.say, apply=True, trial=trial)

    if apply:
        return _transcribed(config, "notify", echo, send)
    with read_only(config) as workspace:
        status = deliver(workspace.ledger, config, language, echo, apply=False, trial=trial)
    echo(_PLAN_ONLY)
    return status


def resend(config: Config, echo: Say, apply: bool, name: str | None) -> Exit:
    from recon.retry.receiver import client_for, receiver_of

    # Every setting is checked before anything is sent.
    receivers = [receiver_of(interface, interface.resend) for interface in config.named(name) if interface.resend]
    if not receivers:
        raise UsageError("no interface says where to resend. Add an [interface.resend] table with the receiver's `url`")
    if apply:
        for receiver in receivers:
            client_for(receiver).close()  # so are the proxy and the certificates
        return _transcribed(config, "resend", echo, partial(_resend_due, receivers=receivers, name=name))
    return _show_plans(config, receivers, echo)


def _show_plans(config: Config, receivers: Sequence["Receiver"], echo: Say) -> Exit:
    from recon.retry.resend import described, plan_for

    with read_only(config) as workspace:
        plans = [plan_for(workspace.ledger, config, receiver, now()) for receiver in receivers]
    for receiver, plan in zip(receivers, plans, strict=True):
        for line in [*plan.remarks, *map(described, plan.due)]:
            echo(f"{receiver.interface.label}: {line}")
    if any(plan.due for plan in plans):
        echo(f"{_PLAN_ONLY} It reads the sources again first.")
    else:
        echo("Nothing is due, as of the last run.")
    return max(plan.status for plan in plans)


def _resend_due(transcript: _Transcript, receivers: Sequence["Receiver"], name: str | None) -> Exit:
    from recon.commands.run import Options, reconcile
    from recon.retry.resend import carry_out, plan_for

    workspace = transcript.workspace
    reconcile(workspace, Options(interface=name))
    status = Exit.CLEAN
    any_due = False
    for receiver in receivers:
        say = partial(transcript.say_about, receiver.interface)
        plan = plan_for(workspace.ledger, workspace.config, receiver, now())
        for remark in plan.remarks:
            say(remark)
        due = _not_logged_ahead(transcript, receiver.interface, plan.due)
        due = _not_cancelled(transcript, receiver.interface, due)
        status = max(status, plan.status, carry_out(workspace.ledger, transcript.run, receiver, due, say))
        any_due = any_due or bool(due)
    if any_due:
        reconcile(workspace, Options(interface=name))  # so that the queue and the report show the new attempts
    else:
        transcript.say("Nothing is due.")
    return status


def _not_logged_ahead(
    transcript: _Transcript, interface: Interface, due: Sequence[AdvisedMessage]
) -> list[AdvisedMessage]:
    """A run does not see what a clock that is ahead has logged. A resend must."""
    workspace = transcript.workspace
    archive = workspace.archive(interface.id)
    last_run = runs.last_reconciliation(workspace.ledger)
    assert last_run, "the sources were read just now"
    clock = last_run.clock
    ahead = archive.select(each for each in archive.catalog.counted() if (each.last_instant or 0) > clock)
    rows = workspace.duck.run(f"select distinct key, other_keys from {ahead.sql} where instant > {clock}")
    keys = {named for key, others in rows for named in (key, *members_of(others or ""))}
    for advised in due:
        if logged_key(advised.message.key) in keys:
            transcript.say_about(interface, f"{advised.message.shown_key} is not sent: a log has a newer row for it")
    return [advised for advised in due if logged_key(advised.message.key) not in keys]


def _not_cancelled(
    transcript: _Transcript, interface: Interface, due: Sequence[AdvisedMessage]
) -> list[AdvisedMessage]:
    """A run takes a cancellation that is dated before a message for that of an earlier one. Its clock may be behind."""
    from recon.archive.schema import WHOLE_DAY

    if not due:
        return []
    workspace = transcript.workspace
    archive = workspace.archive(interface.id)
    first_day = min(advised.message.day for advised in due)
    recent = archive.select(each for each in archive.catalog.counted(Side.SENT) if each.touches(first_day, date.max))
    # A state that follows a cancellation is a new one, unless a date alone leaves their order open.
    in_doubt = f"vagueness = {WHOLE_DAY}" if interface.match is Match.LATEST else "true"
    query = f"select key, max(day) from {recent.sql} where outcome = 'cancelled' and {in_doubt} group by key"
    cancelled_on = dict(workspace.duck.run(query))
    free = []
    for advised in due:
        if cancelled_on.get(logged_key(advised.message.key), date.min) >= advised.message.day:
            transcript.say_about(interface, f"{advised.message.shown_key} is not sent: the log has its cancellation")
        else:
            free.append(advised)
    return free
