-- One row per key or group of which something stays booked: its pieces added up, less its reversals, and timed by the
-- newest piece. A reversal cancels a piece of the same size, which may be a deduction. Any other subtracts, whichever
-- sign it is written with. One without an amount takes back as much as the oldest piece has.
create temp table net_bookings as
with entries as (
    select
        coalesce(members.subject, documents.key) as key, counts_as = 'booked' as is_piece,
        instant, vagueness, value, has_value, currency, field_cells, field_values, lines_values, content, file_id, copy
    from documents
    left join members on documents.key = members.key
    where counts_as in ('booked', 'reversal')
),

opposed as (
    select
        *,
        row_number() over (partition by key, abs(value), is_piece order by instant, content, file_id, copy) as turn,
        count(*) over (partition by key, abs(value)) - count(*) over (partition by key, abs(value), is_piece) as opposites
    from entries
),

uncancelled as (
    select *, is_piece and row_number() over (partition by key, is_piece order by instant, content) = 1 as is_oldest
    from opposed
    where turn > opposites
),

added as (
    select
        key,
        count(*) filter (is_piece) as pieces,
        count(*) filter (not is_piece) as reversals,
        max(instant) filter (is_piece) as instant,
        max(vagueness) filter (is_piece) as vagueness,
        -- A piece without an amount leaves the sum unknown.
        case when count(*) filter (is_piece and value is null) = 0 then sum(value) filter (is_piece) end as gross,
        coalesce(sum(abs(value)) filter (not is_piece), 0) as refunded,
        count(*) filter (not is_piece and coalesce(value, 0) = 0) as cancellations,
        min(value) filter (is_oldest) as oldest_value,
        min(field_cells) filter (is_oldest) as field_cells,
        min(field_values) filter (is_oldest) as field_values,
        array_to_string(list(case when is_piece then lines_values end), '') as lines_values,
        bool_and(has_value) as has_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency
    from uncancelled
    group by key
),

netted as (
    select *, abs(gross) - refunded - cancellations * abs(oldest_value) as remainder from added
)

select
    key, instant, vagueness, has_value, currency, field_cells, field_values, lines_values,
    case when gross < 0 then -remainder else remainder end as value,
    case when gross is null then pieces - reversals else pieces end as pieces
from netted
where pieces > 0 and (reversals = 0 or coalesce(remainder > 0, pieces > reversals));
