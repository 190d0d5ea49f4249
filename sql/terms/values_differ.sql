-- Whether the two sides differ in value or currency.
coalesce(
    (comparable and (sent_value is null) <> (booked_value is null))
    or (
        comparable and sent_value <> booked_value
        and abs(sent_value - booked_value) > $tolerance + cast($tolerance_share as decimal(9, 8)) * abs(sent_value)
    )
    or ($adds_up and booked_currency = 'mixed')
    or sent_currency <> booked_currency,
    false
)
