-- One row per stored finding whose key no longer has that verdict, with what is known of the key now.
-- Whether it heals is decided in recon/match/healing.py.

with changed as (
    select
        standing_findings.*,
        verdicts.verdict,
        coalesce(verdicts.has_bad_line or verdicts.in_gap, false) as withheld
    from standing_findings
    left join verdicts on standing_findings.key = verdicts.key
    where verdicts.verdict is distinct from standing_findings.kind
),

known as (
    select
        key,
        coalesce(min(case when side = 'sent' then day end), min(case when outcome = 'booked' then day end), min(day))
            as day,
        bool_or(side = 'sent') as has_attempt,
        bool_or(outcome = 'booked') as has_booking
    from events
    where key in (select key from changed)
    group by key
)

select
    id, kind, state, first_day, last_day, verdict, withheld, day,
    coalesce(has_attempt, false) as has_attempt,
    coalesce(has_booking, false) as has_booking
from changed
left join known on changed.key = known.key
