"""`recon resend` and `recon notify`: the only commands that write to other systems."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger import runs
from recon.model.clock import now
from recon.model.keys import shown_key
from recon.model.vocabulary import Exit, Row
from recon.support.safe_text import printable
from recon.workspace import Workspace, reading, writing

Say = Callable[[str], None]
_PLAN_ONLY = "This is a plan. --apply carries it out."


@dataclass
class _Transcript:
    """Each line is stored before it is shown, so it survives whatever becomes of the terminal."""

    workspace: Workspace
    run: int
    echo: Say
    status: Exit = Exit.CLEAN

    def say(self, line: str) -> None:
        runs.append_output(self.workspace.ledger, self.run, [printable(line)])
        self.workspace.ledger.commit()
        self.echo(line)


@contextmanager
def _transcribed(config: Config, command: str, echo: Say) -> Iterator[_Transcript]:
    with writing(config) as workspace, workspace.recorded(command, now()) as run:
        transcript = _Transcript(workspace, run, echo)
        yield transcript
        runs.finish(workspace.ledger, run, transcript.status)
        workspace.ledger.commit()


def notify(config: Config, echo: Say, apply: bool, trial: bool) -> Exit:
    from recon.alerts.delivery import deliver

    if not config.notify:
        if trial:
            raise UsageError("there is no [[notify]] channel to try")
        echo("No [[notify]] channel is configured.")
        return Exit.CLEAN
    if not apply:
        with reading(config) as workspace:
            status = deliver(workspace, echo, apply, trial)
        echo(_PLAN_ONLY)
        return status
    with _transcribed(config, "notify", echo) as transcript:
        transcript.status = deliver(transcript.workspace, transcript.say, apply, trial)
    return transcript.status


def resend(config: Config, echo: Say, apply: bool, name: str | None) -> Exit:
    from recon.retry.resend import Resender

    interfaces = [interface for interface in config.named(name) if interface.resend]
    if not interfaces:
        raise UsageError("no interface has an [interface.resend] table")
    # Every setting is checked before anything is sent.
    planners = [Resender(config, interface, echo) for interface in interfaces]
    if apply:
        with _transcribed(config, "resend", echo) as transcript:
            transcript.status = _resend_due(transcript, interfaces, name)
        return transcript.status
    statuses, count = [], 0
    with reading(config) as workspace:
        for planner in planners:
            due, status = planner.due(workspace.ledger)
            for message in due:
                planner.describe(message)
            statuses.append(status)
            count += len(due)
    echo(f"{_PLAN_ONLY} It reads the sources again first." if count else "Nothing is due, as of the last run.")
    return max(statuses)


def _resend_due(transcript: _Transcript, interfaces: list[Interface], name: str | None) -> Exit:
    from recon.job import Options, reconcile
    from recon.retry.resend import Resender

    workspace, statuses, acted = transcript.workspace, [], False
    reconcile(workspace, Options(interface=name))
    for interface in interfaces:
        resender = Resender(workspace.config, interface, transcript.say)
        due, status = resender.due(workspace.ledger)
        due = _not_logged_ahead(transcript, interface, due)
        statuses += [status, resender.carry_out(workspace.ledger, transcript.run, due)]
        acted |= bool(due)
    if acted:
        reconcile(workspace, Options(interface=name))  # so that the queue and the report show the new attempts
    else:
        transcript.say("Nothing is due.")
    return max(statuses)


def _not_logged_ahead(transcript: _Transcript, interface: Interface, due: list[Row]) -> list[Row]:
    """A run does not see what a clock that is ahead has logged. A resend must."""
    from recon.archive.catalog import id_sequence

    workspace = transcript.workspace
    store, _ = workspace.store(interface.id, id_sequence(transcript.run))
    clock = (runs.newest(workspace.ledger) or {})["clock"]
    ahead = store.select(portion for portion in store.catalog.live() if (portion.last_instant or 0) > clock)
    keys = {key for (key,) in workspace.duck.run(f"select distinct key from {ahead.sql} where instant > {clock}")}
    for message in due:
        if message["key"] in keys:
            transcript.say(f"{interface.label}: {shown_key(message['key'])} is not sent: a log has a newer row for it")
    return [message for message in due if message["key"] not in keys]
