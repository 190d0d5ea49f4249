-- One row per key whose sides differ in a field that both were archived with, and the differences as JSON.

with compared as (
    select
        key, field, sent.cell as sent, booked.cell as booked,
        case
            -- One was read before `compare` changed, and its log is gone.
            when sent.form <> booked.form and ignore_case then lower(sent.cell) <> lower(booked.cell)
            when sent.form <> booked.form then sent.cell <> booked.cell
            when sent.form <> 'n' then sent.normalised <> booked.normalised
            when sent.number is null or booked.number is null then sent.number is distinct from booked.number
            else abs(sent.number - booked.number) > coalesce(amount + share * abs(sent.number), 0)
        end as differs
    from (select * from side_fields where side = 'sent') as sent
    inner join (select * from side_fields where side = 'booked') as booked using (key, field)
    left join comparisons using (field)
)

select key, cast(to_json(list(struct_pack(field, sent, booked) order by field)) as varchar) as differences
from compared
where differs
group by key
