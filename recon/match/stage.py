"""The third stage: carries out a plan, and returns what it finds. It writes nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from recon.archive.catalog import EventSet
from recon.match.bad_lines import NO_BAD_LINES, BadLines, bad_lines, lost_files
from recon.match.matcher import GIVEN_VERDICTS, Matcher, Verdicts
from recon.match.plan import Plan
from recon.model.clock import ONE_DAY
from recon.model.vocabulary import PENDING, Kind
from recon.read.task import Changes
from recon.support.duck import Duck


@dataclass(frozen=True)
class KnownFindings:
    """Findings that bear on the matching."""

    closed_lines: Collection[str]  # the ids of those about lines and files
    kinds: Mapping[str, Kind]  # by key, those on the days to match; needed only while a source has failed


@dataclass(frozen=True)
class Matched:
    lines: BadLines | None  # unknown while the archive is damaged
    verdicts: Verdicts | None  # nothing if no day had to be matched
    first_day: date  # it also answers for the bookings before it


def match(matcher: Matcher, duck: Duck, plan: Plan, changes: Changes, known: KnownFindings) -> Matched:
    lines = _lines(matcher, duck, plan, known) if changes.archive_is_whole else None
    if not plan.to_match:
        return Matched(lines, None, plan.start)
    if plan.source_failed:
        given = pa.table([list(known.kinds), list(known.kinds.values())], GIVEN_VERDICTS)
    else:
        keys = (lines or NO_BAD_LINES).keys
        given = pa.table([keys, pa.repeat(PENDING, len(keys))], GIVEN_VERDICTS)
    event_sets = matcher.archive.catalog.counted() if changes.archive_is_whole else []
    # After days that were never judged, the first day must know the newest booking before it.
    first = min(plan.to_match)
    start = plan.start if first - ONE_DAY in plan.stored.days else first
    narrow = start not in plan.to_match and _are_few(plan.to_match, event_sets)
    return Matched(lines, matcher.verdicts(plan.to_match, event_sets, plan.criteria, given, narrow), start)


def _lines(matcher: Matcher, duck: Duck, plan: Plan, known: KnownFindings) -> BadLines:
    archive, zone = matcher.archive, matcher.config.zone
    lines = bad_lines(archive, duck, zone, plan.start, matcher.clock, known.closed_lines)
    found = [*lines.findings, *lost_files(archive.catalog, zone, plan.start)]
    covered = [each for each in found if each.last_day >= plan.first_day and each.first_day <= plan.last_day]
    return BadLines(covered, lines.keys)


def _are_few(days: Collection[date], event_sets: Sequence[EventSet]) -> bool:
    """Whether about a third of the events or less lie on these days."""
    touched = 0.0
    for each in event_sets:
        if each.first_day and each.last_day:
            share = sum(each.first_day <= day <= each.last_day for day in days) / (
                (each.last_day - each.first_day).days + 1
            )
            touched += each.rows * share
    return touched <= sum(each.rows for each in event_sets) / 3
