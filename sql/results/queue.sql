-- One row per unbooked message that is missing, whose last attempt was no plain success, or that the receiver failed.
-- A group has no attempts of its own to repeat, so it is never here.

select
    key, day, attempts, first_at, last_at, date_alone, sent_value as value, sent_currency as currency,
    outcome, code, status, retry_after, method, payload, maybe_applied,
    has_bad_line as withheld,
    coalesce(idempotency_key, written_key) as wire_key,
    conflicting or called_differently as varied,
    key in (select key from reused_keys) as reused,
    receiver_outcome,
    receiver_status,
    case when receiver_outcome = 'failed' then coalesce(receiver_error, error) else error end as error,
    least(coalesce(first_failure, receiver_first_failure), coalesce(receiver_first_failure, first_failure)) as failed_at
from verdicts
where
    outcome is not null and bookings = 0 and not undone and not keyless
    and (
        verdict = 'missing'
        or outcome <> 'ok'
        -- A successful attempt after the receiver's failure makes the message merely pending.
        or (receiver_last_failure is not null and (attempts = 1 or last_at <= receiver_last_failure))
    )
