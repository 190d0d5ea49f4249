"""Delivers each step of each alert once per channel. A step is marked only after it has gone out."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from recon.alerts import messages
from recon.alerts.apprise_channel import AppriseChannel
from recon.alerts.github_channel import GitHubChannel
from recon.alerts.messages import OVERDUE, RAISED, RESOLVED, Notice
from recon.config.actions import Channel
from recon.errors import ReconError
from recon.ledger import runs, tables
from recon.ledger.rows import fetch, upsert
from recon.model.clock import DAY, ONE_DAY, day_of, now
from recon.model.vocabulary import VERDICTS, Exit, Row
from recon.support.safe_text import counted
from recon.workspace import Workspace

_TRIAL = "recon: trial message", "This channel works. Nothing needs to be done."
_SUMMARY = "summary"


@dataclass
class Delivery:
    what: str
    send: Callable[[], None]
    marks: list[tuple[str, str]]  # subject and step


def deliver(workspace: Workspace, say: Callable[[str], None], apply: bool, trial: bool) -> Exit:
    status, any_due = Exit.CLEAN, False
    for number, settings in enumerate(workspace.config.notify, 1):
        label = settings.name or f"channel {number}"
        try:
            outbox = _Outbox(workspace, settings, apply)
            label = outbox.channel.label
            for delivery in outbox.trial() if trial else outbox.due():
                any_due = True
                if not apply:
                    say(f"would send to {label}: {delivery.what}")
                elif not outbox.carry_out(delivery, say):
                    status = Exit.INCOMPLETE
                    if settings.github:
                        break  # an alert's steps stay in order, and a rate limit is respected
        except ReconError as error:
            say(f"FAILED {label}: {error}")
            status = Exit.INCOMPLETE
    if not any_due and status is Exit.CLEAN:
        say("Nothing is due.")
    return status


class _Outbox:
    def __init__(self, workspace: Workspace, settings: Channel, apply: bool) -> None:
        self._ledger, self._config, self._settings, self._apply = workspace.ledger, workspace.config, settings, apply
        self.channel = GitHubChannel(settings) if settings.github else AppriseChannel(settings)
        self._run = runs.newest(self._ledger)
        marks = tables.deliveries
        query = sa.select(marks.c.subject, marks.c.step).where(marks.c.channel_id == settings.id)
        self._done = {(subject, step) for subject, step in self._ledger.execute(query)}

    def carry_out(self, delivery: Delivery, say: Callable[[str], None]) -> bool:
        try:
            delivery.send()
        except ReconError as error:
            say(f"FAILED {self.channel.label}: {delivery.what}: {error}. The next call tries again")
            return False
        marks = [
            {"channel_id": self._settings.id, "subject": s, "step": step, "at": now()} for s, step in delivery.marks
        ]
        upsert(self._ledger, tables.deliveries, marks)
        self._ledger.commit()
        say(f"sent to {self.channel.label}: {delivery.what}")
        return True

    def trial(self) -> Iterator[Delivery]:
        if isinstance(self.channel, GitHubChannel):
            yield Delivery("a trial issue", partial(self.channel.trial, f"trial{now()}", *_TRIAL), [])
            return
        for address in self._owners(self.channel):
            yield Delivery(f"a trial message{_to(address)}", partial(self.channel.send, address, *_TRIAL), [])

    def due(self) -> Iterator[Delivery]:
        channel, zone = self.channel, self._config.zone
        notices = [notice for alert in self._alerts() for notice in self._steps(alert)]
        if isinstance(channel, GitHubChannel):
            for notice in notices:
                what = f"{notice.step}: {messages.headline(notice.alert)}"
                yield Delivery(what, partial(channel.deliver, notice, zone), [(notice.alert["id"], notice.step)])
            return
        by_address = defaultdict(list)
        for notice in notices:
            by_address[channel.address(notice.recipient)].append(notice)
        for address, own in by_address.items():
            subject = messages.subject(own)
            send = partial(channel.send, address, subject, messages.body(own, zone))
            yield Delivery(subject + _to(address), send, [(notice.alert["id"], notice.step) for notice in own])
        if self._settings.summary:
            yield from self._summaries(channel)

    def _alerts(self) -> list[Row]:
        """A new channel is spared the history."""
        since = self._ledger.scalar(sa.select(tables.channels.c.since).where(tables.channels.c.id == self._settings.id))
        if since is None:
            since = self._run["clock"] - DAY if self._run else 0
            if self._apply:
                upsert(self._ledger, tables.channels, [{"id": self._settings.id, "since": since}])
                self._ledger.commit()
        alerts, interfaces = tables.alerts, tables.interfaces
        query = sa.select(alerts, interfaces.c.name, interfaces.c.direction)
        query = query.join(interfaces, interfaces.c.id == alerts.c.interface_id)
        query = query.where(sa.or_(alerts.c.resolved_at.is_(None), alerts.c.resolved_at >= since))
        return fetch(
            self._ledger, query.order_by(alerts.c.raised_at, interfaces.c.name, alerts.c.rule, alerts.c.subject)
        )

    def _steps(self, alert: Row) -> list[Notice]:
        overdue = alert["due"] is not None and alert["due"] < now() and not alert["acknowledged_at"]
        steps = [RAISED, RESOLVED] if alert["resolved_at"] else [RAISED, OVERDUE] if overdue else [RAISED]
        return [Notice(alert, step) for step in steps if (alert["id"], step) not in self._done]

    def _summaries(self, channel: AppriseChannel) -> Iterator[Delivery]:
        """One a day, about the newest run over all interfaces."""
        whole = *runs.UNRANGED, tables.runs.c.interface.is_(None)
        if not (run := runs.newest(self._ledger, *whole, tables.runs.c.report.is_not(None))):
            return
        day = day_of(run["clock"], self._config.zone) - ONE_DAY
        subject = f"recon: {VERDICTS[Exit(run['exit_status'])]} ({day})"
        alerts = [alert for alert in self._alerts() if not alert["resolved_at"]]
        lines = [f"{counted(len(alerts), 'alert')} open.", *(f"- {messages.headline(alert)}" for alert in alerts[:20])]
        report = self._config.resolve(self._config.report_dir) / run["report"]
        for address in self._owners(channel):
            if (mark := (f"{day} {address or ''}", _SUMMARY)) not in self._done:
                send = partial(channel.send, address, subject, "\n".join(lines), report if report.exists() else None)
                yield Delivery(subject + _to(address), send, [mark])

    def _owners(self, channel: AppriseChannel) -> list[str | None]:
        if channel.has_recipients:
            return [None]
        return list(dict.fromkeys(channel.address(self._config.duty(each).owner) for each in self._config.interface))


def _to(address: str | None) -> str:
    return f" (to {address})" if address else ""
