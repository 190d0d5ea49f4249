-- One row per booking that no reversal has cancelled, with the value that is left of it.
-- Equal amounts pair first, oldest with oldest. Any other reversal cancels the oldest booking left, unless it is smaller:
-- from then on the key's reversals add up, and reduce its bookings, oldest first. One without an amount still cancels.
create temp table bookings as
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
        key, counts_as, instant, vagueness, value, has_value, currency, field_cells, field_values, lines_values,
        coalesce(abs(value), 0) as amount,
        row_number() over (
            partition by key, counts_as order by instant, value, content, file_id, copy
        ) as seniority
    from entries
    where turn > opposites
),

reversals as (
    select
        r.key,
        r.amount,
        max(case when r.amount > 0 and r.amount < b.amount then 1 else 0 end) over (
            partition by r.key order by r.seniority
        ) = 1 as adds_up
    from unpaired as r
    left join unpaired as b on r.key = b.key and r.seniority = b.seniority and b.counts_as = 'booked'
    where r.counts_as = 'reversal'
),

taken_back as (
    select
        key,
        sum(case when adds_up then 0 else 1 end) as cancelled_first,
        sum(case when adds_up then amount else 0 end) as refunded,
        sum(case when adds_up and amount = 0 then 1 else 0 end) as cancelled_last
    from reversals
    group by key
),

reduced as (
    select
        unpaired.*,
        cancelled_last,
        -- What the older bookings have left over of the refunded sum.
        greatest(refunded + amount - sum(amount) over (partition by unpaired.key order by seniority), 0) as reduction
    from unpaired
    inner join taken_back on unpaired.key = taken_back.key
    where counts_as = 'booked' and seniority > cancelled_first
),

remaining as (
    select *, row_number() over (partition by key order by seniority) as place
    from reduced
    where reduction = 0 or reduction < amount
)

select key, instant, vagueness, value, has_value, currency, field_cells, field_values, lines_values
from unpaired
where counts_as = 'booked' and not exists (select 1 from taken_back where taken_back.key = unpaired.key)
union all
select
    key, instant, vagueness,
    cast(case when value < 0 then value + reduction else value - reduction end as decimal(28, 8)) as value,
    has_value, currency, field_cells, field_values, lines_values
from remaining
where place > cancelled_last;
