-- As results/queue.sql, for each key's newest state. One is left out if the receiver may have a newer one, which
-- the sent export does not show yet.

with waiting as (
    select
        messages.*, newest_day as day, sent, verdict, is_overdue, is_tied, has_bad_line, booked_at,
        -- What the receiver said about an earlier state does not count.
        case when logged.instant >= messages.first_at and logged.outcome in ('failed', 'waiting') then logged end as reply
    from verdicts
    inner join messages using (key)
    where not undone and not may_be_superseded and newest_day in (select day from days)
)

select
    key, day, attempts, first_at, last_at, sent.vagueness = 2 as date_alone, sent.value, sent.currency,
    answer.outcome, answer.code, answer.status, answer.retry_after, method, payload, maybe_applied,
    has_bad_line as withheld,
    coalesce(idempotency_key, written_key) as wire_key,
    -- The sender's own will do if it names this state alone.
    case
        when idempotency_key <> coalesce(written_key, key) and not key_was_used then idempotency_key
        else concat(coalesce(idempotency_key, written_key, key), '@', first_at)
    end as state_key,
    is_tied or called_differently as varied,
    false as reused,
    reply.outcome as receiver_outcome,
    reply.status as receiver_status,
    case when reply.outcome = 'failed' then coalesce(reply.error, answer.error) else answer.error end as error,
    least(first_failure, case when reply.outcome = 'failed' then reply.instant end) as failed_at,
    case when booked_at is null then 'missing' else 'outdated' end as kind
from waiting
where
    (verdict in ('missing', 'outdated') and is_overdue)
    or answer.outcome <> 'ok'
    or (reply.outcome = 'failed' and last_at <= reply.instant)
