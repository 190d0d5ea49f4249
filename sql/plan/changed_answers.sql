-- With `correlation`: a changed event also changes the requests and answers whose tie it can have changed.
create temp view tied_events as
select exchanges.key, exchanges.day
from exchanges
semi join (select distinct correlation, day from changed) as own
    on exchanges.correlation = own.correlation and own.day between since and until;
