"""The first stage: reads all sources of an interface into the archive."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from recon.archive.archive import Archive
from recon.archive.catalog import instant_span
from recon.model.clock import day_start
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.model.run import SourceStatus
from recon.model.vocabulary import Match, Side, SourceState
from recon.read.checks import checked
from recon.read.departures import review_departures
from recon.read.download import download, folder_of
from recon.read.log_files import read_log_files
from recon.read.lost_events import note_lost_events, set_aside_damaged
from recon.read.proofs import proofs_of, settle_proofs
from recon.read.pruned import PrunedEvents
from recon.read.query import read_query
from recon.read.repeated_entries import withdraw_old_forms
from recon.read.replacement import withdraw_repeats
from recon.read.source import OpenSource, ReadResult, combined
from recon.read.task import Changes, ReadTask, SourceResult
from recon.read.unjudged import fill_unjudged
from recon.sources.cells.events import Mapping
from recon.support.duck import Duck
from recon.support.text import redacted_message

_FILES_NAMED = 5
_TEXTS_KEPT = 20
_PROBLEMS_KEPT = 5


def read(task: ReadTask, archive: Archive, duck: Duck) -> Changes:
    set_aside_damaged(archive, thorough=task.reread)
    in_part = task.interface.match is Match.LATEST or task.interface.key_reuse_after is not None
    pruned, stop = PrunedEvents(archive, duck, task.pruned_before, task.unhashed_before, in_part), Event()
    sources = [
        OpenSource(
            task=task,
            side=side,
            settings=settings,
            folder=folder_of(task, side, settings, archive),
            mapping=Mapping(settings, side, task.config.zone, task.clock, task.interface.compare),
            rules_hash=task.config.rules_hash(task.interface, settings),
            archive=archive,
            duck=duck.session(),
            pruned=pruned,
            stop=stop,
        )
        for side, settings in task.interface.all_sources()
    ]

    def read_side(side: Side) -> list[ReadResult]:
        return [_read_source(source) for source in sources if source.side is side]

    results = _both_sides(read_side, stop)
    note_lost_events(task, archive)
    whole = combined(results)
    return Changes(list(map(_result, sources, results)), whole.changed_sets, whole.changed_events)


def _both_sides(read_side: Callable[[Side], list[ReadResult]], stop: Event) -> list[ReadResult]:
    """At the same time. An interruption reaches them only as `stop`, so that each can end what it has begun."""
    with ThreadPoolExecutor(len(Side)) as pool:
        try:
            return [result for own in pool.map(read_side, Side) for result in own]
        finally:
            stop.set()


def _read_source(source: OpenSource) -> ReadResult:
    try:
        download(source)
    except SourceError as error:
        return ReadResult(errors=[error.message])
    newest = max(source.known_files(), key=lambda file: (file.last_read, file.id), default=None)
    rules_changed = newest is not None and newest.rules_hash != source.rules_hash
    result = read_query(source) if source.settings.url else read_log_files(source)
    result = combined([result, withdraw_old_forms(source, result)])
    result = combined([result, withdraw_repeats(source, result)])
    result = combined([result, review_departures(source, result)])
    fill_unjudged(source)
    settle_proofs(source, has_failed=bool(result.errors))
    return combined([result, checked(source, result, rules_changed)])


def _result(source: OpenSource, result: ReadResult) -> SourceResult:
    task, counts, last = source.task, result.counts, source.last_status
    state = SourceState.FAILED if result.errors else SourceState.PARTIAL if counts.failed else SourceState.SUCCEEDED
    first_time, last_time = instant_span(source.event_sets()) or (None, None)
    last_good_read = last.last_good_read if last else None
    # They may quote a line.
    errors = [redacted_message(each, task.interface.redact) for each in result.errors]
    notes = [redacted_message(each, task.interface.redact) for each in result.notes]
    writings = _writings(source, result)
    status = SourceStatus(
        interface_id=task.interface.id,
        side=source.side,
        name=source.name,
        state=state,
        location=source.location,
        file_count=len(result.files),
        files=tuple(result.files[-_FILES_NAMED:]),
        processed_lines=counts.processed,
        filtered_lines=counts.filtered,
        failed_lines=counts.failed,
        first_time=first_time,
        last_time=last_time,
        last_good_read=last_good_read if result.errors else task.clock,
        writings=writings,
        oldest_rows=_oldest_rows(source, result, writings),
        errors=tuple(errors[:_TEXTS_KEPT]),
        problems=_commonest(result),
        notes=tuple(notes[:_TEXTS_KEPT]),
        proved_by=proofs_of(source) if state is SourceState.SUCCEEDED else (),
    )
    return SourceResult(status, len(errors), result.known_until, result.withdrawn)


def _commonest(result: ReadResult) -> dict[Message, int]:
    """A sentence that a release stored counts with the message that says the same."""
    messages = {str(problem): problem for problem in result.problems}
    lines = Counter[Message]()
    for problem, count in result.problems.items():
        lines[messages[str(problem)]] += count
    return dict(lines.most_common(_PROBLEMS_KEPT))


def _writings(source: OpenSource, result: ReadResult) -> tuple[int, ...]:
    """Those that a gap may depend on, and the last before. An export that is overwritten shows only its newest."""
    task, last = source.task, source.last_status
    if source.settings.max_age is None:
        return ()
    times = sorted({*(last.writings if last else ()), *(min(at, task.clock) for at, _ in result.writings)})
    last_read = min(task.clock, (last and last.last_good_read) or task.clock)
    own = (gap for gap in source.catalog.gaps.values() if (gap.side, gap.source) == (source.side, source.name))
    open_since = (day_start(gap.first_day, task.config.zone) for gap in own if gap.id not in task.closed_findings)
    too_old = bisect_left(times, min([last_read - task.config.lookback, *open_since]))
    return tuple(times[max(too_old - 1, 0) :])


def _oldest_rows(source: OpenSource, result: ReadResult, writings: tuple[int, ...]) -> dict[int, int]:
    oldest = dict(source.last_status.oldest_rows if source.last_status else {})
    for written, row in result.writings:
        at = min(written, source.task.clock)
        oldest[at] = min(row, oldest.get(at, at))
    return {at: oldest[at] for at in writings if at in oldest}
