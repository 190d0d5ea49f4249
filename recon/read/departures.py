"""A row is no longer in its file or table, and still counts. Why did it go? The first answer that fits decides.

| The row                                                    | Becomes                           |
|------------------------------------------------------------|-----------------------------------|
| is back                                                    | the row of the last reading       |
| is in another file, or a later version stands for it       | SETTLED                           |
| was just rewritten, with its key, `id` and exact time      | WITHDRAWN, at either end too      |
| has rolled off the old end                                 | SETTLED, or stays VANISHED        |
| lies beyond the new end, or the reading may be cut short   | stays VANISHED, to be asked again |
| should be there, and a new row has its key and `id`        | WITHDRAWN: it was corrected       |
| should be there                                            | LEFT: see match/vanished.py       |

A sent row can only be corrected. That it was sent stays true, whatever becomes of its line.
"""

from collections.abc import Sequence

from recon.archive.archive import Selection
from recon.archive.catalog import EventSet, FileState, LogFile, Presence, instant_span
from recon.archive.schema import EXACT_TIME, SCHEMA
from recon.model.clock import FOREVER
from recon.model.vocabulary import Match, Side
from recon.read.counterparts import BAD
from recon.read.file_changes import ROW, SAME_ROW
from recon.read.source import OpenSource, ReadResult, Rereading, combined
from recon.support.duck import literal

_BACK = "back"  # in place of a presence


def review_departures(source: OpenSource, result: ReadResult) -> ReadResult:
    """After all files of the source are read, since a row may have moved from one to another."""
    catalog = source.catalog
    rereadings = {each.file_id: each for each in result.rereadings}
    with_left = {each.file_id for each in source.event_sets() if each.presence is Presence.LEFT}
    files = [catalog.files[file_id] for file_id in sorted(with_left | rereadings.keys())]
    if source.settings.snapshot is False:
        catalog.mark_vanished(each for file in files for each in catalog.of_file(file, Presence.LEFT))
    if source.settings.snapshot is not None:
        return ReadResult()
    return combined(_review(source, file, rereadings.get(file.id)) for file in files if file.whole)


def _review(source: OpenSource, file: LogFile, rereading: Rereading | None) -> ReadResult:
    catalog, duck = source.catalog, source.duck
    gone = catalog.of_file(file, Presence.LEFT)
    if rereading and not _may_be_cut_short(source, file, rereading):
        gone += _in_question(source, file, rereading)
    if not gone:
        return ReadResult()
    rereading = rereading or Rereading(file.id, catalog.last_reading(file))
    _bind_gone(source, file, gone, rereading)
    _bind_successors(source, rereading)
    duck.run(f"create or replace temp table fates as {_fates(source, file, rereading)}")
    changed = {set_id for (set_id,) in duck.run("select distinct portion from fates where fate <> presence")}
    if not changed:
        return ReadResult()
    for each in (each for each in gone if each.id in changed):
        parts = []
        for (fate,) in duck.run(f"select distinct fate from fates where portion = {each.id} order by 1"):
            rows = f"select {', '.join(SCHEMA.names)} from fates where portion = {each.id} and fate = '{fate}'"
            if fate != _BACK:
                parts += source.archive.copy(each, Presence(fate), duck.batches(f"{rows} order by instant, line"))
        catalog.replace_events([each], parts)
    corrected, path = f"from fates where fate = '{Presence.WITHDRAWN}'", source.archive.scratch_file()
    duck.run(f"copy (select key, other_keys, document, correlation, day {corrected}) to {literal(path)}")
    withdrawn = duck.one(f"select count(*) {corrected}")
    return ReadResult(withdrawn=withdrawn, changed_events=[Selection([path])] if withdrawn else [])


def _may_be_cut_short(source: OpenSource, file: LogFile, rereading: Rereading) -> bool:
    """It ends within a line, and did not before."""
    was_open = any(each.presence is Presence.LAST_LINE for each in rereading.before)
    return bool(source.catalog.of_file(file, Presence.LAST_LINE)) and not was_open


