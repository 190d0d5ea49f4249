-- One row per key with a state on both sides: whether they agree, whether they did within the grace, and what differs.
-- Where there is nothing to compare, a booking agrees with the updates that it follows.
create temp table agreement as
with sharing as (
    select distinct key from side_fields group by key, field having count(*) = 2
),

compared as (
    select
        state_pairs.*,
        not $values_differ and differences is null and (comparable or sharing.key is not null or follows) as agree,
        concat_ws(
            ',',
            case when comparable and sent_value is distinct from booked_value and $values_differ then
                cast(to_json(struct_pack(
                    field := 'value',
                    sent := coalesce(rtrim(rtrim(cast(sent_value as varchar), '0'), '.'), ''),
                    booked := coalesce(rtrim(rtrim(cast(booked_value as varchar), '0'), '.'), '')
                )) as varchar)
            end,
            case when sent_currency <> booked_currency then
                cast(to_json(struct_pack(field := 'currency', sent := sent_currency, booked := booked_currency)) as varchar)
            end,
            substr(differences, 2, length(differences) - 2)
        ) as listed
    from state_pairs
    left join sharing on pair = sharing.key
    left join differing_fields on pair = differing_fields.key
)

select
    key,
    min(booked_value) filter (place = 1) as booked_value,
    min(booked_currency) filter (place = 1) as booked_currency,
    min(concat('[', listed, ']')) filter (place = 1 and listed <> '') as differences,
    coalesce(bool_or(agree and is_newest), false) as agrees,
    coalesce(bool_or(agree and not is_earlier), false) as agreed_lately,
    max(sent_at) filter (agree and is_earlier) as explained_at
from compared
group by key
having bool_or(not is_earlier);
