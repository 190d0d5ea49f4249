-- What a rule fills in. It says what is compared, and verdicts.sql says what follows.
-- A *subject* is what is judged as one: a key, one use of a key, or a group. It stands in the column `key`.

-- One row per subject that was sent.
create temp table sent_units (
    key varchar,
    is_group boolean default false, -- a group has a row on both sides, even on one without events
    keyless boolean default false,
    day date, -- on which it counts
    first_at bigint,
    exact_at bigint, -- `first_at`, if that is exact enough to measure a delay
    first_day date, -- with `last_day`: the days of its events
    last_day date,
    file_id bigint, -- with `line`: where it was logged
    line bigint,
    type varchar,
    messages bigint default 1,
    attempts bigint,
    value decimal(38, 8),
    has_value boolean,
    currency varchar,
    conflicting boolean default false, -- it was sent with different contents
    is_unclear_repeat boolean default false, -- it was sent again, and no setting says whether that adds up
    cancelled boolean default false, -- the sender has taken it back
    cancelled_at bigint, -- when it last did, even if it has sent it again since
    due_at bigint, -- with the next two: when the grace begins. Null if nothing is due yet
    due_day date, -- on which it was sent
    due_is_date boolean,
    has_newer boolean default false, -- something was sent after what is due
    fault_at bigint, -- with `fault_day`: where a loss counts, if not at `first_at`
    fault_day date
);

-- One row per subject that the receiver has logged, in whatever state.
create temp table booked_units (
    key varchar,
    keyless boolean default false,
    day date, -- with the next six: as above, for a subject that was never sent
    first_at bigint,
    first_day date,
    last_day date,
    file_id bigint,
    line bigint,
    type varchar,
    bookings bigint, -- that stand
    value decimal(38, 8),
    has_value boolean,
    currency varchar,
    first_booked bigint, -- the first exact time
    arrived_at bigint, -- since when it counts as booked
    last_booked bigint,
    has_reversal boolean default false,
    undone boolean default false, -- nothing stands, because the receiver took it back
    cannot_agree boolean default false, -- whatever the sums are
    differences varchar, -- the fields that differ, as JSON
    row_at bigint, -- with the next two: the row that an attempt which recon has not seen could explain
    row_day date,
    row_is_date boolean,
    -- Only for a state that was ever booked:
    agrees boolean, -- null under the other rules, where counts and values say so
    wrong_at bigint, -- with `wrong_day`: the newest booking that the sent export covers, if no sent state explains it
    wrong_day date,
    explained_at bigint, -- or else the time of the newest state that does
    -- For the queue, what the receiver has said:
    receiver_outcome varchar,
    receiver_status varchar,
    receiver_error varchar,
    first_failure bigint,
    last_failure bigint
);

-- One row per subject, or pair of states, whose sides differ in a field.
create temp table differing_fields (key varchar, differences varchar);

-- What the wanted days add up. A row stands for one key, or for several that are alike.
create temp table counted (
    day date,
    first_at bigint, -- in whose hour it counts
    type varchar,
    sent_currency varchar,
    booked_currency varchar,
    verdict varchar,
    withheld boolean default false,
    keys bigint default 1,
    sent bigint,
    attempts bigint,
    booked bigint,
    sent_value decimal(38, 8),
    booked_value decimal(38, 8),
    tolerated decimal(38, 8), -- of the difference between the two
    last_booked bigint,
    delay bigint, -- seconds
    slow_from bigint, -- only if it may be late: the minute in which its grace began
    slow_from_date boolean, -- or the day at whose end it did
    slow_until bigint -- when it was booked
);

-- One row per subject whose key had earlier events, which are pruned.
create temp table pruned_keys (key varchar, was_booked boolean);

-- The attempts of the wanted days, at their own times. `limited` ones were answered with 429.
create temp table counted_attempts (day date, instant bigint, attempts bigint default 1, limited bigint default 0);

-- One row per subject whose verdict is given. An unreadable line holds back every use of its key, and its group.
create temp table given as
with own as (
    select key, verdict from given_verdicts
    union
    select subject, verdict from given_verdicts inner join key_uses using (key) where verdict = 'pending'
)

select key, verdict from own
union
select subject, 'pending' from members inner join own using (key) where subject not in (select key from own);

-- One row per subject with an open or closed finding. `found_at` is the newest thing sent that was found lost, and
-- that is still overdue by the clock.
create temp table found as
select
    key,
    max(case when kind in ('missing', 'outdated', 'not_cancelled') and first_at < $overdue_before then first_at end) as found_at,
    bool_or(kind = 'missing') as was_missing,
    bool_or(kind = 'unexpected') as was_unexpected,
    bool_or(kind in ('value_mismatch', 'duplicate', 'not_cancelled')) as was_mismatch
from existing_findings
group by key;
