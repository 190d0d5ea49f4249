"""A receiver that was down has no log of that time. Its gap heals once it has booked what was waiting."""

from collections.abc import Sequence

from recon.archive.archive import Archive
from recon.archive.schema import WHOLE_DAY
from recon.model.clock import day_end, day_of, day_start
from recon.model.finding import Gap
from recon.model.vocabulary import Match, Side
from recon.read.task import ReadTask
from recon.support.duck import Duck


def has_caught_up(task: ReadTask, archive: Archive, duck: Duck, gap: Gap, open_gaps: Sequence[Gap]) -> bool:
    """Whether every key whose time or grace touches the gap is booked, cancelled or not yet due."""
    interface, catalog = task.interface, archive.catalog
    work = task.config.work_time(interface)
    begins, ends = day_start(gap.first_day, work.zone), day_end(gap.last_day, work.zone)
    since = work.before(begins, interface.grace)
    first_day = day_of(since, work.zone)
    if any(
        each.side is Side.SENT and each.first_day <= gap.last_day and first_day <= each.last_day for each in open_gaps
    ):
        return False  # the messages are not all known
    has_due = interface.maps(Side.SENT, "due")
    sent = archive.select(each for each in catalog.counted(Side.SENT) if has_due or each.touches(first_day, task.today))
    booked = archive.select(catalog.counted(Side.BOOKED)).where(f"outcome = 'booked' and instant <= {task.clock}")
    # There, an earlier booking was of an earlier state or use.
    keys_return = interface.match is Match.LATEST or interface.key_reuse_after is not None
    is_booked = f"booked_at >= least(sent_at, {begins})" if keys_return else "booked_at is not null"
    query = f"""
        with sent as (
            select * from {sent.sql} where instant <= {task.clock} and (key is not null or correlation is null)
        ),
        touching as (
            select key, max(instant) as sent_at, min(coalesce(due, 0)) as due_at from sent
            where outcome <> 'cancelled' and instant < {ends}
                and (greatest(instant, due) >= {since} or day >= '{first_day}' and vagueness = {WHOLE_DAY})
            group by key
        ),
        cancelled as (select key, max(instant) as cancelled_at from sent where outcome = 'cancelled' group by key),
        bookings as (
            select key, max(instant) as booked_at from {booked.sql} semi join touching using (key) group by key
        )
        select
            bool_and(coalesce({is_booked} or cancelled_at >= sent_at or due_at > {task.clock}, false))
            -- Without such a booking, nothing speaks for the receiver's log.
            and bool_or(booked_at is not null and greatest(sent_at, booked_at) >= {begins})
        from touching left join cancelled using (key) left join bookings using (key)
    """
    return bool(duck.one(query))
