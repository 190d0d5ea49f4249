-- One row per subject that is not in order, with how much its sender has logged: `contents` and `successes` grow when it
-- is sent with other content or with success, and not with a failed retry. See recon/ledger/results.py.
create temp table sendings as
with troubled as (
    select key, first_at, verdict from verdicts where verdict <> 'matched'
),

logged as (
    select key, instant, outcome, value, currency, payload, field_values
    from records
    where side = 'sent' and file_id <> $resent and not $has_states
    union all
    -- `records` lacks the history of a state.
    select distinct key, instant, outcome, value, currency, payload, field_values
    from events
    where side = 'sent' and portion <> $resent and $has_states and key in (select key from troubled)
),

per_key as (
    select
        troubled.key,
        greatest(count(distinct value), 1) + greatest(count(distinct currency), 1)
        + greatest(count(distinct payload), 1) + greatest(count(distinct field_values), 1) - 4 as changes,
        count(*) filter (outcome <> 'failed') as successes,
        max(case when outcome <> 'failed' then instant end) as succeeded_at
    from logged
    left join members on logged.key = members.key
    inner join troubled on coalesce(members.subject, logged.key) = troubled.key
    -- A state that is not due yet may still arrive.
    where outcome <> 'cancelled' and (not $has_states or verdict = 'pending' or instant <= first_at)
    group by troubled.key, logged.key
)

select
    key,
    cast(sum(changes) + 1 as bigint) as contents,
    cast(sum(successes) as bigint) as successes,
    max(succeeded_at) as succeeded_at
from per_key
group by key;
