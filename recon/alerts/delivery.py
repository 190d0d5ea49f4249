"""Delivers each step of each alert once per channel. A step is recorded only after it has gone out."""

from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa

from recon.alerts import outbox
from recon.alerts.apprise_channel import AppriseChannel
from recon.alerts.github_channel import GitHubChannel, StepRefusedError
from recon.alerts.messages import Messages, Translator
from recon.alerts.outbox import Delivery
from recon.config.actions import Channel
from recon.config.settings import Config
from recon.errors import ReconError
from recon.ledger import deliveries, runs
from recon.model.clock import DAY, now
from recon.model.run import Say
from recon.model.vocabulary import Exit


def deliver(ledger: sa.Connection, config: Config, language: Translator, say: Say, apply: bool, trial: bool) -> Exit:
    """A channel that fails stops no other."""
    status = Exit.CLEAN
    any_due = False
    messages = Messages(language, config.zone)
    for number, settings in enumerate(config.notify, 1):
        try:
            channel = GitHubChannel(settings) if settings.github else AppriseChannel(settings)
        except ReconError as error:
            say(f"FAILED {settings.name or f'channel {number}'}: {error}")
            status = Exit.INCOMPLETE
            continue
        if trial:
            due = outbox.trials(config, channel, messages)
        else:
            due = outbox.due(ledger, config, settings, channel, _start_of(ledger, settings, apply), messages)
        any_due = any_due or bool(due)
        if apply:
            status = max(status, _send(ledger, settings, channel.label, due, say))
        else:
            for delivery in due:
                say(f"would send to {channel.label}: {delivery.what}")
    if not any_due and status is Exit.CLEAN:
        say("Nothing is due.")
    return status


def _start_of(ledger: sa.Connection, settings: Channel, apply: bool) -> int:
    """A new channel is spared the history: it starts a day before the last run."""
    stored = deliveries.start_of(ledger, settings.id)
    if stored is not None:
        return stored
    run = runs.last_reconciliation(ledger)
    since = run.clock - DAY if run else 0
    if apply:
        deliveries.add_channel(ledger, settings.id, since)
        ledger.commit()
    return since


def _send(ledger: sa.Connection, settings: Channel, label: str, due: Sequence[Delivery], say: Say) -> Exit:
    status = Exit.CLEAN
    outstanding = Counter(each for delivery in due for each in delivery.news)
    held_alerts: set[str] = set()  # on GitHub, an alert's steps stay in order
    for delivery in due:
        if any(each.subject in held_alerts for each in delivery.news):
            continue
        try:
            remark = delivery.send()
        except ReconError as error:
            say(f"FAILED {label}: {delivery.what}: {error}. The next call tries again")
            status = Exit.INCOMPLETE
            if isinstance(error, StepRefusedError):
                held_alerts.update(each.subject for each in delivery.news)
            elif settings.github:
                break  # it is down, or its rate limit is used up
        else:
            outstanding.subtract(delivery.news)
            done = [each for each in delivery.news if not outstanding[each]]
            deliveries.add_receipts(ledger, settings.id, list(dict.fromkeys(delivery.receipts + done)), now())
            ledger.commit()
            say(f"skipped on {label}: {delivery.what}: {remark}" if remark else f"sent to {label}: {delivery.what}")
    return status
