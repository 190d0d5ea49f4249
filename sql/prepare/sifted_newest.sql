-- Enough events for results/newest.sql: those that recon/match/sieve.py has left, and the newest that it may have taken.

select side, outcome, day, instant from unsifted_events

union all

select side, outcome, day, instant from newest_of_sifted
