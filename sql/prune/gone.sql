-- One row per stored subject whose members all go.

select subject
from stored
group by subject
having bool_and(
    member in (select subject from subjects anti join staying using (subject))
    or key in (select unit from cuts where least(sent_until, booked_until) = $forever)
)
