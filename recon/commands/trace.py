"""`recon trace`: one key's attempts and bookings."""

from collections.abc import Iterator

from recon.ledger import interfaces
from recon.model.listed import Listed
from recon.model.selection import Filter
from recon.read.parse.keys import spellings
from recon.report.evidence import events_of
from recon.report.listed_rows import InterfaceRows, Times
from recon.report.listings import Listings
from recon.workspace import Workspace

FIELDS = (
    *("interface", "direction", "key", "side", "time", "status", "outcome", "value", "currency", "type", "document"),
    *("file", "line", "error", "payload", "other_keys", "fields"),
)


def trace(workspace: Workspace, key: str, name: str | None) -> Iterator[Listed]:
    for interface in workspace.config.named(name):
        rows = InterfaceRows(interface.name, interface.direction, interface.redact, Times(workspace.config.zone))
        yield from map(rows.event, events_of(workspace, interface, spellings(key, interface)))


def verdicts(workspace: Workspace, events: list[Listed], key: str, name: str | None) -> Iterator[str]:
    """What the listings say about the key."""
    listings = Listings(workspace.config, workspace.ledger)
    wanted = Filter(name, key=key)
    if not events:
        yield _no_events(workspace, listings.chosen(wanted))
    for finding in listings.findings(wanted):
        line = f" ({finding['file']}:{finding['line']}: {finding['reason']})" if finding["reason"] else ""
        yield "{interface} {direction}: {kind}{}, {state}, id {id}".format(line, **finding)
    for message in listings.queue(wanted):
        yield "{interface} {direction}: {action}. {advice}".format(**message)


def _no_events(workspace: Workspace, interface_ids: list[str]) -> str:
    states = [state for state in interfaces.all_states(workspace.ledger) if state.id in interface_ids]
    pruned = max((state.pruned_before for state in states if state.pruned_before), default=None)
    return "The archive has no event with this key." + (f" Events before {pruned} are pruned." if pruned else "")
