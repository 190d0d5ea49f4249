-- One row per asked record of a later step, with its key at the first step. Of several, the lowest.

select step, subject, min(origin) as origin
from journeys
semi join asked using (step, subject)
where first_step = 0 and step > 0
group by all
