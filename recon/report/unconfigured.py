"""Interfaces that have left recon.toml while findings were open."""

import json
from dataclasses import dataclass

from sqlalchemy import Connection

from recon.config.settings import Config
from recon.ledger import interfaces
from recon.ledger.tallies import tallies
from recon.model.selection import Filter
from recon.model.tally import KindTally


@dataclass(frozen=True)
class Unconfigured:
    id: str
    name: str
    direction: str
    tallies: list[KindTally]  # of its open findings

    @property
    def label(self) -> str:
        return f"{self.name} {self.direction}"


def unconfigured_interfaces(ledger: Connection, config: Config, wanted: Filter) -> list[Unconfigured]:
    """Those with a finding that is `wanted`."""
    found = [
        Unconfigured(state.id, state.name, state.direction, tallies(ledger, state.id, wanted))
        for state in interfaces.unconfigured_states(ledger, config)
        if wanted.interface in (None, state.name)
    ]
    return sorted((each for each in found if each.tallies), key=lambda each: each.label)


def formerly_setting(name: str, direction: str) -> str:
    """The line of recon.toml that claims this history."""
    name, direction = (json.dumps(each, ensure_ascii=False) for each in (name, direction))
    return f"formerly = {{ name = {name}, direction = {direction} }}"
