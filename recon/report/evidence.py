"""A key's attempts and bookings, from the archive."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

from recon.config.settings import Interface
from recon.match import lookups
from recon.model.clock import FOREVER
from recon.model.event import Event
from recon.support.safe_text import redacted
from recon.workspace import Workspace


def events_of(
    workspace: Workspace,
    interface: Interface,
    keys: Collection[str],
    clock: int = FOREVER,
    days: tuple[date, date] = (date.min, date.max),
) -> Iterator[Event]:
    """With those of their groups. In order of time, and redacted."""
    archive = workspace.archive(interface.id)
    archive.require_whole()
    matcher = workspace.matcher(interface, archive, clock)
    if matcher.rules.reuse:
        days = date.min, date.max  # where a use begins depends on all before it
    # An answer may have come on another day.
    event_sets = [each for each in archive.catalog.counted() if each.touches(*days) or each.correlated_rows]
    for event in lookups.events_of(matcher, keys, event_sets):
        error, payload = redacted(event.error, interface.redact), redacted(event.payload, interface.redact)
        fields = {name: redacted(cell, interface.redact) or "" for name, cell in event.fields.items()}
        yield replace(event, error=error, payload=payload, fields=fields)
