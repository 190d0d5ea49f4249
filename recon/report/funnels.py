"""At which step of a flow do records stop?"""

from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import flows
from recon.ledger.tallies import tallies
from recon.model.selection import Filter
from recon.model.vocabulary import FindingState, Kind


@dataclass(frozen=True, kw_only=True)
class FunnelStep:
    interface: Interface
    sent: int
    booked: int
    not_sent: int  # though the step before has booked them
    not_booked: int
    open_stuck: int  # findings of any day in scope


@dataclass(frozen=True)
class Funnel:
    name: str
    first_day: date  # with `last_day`: when its records entered the flow
    last_day: date
    steps: list[FunnelStep]

    @property
    def widest(self) -> int:
        return max(max(step.sent, step.booked) for step in self.steps)


def funnels(ledger: sa.Connection, config: Config, scope: Filter, first: date, last: date) -> list[Funnel]:
    stuck = Filter(first_day=scope.first_day, last_day=scope.last_day, state=FindingState.OPEN, kind=Kind.STUCK)
    found = []
    for flow in config.flow:
        rows = [row for row in flows.days_of(ledger, config.flow_id(flow), first, last) if row.sent]
        steps: list[FunnelStep] = []
        for number, interface in enumerate(config.steps(flow)):
            sent, booked = sum(row.sent[number] for row in rows), sum(row.booked[number] for row in rows)
            step = FunnelStep(
                interface=interface,
                sent=sent,
                booked=booked,
                not_sent=max(0, steps[-1].booked - sent) if steps else 0,
                not_booked=max(0, sent - booked),
                open_stuck=sum(each.findings for each in tallies(ledger, interface.id, stuck)),
            )
            steps.append(step)
        if any(scope.interface in (None, step.interface.name) for step in steps):
            found.append(Funnel(flow.name, first, last, steps))
    return found
