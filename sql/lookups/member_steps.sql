-- One row per event and message that it speaks of: a booking is also that of the further keys that it names.

with booked as (
    select subject, key, instant, other_keys from events inner join members using (key) where outcome = 'booked'
),

further as (
    select subject, instant, unnest(string_split(other_keys, chr(64976))) as other from booked
),

named as (
    select key, instant from booked
    union all
    select key, instant
    from further
    inner join members on further.subject = members.subject and other = split_part(key, chr(64977), 1)
)

select key, instant, outcome from events

union all

select key, instant, 'booked' from named

union all

-- No row names a message that a person has paired.
select key, instant, 'booked'
from members
inner join (select subject, min(instant) as instant from booked group by subject) using (subject)
where key not in (select key from named)
