-- Whether the two sides differ in value or currency. A tolerated share is rounded up to the currency's smallest unit.
coalesce(
    (comparable and (sent_value is null) <> (booked_value is null))
    or (
        comparable and sent_value <> booked_value
        and abs(sent_value - booked_value) > $tolerance
        and abs(sent_value - booked_value) * $minor_units
        > ceil(cast($tolerance_share * $minor_units as decimal(12, 8)) * abs(sent_value))
    )
    or ($adds_up and booked_currency = 'mixed')
    or sent_currency <> booked_currency,
    false
)
