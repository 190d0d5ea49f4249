"""Gives the findings of later steps their key at the first step: the lowest that leads to them now, in any flow."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.config.settings import Config, Flow
from recon.flows.journeys import Reconciled, follow
from recon.ledger import days
from recon.model.day import FlowDay
from recon.model.finding import Finding
from recon.model.keys import members_of


@dataclass(frozen=True)
class Followed:
    """What a run has done about one flow."""

    flow: Flow
    steps: Sequence[Reconciled]  # those that it has covered
    origins: pa.Table | None  # of the days that it has followed, if any
    reached: Collection[date]  # by the journeys of those days, now or before
    unfollowed: Sequence[FlowDay]


def store_origins(ledger: sa.Connection, config: Config, followed: Sequence[Followed]) -> None:
    places: dict[str, list[tuple[Followed, int]]] = {}
    for each in followed:
        for number, step in enumerate(config.steps(each.flow)[1:], 1):
            places.setdefault(step.id, []).append((each, number))
    for interface_id, own in places.items():
        found = days.key_findings(ledger, interface_id, {day for each, _ in own for day in each.reached})
        named = [pair for each, number in own for pair in _named(each.origins, number, found)]
        lowest = dict(sorted(named, reverse=True))
        # A stored origin that these days neither confirm nor undercut is outdated, or comes from another day.
        doubtful = [
            each for each in found if each.origin and not (each.id in lowest and lowest[each.id] <= each.origin)
        ]
        named += [pair for each, number in own for pair in _from_other_days(each, number, doubtful)]
        lowest = dict(sorted(named, reverse=True))
        days.set_origins(ledger, {each.id: lowest.get(each.id) for each in found if lowest.get(each.id) != each.origin})


def _named(origins: pa.Table | None, number: int, found: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    """The id of a finding with one of its origins."""
    if origins is None or not found:
        return
    members = [(each.id, member) for each in found for member in members_of(each.key or "")]
    asked = pc.is_in(origins["subject"], pa.array([member for _, member in members], pa.string()))
    of_subject = {row["subject"]: row["origin"] for row in origins.filter(asked).to_pylist() if row["step"] == number}
    yield from ((id_, of_subject[member]) for id_, member in members if member in of_subject)


def _from_other_days(followed: Followed, number: int, found: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    """An origin stays where it cannot be checked: its events may be pruned, or the run has left out a step."""
    if not found:
        return
    steps = followed.steps
    is_whole = len(steps) == len(followed.flow.steps)
    pruned_before = max((step.task.pruned_before or date.min for step in steps), default=date.min)
    for each in found:
        if each.origin and (not is_whole or each.pruned or each.first_day < pruned_before):
            yield each.id, each.origin
    first, last = min(each.first_day for each in found), max(each.last_day for each in found)
    others = {row.day for row in followed.unfollowed if row.first_day <= last and first <= row.last_day}
    if is_whole and others:
        yield from _named(follow(followed.flow, steps, others, [()] * len(steps)).origins, number, found)
