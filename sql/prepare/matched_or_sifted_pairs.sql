-- As matched_pairs.sql, with the pairs that recon/match/sieve.py has taken out before.

select * from plain_pairs where differing_key is null and day in (select day from days)

union all by name

select * from sifted_pairs where day in (select day from days)
