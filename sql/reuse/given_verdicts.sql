-- One row per subject whose verdict is given. An unreadable line holds back every use of its key.

select key, verdict from given_verdicts

union

select subject, verdict from given_verdicts inner join key_uses using (key) where verdict = 'pending'