def _in_question(source: OpenSource, file: LogFile, rereading: Rereading) -> list[EventSet]:
    """The catalog alone rules out what rolls off on an ordinary night."""
    first, last = rereading.window.certain
    if not rereading.window.is_on_time:
        oldest, newest = instant_span(source.catalog.last_reading(file)) or (FOREVER, FOREVER)
        first, last = max(first, oldest), last if file.is_query else newest
    readings = {each.reading for each in rereading.before}
    return [
        each
        for each in source.catalog.of_file(file, Presence.VANISHED)
        if (each.last_instant or 0) >= first and (each.first_instant or 0) <= last
        if source.side is Side.BOOKED or each.reading in readings
    ]


def _bind_gone(source: OpenSource, file: LogFile, gone: Sequence[EventSet], rereading: Rereading) -> None:
    """`gone` has the rows under review. Of equal ones, those are `absent` that the last reading has no copy for."""
    archive, catalog = source.archive, source.catalog
    readings = {each.reading for each in rereading.before}
    sets = ", ".join(
        f"({each.id}, {each.reading}, '{each.presence}', {each.reading in readings},"
        f" {each.rules_hash == source.rules_hash})"
        for each in gone
    )
    earlier = [*rereading.before, *catalog.of_file(file, Presence.VANISHED, Presence.LEFT)]
    others = _of_other_files(source, file, gone)
    source.duck.run(f"""
        create or replace temp view present as from {archive.select(catalog.last_reading(file)).sql};
        create or replace temp view earlier as from {_with_readings(source, earlier)};
        create or replace temp table gone as
        with own as (
            select
                *,
                count(*) over (partition by reading, {ROW}) as copies,
                row_number() over (partition by reading, {ROW} order by presence = '{Presence.LEFT}', line) as nth
            from {archive.select(gone).sql}
            join (values {sets}) sets(portion, reading, presence, just_went, same_rules) using (portion)
        ),
        elsewhere as (
            select {ROW}, count(*) as copies
            from {_with_readings(source, others)}
            where key in (select key from own)
            group by reading, {ROW}
        )
        select
            old.*,
            old.nth > coalesce(new.copies, 0) as is_absent,
            old.copies <= coalesce(new.copies, 0) as is_back,
            exists (from elsewhere new where {SAME_ROW} and new.copies >= old.copies) as has_moved
        from own old
        left join (select {ROW}, count(*) as copies from present where key in (select key from own) group by all) new
            on {SAME_ROW}""")


def _with_readings(source: OpenSource, event_sets: Sequence[EventSet]) -> str:
    readings = ", ".join(f"({each.id}, {each.reading})" for each in event_sets) or "(0, 0)"
    return f"{source.archive.select(event_sets).sql} join (values {readings}) sets(portion, reading) using (portion)"


def _of_other_files(source: OpenSource, file: LogFile, gone: Sequence[EventSet]) -> list[EventSet]:
    """What the source's other files hold now, of those times."""
    first, last = instant_span(gone) or (0, 0)
    others = {each.id for each in source.known_files() if each.places and each.state is FileState.COUNTED} - {file.id}
    return [
        each
        for each in source.event_sets()
        if each.is_in_log and each.file_id in others and source.settings.overlap is not False
        if (each.last_instant or 0) >= first and (each.first_instant or 0) <= last
    ]


