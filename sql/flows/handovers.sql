-- One row per booked record and key under which it should travel on. Without a `next_key`, the key stays.

with earlier_rules_with_next_key as (
    select distinct rules
    from archive
    inner join event_sets on portion = event_sets.id
    where generation = 0 and next_key is not null
)

select
    key as subject,
    coalesce(next_key, split_part(key, chr(64977), 1)) as written,
    min(instant) as booked_at,
    min(day) as booked_on,
    arg_min(vagueness, (instant, vagueness)) = 2 as date_alone,
    -- It was archived before `next_key` was set, and its log is gone.
    bool_and(
        next_key is null and generation = 0 and source in (select source from sources_with_next_key)
        and rules not in (select rules from earlier_rules_with_next_key)
    ) as unknown
from standing_rows
inner join event_sets on portion = event_sets.id
group by all
