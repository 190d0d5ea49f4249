"""The second stage: which days can have changed, and by what criteria they are judged."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from recon.archive.catalog import day_span
from recon.errors import UsageError
from recon.match.criteria import Criteria, criteria_for
from recon.match.matcher import Matcher
from recon.model.clock import ONE_DAY, day_end, day_of, days_between
from recon.model.day import DayRow
from recon.model.ids import stable_id
from recon.model.run import InterfaceState, Scope
from recon.model.vocabulary import Side
from recon.read.task import Changes

_LONGEST_WAIT = 31 * ONE_DAY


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
    source_failed: bool  # then findings and the queue stand still
    criteria: Criteria
    settings_hash: str  # changes whenever the same archive could give other results
    resends_seen: int
    to_match: frozenset[date]
    postponed: frozenset[date]  # can have changed, and are left for a later run
    to_drop: frozenset[date]  # are before a `start` that has moved, or after a clock that has gone back
    final: frozenset[date]  # of the days answered for, those whose end plus grace has passed

    @property
    def covered(self) -> set[date]:
        return set(days_between(self.first_day, self.last_day))


def plan(matcher: Matcher, stored: Stored, changes: Changes, scope: Scope) -> Plan:
    config, interface, clock = matcher.config, matcher.interface, matcher.clock
    today, failed = day_of(clock, config.zone), bool(changes.failed_sources)
    start = _start(matcher, stored, scope.first_day)
    first, last = max(scope.first_day or start, start), min(scope.last_day or today, today)
    covered = set(days_between(first, last))
    criteria = criteria_for(config, interface, clock, changes.known_until(Side.SENT), changes.known_until(Side.BOOKED))
    settings_hash = _settings_hash(matcher, criteria)

    if scope.reread or _all_have_changed(stored.state, changes, clock, criteria, settings_hash):
        changed = set(stored.days)
    else:
        changed = _touched_days(matcher, stored, changes)
    changed = {max(day, start) for day in changed}
    if failed:
        to_match = covered - {day for day, row in stored.days.items() if row.final}
    else:
        to_match = {day for day in covered if scope.ranged or day in changed or _is_unsettled(stored.days.get(day))}
    outside = {day for day in stored.days if not start <= day <= today}
    return Plan(
        stored=stored,
        start=start,
        first_day=first,
        last_day=last,
        source_failed=failed,
        criteria=criteria,
        settings_hash=settings_hash,
        resends_seen=max((each.id for each in matcher.resent if each.at <= clock), default=0),
        to_match=frozenset(to_match),
        postponed=frozenset(changed - to_match),
        to_drop=frozenset(() if scope.ranged or failed else outside),
        final=frozenset(day for day in covered if day_end(day, config.zone) < criteria.missing_before),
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
    span = day_span(matcher.archive.catalog.counted())
    candidates = [today, span[0] if span else asked or today]
    if stored.state and stored.state.pruned_before:
        candidates += stored.days
    return min(candidates)


def _settings_hash(matcher: Matcher, criteria: Criteria) -> str:
    interface = matcher.interface
    own = interface.model_dump_json(include={"start", "grace", "tolerance", "hours", "holidays", "retry"})
    sources = [
        (side, source.name, source.overlap, source.max_age, matcher.config.rules_hash(interface, source))
        for side, source in interface.all_sources()
    ]
    return stable_id(own, sources, criteria.skew_limit)


def _all_have_changed(
    state: InterfaceState | None, changes: Changes, clock: int, criteria: Criteria, settings_hash: str
) -> bool:
    if state is None or state.settings_hash != settings_hash or not changes.archive_is_whole or clock < state.clock:
        return True
    if changes.failed_sources:
        return False
    # An export has been replaced by an older one.
    booked_went_back = criteria.missing_before < (state.missing_before or 0)
    return booked_went_back or criteria.sent_known_until < (state.sent_known_until or 0)


def _touched_days(matcher: Matcher, stored: Stored, changes: Changes) -> set[date]:
    """The days on which a key has an event that came or went since the last run."""
    state, archive = stored.state, matcher.archive
    if not (state and stored.days):
        return set()
    changed = list(changes.changed_events)
    if changes.changed_sets:
        changed.append(archive.select(changes.changed_sets))
    # Events that were read before the clock had reached them.
    fresh = {each.id for each in changes.changed_sets}
    older = [each for each in archive.catalog.counted() if each.id not in fresh]
    if reached := [each for each in older if (each.last_instant or 0) > state.clock]:
        changed.append(archive.select(reached).where(f"instant > {state.clock} and instant <= {matcher.clock}"))
    if matcher.resent_events and matcher.resent[-1].id > state.resends_seen:
        changed.append(matcher.resent_events.where(f"line > {state.resends_seen}"))
    return matcher.touched_days(changed) if changed else set()


def _is_unsettled(row: DayRow | None) -> bool:
    """Whether the passing of time alone can change it."""
    if row is None or row.stale:
        return True
    # An unbooked key conflict turns into a missing message when its grace ends.
    return row.pending > row.keys_with_bad_lines or bool(row.key_conflict and not row.final)
