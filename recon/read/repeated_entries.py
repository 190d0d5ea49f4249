"""A business file repeats entries that were archived under other settings, or by an earlier release's readers.

The old file may be gone or have changed, so it cannot be read again, and the new form may differ in anything. The old
form goes where a new reading shows it again:

| The new reading has                                          | Provided that                                    |
|--------------------------------------------------------------|--------------------------------------------------|
| its key, time and value, and no other `id`                   |                                                  |
| an entry that is new to it, with two of key, time and value  | it should be there: both readings share an entry |
| nothing in its place, but as many ignored entries            | the same, and it is a booking of that very file  |

Where fewer are left than there were, nothing tells which is gone, so all stay.
"""

from collections.abc import Sequence

from recon.archive.catalog import EventSet, instant_span
from recon.config.source import BUSINESS_FORMATS
from recon.model.clock import DAY
from recon.model.vocabulary import Side, SourceState
from recon.read.checks import unclear_overlap
from recon.read.counterparts import BAD
from recon.read.file_changes import ROW, SAME_ROW
from recon.read.replacement import withdraw_rows
from recon.read.source import OpenSource, ReadResult

_OLD_KEY, _NEW_KEY = (f"coalesce({each}.written_key, {each}.key, '')" for each in ("old", "new"))
_SAME_KEY = f"{_OLD_KEY} = {_NEW_KEY}"
_SAME_MONEY = "(coalesce(old.value = new.value, old.value is null) and coalesce(old.document = new.document, true))"
_NOW_A_DETAIL = "new.document = old.document || '/1'"  # camt: the only detail that a batch shows had all its amount
_TWO_OF_THREE = (
    f"({_SAME_KEY})::int + (old.instant = new.instant)::int"
    " + coalesce(abs(old.value) = abs(new.value), false)::int >= 2"
    # Readers only differ in where a key ends, and in a day that its month lacks.
    f" and (contains({_OLD_KEY}, {_NEW_KEY}) or contains({_NEW_KEY}, {_OLD_KEY}))"
    f" and abs(old.instant - new.instant) <= {3 * DAY}"
)


def withdraw_old_forms(source: OpenSource, result: ReadResult) -> ReadResult:
    """After all files of the source are read."""
    if source.settings.format not in BUSINESS_FORMATS:
        return ReadResult()
    read = {each.file_id for each in result.changed_sets} | {each.file_id for each in result.rereadings}
    if source.last_status and source.last_status.state is SourceState.FAILED:  # it may have waited for `overlap`
        read = {file.id for file in source.known_files()}
    new = [each for each in source.event_sets() if each.file_id in read and each.rules_hash == source.rules_hash]
    first, last = instant_span(new) or (0, 0)
    outdated = [
        each
        for each in source.event_sets()
        if each.rules_hash != source.rules_hash
        if (each.last_instant or 0) >= first - DAY and (each.first_instant or 0) <= last + DAY
    ]
    if not (new and outdated) or any(unclear_overlap(source)):
        return ReadResult()
    # A file that was just replaced is compared as it was: what it shares with the new reading is withdrawn by now.
    readings = {each.reading for each in outdated}
    replaced = [each for own in result.rereadings for each in own.before if each.reading in readings]
    whole = {each.reading for each in replaced}
    _bind(source, "old_entries", [*replaced, *(each for each in outdated if each.reading not in whole)])
    _bind(source, "new_entries", new)
    _bind(source, "counted_entries", outdated)
    source.duck.run(f"create or replace temp table repeats as {_repeats(source)}")
    return withdraw_rows(source, outdated)


def _bind(source: OpenSource, name: str, event_sets: Sequence[EventSet]) -> None:
    files = source.catalog.files
    sets = ", ".join(
        f"({each.id}, {each.reading}, {each.file_id}, {files[each.file_id].counts.filtered})" for each in event_sets
    )
    source.duck.run(f"""
        create or replace temp table {name} as
        select
            *,
            row_number() over () as id,
            row_number() over (partition by reading, key, instant, value, status, document order by line) as nth
        from {source.archive.select(event_sets).sql}
        join (values {sets or "(0, 0, 0, 0)"}) sets(portion, reading, file_id, filtered) using (portion)
        where not {BAD}""")


def _repeats(source: OpenSource) -> str:
    """A query for the rows that go, each with its `portion`."""
    may_repeat = "old.file_id = new.file_id" if source.settings.overlap is False else "true"
    # A return has the other sign than its payment. In the other formats, a cancellation may look like its record.
    is_statement = source.settings.format in ("camt", "mt940")
    now_undoes = f"{is_statement} and old.outcome in ('booked', 'ok') and new.outcome in ('reversal', 'cancelled')"
    # With `where`, the number of filtered entries tells nothing.
    may_be_ignored = source.side is Side.BOOKED and not source.settings.where
    return f"""
        with alike as (
            select
                old.id, old.reading, old.line, new.id as new_id, new.reading as new_reading,
                old.line = new.line as is_in_place,
                old.key is not null or old.document is not null or old.file_id = new.file_id as is_telling
            from old_entries old
            join new_entries new on {_SAME_KEY} and old.instant = new.instant
            where {may_repeat} and ({_SAME_MONEY} or {_NOW_A_DETAIL})
                and (old.status is not distinct from new.status or ({now_undoes}))
            -- Equal entries pair off in their order.
            qualify old.nth = row_number() over (partition by old.id, new.reading order by new.line, new.id)
        ),
        shared as (
            select reading, new_reading, min(line) as first_line, bool_or(is_in_place) as begins_alike
            from alike where is_telling group by all
        ),
        lacking as (
            select old.*, new_reading
            from old_entries old join shared using (reading)
            where (old.line >= first_line or begins_alike)
                and not exists (from alike where alike.id = old.id and alike.new_reading = shared.new_reading)
        ),
        changed as (
            select old.id, old.reading, new.id as new_id, new_reading
            from lacking old join new_entries new on old.new_reading = new.reading
            where {_TWO_OF_THREE}
                and not exists (from alike where alike.new_id = new.id and alike.reading = old.reading)
        ),
        claims as (
            select *, count(*) over (partition by reading, new_id) as rivals
            from (select id, reading, new_id, new_reading from alike union all from changed)
        ),
        filtered as (
            select old.id
            from lacking old
            join (select distinct reading, file_id, filtered from new_entries) new
                on old.new_reading = new.reading and old.file_id = new.file_id
            where {may_be_ignored} and old.id not in (select id from changed)
            qualify count(*) over (partition by old.reading) <= new.filtered
        ),
        going as (
            select id from claims group by id, new_reading having count(*) >= max(rivals)
            union select id from filtered
        )
        select old.*
        from counted_entries old
        semi join (
            select reading, {ROW} from old_entries group by all having bool_and(id in (select id from going))
        ) new on {SAME_ROW} and old.reading = new.reading"""
