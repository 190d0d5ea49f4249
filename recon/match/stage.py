"""Carries out a plan, and returns what it finds. It writes nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from recon.archive.catalog import EventSet, day_span
from recon.match.bad_lines import BadLines, bad_lines, lost_files
from recon.match.engine import Engine
from recon.match.healing import healed_keys, healed_source_findings
from recon.match.matcher import Matcher
from recon.match.plan import Plan
from recon.match.verdicts import GAP_TIMES, GIVEN_VERDICTS, MatchInputs, Question, Verdicts, judge
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between
from recon.model.finding import Finding, Gap
from recon.model.vocabulary import PENDING, Side


@dataclass(frozen=True)
class ExistingFindings:
    """The open and the closed ones."""

    of_sources: Sequence[Finding]  # about lines, files and gaps
    of_keys: pa.Table  # ledger.results.EXISTING_FINDINGS


@dataclass(frozen=True)
class Matched:
    source_findings: Sequence[Finding]  # about lines, files and gaps
    verdicts: Verdicts | None  # nothing if no day had to be matched
    healed: Sequence[str]  # the ids of findings
    first_day: date  # it also answers for the bookings before it


def match(matcher: Matcher, engine: Engine | None, plan: Plan, existing: ExistingFindings) -> Matched:
    catalog = matcher.archive.catalog
    lines = _lines(matcher, plan, existing.of_sources)
    of_sources = [*lines.findings, *(gap.as_finding(catalog.interface_id) for gap in catalog.gaps.values())]
    healed = healed_source_findings(existing.of_sources, of_sources, plan, catalog)
    if not plan.to_match:
        return Matched(of_sources, None, healed, plan.start)
    # After days that were never judged, the first day must know the newest booking before it.
    first = min(plan.to_match)
    start = plan.start if first - ONE_DAY in plan.stored.days else first
    question = Question(
        days=plan.to_match,
        parameters=plan.parameters,
        inputs=_inputs(matcher, plan, lines, existing.of_keys),
        narrow=start not in plan.to_match and _are_few(plan.to_match, matcher.event_sets),
        engine=engine,
    )
    verdicts = judge(matcher, question)
    return Matched(of_sources, verdicts, [*healed, *healed_keys(verdicts.no_longer_found, plan, catalog)], start)


def _inputs(matcher: Matcher, plan: Plan, lines: BadLines, existing: pa.Table) -> MatchInputs:
    if plan.source_failed:  # the findings stand still
        kinds = existing.group_by("key").aggregate([("kind", "min")])
        return MatchInputs(given_verdicts=pa.table([kinds["key"], kinds["kind_min"]], GIVEN_VERDICTS))
    return MatchInputs(
        given_verdicts=pa.table([lines.keys, pa.repeat(PENDING, len(lines.keys))], GIVEN_VERDICTS),
        gap_times=_gap_times(matcher, plan.open_gaps),
        existing_findings=existing,
    )


def _gap_times(matcher: Matcher, gaps: Sequence[Gap]) -> pa.Table:
    """Whose other half may lie in a gap? Besides the gap's own days, that reaches as far as `grace` does."""
    interface = matcher.interface
    work, grace = matcher.config.work_time(interface), interface.grace
    first_day = (day_span(matcher.event_sets) or [date.max])[0]
    can_cancel = any(source.can_log("cancelled") for source in interface.sent)
    mended_from: dict[date, int] = {}
    attempts_until: dict[date, int] = {}
    for gap in sorted(gaps, key=lambda gap: gap.first_day):
        if gap.side is Side.BOOKED or can_cancel:
            since = work.before(day_start(gap.first_day, work.zone), grace)
            # A message of any earlier day may be due then. Earlier gaps have had their say on those.
            begins = max(mended_from) + ONE_DAY if mended_from else first_day
            mended_from |= dict.fromkeys(days_between(begins, gap.last_day), since)
        if gap.side is Side.SENT:
            until = work.after(day_end(gap.last_day, work.zone), grace)
            for day in days_between(gap.first_day, day_of(until, work.zone)):
                attempts_until[day] = max(until, attempts_until.get(day, 0))
    days = sorted(mended_from.keys() | attempts_until.keys())
    return pa.table([days, list(map(mended_from.get, days)), list(map(attempts_until.get, days))], GAP_TIMES)


def _lines(matcher: Matcher, plan: Plan, existing: Sequence[Finding]) -> BadLines:
    lines = bad_lines(matcher, plan.start, existing)
    found = [*lines.findings, *lost_files(matcher.archive.catalog, matcher.config.zone, plan.start)]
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
