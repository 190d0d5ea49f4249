"""`recon trace`: one key's attempts and bookings."""

from collections.abc import Iterator

import pyarrow as pa

from recon.clock import rfc3339
from recon.config.settings import Interface
from recon.judge.evidence import events_of
from recon.listings import Filter, Listings
from recon.model import BAR_IN_PART, Row, decimal_text, shown_key
from recon.normalise.keys import parse_keys
from recon.workspace import Workspace

FIELDS = (
    *("interface", "direction", "key", "side", "time", "status", "outcome", "value", "currency", "type", "document"),
    *("file", "line", "error", "payload"),
)
_MOST_BARS = 6


def trace(workspace: Workspace, key: str, name: str | None) -> Iterator[Row]:
    for interface in workspace.config.named(name):
        for event in events_of(workspace, interface, _spellings(key, interface)):
            event |= {"interface": interface.name, "direction": interface.direction, "key": shown_key(event["key"])}
            event |= {"time": rfc3339(event["instant"], workspace.config.zone), "value": decimal_text(event["value"])}
            yield {field: event[field] for field in FIELDS}


def verdicts(workspace: Workspace, events: list[Row], key: str, name: str | None) -> Iterator[str]:
    listings = Listings(workspace.config, workspace.ledger)
    for stored in sorted({key, *(event["key"] for event in events)}):
        for finding in listings.findings(Filter(name, key=stored)):
            line = f" ({finding['file']}:{finding['line']}: {finding['reason']})" if finding["reason"] else ""
            yield "{interface} {direction}: {kind}{}, {state}, id {id}".format(line, **finding)
        for message in listings.queue(Filter(name, key=stored)):
            yield f"{message['interface']} {message['direction']}: {message['action']}. {message['advice']}"


def _spellings(key: str, interface: Interface) -> set[str]:
    """The key as recon shows it, and as any source's key rules would read it."""
    first, *rest = key.split("|", _MOST_BARS)
    spellings = {first}
    for part in rest:
        spellings = {start + bar + part for start in spellings for bar in ("|", BAR_IN_PART)}
    for _, source in interface.all_sources():
        parts = key.split("|") if len(source.key) > 1 else [key]
        for rules in (source, source.model_copy(update={"key_pattern": None})):
            spellings.add(parse_keys([pa.array([part]) for part in parts], rules)[0].as_py() or key)
    return spellings
