"""Gathers what the rules look at, and raises and resolves alerts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import tzinfo
from typing import Any, TypeVar

import sqlalchemy as sa

from recon.alerts import rules
from recon.alerts.rules import Wording
from recon.config import actions
from recon.config.settings import Config
from recon.judge.interface import Judged
from recon.ledger.days import findings_per_day, stored_days
from recon.ledger.findings import OPEN
from recon.ledger.rows import fetch, upsert
from recon.ledger.tables import alerts, days, findings, interfaces, queue
from recon.model.clock import HOUR, ONE_DAY, day_of, day_start, duration_text, rfc3339, whole_seconds
from recon.model.ids import stable_id
from recon.model.vocabulary import Cause, DayStatus, Kind, Row, Side, SourceState
from recon.retry.queue import queued
from recon.retry.rules import waits_after

RESOLVED = "resolved"
DAILY, SOURCE_FAILED = "daily_difference", "source_failed"
_LINES = "lines"  # an alert of its own, so that a failure on top of unreadable lines is still announced
R = TypeVar("R", bound=actions.Rule)


@dataclass(frozen=True)
class Check:
    rule: str
    subject: str  # a day, an error type, `lines`, or nothing
    settings: actions.Rule
    wording: Wording | None


def in_english(wording: Wording, zone: tzinfo) -> str:
    forms, values = wording.text.split("|"), dict(wording.values)
    if "at" in values:
        values["at"] = rfc3339(whole_seconds(values["at"]), zone)
    if "span" in values:
        values["span"] = duration_text(values["span"])
    return forms[0 if values.get("count") == 1 else -1].format(**values)


def resolve_unconfigured(connection: sa.Connection, config: Config, clock: int) -> None:
    gone = alerts.c.interface_id.not_in([interface.id for interface in config.interface])
    connection.execute(alerts.update().where(alerts.c.state == OPEN, gone).values(state=RESOLVED, resolved_at=clock))


class Watch:
    def __init__(self, connection: sa.Connection, judged: Judged) -> None:
        self._ledger, self._judged = connection, judged
        self._config, self._interface = judged.intake.config, judged.intake.interface
        self._clock = judged.intake.clock
        self._today = day_of(self._clock, self._config.zone)
        self._work = self._config.work_time(self._interface)
        self._undecided: set[str] = set()

    def update(self, ranged: bool) -> list[Row]:
        """The open alerts that concern the days covered."""
        judged, clock = self._judged, whole_seconds(self._clock)
        stored = fetch(self._ledger, sa.select(alerts).where(alerts.c.interface_id == self._interface.id))
        standing = {(alert["rule"], alert["subject"]): alert for alert in stored if alert["state"] == OPEN}
        episodes = Counter((alert["rule"], alert["subject"]) for alert in stored)
        firing = []
        for check in self._checks(ranged):
            if check.wording and check.settings.enabled:
                key = check.rule, check.subject
                # The day keeps a new ledger's alerts apart from those that an old one has delivered.
                new = {"id": stable_id(self._interface.id, *key, episodes[key], self._today), "raised_at": clock}
                firing.append(self._row(check, standing.pop(key, new)))
        upsert(self._ledger, alerts, firing)

        def concerns(alert: Row) -> bool:
            if alert["rule"] == DAILY:
                return not ranged or str(judged.first_day) <= alert["subject"] <= str(judged.last_day)
            return alert["rule"] == SOURCE_FAILED or not ranged

        quiet = list(filter(concerns, standing.values()))
        frozen = [
            each for each in quiet if judged.blind or (each["rule"] == DAILY and each["subject"] in self._undecided)
        ]
        over = [{"id": each["id"], "state": RESOLVED, "resolved_at": clock} for each in quiet if each not in frozen]
        upsert(self._ledger, alerts, over)
        # Within a range, an unreadable line shows in its day's status.
        return [alert for alert in firing + frozen if not (ranged and alert["subject"] == _LINES)]

    def _row(self, check: Check, alert: Row) -> Row:
        assert check.wording
        settings, wording = check.settings, check.wording
        if check.subject and check.rule not in (DAILY, SOURCE_FAILED):
            wording = Wording(wording.text, wording.values | {"error_type": check.subject})
        kind = f" ({check.subject})" if "error_type" in wording.values else ""
        return {
            "id": alert["id"],
            "interface_id": self._interface.id,
            "rule": check.rule,
            "subject": check.subject,
            "state": OPEN,
            "summary": in_english(wording, self._config.zone) + kind,
            "wording": asdict(wording),
            "owner": settings.owner,
            "deputy": settings.deputy,
            "raised_at": alert["raised_at"],
            "due": None if settings.deadline is None else alert["raised_at"] + settings.deadline,
        }

    def _rule(self, kind: type[R], name: str, error_type: str | None = None) -> R:
        return self._config.rule(kind, name, self._interface, error_type)

    def _check(self, kind: type[R], name: str, *facts: Any, error_type: str = "") -> Check:
        settings = self._rule(kind, name, error_type or None)
        return Check(name, error_type, settings, getattr(rules, name)(*facts, settings))

    def _checks(self, ranged: bool) -> Iterator[Check]:
        failed = [
            f"{each.side} {each.name}".strip() for each in self._judged.sources if each.state is SourceState.FAILED
        ]
        settings = self._rule(actions.Rule, SOURCE_FAILED)
        yield Check(SOURCE_FAILED, "", settings, rules.source_failed(failed))
        if failed:
            return
        own = findings.c.interface_id == self._interface.id, findings.c.state == OPEN
        lines = sa.select(sa.func.sum(findings.c.lines)).where(*own, findings.c.kind == Kind.UNREADABLE.value)
        yield Check(SOURCE_FAILED, _LINES, settings, rules.unreadable_lines(int(self._ledger.scalar(lines) or 0)))
        yield from self._days()
        if not ranged:  # these need every day to be up to date
            yield from self._queue()
            yield from self._traffic()

    def _days(self) -> Iterator[Check]:
        settings, counts = self._rule(actions.Counting, DAILY), findings_per_day(self._ledger, self._interface.id)
        for day, row in stored_days(self._ledger, self._interface.id).items():
            if self._judged.first_day <= day <= self._judged.last_day:
                yield Check(
                    DAILY, row["day"], settings, rules.daily_difference(row, counts[row["day"], OPEN], settings)
                )
                if row["status"] == DayStatus.INCOMPLETE and (row["held"] or counts[row["day"], OPEN]):
                    self._undecided.add(row["day"])  # an unreadable line resolves nothing

    def _queue(self) -> Iterator[Check]:
        """Messages of a configured error type are watched apart, since other people answer for them."""
        interface = self._interface
        apart = self._config.errors.keys() | interface.errors.keys()
        entered: dict[str, list[int]] = defaultdict(list)
        for error_type, instant in self._ledger.execute(queued(interface, queue.c.error_type, queue.c.entered_at)):
            entered[error_type if error_type in apart else ""].append(instant)
        oldest, exhausted = dict[str, int](), Counter[str]()
        groups = queue.c.error_type, queue.c.cause, queue.c.code, queue.c.attempts
        query = queued(interface, *groups, sa.func.min(queue.c.first_at), sa.func.count()).group_by(*groups)
        for error_type, cause, code, attempts, first_at, messages in self._ledger.execute(query):
            subject = error_type if error_type in apart else ""
            oldest[subject] = min(first_at, oldest.get(subject, first_at))
            if attempts > len(waits_after(code, interface.retry)) and (attempts > 1 or cause == Cause.UNKNOWN):
                exhausted[subject] += messages
        for subject, instants in entered.items():
            yield self._check(actions.QueueGrowth, "queue_growth", instants, error_type=subject)
            yield self._check(
                actions.OldestOpen, "oldest_open", oldest[subject], self._clock, self._work, error_type=subject
            )
            yield self._check(actions.Counting, "retries_exhausted", exhausted[subject], error_type=subject)

    def _traffic(self) -> Iterator[Check]:
        interface, yesterday = self._interface, self._today - ONE_DAY
        state = fetch(self._ledger, sa.select(interfaces).where(interfaces.c.id == interface.id))[0]
        # A periodic export says nothing about the time since it was written.
        known = min(each.vouched or self._clock for each in self._judged.sources if each.side is Side.BOOKED)
        since = state["last_booked"] or state["first_event"]
        yield self._check(actions.StaleSuccess, "stale_success", since, interface.cadence, known, self._work)
        recent = day_start(yesterday, self._config.zone)
        query = sa.select(days.c.day, days.c.detail).where(
            days.c.interface_id == interface.id, days.c.last_hour >= recent
        )
        details = list(self._ledger.execute(query.order_by(days.c.day)))
        hours = [hour for _, detail in details for hour in detail["hours"] if hour["hour"] >= recent]
        yield self._check(actions.RateLimited, "rate_limited", hours)
        delays = [delay for day, detail in details if day >= yesterday.isoformat() for delay in detail["delays"]]
        yield Check("clock_skew", "", self._rule(actions.ClockSkew, "clock_skew"), rules.clock_skew(delays))
        yield self._check(actions.ReceiverBacklog, "receiver_backlog", self._backlog(known, state["last_sent"]))

    def _backlog(self, known: int, last_sent: int | None) -> list[int]:
        rule = self._rule(actions.ReceiverBacklog, "receiver_backlog")
        marks = [known - hours * HOUR for hours in range(rule.hours, -1, -1)]
        # It cannot have grown without an attempt in the last hour, and outside its hours the receiver books nothing.
        if (
            not rule.enabled
            or (last_sent or 0) <= marks[-2]
            or self._work.before(known, known - marks[0]) < marks[0] - HOUR
        ):
            return []
        return self._judged.matcher.backlog(marks)
