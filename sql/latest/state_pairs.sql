-- One row per state of the sender and state of the receiver, numbered for sql/fields.

with pairs as (
    select key, sent, booked, false as is_earlier from sent_states as sent inner join booked_states as booked using (key)
    union all
    select key, sent, booked, true from covered_pairs
)

select
    row_number() over () as pair, key, sent, booked, is_earlier,
    sent.value as sent_value,
    booked.value as booked_value,
    sent.currency as sent_currency,
    booked.currency as booked_currency,
    $compare_values and sent.has_value and booked.has_value as comparable
from pairs
