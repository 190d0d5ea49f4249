"""Delivers each step of each alert once per channel. A step is recorded only after it has gone out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial

import sqlalchemy as sa

from recon.alerts.apprise_channel import AppriseChannel, Attachment
from recon.alerts.github_channel import GitHubChannel, StepRefusedError
from recon.alerts.incidents import InterfaceIncidents
from recon.alerts.messages import Messages, Translator
from recon.config.actions import Channel, Rule
from recon.config.settings import Config
from recon.errors import ReconError
from recon.ledger import alerts, interfaces, runs
from recon.model.alert import Alert, News, Notice, Receipt
from recon.model.clock import DAY, ONE_DAY, day_of, now
from recon.model.run import Say
from recon.model.vocabulary import VERDICTS, AlertState, Exit

AnyChannel = AppriseChannel | GitHubChannel


@dataclass(frozen=True)
class Delivery:
    """One message to one channel."""

    what: str  # for the terminal
    send: Callable[[], str | None]  # may return a remark, if it went otherwise than planned
    news: Sequence[Receipt] = ()  # what it tells; each is done once every message that tells it has gone out
    address: str | None = None

    @property
    def receipts(self) -> list[Receipt]:
        """That this address has been told, whatever becomes of the others."""
        return [_for_address(each, self.address) for each in self.news]


def deliver(ledger: sa.Connection, config: Config, language: Translator, tell: Say, apply: bool, trial: bool) -> Exit:
    """A channel that fails stops no other."""
    status = Exit.CLEAN
    any_due = False
    messages = Messages(language, config.zone)
    for number, settings in enumerate(config.notify, 1):
        try:
            channel = GitHubChannel(settings) if settings.github else AppriseChannel(settings)
        except ReconError as error:
            tell(f"FAILED {settings.name or f'channel {number}'}: {error}")
            status = Exit.INCOMPLETE
            continue
        if trial:
            due = trials(config, channel, messages)
        else:
            due = _due(ledger, config, settings, channel, _start_of(ledger, settings, apply), messages)
        any_due = any_due or bool(due)
        if apply:
            status = max(status, _send(ledger, settings, channel.label, due, tell))
        else:
            for delivery in due:
                tell(f"would send to {channel.label}: {delivery.what}")
    if not any_due and status is Exit.CLEAN:
        tell("Nothing is due.")
    return status


def trials(config: Config, channel: AnyChannel, messages: Messages) -> list[Delivery]:
    subject, body = messages.say("recon: trial message"), messages.say("This channel works. Nothing needs to be done.")
    if isinstance(channel, GitHubChannel):
        return [Delivery("a trial issue", partial(channel.trial, f"trial{now()}", subject, body))]
    addresses = [each for person in _general_readers(config, channel) for each in _addresses(channel, person)]
    return [
        Delivery(f"a trial message{_to(address)}", partial(channel.send, address, subject, body))
        for address in dict.fromkeys(addresses)
    ]


def _due(
    ledger: sa.Connection, config: Config, settings: Channel, channel: AnyChannel, since: int, messages: Messages
) -> list[Delivery]:
    """Alerts that were resolved before `since` are left out."""
    labels = {state.id: f"{state.name} {state.direction}" for state in interfaces.all_states(ledger)}
    notices = []
    for alert in alerts.open_or_resolved_since(ledger, since):
        label = labels[alert.interface_id]
        addressed = _with_todays_people(alert, label, config)
        notices += [Notice(addressed, label, step) for step in _steps_so_far(alert, now())]
    delivered = alerts.receipts_of(ledger, settings.id)
    incidents = {id_: InterfaceIncidents(ledger, id_, _watched_apart(config, id_)) for id_ in labels}
    untold = _with_incidents([notice for notice in notices if notice.receipt not in delivered], incidents)
    if isinstance(channel, GitHubChannel):
        return list(_one_per_notice(messages, channel, untold))
    outbox = list(_one_per_address(messages, channel, untold, delivered))
    if settings.summary:
        still_open = [each for each in notices if each.step is News.RAISED and each.alert.state is AlertState.OPEN]
        outbox += _summaries(ledger, config, messages, channel, _with_incidents(still_open, incidents), delivered)
    return outbox


def _watched_apart(config: Config, interface_id: str) -> frozenset[str]:
    return frozenset(config.errors).union(*(each.errors for each in config.interface if each.id == interface_id))


def _with_incidents(notices: Sequence[Notice], incidents: Mapping[str, InterfaceIncidents]) -> list[Notice]:
    return [replace(each, incidents=incidents[each.alert.interface_id].behind(each.alert)) for each in notices]


def _with_todays_people(alert: Alert, label: str, config: Config) -> Alert:
    """No run updates a resolved alert, so a wrong address in it could never be corrected."""
    interface = next((each for each in config.interface if f"{each.name} {each.direction}" == label), None)
    if interface is None:
        return replace(alert, owner=config.owner or alert.owner)
    error_type = alert.subject if "error_type" in alert.wording.parameters else None
    rule = config.rule(Rule, alert.rule, interface, error_type)
    return replace(alert, owner=rule.owner, deputy=rule.deputy)


def _steps_so_far(alert: Alert, clock: int) -> list[News]:
    if alert.state is AlertState.RESOLVED:
        return [News.RAISED, News.RESOLVED]
    if alert.due is not None and alert.due < clock and not alert.acknowledged_at:
        return [News.RAISED, News.OVERDUE]
    return [News.RAISED]


def _one_per_notice(messages: Messages, channel: GitHubChannel, notices: Sequence[Notice]) -> Iterator[Delivery]:
    for notice in notices:
        send = partial(channel.deliver, notice, messages)
        yield Delivery(f"{notice.step}: {messages.headline(notice)}", send, [notice.receipt])


def _one_per_address(
    messages: Messages, channel: AppriseChannel, notices: Sequence[Notice], delivered: Set[Receipt]
) -> Iterator[Delivery]:
    by_address = defaultdict(list)
    for notice in notices:
        for address in _addresses(channel, notice.recipient):
            if _for_address(notice.receipt, address) not in delivered:
                by_address[address].append(notice)
    for address, own in by_address.items():
        subject = messages.subject(own)
        send = partial(channel.send, address, subject, messages.body(own))
        yield Delivery(subject + _to(address), send, [notice.receipt for notice in own], address)


def _summaries(
    ledger: sa.Connection,
    config: Config,
    messages: Messages,
    channel: AppriseChannel,
    still_open: Sequence[Notice],
    delivered: Set[Receipt],
) -> Iterator[Delivery]:
    """One a day, about the newest run over all days and interfaces."""
    reported = runs.latest(ledger, None, with_report=True)
    run = next((each for each in reported if each.committed and not each.ranged and not each.interface), None)
    if run is None or run.report is None or run.exit_status is None:
        return
    day = day_of(run.clock, config.zone) - ONE_DAY
    subject = f"recon: {messages.say(VERDICTS[run.exit_status])} ({messages.day(day)})"
    report = config.resolve(config.report_dir) / run.report
    attachment = Attachment(report, f"recon-{messages.day(day)}.html") if report.exists() else None
    by_address = defaultdict(list)
    for person in _general_readers(config, channel):
        for address in _addresses(channel, person):
            by_address[address].append(Receipt(f"{day} {person or ''}", News.SUMMARY))
    for address, news in by_address.items():
        if delivered.isdisjoint([*news, *(_for_address(each, address) for each in news)]):
            send = partial(channel.send, address, subject, messages.summary(still_open), attachment)
            yield Delivery(subject + _to(address), send, news, address)


def _general_readers(config: Config, channel: AppriseChannel) -> Sequence[str | None]:
    """Who gets what concerns no single alert: those whom the URL names (None), or else every owner."""
    if channel.has_recipients:
        return [None]
    owners = dict.fromkeys(config.duty(interface).owner for interface in config.interface)
    return [owner for owner in owners if channel.is_addressable(owner)] or [None]


def _addresses(channel: AppriseChannel, person: str | None) -> Sequence[str | None]:
    return channel.addresses(person) or [None]


def _for_address(receipt: Receipt, address: str | None) -> Receipt:
    return Receipt(f"{receipt.subject} to {address}", receipt.step) if address else receipt


def _to(address: str | None) -> str:
    return f" (to {address})" if address else ""


def _start_of(ledger: sa.Connection, settings: Channel, apply: bool) -> int:
    """A new channel is spared the history: it starts a day before the last run."""
    stored = alerts.channel_start(ledger, settings.id)
    if stored is not None:
        return stored
    run = runs.last_reconciliation(ledger)
    since = run.clock - DAY if run else 0
    if apply:
        alerts.add_channel(ledger, settings.id, since)
        ledger.commit()
    return since


def _send(ledger: sa.Connection, settings: Channel, label: str, due: Sequence[Delivery], tell: Say) -> Exit:
    status = Exit.CLEAN
    outstanding = Counter(each for delivery in due for each in delivery.news)
    held_alerts: set[str] = set()  # on GitHub, an alert's steps stay in order
    for delivery in due:
        if any(each.subject in held_alerts for each in delivery.news):
            continue
        try:
            remark = delivery.send()
        except ReconError as error:
            tell(f"FAILED {label}: {delivery.what}: {error}. The next call tries again")
            status = Exit.INCOMPLETE
            if isinstance(error, StepRefusedError):
                held_alerts.update(each.subject for each in delivery.news)
            elif settings.github:
                break  # it is down, or its rate limit is used up
        else:
            outstanding.subtract(delivery.news)
            done = [each for each in delivery.news if not outstanding[each]]
            alerts.add_receipts(ledger, settings.id, list(dict.fromkeys(delivery.receipts + done)), now())
            ledger.commit()
            tell(f"skipped on {label}: {delivery.what}: {remark}" if remark else f"sent to {label}: {delivery.what}")
    return status
