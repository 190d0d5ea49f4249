"""An interface that is no longer configured keeps its months."""

from datetime import date

from recon.config.settings import Interface
from recon.config.source import Source
from recon.ledger import catalog, days, interfaces, search
from recon.model.run import Filter, InterfaceState
from recon.model.vocabulary import FindingState, Side
from recon.workspace import Workspace


def removed_interfaces(workspace: Workspace, first_day: date, last_day: date) -> list[Interface]:
    """Those that were judged in these days, or left something open before them."""
    ledger, left_open = workspace.ledger, Filter(last_day=last_day, state=FindingState.OPEN, limit=1)
    return [
        _stand_in(workspace, state)
        for state in interfaces.unconfigured_states(ledger, workspace.config)
        if days.rows_of(ledger, state.id, first_day, last_day) or any(search.oldest_first(ledger, state.id, left_open))
    ]


def _stand_in(workspace: Workspace, state: InterfaceState) -> Interface:
    """Its settings are gone. These are the defaults, with what the ledger still tells."""
    rows = days.rows_of(workspace.ledger, state.id)
    files = catalog.load(workspace.ledger, state.id).files.values()

    def sources(side: Side) -> tuple[Source, ...]:
        value = "value" if any(getattr(row, f"{side}_value") is not None for row in rows) else None
        names = sorted({file.source for file in files if file.side is side}) or [""]
        return tuple(
            Source.model_construct(name=name or None, key=("key",), time=("time",), value=value) for name in names
        )

    interface = Interface.model_construct(
        name=state.name,
        direction=state.direction,
        sent=sources(Side.SENT),
        booked=sources(Side.BOOKED),
        start=rows[0].day if rows else None,
    )
    interface.continue_history(state.id)
    return interface
