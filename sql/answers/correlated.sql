-- One row per logged row that has a `correlation`. Rows with equal scope, key, content and copy are one event.

with described as (
    select
        logged.*,
        event_sets.source,
        event_sets.scope,
        event_sets.reading,
        event_sets.file_id,
        event_sets.begins,
        event_sets.ends,
        key is null and coalesce(status, error) is not null as is_answer,
        {event_content} as content
    from logged
    inner join event_sets on logged.portion = event_sets.id
    where correlation is not null
)

select *, row_number() over (partition by reading, key, content order by line nulls last, run) as copy from described
