"""After a person's decision: brings the alerts about findings and the queue up to date, without a run."""

import sqlalchemy as sa

from recon.alerts import life, watch
from recon.config.settings import Config, Interface
from recon.ledger import alerts, interfaces, sources
from recon.model.alert import Alert
from recon.model.vocabulary import AlertRule, AlertState, SourceState

QUEUE_RULES = (AlertRule.QUEUE_GROWTH, AlertRule.OLDEST_OPEN, AlertRule.RETRIES_EXHAUSTED)


def follow_decision(ledger: sa.Connection, config: Config, interface: Interface, at: int, reopened: bool) -> None:
    """The rules see the time of the last run, since nothing later is known. Only reopening raises new alerts."""
    state = interfaces.state_of(ledger, interface.id)
    stored = alerts.alerts_of(ledger, interface.id)
    silent = {(each.rule, each.subject): each for each in stored if _follows_decisions(each)}
    if state is None or not (silent or reopened):
        return
    failed = any(source.state is SourceState.FAILED for source in sources.statuses(ledger, interface.id))
    firings, undecided_days = watch.of_open_work(ledger, config, interface, state.clock)
    changed = []
    for firing in firings:
        if silent.pop((firing.rule, firing.subject), None) or (reopened and not failed):
            earlier = [each for each in stored if (each.rule, each.subject) == (firing.rule, firing.subject)]
            changed.append(life.raised(firing, interface.id, earlier, at, config.zone))
    for alert in silent.values():
        if not (alert.rule is AlertRule.DAILY_DIFFERENCE and alert.subject in undecided_days):
            changed.append(life.resolved(alert, at))
    alerts.save(ledger, changed)


def _follows_decisions(alert: Alert) -> bool:
    """A failed source has no subject, unlike unreadable lines and gaps. Only a run can end it."""
    if alert.state is not AlertState.OPEN:
        return False
    if alert.rule is AlertRule.SOURCE_FAILED:
        return bool(alert.subject)
    return alert.rule in (AlertRule.DAILY_DIFFERENCE, *QUEUE_RULES)
