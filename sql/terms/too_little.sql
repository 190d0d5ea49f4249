-- Whether a further piece could still make the booked sum right.
coalesce(case when sent_value < 0 then booked_value > sent_value else booked_value < sent_value end, false)
and coalesce(sent_currency = booked_currency, true)
