"""The stage after flows: explains an interface's recent findings, and stores their incidents."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.incidents.evidence import Evidence
from recon.incidents.explain import explanations, with_ids
from recon.incidents.records import Population
from recon.ledger import days, incidents, interfaces
from recon.match.matcher import Matcher
from recon.match.plan import Plan
from recon.model.clock import ONE_DAY, day_of
from recon.model.keys import AND, USED_ON, stable_id
from recon.model.run import InterfaceState
from recon.model.vocabulary import Kind
from recon.support.text import first_line

_BASELINE = 7 * ONE_DAY  # of healthy records before the first finding
_LONGEST_REACH = 60 * ONE_DAY  # before the recent days, or a lasting fault would cost more every night


def explain(ledger: sa.Connection, matcher: Matcher, plan: Plan, run: int, stuck_before: int | None) -> str | None:
    """Returns why it failed, if it did. Then the findings stay where they are, and the next run tries again."""
    state = interfaces.state_of(ledger, matcher.interface.id)
    assert state, "`store` has saved it"
    tallies = incidents.finding_days(ledger, state.id)
    basis = _basis(ledger, state, plan, tallies)
    if plan.source_failed or basis == state.explained_basis:
        return None
    recent = day_of(matcher.clock - matcher.config.lookback, matcher.config.zone)
    new_days = [each.day for each in tallies if each.newest_run == run or state.explained_basis is None]
    since = _with_whole_incidents(min([recent, *new_days]), tallies, incidents.ongoing_ids(ledger, state.id))
    findings = _with_keys(incidents.findings_since(ledger, state.id, since), matcher)
    first: date = pc.min(findings["first_day"]).as_py() or since
    first_day = min(first, max(first - _BASELINE, plan.start))
    settled = incidents.settled_findings(ledger, state.id, first_day, since) if len(findings) else findings
    sizes = incidents.sizes(ledger, state.id)
    try:
        at_fault = _at_fault(matcher, [findings, settled])
        population = Population(matcher, first_day, at_fault, plan.parameters.missing_before, stuck_before)
        zone, redact = matcher.config.zone, matcher.interface.redact
        found = explanations(Evidence(unexplained=findings, population=population, zone=zone, redact=redact))
        explained = with_ids(state.id, found, findings, sizes)
    except Exception as error:  # the findings and their alerts matter more than their cause
        return first_line(error)
    incidents.save(ledger, state.id, explained.incidents, explained.moves)
    interfaces.save(ledger, replace(state, explained_basis=basis))
    return None


def _with_whole_incidents(since: date, tallies: Sequence[incidents.FindingDay], ongoing: Collection[str]) -> date:
    """The first day to explain. A summary of the newer part of an incident would misstate its size and its start."""
    earliest = since - _LONGEST_REACH
    in_reach = [each for each in tallies if each.incident and each.day >= earliest]
    while True:
        touched = {*ongoing, *(each.incident for each in in_reach if each.day >= since)}
        first = min((each.day for each in in_reach if each.incident in touched), default=since)
        if first >= since:
            return since
        since = first


def _basis(ledger: sa.Connection, state: InterfaceState, plan: Plan, tallies: list[incidents.FindingDay]) -> str:
    """Changes whenever the incidents could. So a rerun leaves them alone."""
    if not tallies:
        return ""
    rows = days.rows_of(ledger, state.id)
    figures = [(row.day, row.figures) for row in rows if row.sent or row.booked]
    judged_before = min(plan.parameters.missing_before, (state.last_sent or 0) + 1)
    counts: Counter[tuple[Kind, date]] = Counter()
    for each in tallies:
        counts[each.kind, each.day] += each.findings
    newest_run = max(each.newest_run or 0 for each in tallies)
    return stable_id(plan.settings_hash, judged_before, sorted(counts.items()), newest_run, figures)


def _with_keys(findings: pa.Table, matcher: Matcher) -> pa.Table:
    """A group goes by its first member."""
    first = pc.list_element(pc.split_pattern(findings["key"], AND, max_splits=1), 0)
    findings = findings.append_column("record", _as_records(first, matcher))
    return findings.append_column("logged_key", _logged(first)).sort_by("id")


def _as_records(members: pa.ChunkedArray, matcher: Matcher) -> pa.ChunkedArray:
    """Each use of a reused key is a record of its own."""
    return members if matcher.has_uses else _logged(members)


def _logged(members: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.list_element(pc.split_pattern(members, USED_ON, max_splits=1), 0)


def _at_fault(matcher: Matcher, findings: Sequence[pa.Table]) -> pa.Table:
    """With every member of a group. A record that was mended is not healthy: it would make the rest look special."""
    every = pa.concat_tables(each.select(["key", "kind", "first_day"]) for each in findings)
    members = pc.split_pattern(every["key"], AND)
    at_fault = every.drop_columns("key").take(pc.list_parent_indices(members))
    return at_fault.add_column(0, "key", _as_records(pc.list_flatten(members), matcher))
