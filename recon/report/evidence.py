"""A key's attempts and bookings, from the archive."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

from recon.config.settings import Interface
from recon.match import lookups
from recon.match.answers import has_answers
from recon.model.clock import FOREVER
from recon.model.event import Event
from recon.support.safe_text import redacted
from recon.workspace import Workspace


def events_of(
    workspace: Workspace,
    interface: Interface,
    keys: Collection[str],
    clock: int = FOREVER,
    days: Collection[date] | None = None,
) -> Iterator[Event]:
    """With those of their groups. In order of time, and redacted. `days` are those on which they lie, if known."""
    archive = workspace.archive(interface.id)
    archive.require_whole()
    matcher = workspace.matcher(interface, archive, clock)
    # Where a use begins depends on all before it, and an answer may have come on another day.
    if matcher.rules.reuse or has_answers(archive.catalog.counted()):
        days = None
    for event in lookups.events_of(matcher, keys, days):
        error, payload = redacted(event.error, interface.redact), redacted(event.payload, interface.redact)
        fields = {name: redacted(cell, interface.redact) or "" for name, cell in event.fields.items()}
        yield replace(event, error=error, payload=payload, fields=fields)
