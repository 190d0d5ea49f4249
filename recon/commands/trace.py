"""`recon trace`: one key's attempts and bookings."""

from collections.abc import Iterator

import sqlalchemy as sa

from recon.judge.evidence import events_of
from recon.ledger.tables import interfaces
from recon.model.clock import rfc3339
from recon.model.keys import shown_key
from recon.model.selection import Filter
from recon.model.values import decimal_text
from recon.model.vocabulary import Row
from recon.read.parse.keys import spellings
from recon.report.listings import Listings
from recon.workspace import Workspace

FIELDS = (
    *("interface", "direction", "key", "side", "time", "status", "outcome", "value", "currency", "type", "document"),
    *("file", "line", "error", "payload"),
)


def trace(workspace: Workspace, key: str, name: str | None) -> Iterator[Row]:
    for interface in workspace.config.named(name):
        for event in events_of(workspace, interface, spellings(key, interface)):
            event |= {"interface": interface.name, "direction": interface.direction, "key": shown_key(event["key"])}
            event |= {"time": rfc3339(event["instant"], workspace.config.zone), "value": decimal_text(event["value"])}
            yield {field: event[field] for field in FIELDS}


def verdicts(workspace: Workspace, events: list[Row], key: str, name: str | None) -> Iterator[str]:
    listings = Listings(workspace.config, workspace.ledger)
    if not events:
        own = interfaces.c.id.in_(listings.chosen(Filter(name)))
        pruned = workspace.ledger.scalar(sa.select(sa.func.max(interfaces.c.pruned_before)).where(own))
        yield "The archive has no event with this key." + (f" Events before {pruned} are pruned." if pruned else "")
    for finding in listings.findings(Filter(name, key=key)):
        line = f" ({finding['file']}:{finding['line']}: {finding['reason']})" if finding["reason"] else ""
        yield "{interface} {direction}: {kind}{}, {state}, id {id}".format(line, **finding)
    for message in listings.queue(Filter(name, key=key)):
        yield f"{message['interface']} {message['direction']}: {message['action']}. {message['advice']}"
