-- Without `key_reuse_after`, a key is matched under its own name.

create temp table key_uses (key varchar, subject varchar, side varchar, since bigint, until bigint);

create temp view events as
select * from chosen_events where instant <= $events_until;
