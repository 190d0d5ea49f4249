-- Compares the fields of `compared_sides`. recon/archive/schema.py says how they are packed.

-- One row per field of a side. Numbers add up over a record's lines; texts are the first line's.
create temp table side_fields as
with entries as (
    select key, side, 'cell' as role, unnest(string_split(field_cells, chr(31))) as entry from compared_sides
    union all
    select key, side, 'value', unnest(string_split(field_values, chr(31))) from compared_sides
    union all
    select key, side, 'line', unnest(string_split(lines_values, chr(31))) from compared_sides
),

named as (
    select key, side, role, split_part(entry, chr(30), 1) as field, split_part(entry, chr(30), 2) as text
    from entries
    where entry <> ''
),

gathered as (
    select
        key, side, field,
        min(text) filter (role = 'cell') as cell,
        min(left(text, 1)) filter (role = 'value') as form,
        min(substr(text, 2)) filter (role = 'value') as normalised,
        count(*) filter (role = 'line' and left(text, 1) = 'n') as addends,
        sum(try_cast(substr(text, 2) as decimal(28, 8))) filter (role = 'line' and left(text, 1) = 'n') as number
    from named
    group by key, side, field
)

select
    key, side, field, form, normalised, number,
    case
        when addends > 1 then coalesce(rtrim(rtrim(cast(number as varchar), '0'), '.'), '') else gathered.cell
    end as cell
from gathered
where gathered.cell is not null;

-- Only a field that both sides were archived with is compared.
insert into differing_fields by name
with compared as (
    select
        one.key, one.field, one.cell as sent, other.cell as booked,
        case
            -- One was read before `compare` changed, and its log is gone.
            when one.form <> other.form and ignore_case then lower(one.cell) <> lower(other.cell)
            when one.form <> other.form then one.cell <> other.cell
            when one.form <> 'n' then one.normalised <> other.normalised
            when one.number is null or other.number is null then one.number is distinct from other.number
            else abs(one.number - other.number) > coalesce(amount + share * abs(one.number), 0)
        end as differs
    from side_fields as one
    inner join side_fields as other on one.key = other.key and one.field = other.field
    left join comparisons on one.field = comparisons.field
    where one.side = 'sent' and other.side = 'booked'
)

select
    key,
    cast(to_json(list_sort(list(struct_pack(field := field, sent := sent, booked := booked)))) as varchar) as differences
from compared
where differs
group by key;
