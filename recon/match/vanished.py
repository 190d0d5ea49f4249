"""The keys with a booked row that has left its table. Such a finding stands beside the key's verdict."""

from dataclasses import dataclass

import pyarrow as pa

from recon.archive.catalog import Presence
from recon.match.matcher import Matcher
from recon.match.plan import Plan
from recon.model.message import Message
from recon.model.vocabulary import MIXED, Kind, Side
from recon.read.file_changes import ROW

_REASON = Message(
    "If rows are removed on purpose, set `snapshot = false`. If a removed row is no longer booked, set"
    " `snapshot = true`. If new settings leave it out, use `recon run --reread`"
)


@dataclass(frozen=True)
class Vanished:
    findings: pa.Table  # of the days that the run answers for
    keys: pa.ChunkedArray  # of every day


def vanished(matcher: Matcher, plan: Plan) -> Vanished:
    archive, duck = matcher.archive, matcher.duck
    left = [each for each in matcher.event_sets if each.presence is Presence.LEFT]
    if not left:
        return Vanished(pa.table({}), pa.chunked_array([], pa.string()))
    sets = ", ".join(f"({each.id}, {each.reading}, {each.file_id})" for each in left)
    rows = archive.select(left).sql
    sent = archive.select(archive.catalog.counted(Side.SENT)).where(f"instant <= {matcher.clock}").sql
    # It counts on the day of the message that was booked.
    sent_day = "max(day) filter (day <= last_day)" if matcher.has_states or matcher.has_uses else "min(day)"
    findings = duck.table(
        f"""
        with copies as (
            select *, row_number() over (partition by reading, {ROW} order by line) as copy
            from {rows} join (values {sets}) sets(portion, reading, file_id) using (portion)
            where instant <= {matcher.clock}
        ),
        keys as (
            select
                key, min(day) as first_day, max(day) as last_day, min(instant) as first_at, min(type) as type,
                count(*) as bookings,
                sum(case when outcome = 'booked' then value else -abs(value) end) as booked_value,
                case when min(currency) <> max(currency) then '{MIXED}' else min(currency) end as booked_currency,
                first(file_id order by instant, file_id, line) as file_id,
                first(line order by instant, file_id, line) as line
            from (from copies qualify row_number() over (partition by {ROW}, copy order by file_id, line) = 1)
            group by key
        ),
        messages as (select key, {sent_day} as sent_day from {sent} join keys using (key) group by key),
        placed as (
            select
                keys.* replace (least(sent_day, first_day) as first_day, greatest(sent_day, last_day) as last_day),
                greatest(coalesce(sent_day, first_day), $start) as day
            from keys left join messages using (key)
        )
        select *, '{Kind.VANISHED}' as kind, $reason as reason, 0 as attempts
        from placed
        where last_day >= $start and day between $first and $last""",
        {"start": plan.start, "first": plan.first_day, "last": plan.last_day, "reason": _REASON.as_text()},
    )
    return Vanished(findings, duck.table(f"select distinct key from {rows}")["key"])
