-- One row per wanted day with records: the days that their journeys touch, and whether any has a loose end.

select
    entered as day,
    min(first_day) as first_day,
    max(last_day) as last_day,
    bool_or(coalesce(state <> 'unknown', false)) as loose,
    bool_or(coalesce(state in ('in_grace', 'withheld'), false) and step = first_step) as undecided
from journeys
group by entered
