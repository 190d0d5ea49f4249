-- One row per key with a state on both sides: whether they agree, whether they did within the grace, and what differs.
-- Where there is nothing to compare, a booking agrees with the updates that it follows.

with sharing as (
    select key as pair from side_fields group by key, field having count(*) = 2
),

compared as (
    select
        state_pairs.*,
        differences,
        not {values_differ} and differences is null and (
            comparable or pair in (select pair from sharing)
            or booked.instant >= sent.instant or (booked.vagueness = 2 and booked.day >= sent.day)
        ) as agree,
        coalesce(sent_currency <> booked_currency, false) as currency_differs,
        comparable and (sent_value is distinct from booked_value) and {values_differ} as value_differs
    from state_pairs
    left join differing_fields on pair = differing_fields.key
),

described as (
    select
        *,
        list_concat(
            case when value_differs then [struct_pack(
                field := 'value',
                sent := coalesce(rtrim(rtrim(cast(sent_value as varchar), '0'), '.'), ''),
                booked := coalesce(rtrim(rtrim(cast(booked_value as varchar), '0'), '.'), '')
            )] end,
            case when currency_differs then [
                struct_pack(field := 'currency', sent := sent_currency, booked := booked_currency)
            ] end,
            from_json(differences, '[{"field": "varchar", "sent": "varchar", "booked": "varchar"}]')
        ) as listed
    from compared
)

select
    key, booked_value, booked_currency, booked.instant as booked_at,
    case when len(listed) > 0 then cast(to_json(listed) as varchar) end as differences,
    bool_or(agree and sent.is_newest) over (partition by key) as agrees,
    bool_or(agree and not is_earlier) over (partition by key) as agreed_lately,
    -- The time of the newest state that explains the booking of covered_pairs.sql.
    max(sent.instant) filter (agree and is_earlier) over (partition by key) as explained_at
from described
qualify not is_earlier and row_number() over (
    partition by key, is_earlier order by sent.instant desc, sent.content desc, booked.content desc
) = 1
