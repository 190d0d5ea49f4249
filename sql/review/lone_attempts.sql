-- One row per unchanged key of a crowded day whose only event is an attempt. After an outage, nearly all are such.
-- recon/match/review.py takes only days that are past their grace and far from a gap, so each is `missing`.

select events.key, day, instant, type, currency, value, code
from events
semi join (select key from irregular_keys where events = 1) as single on events.key = single.key
anti join changed_keys on events.key = changed_keys.key
anti join given_verdicts on events.key = given_verdicts.key
where side = 'sent' and day in (select day from days_of_keys)
