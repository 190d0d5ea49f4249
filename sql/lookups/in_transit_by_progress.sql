-- As in_transit.sql, from the open rows of progress.sql at the end of a period, and from those of today.

select progress_then.* replace (progress.booked_at as booked_at)
from progress_then
left join progress using (key)
order by progress_then.sent_at desc, key
