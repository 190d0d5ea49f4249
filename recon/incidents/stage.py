"""The stage after flows: explains an interface's recent findings, and stores their incidents."""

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

_BASELINE = 7 * ONE_DAY  # of healthy records before the first finding


def explain(ledger: sa.Connection, matcher: Matcher, plan: Plan, run: int) -> None:
    """Older findings keep their incidents, unless this run has found more on their days."""
    state = interfaces.state_of(ledger, matcher.interface.id)
    assert state, "`store` has saved it"
    tallies = incidents.finding_days(ledger, state.id)
    basis = _basis(ledger, state, plan, tallies)
    if plan.source_failed or basis == state.explained_basis:
        return
    recent = day_of(matcher.clock - matcher.config.lookback, matcher.config.zone)
    new_days = [each.day for each in tallies if each.newest_run == run or state.explained_basis is None]
    findings = _with_logged_keys(incidents.findings_since(ledger, state.id, min([recent, *new_days])))
    found = explanations(_evidence(matcher, plan, findings)) if len(findings) else []
    explained = with_ids(state.id, found, findings, incidents.sizes(ledger, state.id))
    incidents.save(ledger, state.id, explained.incidents, explained.moves)
    interfaces.save(ledger, replace(state, explained_basis=basis))


def _basis(ledger: sa.Connection, state: InterfaceState, plan: Plan, tallies: list[incidents.FindingDay]) -> str:
    """Changes whenever the incidents could. So a rerun leaves them alone."""
    if not tallies:
        return ""
    rows = days.rows_of(ledger, state.id)
    figures = [(row.day, row.figures) for row in rows if row.sent or row.booked]
    judged_before = min(plan.parameters.missing_before, (state.last_sent or 0) + 1)
    return stable_id(plan.settings_hash, judged_before, tallies, figures)


def _with_logged_keys(findings: pa.Table) -> pa.Table:
    """A group goes by its first member."""
    keys = pc.list_element(pc.split_pattern(findings["key"], AND, max_splits=1), 0)
    keys = pc.list_element(pc.split_pattern(keys, USED_ON, max_splits=1), 0)
    return findings.append_column("logged_key", keys).sort_by("id")


def _evidence(matcher: Matcher, plan: Plan, findings: pa.Table) -> Evidence:
    first: date = pc.min(findings["first_day"]).as_py()
    at_fault = pa.table({"key": findings["logged_key"], "kind": findings["kind"], "first_day": findings["first_day"]})
    first_day = min(first, max(first - _BASELINE, plan.start))
    population = Population(matcher, first_day, at_fault, plan.parameters.missing_before)
    return Evidence(
        unexplained=findings, population=population, zone=matcher.config.zone, redact=matcher.interface.redact
    )
