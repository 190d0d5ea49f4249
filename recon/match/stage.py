"""The fourth stage: carries out a plan, and returns what it finds. It writes nothing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from recon.archive.catalog import EventSet
from recon.match.bad_lines import BadLines, bad_lines, lost_files
from recon.match.healing import healed_keys, healed_unseen
from recon.match.matcher import GIVEN_VERDICTS, Matcher, Premises
from recon.match.plan import Plan
from recon.match.verdicts import Verdicts
from recon.match.withholding import unseen_times
from recon.model.clock import ONE_DAY
from recon.model.finding import Finding
from recon.model.vocabulary import PENDING
from recon.support.duck import Duck


@dataclass(frozen=True)
class KnownFindings:
    """The open and the closed ones."""

    unseen: Sequence[Finding]  # about lines, files and gaps
    about_keys: pa.Table  # ledger.results.STANDING_FINDINGS, those under review


@dataclass(frozen=True)
class Matched:
    unseen: Sequence[Finding]  # about lines, files and gaps
    verdicts: Verdicts | None  # nothing if no day had to be matched
    healed: Sequence[str]  # the ids of findings
    first_day: date  # it also answers for the bookings before it


def match(matcher: Matcher, duck: Duck, plan: Plan, known: KnownFindings) -> Callable[[], Matched]:
    """The engine may put its work off until the result is called for."""
    catalog = matcher.archive.catalog
    lines = _lines(matcher, duck, plan, known)
    unseen = [*lines.findings, *(gap.as_finding(catalog.interface_id) for gap in catalog.gaps.values())]
    healed = healed_unseen(known.unseen, unseen, plan, catalog)
    if not plan.to_match:
        return lambda: Matched(unseen, None, healed, plan.start)
    # After days that were never judged, the first day must know the newest booking before it.
    first = min(plan.to_match)
    start = plan.start if first - ONE_DAY in plan.stored.days else first
    event_sets = catalog.counted()
    narrow = start not in plan.to_match and _are_few(plan.to_match, event_sets)
    premises = _premises(matcher, plan, lines, known.about_keys)
    asked = matcher.verdicts(plan.to_match, event_sets, plan.criteria, premises, narrow, plan.review)

    def matched() -> Matched:
        verdicts = asked()
        return Matched(unseen, verdicts, [*healed, *healed_keys(verdicts.no_longer_found, plan, catalog)], start)

    return matched


def _premises(matcher: Matcher, plan: Plan, lines: BadLines, standing: pa.Table) -> Premises:
    if plan.source_failed:  # the findings stand still
        kinds = standing.group_by("key").aggregate([("kind", "min")])
        return Premises(given_verdicts=pa.table([kinds["key"], kinds["kind_min"]], GIVEN_VERDICTS))
    interface = matcher.interface
    return Premises(
        given_verdicts=pa.table([lines.keys, pa.repeat(PENDING, len(lines.keys))], GIVEN_VERDICTS),
        unseen_times=unseen_times(plan.open_gaps, matcher.config.work_time(interface), interface.grace),
        standing_findings=standing,
    )


def _lines(matcher: Matcher, duck: Duck, plan: Plan, known: KnownFindings) -> BadLines:
    archive, zone = matcher.archive, matcher.config.zone
    lines = bad_lines(matcher, duck, plan.start, known.unseen)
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
