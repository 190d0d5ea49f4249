"""A key's attempts and bookings, from the archive."""

from collections.abc import Collection
from datetime import date
from itertools import count

from recon.config.settings import Interface
from recon.judge.setup import matcher_for
from recon.match.engine import DuckEngine
from recon.model.clock import FOREVER
from recon.model.vocabulary import Row
from recon.support.safe_text import redacted
from recon.workspace import Workspace

_RESEND = "recon resend"


def events_of(
    workspace: Workspace,
    interface: Interface,
    keys: Collection[str],
    clock: int = FOREVER,
    days: tuple[date, date] = (date.min, date.max),
) -> list[Row]:
    store, _ = workspace.store(interface.id, count())
    store.require_whole()
    matcher = matcher_for(workspace, DuckEngine(workspace.duck), interface, store, clock)
    events = matcher.events_of(keys, [portion for portion in store.catalog.live() if portion.touches(*days)])
    for event in events:
        file = store.catalog.files.get(event["file_id"])
        event["file"], event["line"] = (file.name, event["line"]) if file else (_RESEND, None)
        event |= {name: redacted(event[name], interface.redact) for name in ("error", "payload")}
    return events
