-- One row per existing finding whose subject no longer has that verdict, with what is known of it now.
-- Whether it heals is decided in recon/match/healing.py.
create temp table no_longer_found as
with changed as (
    select
        finding.*, own.verdict, own.day as verdict_day,
        -- While a group has no verdict, its members keep their findings.
        coalesce(own.withheld, whole.withheld and whole.verdict = 'pending', false) as withheld
    from existing_findings as finding
    left join verdicts as own on finding.key = own.key
    left join members on finding.key = members.key
    left join verdicts as whole on members.subject = whole.key
    where own.verdict is distinct from finding.kind
),

known as (
    select
        key,
        coalesce(min(case when side = 'sent' then day end), min(case when outcome = 'booked' then day end), min(day))
            as earliest,
        case when max(day) >= $start then $start end as earliest_judged,
        max(case when side = 'sent' and portion <> $resent then day end) as last_update,
        bool_or(side = 'sent' and (not $has_states or portion <> $resent)) as has_attempt,
        bool_or(outcome = 'booked') as has_booking
    from events
    where key in (select key from changed)
    group by key
)

select
    id, kind, state, first_day, last_day, verdict, withheld,
    greatest(case when $has_states then coalesce(verdict_day, last_update) else earliest end, earliest_judged) as day,
    coalesce(has_attempt, false) as has_attempt,
    coalesce(has_booking, false) as has_booking
from changed
left join known on changed.key = known.key
where reviewed or verdict is not null or known.key is not null;
