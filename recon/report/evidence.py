"""A key's attempts and bookings, from the archive."""

from collections.abc import Collection, Iterator
from datetime import date
from itertools import count

from recon.archive.schema import WHOLE_DAY
from recon.config.settings import Interface
from recon.judge.setup import matcher_for
from recon.match.engine import DuckEngine
from recon.model.clock import FOREVER
from recon.model.event import Event
from recon.model.vocabulary import Outcome, Side
from recon.support.safe_text import redacted
from recon.workspace import Workspace

_RESEND = "recon resend"  # in place of a file, for recon's own attempts


def events_of(
    workspace: Workspace,
    interface: Interface,
    keys: Collection[str],
    clock: int = FOREVER,
    days: tuple[date, date] = (date.min, date.max),
) -> Iterator[Event]:
    """In order of time, and redacted."""
    store, _ = workspace.store(interface.id, count())
    store.require_whole()
    matcher = matcher_for(workspace, DuckEngine(workspace.duck), interface, store, clock)
    for row in matcher.events_of(keys, [portion for portion in store.catalog.live() if portion.touches(*days)]):
        file = store.catalog.files.get(row["file_id"])
        yield Event(
            key=row["key"],
            side=Side(row["side"]),
            instant=row["instant"],
            day=row["day"],
            date_alone=row["vagueness"] == WHOLE_DAY,
            status=row["status"],
            code=row["code"],
            outcome=Outcome(row["outcome"]),
            value=row["value"],
            currency=row["currency"],
            type=row["type"],
            document=row["document"],
            error=redacted(row["error"], interface.redact),
            payload=redacted(row["payload"], interface.redact),
            file=file.name if file else _RESEND,
            line=row["line"] if file else None,
        )
