"""The alert rules, as pure functions. Each gives the alert's wording if it fires."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from recon.config.actions import Counting, OldestOpen, QueueGrowth, RateLimited, ReceiverBacklog, Retry, StaleSuccess
from recon.model.alert import Wording
from recon.model.clock import SECOND, WorkTime
from recon.model.day import DayRow, Delay, HourCount
from recon.model.finding import Finding
from recon.model.queue import MessageGroup
from recon.model.vocabulary import Cause, DayStatus
from recon.retry.rules import waits_after

Values = dict[str, int | str]


def daily_difference(day: DayRow, open_findings: int, rule: Counting) -> Wording | None:
    if day.status not in (DayStatus.DIFFERENCE, DayStatus.OFFSETTING) or open_findings <= rule.limit:
        return None
    values: Values = {"day": day.day.isoformat(), "count": open_findings, "sent": day.sent, "booked": day.booked}
    if day.status is DayStatus.OFFSETTING:
        return Wording(
            "{day}: the totals agree, yet {count} finding is open|"
            "{day}: the totals agree, yet {count} findings are open",
            values,
        )
    return Wording(
        "{day}: {sent} sent, {booked} booked, {count} open finding|"
        "{day}: {sent} sent, {booked} booked, {count} open findings",
        values,
    )


def queue_growth(entered: np.ndarray, rule: QueueGrowth) -> Wording | None:
    times = np.sort(entered)
    bursts = np.searchsorted(times, times + rule.window, "right") - np.arange(len(times))
    count = int(bursts.max(initial=0))
    if count <= rule.limit:
        return None
    values: Values = {"count": count, "span": rule.window, "at": int(times[bursts.argmax()])}
    return Wording("{count} records failed or became overdue within {span}, starting at {at}", values)


def oldest_open(first_sent: int, clock: int, work: WorkTime, rule: OldestOpen) -> Wording | None:
    if first_sent >= work.before(clock, rule.limit):
        return None
    return Wording("A record that was first sent at {at} is still not booked", {"at": first_sent})


def retries_exhausted(groups: Sequence[MessageGroup], policy: Retry, rule: Counting) -> Wording | None:
    # A single attempt has used up no retries, unless its answer called for one and the policy allows none.
    tried = [group for group in groups if group.attempts > 1 or group.cause is Cause.UNKNOWN]
    messages = sum(group.messages for group in tried if group.attempts > len(waits_after(group.code, policy)))
    if messages <= rule.limit:
        return None
    return Wording(
        "{count} record is not booked after the last retry|{count} records are not booked after the last retry",
        {"count": messages},
    )


def stale_success(
    since: int | None, cadence: int | None, clock: int, work: WorkTime, rule: StaleSuccess
) -> Wording | None:
    if not since or not cadence or since >= work.before(clock, max(cadence * rule.cadences, rule.limit)):
        return None
    return Wording(
        "Nothing has been booked since {at}; a booking is expected every {span}", {"at": since, "span": cadence}
    )


def rate_limited(hours: Sequence[HourCount], rule: RateLimited) -> Wording | None:
    """One hour may come twice, from two days' details."""
    attempts, limited = Counter[int](), Counter[int]()
    for hour in hours:
        attempts[hour.hour] += hour.attempts
        limited[hour.hour] += hour.limited
    over = [hour for hour in sorted(attempts) if limited[hour] * 100 > rule.limit * attempts[hour]]
    if not over:
        return None
    worst = max(over, key=lambda hour: limited[hour] / attempts[hour])
    values: Values = {"count": limited[worst], "attempts": attempts[worst], "at": worst}
    return Wording(
        "The receiver turned away {count} of {attempts} attempts as too many (429) in the hour from {at}", values
    )


def receiver_backlog(backlog: Sequence[int], rule: ReceiverBacklog) -> Wording | None:
    """`backlog` is counted at the start of each hour, and now."""
    if len(backlog) < 2 or any(after - before <= rule.limit for before, after in pairwise(backlog)):
        return None
    values: Values = {"count": backlog[-1] - backlog[0], "hours": len(backlog) - 1}
    return Wording(
        "The receiver is falling behind: for {hours} hours, ever more records wait to be booked ({count} more)",
        values,
    )


def clock_skew(delays: Sequence[Delay]) -> Wording | None:
    """The rule's limit was applied when the early bookings were counted."""
    worst = max(delays, key=lambda delay: delay.early, default=None)
    if worst is None or worst.early_median is None:
        return None
    seconds = -worst.early_median
    # Booking takes a moment, so the offset is a little more than is seen.
    rounded = round(seconds / 60) * 60 if seconds > 600 else seconds
    values: Values = {"count": sum(delay.early for delay in delays), "span": rounded * SECOND, "seconds": seconds}
    return Wording(
        "The receiver's clock is about {span} behind the sender's "
        "({seconds} s; records booked before they were sent: {count})",
        values,
    )


def source_failed(failed: Sequence[str]) -> Wording:
    return Wording("A source failed, so nothing was checked: {sources}", {"sources": ", ".join(failed)})


def unreadable_lines(count: int) -> Wording | None:
    if not count:
        return None
    return Wording("{count} line is unreadable|{count} lines are unreadable", {"count": count})


def gaps(open_gaps: Sequence[Finding]) -> Wording | None:
    if not open_gaps:
        return None
    values: Values = {"count": len(open_gaps), "day": max(gap.last_day for gap in open_gaps).isoformat()}
    return Wording("The logs have a gap on {day}|The logs have {count} gaps, the last on {day}", values)
