-- One row per key or group of which something stays booked: its pieces added up, less its reversals, and timed by the
-- newest piece. A reversal cancels a piece of the same size, which may be a deduction. Any other subtracts, whichever
-- sign it is written with. One without an amount takes back as much as the oldest piece has.

with entries as (
    select
        documents.* replace (coalesce(members.subject, documents.key) as key),
        counts_as = 'booked' as is_piece
    from documents
    left join members on documents.key = members.key
    where counts_as in ('booked', 'reversal')
),

uncancelled as (
    select *
    from entries
    qualify
        row_number() over (partition by key, abs(value), is_piece order by instant, content, file_id, copy)
        > count(*) over (partition by key, abs(value)) - count(*) over (partition by key, abs(value), is_piece)
),

added as (
    select
        key,
        count(*) filter (is_piece) as pieces,
        count(*) filter (not is_piece) as reversals,
        max(instant) filter (is_piece) as instant,
        max(vagueness) filter (is_piece) as vagueness,
        -- A piece without an amount leaves the sum unknown.
        case when count(value) filter (is_piece) = pieces then sum(value) filter (is_piece) end as gross,
        coalesce(sum(abs(value)) filter (not is_piece), 0) as refunded,
        count(*) filter (not is_piece and coalesce(value, 0) = 0) as cancellations,
        arg_min(struct_pack(value, field_cells, field_values), (instant, content)) filter (is_piece) as oldest,
        string_agg(lines_values, '') filter (is_piece) as lines_values,
        bool_and(has_value) as has_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency
    from uncancelled
    group by key
),

netted as (
    select *, abs(gross) - refunded - cancellations * abs(oldest.value) as remainder from added
)

select
    key, instant, vagueness, has_value, currency, oldest.field_cells, oldest.field_values, lines_values,
    case when gross < 0 then -remainder else remainder end as value,
    case when gross is null then pieces - reversals else pieces end as pieces
from netted
where pieces > 0 and (reversals = 0 or coalesce(remainder > 0, pieces > reversals))
