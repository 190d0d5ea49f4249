-- Whether a booking at `arrived_at` may be late. Working hours decide: see `deadlines` in recon/match/verdicts.py.
arrived_at - due_at > $grace + case when due_is_date then $shortest_day else 0 end
