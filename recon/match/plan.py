"""Which days can have changed, and by what parameters they are judged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise
from typing import Any

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import EventSet, day_span, instant_span
from recon.errors import UsageError
from recon.gaps.coverage import LONG_PAUSE
from recon.gaps.stage import Seen
from recon.match.engine import Session
from recon.match.matcher import Matcher
from recon.match.parameters import MatchParameters, parameters_for
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between
from recon.model.day import DayRow
from recon.model.finding import Gap
from recon.model.keys import stable_id
from recon.model.run import InterfaceState, Scope
from recon.model.vocabulary import Side
from recon.read.task import Changes
from recon.sources.cells.events import SAMPLES_PER_FILE

_LONGEST_WAIT = 31 * ONE_DAY
_BEAR_ON_VERDICTS = {
    "start",
    "grace",
    "tolerance",
    "hours",
    "holidays",
    "maintenance",
    "retry",
    "match",
    "compare",
    "key_reuse_after",
}


@dataclass(frozen=True)
class Stored:
    """What the ledger has from earlier runs."""

    state: InterfaceState | None
    days: Mapping[date, DayRow]


@dataclass(frozen=True, kw_only=True)
class Plan:
    stored: Stored
    start: date  # the interface's first day
    first_day: date  # with `last_day`: the days that the run answers for; none if it is the later one
    last_day: date
    covered: frozenset[date]  # those days, less long pauses
    looks_back_to: date  # `first_day`; or, where that is the first with an event, the beginning of time
    source_failed: bool  # then findings and the queue stand still
    open_gaps: Sequence[Gap]
    parameters: MatchParameters
    settings_hash: str  # changes whenever the same archive could give other results
    resends_seen: int
    to_match: frozenset[date]
    postponed: frozenset[date]  # can have changed, and are left for a later run
    to_drop: frozenset[date]  # are before a `start` that has moved, or after a clock that has gone back
    final: frozenset[date]  # of the days answered for, those whose end plus grace has passed
    reviewed: frozenset[date]  # on which findings may heal: those to match, and those whose last events were withdrawn


def plan(matcher: Matcher, stored: Stored, changes: Changes, seen: Seen, scope: Scope) -> Plan:
    config, interface, clock = matcher.config, matcher.interface, matcher.clock
    written = changes.known_until(Side.SENT), changes.known_until(Side.BOOKED)
    parameters = parameters_for(config, interface, clock, *written)
    settings_hash = _settings_hash(matcher, parameters, seen)
    failed = bool(changes.failed_sources)
    if scope.reread or _all_have_changed(stored.state, changes, clock, parameters, settings_hash):
        touched = set(stored.days)
    else:
        touched = _touched_days(matcher, stored, _changed_events(matcher, stored, changes))

    today = day_of(clock, config.zone)
    start = _start(matcher, stored, scope.first_day)
    first, last = max(scope.first_day or start, start), min(scope.last_day or today, today)
    covered = set(days_between(first, last)) - (_long_pauses(matcher, seen) - stored.days.keys())
    changed = {max(day, start) for day in touched}
    if failed:
        to_match = covered - {day for day, row in stored.days.items() if row.final}
    else:
        unsettled = {day for day in covered if _is_unsettled(matcher, stored.days.get(day))}
        to_match = covered if scope.ranged else (covered & changed) | unsettled
    outside = {day for day in stored.days if not start <= day <= today}
    to_drop = set() if scope.ranged or failed else outside
    looks_back_to = first if interface.start or scope.first_day else date.min
    reviewed = to_match | {day for day in to_drop if looks_back_to <= day < start}
    return Plan(
        stored=stored,
        start=start,
        first_day=first,
        last_day=last,
        looks_back_to=looks_back_to,
        covered=frozenset(covered),
        source_failed=failed,
        open_gaps=seen.open_gaps,
        parameters=parameters,
        settings_hash=settings_hash,
        resends_seen=max((each.id for each in matcher.resent if each.at <= clock), default=0),
        to_match=frozenset(to_match),
        postponed=frozenset(changed - to_match),
        to_drop=frozenset(to_drop),
        final=frozenset(day for day in covered if day_end(day, config.zone) < parameters.missing_before),
        reviewed=frozenset(reviewed),
    )


def _start(matcher: Matcher, stored: Stored, asked: date | None) -> date:
    interface, today = matcher.interface, day_of(matcher.clock, matcher.config.zone)
    if start := interface.start:
        # An interface may be set up ahead of time. A mistyped year must not keep it unchecked and green.
        if stored.days and start > max(today, *stored.days):
            raise UsageError(f"{interface.label}: `start` ({start}) is in the future, although days have been judged")
        if start > max([today, *stored.days]) + _LONGEST_WAIT:
            why = f"by more than {_LONGEST_WAIT.days} days"
            raise UsageError(f"{interface.label}: `start` ({start}) is in the future, {why}")
        return start
    span = day_span([*matcher.archive.catalog.counted(), *matcher.archive.catalog.lost()])
    candidates = [today, span[0] if span else asked or today]
    if stored.state and stored.state.pruned_before:
        candidates += stored.days
    return min(candidates)


def _long_pauses(matcher: Matcher, seen: Seen) -> set[date]:
    """Without a `start`, one stray line from 1999 would make ten thousand idle rows."""
    recent = day_of(matcher.clock - matcher.config.lookback, matcher.config.zone)
    if matcher.interface.start:
        return set()
    marks = [*(day for day in seen.days_with_records if day < recent), recent]
    return {
        day
        for earlier, later in pairwise(marks)
        if later - earlier > LONG_PAUSE
        for day in days_between(earlier + ONE_DAY, later - ONE_DAY)
    }


def _settings_hash(matcher: Matcher, parameters: MatchParameters, seen: Seen) -> str:
    interface = matcher.interface
    own = interface.model_dump_json(include=_BEAR_ON_VERDICTS)
    sources = [
        (side, source.name, source.overlap, source.max_age, matcher.config.rules_hash(interface, source))
        for side, source in interface.all_sources()
    ]
    gaps = [(gap.id, gap.first_day, gap.last_day) for gap in seen.open_gaps]
    lost = sorted(each.id for each in matcher.archive.catalog.lost())
    derived = parameters.skew, parameters.repeat_reason
    return stable_id(own, sources, *derived, *gaps, *lost, *(pair.members for pair in matcher.pairs))


def _all_have_changed(
    state: InterfaceState | None, changes: Changes, clock: int, parameters: MatchParameters, settings_hash: str
) -> bool:
    if state is None or state.settings_hash != settings_hash or clock < state.clock:
        return True
    if changes.failed_sources:
        return False
    # An export has been replaced by an older one.
    booked_went_back = parameters.missing_before < (state.missing_before or 0)
    return booked_went_back or parameters.sent_known_until < (state.sent_known_until or 0)


def _changed_events(matcher: Matcher, stored: Stored, changes: Changes) -> list[Selection]:
    """Those that came or went since the last run."""
    state, archive = stored.state, matcher.archive
    if not (state and stored.days):
        return []
    changed = list(changes.changed_events)
    if changes.changed_sets:
        changed.append(archive.select(changes.changed_sets))
    changed += _unsampled_lines(archive, changes)
    # Events that were read before the clock had reached them.
    fresh = {each.id for each in changes.changed_sets}
    older = [each for each in archive.catalog.counted() if each.id not in fresh]
    if reached := [each for each in older if (each.last_instant or 0) > state.clock]:
        changed.append(archive.select(reached).where(f"instant > {state.clock} and instant <= {matcher.clock}"))
    if matcher.has_states and (unordered := _first_shown_in_order(older, changes.changed_sets)):
        changed.append(archive.select(unordered))
    if matcher.resent_events and matcher.resent[-1].id > state.resends_seen:
        changed.append(matcher.resent_events.where(f"line > {state.resends_seen}"))
    return changed


def _first_shown_in_order(older: Sequence[EventSet], new: Sequence[EventSet]) -> list[EventSet]:
    """A file whose rows all had one time shows their order once it has grown."""
    grown = ([each for each in older if each.reading == reading] for reading in {each.reading for each in new})
    return [each for own in grown if len(set(instant_span(own) or ())) == 1 for each in own]


def _unsampled_lines(archive: Archive, changes: Changes) -> list[Selection]:
    """The unreadable lines that share a finding. One more opens it again, and then all of their keys wait."""
    with_bad_lines = [each for each in archive.catalog.counted() if each.bad_rows]
    may_have_changed = changes.changed_events or any(each.bad_rows for each in changes.changed_sets)
    if not may_have_changed or sum(each.bad_rows for each in with_bad_lines) <= SAMPLES_PER_FILE:
        return []
    return [archive.select(with_bad_lines).where("outcome = 'unreadable' and text is null and key is not null")]


def _touched_days(matcher: Matcher, stored: Stored, changed: Sequence[Selection]) -> set[date]:
    """The days on which a key of these events has any."""
    unsettled = [day for day, row in stored.days.items() if matcher.has_states and _is_unsettled(matcher, row)]
    if not (stored.state and (changed or unsettled)):
        return set()
    if matcher.goes_by_key:
        matcher.index.update()
    then = stored.state.missing_before or 0
    last_run: dict[str, Any] = {"missing_before": then, "missing_before_day": day_of(then - 1, matcher.config.zone)}
    changed = changed or [matcher.archive.select([])]
    with matcher.session(matcher.events(matcher.days_with(changed)), **last_run) as session:
        _bind_changed(session, [*changed, *_tied_to(matcher, changed)])
        if matcher.has_states:
            session.bind_days("unsettled_days", unsettled)
            session.bind_days("reached_days", [_reached_day(matcher, session)])
            session.run("plan/touched_states")
        else:
            matcher.bind_linked_keys(session)
            session.run("plan/touched_days")
        return set(session.rows("touched_days")["day"].to_pylist())


def _bind_changed(session: Session, changed: Sequence[Selection]) -> None:
    session.bind_files("changed", [("key, other_keys, document, correlation, day", each) for each in changed])


def _tied_to(matcher: Matcher, changed: Sequence[Selection]) -> Iterator[Selection]:
    """The requests and answers whose tie these events can have changed."""

    def tied(session: Session) -> list[Selection]:
        _bind_changed(session, changed)
        session.run("plan/changed_answers")
        return matcher.slicer.dealt_out(session.batches("select key, day, 0 as place from tied_events"))

    return chain.from_iterable(matcher.with_exchanges(tied))


def _reached_day(matcher: Matcher, session: Session) -> date:
    """The first on which an update can have been sent whose grace a changed event falls into."""
    first = session.fetch("select min(day) as day from changed")["day"][0].as_py()
    if first is None:
        return date.max
    work = matcher.config.work_time(matcher.interface)
    return day_of(work.before(day_start(first, work.zone), matcher.interface.grace) - 1, work.zone)


def _is_unsettled(matcher: Matcher, row: DayRow | None) -> bool:
    """Whether the passing of time alone can change it."""
    if row is None or row.stale:
        return True
    # An unbooked key conflict turns into a missing message when its grace ends.
    may_be_in_grace = not row.final or matcher.interface.maps(Side.SENT, "due")
    return row.pending > row.withheld_keys or bool(row.key_conflict and may_be_in_grace)
