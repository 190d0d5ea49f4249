-- As results/no_longer_found.sql. A finding moves with its key's updates, so those of other days are looked at too.

select
    id, kind, state, found.first_day, found.last_day, verdict,
    coalesce(has_bad_line or in_gap, false) as withheld,
    coalesce(verdicts.day, heads.last_day) as day,
    heads.sent_at is not null as has_attempt,
    heads.booked_at is not null as has_booking
from standing_findings as found
left join heads using (key)
left join verdicts using (key)
where
    verdict is distinct from kind
    and (heads.key is not null or verdict is not null or reviewed)
