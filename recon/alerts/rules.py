"""The alert rules, as pure functions. Each gives the alert's wording if it fires."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

import numpy as np

from recon.config.actions import Counting, OldestOpen, QueueGrowth, RateLimited, ReceiverBacklog, Retry, StaleSuccess
from recon.model.clock import WorkTime, day_of
from recon.model.day import DayRow, Delay, HourCount
from recon.model.finding import Finding
from recon.model.message import MICROSECOND, Message, as_datetime
from recon.model.queue import MessageGroup
from recon.model.vocabulary import Cause, DayStatus
from recon.retry.rules import waits_after


def daily_difference(day: DayRow, open_findings: int, rule: Counting) -> Message | None:
    if day.status not in (DayStatus.DIFFERENCE, DayStatus.OFFSETTING) or open_findings <= rule.limit:
        return None
    if day.status is DayStatus.OFFSETTING:
        wording = Message.plural(
            "{day}: the totals agree, yet {count} finding is open",
            "{day}: the totals agree, yet {count} findings are open",
        )
    else:
        wording = Message.plural(
            "{day}: {sent} sent, {booked} booked, {count} open finding",
            "{day}: {sent} sent, {booked} booked, {count} open findings",
        )
    return wording.given(day=day.day, count=open_findings, sent=day.sent, booked=day.booked)


def queue_growth(entered: np.ndarray, rule: QueueGrowth) -> Message | None:
    times = np.sort(entered)
    bursts = np.searchsorted(times, times + rule.window, "right") - np.arange(len(times))
    count = int(bursts.max(initial=0))
    if count <= rule.limit:
        return None
    return Message(
        "{count} records failed or became overdue within {span}",
        count=count,
        span=rule.window * MICROSECOND,
    )


def oldest_open(oldest: MessageGroup, clock: int, work: WorkTime, rule: OldestOpen) -> Message | None:
    if oldest.due_at >= work.before(clock, rule.limit):
        return None
    if oldest.due_at > oldest.first_at:
        return Message("A record that was due on {day} is still not booked", day=day_of(oldest.due_at - 1, work.zone))
    return Message("A record that was first sent at {at} is still not booked", at=as_datetime(oldest.first_at))


def retries_exhausted(groups: Sequence[MessageGroup], policy: Retry, rule: Counting) -> Message | None:
    # A single attempt has used up no retries, unless its answer called for one and the policy allows none.
    tried = [group for group in groups if group.attempts > 1 or group.cause is Cause.UNKNOWN]
    messages = sum(group.messages for group in tried if group.attempts > len(waits_after(group.code, policy)))
    if messages <= rule.limit:
        return None
    return Message.plural(
        "{count} record is not booked after the last retry",
        "{count} records are not booked after the last retry",
        count=messages,
    )


def stale_success(
    since: int | None, cadence: int | None, clock: int, work: WorkTime, rule: StaleSuccess
) -> Message | None:
    if not since or not cadence or since >= work.before(clock, max(cadence * rule.cadences, rule.limit)):
        return None
    return Message(
        "Nothing has been booked since {at}; a booking is expected every {span}",
        at=as_datetime(since),
        span=cadence * MICROSECOND,
    )


def rate_limited(hours: Sequence[HourCount], rule: RateLimited) -> Message | None:
    """One hour may come twice, from two days' details."""
    attempts, limited = Counter[int](), Counter[int]()
    for hour in hours:
        attempts[hour.hour] += hour.attempts
        limited[hour.hour] += hour.limited
    over = [hour for hour in sorted(attempts) if limited[hour] * 100 > rule.limit * attempts[hour]]
    if not over:
        return None
    worst = max(over, key=lambda hour: limited[hour] / attempts[hour])
    return Message(
        "The receiver turned away {count} of {attempts} attempts as too many (429) in the hour from {at}",
        count=limited[worst],
        attempts=attempts[worst],
        at=as_datetime(worst),
    )


def receiver_backlog(backlog: Sequence[int], rule: ReceiverBacklog) -> Message | None:
    """`backlog` is counted at the start of each hour, and now."""
    if len(backlog) < 2 or any(after - before <= rule.limit for before, after in pairwise(backlog)):
        return None
    return Message(
        "The receiver is falling behind: for {hours} hours, ever more records wait to be booked ({count} more)",
        count=backlog[-1] - backlog[0],
        hours=len(backlog) - 1,
    )


def clock_skew(delays: Sequence[Delay]) -> Message | None:
    """The rule's limit was applied when the early bookings were counted."""
    worst = max(delays, key=lambda delay: delay.early, default=None)
    if worst is None or worst.early_median is None:
        return None
    seconds = -worst.early_median
    # Booking takes a moment, so the offset is a little more than is seen.
    rounded = round(seconds / 60) * 60 if seconds > 600 else seconds
    return Message(
        "The receiver's clock is about {span} behind the sender's "
        "({seconds} s; records booked before they were sent: {count})",
        count=sum(delay.early for delay in delays),
        span=timedelta(seconds=rounded),
        seconds=seconds,
    )


def source_failed(failed: Sequence[str]) -> Message:
    return Message("A source failed, so nothing was checked: {sources}", sources=tuple(map(_source, failed)))


def _source(label: str) -> Message:
    """Of "booked erp", only the side is recon's word."""
    side, _, name = label.partition(" ")
    return Message("{side} {name}", side=Message(side), name=name) if name else Message(side)


def unreadable_lines(count: int) -> Message | None:
    if not count:
        return None
    return Message.plural("{count} line is unreadable", "{count} lines are unreadable", count=count)


def gaps(open_gaps: Sequence[Finding]) -> Message | None:
    if not open_gaps:
        return None
    return Message.plural(
        "The logs have a gap on {day}",
        "The logs have {count} gaps, the last on {day}",
        count=len(open_gaps),
        day=max(gap.last_day for gap in open_gaps),
    )
