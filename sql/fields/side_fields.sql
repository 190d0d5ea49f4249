-- One row per field of a row in compared_sides. Numbers add up over a record's lines; texts are the first line's.

with entries as (
    select
        key, side, lines_values,
        unnest(string_split(field_cells, chr(31))[2:]) as cell_entry,
        unnest(string_split(field_values, chr(31))[2:]) as value_entry
    from compared_sides
),

named as (
    select
        key, side,
        split_part(cell_entry, chr(30), 1) as field,
        split_part(cell_entry, chr(30), 2) as cell,
        left(split_part(value_entry, chr(30), 2), 1) as form,
        substr(split_part(value_entry, chr(30), 2), 2) as normalised,
        string_split(lines_values, chr(31) || field || chr(30) || 'n')[2:] as addends
    from entries
),

added as (
    select
        *,
        list_sum([try_cast(split_part(addend, chr(31), 1) as decimal(28, 8)) for addend in addends]) as number
    from named
)

select
    key, side, field, form, normalised, number,
    case when len(addends) > 1 then coalesce(rtrim(rtrim(cast(number as varchar), '0'), '.'), '') else cell end as cell
from added
