-- One row per booking that no reversal has cancelled.
-- Equal amounts pair first, oldest with oldest; any other reversal cancels the oldest booking left.

with entries as (
    select
        *,
        row_number() over (partition by key, abs(value), counts_as order by instant, content, file_id, copy) as turn,
        count(*) over (partition by key, abs(value))
        - count(*) over (partition by key, abs(value), counts_as) as opposites
    from documents
    where counts_as in ('booked', 'reversal')
),

unpaired as (
    select
        *,
        row_number() over (
            partition by key, counts_as order by instant, value nulls last, content, file_id, copy
        ) as seniority,
        sum(case when counts_as = 'reversal' then 1 else 0 end) over (partition by key) as reversals
    from entries
    where turn > opposites
)

select key, instant, vagueness, value, has_value, currency
from unpaired
where counts_as = 'booked' and seniority > reversals