def _bind_successors(source: OpenSource, rereading: Rereading) -> None:
    """`successors` says, for each absent row, what the present rows of its key are to it."""
    interface = source.task.interface
    same_rules = all(each.rules_hash == source.rules_hash for each in rereading.before)
    same_record = "old.document is not distinct from new.document"
    # The reading in which it went may have been cut short, or an earlier release's.
    took_its_place = (
        f"old.presence = '{Presence.VANISHED}' and not (old.just_went and old.same_rules)"
        f" and old.instant = new.instant and not ({SAME_ROW})"
    )
    follows = f"{same_record} and (new.is_new or ({took_its_place}))"
    corrects = f"{follows} and (new.is_new or old.same_rules)"
    if source.side is Side.SENT:  # at another time, or with another answer, it is another attempt
        corrects += " and old.instant = new.instant and old.status is not distinct from new.status"
        corrects += f" and (old.vagueness = {EXACT_TIME} or old.document is not null)"
        supersedes = "false"
    else:  # as in sql/keys/documents.sql and sql/latest
        is_later = f"(new.instant > old.instant or (new.instant = old.instant and {follows}))"
        supersedes = f"old.document = new.document and old.part is null and {is_later}"
        if interface.match is Match.LATEST:
            is_state = "(new.outcome not in ('waiting', 'failed'))"
            supersedes = f"({supersedes}) or (new.instant > old.instant and {is_state})"
    source.duck.run(f"""
        create or replace temp table successors as
        with asked as (select key from gone where is_absent),
        known as (
            select {ROW}, max(copies) as copies
            from (select {ROW}, reading, count(*) as copies from earlier where key in (from asked) group by all)
            group by all
        ),
        kin as (
            select new.*, {same_rules} and new.nth > coalesce(old.copies, 0) as is_new
            from (select *, row_number() over (partition by {ROW}) as nth from present where key in (from asked)) new
            left join known old on {SAME_ROW}
        )
        select
            old.rowid as id,
            bool_or(new.{BAD} or ({follows} and not old.same_rules and not new.is_new)) as is_unclear,
            bool_or(not new.{BAD} and ({supersedes})) as is_superseded,
            count(*) filter (not new.{BAD} and {corrects}) as corrections,
            bool_or({corrects} and old.instant = new.instant and old.part is not distinct from new.part) as is_closest
        from gone old
        join kin new on old.key = new.key
        where old.is_absent and coalesce(abs(new.instant - old.instant) < {interface.key_reuse_after or FOREVER}, true)
        group by old.rowid""")


def _fates(source: OpenSource, file: LogFile, rereading: Rereading) -> str:
    """A query for the rows of `gone`, each with its next presence."""
    first, last = rereading.window.certain
    rolled_off = "false"
    if not rereading.window.is_on_time:
        oldest_shared = source.duck.one(
            "select min(instant) from present new semi join earlier old on old.instant = new.instant"
            " and coalesce(old.written_key, old.key, '') = coalesce(new.written_key, new.key, '')"
        )
        rolled_off = f"instant <= {oldest_shared or FOREVER}"
    if not file.is_query:
        last = (instant_span(source.catalog.last_reading(file)) or (0, 0))[1] - 1
    should_be_there = f"instant between {first} and {last}"
    if before := source.task.pruned_before:  # a new key rule leaves out even the spared keys of those days
        should_be_there += f" and (same_rules or day >= '{before}')"
    is_booked = source.side is Side.BOOKED
    # What is waiting or has failed at the receiver is no booking, and stays as the history of one.
    no_booking = f"{is_booked} and outcome in ('waiting', 'failed')"
    return f"""
        with judged as (
            select
                gone.*, is_unclear, corrections, is_closest,
                case
                    when {BAD} or key is null or {no_booking} then presence
                    when is_back then '{_BACK}'
                    when not is_absent then '{Presence.VANISHED}'
                    when has_moved or is_superseded then '{Presence.SETTLED}'
                    when presence = '{Presence.LEFT}' then null
                    when is_closest and just_went and same_rules and vagueness = {EXACT_TIME} then null
                    when {rolled_off} then '{Presence.SETTLED}'
                    when not ({should_be_there}) then presence
                end as excuse
            from gone left join successors on gone.rowid = successors.id
        )
        select
            *,
            case
                when excuse is not null then excuse
                when corrections >= row_number() over (
                    partition by reading, key, document, excuse
                    order by is_closest desc, instant desc, value, line
                ) then '{Presence.WITHDRAWN}'
                when is_unclear or not {is_booked} then presence
                else '{Presence.LEFT}'
            end as fate
        from judged"""
