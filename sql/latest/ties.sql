-- Rows of one key and time are in their file's order, if that file runs forwards or backwards in time around them.

-- One row per reading and content of such a row.
create temp table tied_rows as
with states as (
    select key, side, instant, content, reading, line
    from described_events
    where part is null and (side = 'sent' or (outcome = 'booked' and document is null))
),

tied as (
    select key, side, instant from states group by key, side, instant having min(content) <> max(content)
)

select key, side, instant, content, reading, min(line) as first_line, max(line) as last_line
from states
semi join tied using (key, side, instant)
group by key, side, instant, content, reading;

-- One row per record. It is `overtaken` if another of its time is known to be newer.
create temp table states as
with times as (
    select reading, instant, min(line) as first_line, max(line) as last_line
    from unsliced_archive
    inner join event_sets on portion = event_sets.id
    where reading in (select reading from tied_rows)
    group by reading, instant
),

surroundings as (
    select
        reading, instant,
        min(first_line) over older as first_older, max(last_line) over older as last_older,
        min(first_line) over newer as first_newer, max(last_line) over newer as last_newer
    from times
    window
        older as (partition by reading order by instant rows between unbounded preceding and 1 preceding),
        newer as (partition by reading order by instant desc rows between unbounded preceding and 1 preceding)
),

spans as (
    select *, min(first_line) over tie as tie_begins, max(last_line) over tie as tie_ends
    from tied_rows
    window tie as (partition by key, side, instant, reading)
),

overtaken as (
    select key, side, instant, content
    from spans
    inner join surroundings using (reading, instant)
    group by key, side, instant, content
    having bool_and(coalesce(
        case
            when first_older is null and first_newer is null then false
            when coalesce(last_older < tie_begins, true) and coalesce(first_newer > tie_ends, true)
                then last_line < tie_ends
            when coalesce(last_newer < tie_begins, true) and coalesce(first_older > tie_ends, true)
                then first_line > tie_begins
        end,
        false
    ))
),

ordered as (
    select records.*, overtaken.key is not null as by_line, records.side = 'sent' and outcome = 'cancelled' as cancels
    from records
    left join overtaken
        on records.key = overtaken.key and records.side = overtaken.side and records.instant = overtaken.instant
        and records.content = overtaken.content
)

select
    * exclude (by_line),
    -- Where no file shows it, a cancellation is the last word.
    by_line or (not cancels and bool_or(cancels and not by_line) over (partition by key, side, instant)) as overtaken
from ordered;
