"""What a channel has not been told yet. Nothing here sends or writes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from recon.alerts import messages
from recon.alerts.apprise_channel import AppriseChannel
from recon.alerts.github_channel import GitHubChannel
from recon.config.actions import Channel
from recon.config.settings import Config
from recon.ledger import alerts, deliveries, interfaces, runs
from recon.model.alert import Alert, News, Notice, Receipt
from recon.model.clock import ONE_DAY, day_of, now
from recon.model.vocabulary import VERDICTS, AlertState

AnyChannel = AppriseChannel | GitHubChannel
_TRIAL_SUBJECT = "recon: trial message"
_TRIAL_BODY = "This channel works. Nothing needs to be done."


@dataclass(frozen=True)
class Delivery:
    """One message to one channel."""

    what: str  # for the terminal
    send: Callable[[], None]
    receipts: Sequence[Receipt] = ()  # to be stored once it has gone out


def trials(config: Config, channel: AnyChannel) -> list[Delivery]:
    if isinstance(channel, GitHubChannel):
        return [Delivery("a trial issue", partial(channel.trial, f"trial{now()}", _TRIAL_SUBJECT, _TRIAL_BODY))]
    return [
        Delivery(f"a trial message{_to(address)}", partial(channel.send, address, _TRIAL_SUBJECT, _TRIAL_BODY))
        for address in _general_addresses(config, channel)
    ]


def due(ledger: sa.Connection, config: Config, settings: Channel, channel: AnyChannel, since: int) -> list[Delivery]:
    """Alerts that were resolved before `since` are left out."""
    labels = {state.id: f"{state.name} {state.direction}" for state in interfaces.all_states(ledger)}
    notices = [
        Notice(alert, labels[alert.interface_id], step)
        for alert in alerts.open_or_resolved_since(ledger, since)
        for step in _steps_so_far(alert, now())
    ]
    delivered = deliveries.receipts_of(ledger, settings.id)
    untold = [notice for notice in notices if notice.receipt not in delivered]
    if isinstance(channel, GitHubChannel):
        return list(_one_per_notice(config, channel, untold))
    outbox = list(_one_per_address(config, channel, untold))
    if settings.summary:
        still_open = [each for each in notices if each.step is News.RAISED and each.alert.state is AlertState.OPEN]
        outbox += [
            each for each in _summaries(ledger, config, channel, still_open) if delivered.isdisjoint(each.receipts)
        ]
    return outbox


def _steps_so_far(alert: Alert, clock: int) -> list[News]:
    if alert.state is AlertState.RESOLVED:
        return [News.RAISED, News.RESOLVED]
    if alert.due is not None and alert.due < clock and not alert.acknowledged_at:
        return [News.RAISED, News.OVERDUE]
    return [News.RAISED]


def _one_per_notice(config: Config, channel: GitHubChannel, notices: Sequence[Notice]) -> Iterator[Delivery]:
    for notice in notices:
        send = partial(channel.deliver, notice, config.zone)
        yield Delivery(f"{notice.step}: {messages.headline(notice)}", send, [notice.receipt])


def _one_per_address(config: Config, channel: AppriseChannel, notices: Sequence[Notice]) -> Iterator[Delivery]:
    by_address = defaultdict(list)
    for notice in notices:
        by_address[channel.address(notice.recipient)].append(notice)
    for address, own in by_address.items():
        subject = messages.subject(own)
        send = partial(channel.send, address, subject, messages.body(own, config.zone))
        yield Delivery(subject + _to(address), send, [notice.receipt for notice in own])


def _summaries(
    ledger: sa.Connection, config: Config, channel: AppriseChannel, still_open: Sequence[Notice]
) -> Iterator[Delivery]:
    """One a day, about the newest run over all days and interfaces."""
    reported = runs.latest(ledger, None, with_report=True)
    run = next((each for each in reported if each.committed and not each.ranged and not each.interface), None)
    if run is None or run.report is None or run.exit_status is None:
        return
    day = day_of(run.clock, config.zone) - ONE_DAY
    subject = f"recon: {VERDICTS[run.exit_status]} ({day})"
    report = config.resolve(config.report_dir) / run.report
    attachment = report if report.exists() else None
    for address in _general_addresses(config, channel):
        send = partial(channel.send, address, subject, messages.summary(still_open), attachment)
        yield Delivery(subject + _to(address), send, [Receipt(f"{day} {address or ''}", News.SUMMARY)])


def _general_addresses(config: Config, channel: AppriseChannel) -> list[str | None]:
    """Who gets what concerns no single alert: those whom the URL names, or else every owner."""
    if channel.has_recipients:
        return [None]
    return list(dict.fromkeys(channel.address(config.duty(interface).owner) for interface in config.interface))


def _to(address: str | None) -> str:
    return f" (to {address})" if address else ""
