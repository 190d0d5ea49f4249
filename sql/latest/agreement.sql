-- One row per key with a state on both sides: whether they agree, whether they did within the grace, and what differs.
-- Where there is nothing to compare, a booking agrees with the updates that it follows.
create temp table agreement as
with sharing as (
    select distinct key from side_fields group by key, field having count(*) = 2
),

compared as (
    select
        state_pairs.*,
        comparable or sharing.key is not null as has_content,
        not cancels and not $values_differ and differences is null and (comparable or sharing.key is not null or follows)
            as agree,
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
),

-- Keys with a newest state that never arrived, beside one that may have.
partly_lost as (
    select key from compared where role = 'tied' and has_content group by key, sent_content having not bool_or(agree)
    union
    -- With nothing to compare, each needs a booking of its own.
    select key
    from (
        select key, 1 as owed from tied_states where outcome in ('ok', 'accepted')
        union all
        select key, -1 from booked_states where role = 'tied'
    ) as entries
    where key not in (select key from compared where has_content)
    group by key
    having sum(owed) > 0
),

counting as (
    select compared.*, partly_lost.key is null as is_whole from compared left join partly_lost on compared.key = partly_lost.key
)

select
    key,
    min(booked_value) filter (place = 1) as booked_value,
    min(booked_currency) filter (place = 1) as booked_currency,
    coalesce(
        min(concat('[', listed, ']')) filter (place = 1 and listed <> '' and not cancels),
        min(concat('[', listed, ']')) filter (is_newest and listed <> '' and not is_whole)
    ) as differences,
    coalesce(bool_or(agree and is_newest and is_whole), false) as agrees,
    coalesce(bool_or(agree and role = 'present' and (is_whole or not (is_newest and is_due))), false) as agreed_lately,
    max(sent_at) filter (agree and role = 'earlier') as explained_at
from counting
group by key
having bool_or(role = 'present');
