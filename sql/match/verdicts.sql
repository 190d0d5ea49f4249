-- One row per examined key of the wanted days, with the first verdict that fits.

with paired as (
    select
        coalesce(m.key, r.key) as key,
        coalesce(m.keyless, r.keyless) as keyless,
        coalesce(m.day, r.day) as day,
        least(coalesce(m.day, r.first_day), coalesce(r.first_day, m.day)) as first_day,
        greatest(coalesce(m.last_day, r.last_day), coalesce(r.last_day, m.last_day)) as last_day,
        coalesce(m.first_at, r.first_at) as first_at,
        coalesce(m.vagueness, r.vagueness) = 2 as date_alone,
        coalesce(m.file_id, r.file_id) as file_id,
        case when m.key is null then r.line else m.line end as line,
        coalesce(m.type, r.type) as type,
        coalesce(m.attempts, 0) as attempts,
        coalesce(r.bookings, 0) as bookings,
        m.value as sent_value,
        coalesce(r.value, case when $is_statement and m.key is null then r.lone_reversals end) as booked_value,
        m.currency as sent_currency,
        coalesce(r.booked_currency, r.currency) as booked_currency,
        $compare_values and m.has_value and r.has_value as comparable,
        case when m.vagueness = 0 then cast(floor((r.first_booked - m.first_at) / 1e6) as bigint) end as delay,
        coalesce(r.undone, false) as undone,
        m.last_at, m.conflicting, m.called_differently, m.maybe_applied, m.outcome, m.code, m.status, m.retry_after,
        m.error, m.method, m.payload, m.idempotency_key, m.written_key, m.first_failure,
        r.last_booked, r.outcome as receiver_outcome, r.status as receiver_status, r.error as receiver_error,
        r.first_failure as receiver_first_failure, r.last_failure as receiver_last_failure
    from messages as m
    full join receipts as r on m.key = r.key
),

found_before as (
    select
        key, bool_or(kind = 'missing') as was_missing, bool_or(kind = 'unexpected') as was_unexpected,
        bool_or(kind in ('missing', 'value_mismatch')) as was_short
    from standing_findings
    group by key
),

-- A key's other half may lie in a gap, or come after what an export covers. A finding that stands is not doubted again.
doubted as (
    select
        paired.*,
        coalesce(was_missing, false) as was_missing,
        coalesce(was_unexpected, false) as was_unexpected,
        coalesce(was_short and first_at < $overdue_before, false) as stays_short,
        first_at > $sent_known_until or (date_alone and paired.day >= $sent_unknown_from) as after_sent_export,
        first_at < $missing_before and (not date_alone or paired.day < $missing_before_day) as past_grace,
        coalesce(
            case
                when attempts = 0 then first_at < attempts_until
                when date_alone then bookings_from is not null
                else first_at >= bookings_from
            end,
            false
        ) as near_gap
    from paired
    left join found_before on paired.key = found_before.key
    left join unseen_times on paired.day = unseen_times.day
    where paired.day in (select day from days)
),

judged as (
    select
        doubted.*,
        differences,
        given.key is not null as has_bad_line,
        case
            when given.key is not null then given.verdict
            when keyless then 'no_key'
            when attempts = 0 and (after_sent_export or near_gap) and not was_unexpected then 'pending'
            when attempts = 0 then 'unexpected'
            when bookings = 0 and undone then 'reversed'
            when bookings = 0 and past_grace and not near_gap then 'missing'
            when bookings = 0 and was_missing and first_at < $overdue_before then 'missing'
            when bookings > 1 then 'duplicate'
            when conflicting then 'key_conflict'
            when bookings = 0 then 'pending'
            when $adds_up and {values_differ} and {too_little} and (near_gap or not past_grace) and not stays_short
                then 'pending'
            when {values_differ} then 'value_mismatch'
            when differences is not null then 'field_mismatch'
            else 'matched'
        end as verdict
    from doubted
    left join given_verdicts as given on doubted.key = given.key
    left join differing_fields on doubted.key = differing_fields.key
)

select *, first_at - (first_at + $hour_shift) % 3600000000 as hour, verdict = 'pending' and near_gap as in_gap
from judged
