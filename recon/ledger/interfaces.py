"""How far each interface has been judged, and which stored history is whose."""

from itertools import count

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger.records import all_records, as_stored, first_record
from recon.ledger.rows import OWNER, upsert
from recon.ledger.tables import interfaces
from recon.model.ids import stable_id
from recon.model.run import InterfaceState

_BY_ID = sa.select(interfaces).where(interfaces.c.id == OWNER)
_IDS = sa.select(interfaces.c.id)


def state_of(connection: sa.Connection, interface_id: str) -> InterfaceState | None:
    """Nothing before its first run."""
    return next(iter(all_records(connection, InterfaceState, _BY_ID, owner=interface_id)), None)


def all_states(connection: sa.Connection) -> list[InterfaceState]:
    """Also of those that are no longer configured."""
    return all_records(connection, InterfaceState, sa.select(interfaces))


def unconfigured_states(connection: sa.Connection, config: Config) -> list[InterfaceState]:
    others = set(connection.scalars(_IDS)) - {each.id for each in config.interface}
    return [each for each in all_states(connection) if each.id in others] if others else []


def save(connection: sa.Connection, state: InterfaceState) -> None:
    upsert(connection, interfaces, [as_stored(state)])


def attach_histories(connection: sa.Connection, config: Config) -> None:
    """Gives each interface the id of the history that is stored under its name, or else of the one that it claims.

    A run stores a claimed history under the new name, so `formerly` is not needed afterwards.
    """
    states = all_states(connection)
    by_name, taken = {(each.name, each.direction): each.id for each in states}, {each.id for each in states}
    for interface in config.interface:
        claimed = claimed_history(connection, interface)
        stored = by_name.get((interface.name, interface.direction)) or (claimed and claimed.id)
        interface.continue_history(stored or _unused_id(interface, taken))


def claimed_history(connection: sa.Connection, interface: Interface) -> InterfaceState | None:
    """The one that is still stored under the name in `formerly`."""
    if interface.formerly is None:
        return None
    named = interfaces.c.name == interface.formerly.name, interfaces.c.direction == interface.formerly.direction
    return first_record(connection, InterfaceState, sa.select(interfaces).where(*named))


def _unused_id(interface: Interface, taken: set[str]) -> str:
    """A history that was renamed has taken the id of its first name along."""
    if (usual := stable_id(interface.name, interface.direction)) not in taken:
        return usual
    return next(other for number in count() if (other := stable_id(usual, number)) not in taken)
