"""What people decide, kept with name, time and reason. Each function returns what to say; its caller commits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from recon.alerts.watch import follow_decision, tells_of
from recon.config.settings import Interface
from recon.errors import UsageError
from recon.ledger import alerts, catalog, days, decisions, interfaces, queue, runs
from recon.ledger.findings import change_state
from recon.ledger.incidents import counted_incidents
from recon.model.alert import Alert
from recon.model.clock import ONE_DAY, day_of, minute_text, now
from recon.model.decision import PAIRING, ChosenFinding, Decision, DecisionKind, Signature, Touched
from recon.model.finding import SILENCES, Comment
from recon.model.keys import NO_KEY, shown_key
from recon.model.queue import MessageFilter, QueuedMessage
from recon.model.run import Filter, Moment
from recon.model.vocabulary import QUEUED, Action, AlertState, FindingState, Kind
from recon.report.listings import Listings
from recon.retry.called_off import mark_called_off
from recon.retry.queue import advised_messages
from recon.support.text import counted
from recon.workspace import Workspace


@dataclass(frozen=True)
class Choice:
    """Either ids, or everything that a filter selects."""

    ids: Sequence[str]
    where: Filter

    def __post_init__(self) -> None:
        if bool(self.ids) == (self.where != Filter()):
            raise UsageError("name one or more ids, or else select them, as with --incident, --interface or --day")
        if self.where.since and self.where.until and self.where.since > self.where.until:
            raise UsageError("--since is after --until")


def signed(by: str | None, reason: str | None) -> Signature:
    _require_words("--reason", reason, "the shop was closed")
    _require_words("--by", by or None, "accounts@example.com")
    return Signature(by or runs.user_name(), reason, now())


def has_words(text: str) -> bool:
    """Dots are none: a command that is pasted from the report brings them."""
    return bool(text.replace("…", "").replace(".", "").strip())


def _require_words(option: str, text: str | None, example: str) -> None:
    if text is not None and not has_words(text):
        raise UsageError(f'{option} must say something, such as {option} "{example}"')


def close(workspace: Workspace, signature: Signature, choice: Choice, reopen_on: date | None = None) -> list[str]:
    if reopen_on and reopen_on < (earliest := first_day_to_reopen(workspace)):
        raise UsageError(f"--reopen-on must be after the day of the last run: {earliest} or later")
    # A message can be taken out of the queue before it is missing. Closing needs its finding.
    messages = {message.id: message for message in _chosen_messages(workspace, choice)}
    decisions.open_findings_early(workspace.ledger, messages.values(), signature.at)
    chosen = _chosen_findings(workspace, choice, FindingState.OPEN)
    _refuse_days_ahead(workspace, chosen, signature)
    closure = {
        "closed_by": signature.user,
        "closed_at": signature.at,
        "closed_reason": signature.reason,
        "reopen_on": reopen_on and reopen_on.isoformat(),
    }
    change_state(
        workspace.ledger, [finding.id for finding in chosen], FindingState.CLOSED, Moment(None, signature.at), **closure
    )
    made = (signature.decision(DecisionKind.CLOSE, each.interface_id, each.id) for each in chosen)
    made = (replace(each, reopen_on=reopen_on) for each in made)
    decisions.add(workspace.ledger, (_about(each, messages.get(each.subject)) for each in made))
    _update_queues(workspace)
    consequences = _update_days(workspace, chosen)
    _update_alerts(workspace, signature, chosen, reopened=False)
    until = f" until {reopen_on}" if reopen_on else ""
    return [" ".join([f"Closed {counted(len(chosen), 'finding')}{until}.", *consequences])]


def first_day_to_reopen(workspace: Workspace) -> date:
    last = runs.last_reconciliation(workspace.ledger)
    return day_of(last.clock, workspace.config.zone) + ONE_DAY if last else date.min


def end_closings(workspace: Workspace, interface_name: str | None, run: int, clock: int) -> None:
    """Opens what was closed until now. It comes first in a run, which then judges them like any open finding.

    No person has reopened them, so their messages stay called off.
    """
    ledger, config = workspace.ledger, workspace.config
    left_out = {each.id for each in config.interface if interface_name not in (None, each.name)}
    ids = {each.id for each in interfaces.all_states(ledger)} - left_out
    ended = decisions.closed_until(ledger, ids, day_of(clock, config.zone))
    change_state(ledger, [finding.id for finding in ended], FindingState.OPEN, Moment(run, clock))
    _update_days(workspace, ended)


def _refuse_days_ahead(workspace: Workspace, chosen: Sequence[ChosenFinding], signature: Signature) -> None:
    """A run with a wrong clock finds such gaps. Closed, they would hide a real silence later."""
    ids, today = {finding.id for finding in chosen}, day_of(signature.at, workspace.config.zone)
    for interface_id in {finding.interface_id for finding in chosen if finding.kind is Kind.GAP}:
        gaps = catalog.load(workspace.ledger, interface_id).gaps.values()
        if ahead := [gap.last_day for gap in gaps if gap.id in ids and gap.cause in SILENCES and gap.last_day > today]:
            raise UsageError(
                f"{min(ahead)} has not begun, so its gap cannot be closed. `recon run` with the right clock ends it."
                " Nothing was changed"
            )


def reopen(workspace: Workspace, signature: Signature, choice: Choice) -> list[str]:
    chosen = _chosen_findings(workspace, choice, FindingState.CLOSED)
    change_state(workspace.ledger, [finding.id for finding in chosen], FindingState.OPEN, Moment(None, signature.at))
    _record(workspace, signature, DecisionKind.REOPEN, chosen)
    _update_queues(workspace)
    consequences = _update_days(workspace, chosen)
    _update_alerts(workspace, signature, chosen, reopened=True)
    sentences = [f"Reopened {counted(len(chosen), 'finding')}."]
    if pruned := sum(finding.pruned for finding in chosen):
        sentences.append(f"The events of {pruned:,} are pruned, so no run can heal or queue those.")
    return [" ".join(sentences + consequences)]


def confirm(workspace: Workspace, signature: Signature, choice: Choice) -> list[str]:
    chosen = _chosen_messages(workspace, choice)
    _require(choice, [message.id for message in chosen], "queued message")
    made = [_about(signature.decision(DecisionKind.CONFIRM, each.interface_id, each.id), each) for each in chosen]
    decisions.add(workspace.ledger, made)
    retries = sum(
        advised.step.action is Action.RETRY
        for interface in _interfaces_with_queue(workspace, choice)
        for advised in advised_messages(workspace.ledger, interface, _message_filter(choice))
    )
    rest = " `recon queue` says what to do about the others." if retries < len(chosen) else ""
    return [f"Confirmed {counted(len(chosen), 'message')} as never applied; {retries:,} may now be retried.{rest}"]


def trust(workspace: Workspace, signature: Signature, where: Filter) -> list[str]:
    """Lifts the double bookings that are known now. Any other disproves the receiver again."""
    ledger = workspace.ledger
    ids = Listings(workspace.config, ledger).chosen(where)
    disproved = [
        each for each in workspace.config.interface if each.id in ids and queue.repeat_booked_twice(ledger, each.id)
    ]
    if not disproved:
        raise UsageError("no repeat that was booked twice holds back retries here. Nothing was changed")
    if len(disproved) > 1:
        labels = ", ".join(each.label for each in disproved)
        raise UsageError(f"several interfaces fit: {labels}. Choose one with --interface and --direction")
    (interface,) = disproved
    keys = [shown_key(key) or NO_KEY for key in queue.lift_disproofs(ledger, interface.id)]
    decisions.add(ledger, (signature.decision(DecisionKind.TRUST, interface.id, key) for key in keys))
    return [f"{interface.label} is trusted with repeats again, after {counted(len(keys), 'key')} booked twice."]


def acknowledge(workspace: Workspace, signature: Signature, choice: Choice) -> list[str]:
    chosen = [
        alert
        for interface_id in _interface_ids(workspace, choice)
        for alert in alerts.alerts_of(workspace.ledger, interface_id, AlertState.OPEN)
        if _is_chosen(alert, choice) and _tells_of_chosen_incident(workspace, alert, choice)
    ]
    _require(choice, [alert.id for alert in chosen], "open alert")
    acknowledged = [
        replace(alert, acknowledged_by=signature.user, acknowledged_at=signature.at)
        for alert in chosen
        if not alert.acknowledged_at
    ]
    alerts.save(workspace.ledger, acknowledged)
    _record(workspace, signature, DecisionKind.ACK, acknowledged)
    return [f"Acknowledged {counted(len(chosen), 'alert')}."]


def assign(workspace: Workspace, signature: Signature, choice: Choice, assignee: str | None) -> list[str]:
    """Without an assignee, they go back to their owner."""
    _require_words("--to", assignee, "accounts@example.com")
    name, chosen = assignee.strip() if assignee else "(nobody)", _named_or_open(workspace, choice)
    decisions.assign(workspace.ledger, [finding.id for finding in chosen], name if assignee else None)
    reason = f"{name}: {signature.reason}" if signature.reason else name
    _record(workspace, replace(signature, reason=reason), DecisionKind.ASSIGN, chosen)
    return [f"Assigned {counted(len(chosen), 'finding')} to {name}."]


def comment(workspace: Workspace, signature: Signature, choice: Choice, text: str) -> list[str]:
    _require_words("--text", text, "asked the warehouse")
    chosen = _named_or_open(workspace, choice)
    note = Comment(signature.user, signature.at, text.strip())
    decisions.add_comment(workspace.ledger, [finding.id for finding in chosen], note)
    _record(workspace, replace(signature, reason=note.text), DecisionKind.COMMENT, chosen)
    return [f"Commented on {counted(len(chosen), 'finding')}."]


def _named_or_open(workspace: Workspace, choice: Choice) -> list[ChosenFinding]:
    """An id may also name a closed or a healed finding."""
    return _chosen_findings(workspace, choice, None if choice.ids else FindingState.OPEN)


def _interface_ids(workspace: Workspace, choice: Choice) -> list[str]:
    return Listings(workspace.config, workspace.ledger).chosen(choice.where)


def _chosen_findings(workspace: Workspace, choice: Choice, state: FindingState | None) -> list[ChosenFinding]:
    wanted = replace(choice.where, state=state)
    chosen = decisions.chosen_findings(workspace.ledger, _interface_ids(workspace, choice), wanted, choice.ids)
    _require(choice, [finding.id for finding in chosen], f"{state} finding" if state else "finding")
    return chosen


def _chosen_messages(workspace: Workspace, choice: Choice) -> list[QueuedMessage]:
    if choice.where.kind not in (None, *QUEUED):
        return []
    return [
        message
        for interface in _interfaces_with_queue(workspace, choice)
        for message in queue.messages_of(workspace.ledger, interface.id, _message_filter(choice))
        if choice.where.kind in (None, message.kind)
    ]


def _interfaces_with_queue(workspace: Workspace, choice: Choice) -> list[Interface]:
    """One that is no longer configured keeps its findings, but has no queue."""
    ids = _interface_ids(workspace, choice)
    return [interface for interface in workspace.config.interface if interface.id in ids]


def _message_filter(choice: Choice) -> MessageFilter:
    where = choice.where
    return MessageFilter(
        ids=choice.ids or None,
        first_day=where.first_day,
        last_day=where.last_day,
        since=where.since,
        until=where.until,
        incident=where.incident,
    )


def _is_chosen(alert: Alert, choice: Choice) -> bool:
    if choice.ids:
        return alert.id in choice.ids
    day = choice.where.first_day
    return choice.where.kind in (None, alert.rule) and (day is None or alert.subject == day.isoformat())


def _tells_of_chosen_incident(workspace: Workspace, alert: Alert, choice: Choice) -> bool:
    if choice.where.incident is None:
        return True
    wanted = Filter(incident=choice.where.incident, state=FindingState.OPEN)
    return any(tells_of(alert, each) for each in counted_incidents(workspace.ledger, alert.interface_id, wanted))


def _require(choice: Choice, found_ids: Sequence[str], what: str) -> None:
    if unknown := sorted(set(choice.ids).difference(found_ids)):
        raise UsageError(f"no {what} has the id {', '.join(unknown)}. Nothing was changed")
    if not found_ids:
        raise UsageError(f"no {what} fits the selection. Nothing was changed. Check the options, or name ids instead")


def _record(
    workspace: Workspace, signature: Signature, action: DecisionKind, subjects: Iterable[ChosenFinding | Alert]
) -> None:
    decisions.add(workspace.ledger, (signature.decision(action, each.interface_id, each.id) for each in subjects))


def _about(decision: Decision, message: QueuedMessage | None) -> Decision:
    """With the message as the person saw it."""
    if message is None:
        return decision
    return replace(
        decision,
        attempts=message.attempts,
        first_at=message.first_at,
        last_at=message.last_at,
        wire_key=message.receivers_key,
        value=message.value,
        payload_hash=message.payload_hash,
    )


def _update_queues(workspace: Workspace) -> None:
    for interface in workspace.config.interface:
        mark_called_off(workspace.ledger, workspace.config, interface)


def _update_alerts(
    workspace: Workspace, signature: Signature, changed: Sequence[ChosenFinding], reopened: bool
) -> None:
    ids = {finding.interface_id for finding in changed}
    for interface in (each for each in workspace.config.interface if each.id in ids):
        follow_decision(workspace.ledger, workspace.config, interface, signature.at, reopened)


def _update_days(workspace: Workspace, changed: Sequence[ChosenFinding]) -> list[str]:
    """Returns a sentence if the rest is left to the next run."""
    for interface_id in {finding.interface_id for finding in changed}:
        days.refresh(workspace.ledger, interface_id)
    # Whether an unreadable line is open decides whether its key gets a verdict.
    with_lines = {finding.interface_id for finding in changed if finding.kind is Kind.UNREADABLE}
    sentences = ["The next run judges the keys of unreadable lines anew."] if with_lines else []
    if with_gaps := {finding.interface_id for finding in changed if finding.kind is Kind.GAP}:
        sentences.append("`recon run` judges the days of gaps anew.")
    for interface_id in with_lines | with_gaps:
        days.mark_all_stale(workspace.ledger, interface_id)
    return sentences


def tried(workspace: Workspace, decide: Callable[[], list[str]]) -> list[str]:
    """What a decision would touch: it is made, listed from its own records, and taken back."""
    ledger = workspace.ledger
    before = decisions.newest_id(ledger)
    outcome = decide()
    labels = {each.id: f"{each.name} {each.direction}" for each in interfaces.all_states(ledger)}
    lines = [_line(workspace, each, labels[each.interface_id]) for each in decisions.touched_after(ledger, before)]
    ledger.rollback()
    return [*lines, f"Dry run: nothing was changed. Without --dry-run it would say: {outcome[-1]}"]


def _line(workspace: Workspace, touched: Touched, label: str) -> str:
    subject = shown_key(touched.subject) if touched.action in PAIRING else touched.subject
    first_attempt = None if touched.first_at is None else minute_text(touched.first_at, workspace.config.zone)
    return "  ".join(filter(None, (subject, label, touched.what, shown_key(touched.key), first_attempt)))
