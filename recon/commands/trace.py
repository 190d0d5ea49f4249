"""`recon trace`: the attempts and bookings of a key or a document, through its flow."""

from collections.abc import Iterator
from datetime import date

from recon.archive.archive import Archive
from recon.config.settings import Interface
from recon.flows.keys import EACH_KEY, followed, neighbours, paired_handovers
from recon.ledger import interfaces
from recon.model.event import Event
from recon.model.keys import BAR_IN_PART
from recon.model.listed import Listed
from recon.model.run import Filter
from recon.report.evidence import events_of
from recon.report.listings import InterfaceRows, Listings, Times
from recon.sources.cells.keys import spellings
from recon.support.duck import Duck
from recon.workspace import Workspace

MOST_SIMILAR = 20


def trace(workspace: Workspace, key: str, name: str | None) -> Iterator[Listed]:
    times = Times(workspace.config.zone)
    rows = {
        each.id: InterfaceRows(each.name, each.direction, each.redact, times) for each in workspace.config.interface
    }
    return (rows[interface.id].event(event) for interface, event in events(workspace, key, name))


def events(workspace: Workspace, key: str, name: str | None) -> Iterator[tuple[Interface, Event]]:
    keys = _keys(workspace, key, name)
    for interface in workspace.config.named(name):
        yield from ((interface, event) for event in events_of(workspace, interface, keys[interface.id]))


def _keys(workspace: Workspace, text: str, name: str | None) -> dict[str, set[str]]:
    """By the id of the interface: what the text names there, and what that has come from and become."""
    config, duck = workspace.config, workspace.duck
    searched = [*config.named(name), *(step for flow in config.flow for step in config.steps(flow))]
    archives = {each.id: workspace.archive(each.id) for each in searched}
    named = {each.id: _named(duck, archives[each.id], spellings(text, each), text) for each in searched}
    if " + " in text and not any(named.values()):  # a group, as it is shown
        for each in searched:
            members = {key for part in text.split(" + ") for key in spellings(part, each)}
            named[each.id] = _named(duck, archives[each.id], members, text)
    paired = {each.id: paired_handovers(workspace, each, archives[each.id]) for each, _ in neighbours(config)}
    before, after = (followed(config, duck, archives, named, paired, forward=forward) for forward in (False, True))
    return {each.id: before[each.id] | after[each.id] | spellings(text, each) for each in searched}


def _named(duck: Duck, archive: Archive, keys: set[str], document: str) -> set[str]:
    """Those of the keys that are logged. Without any, the keys of the document."""
    archive.require_whole()
    keyed = archive.select(archive.catalog.counted()).where("key is not null").sql
    as_key = f"select distinct named from (select {EACH_KEY} as named from {keyed}) where named in $keys"
    as_document = f"select distinct {EACH_KEY} from {keyed} where document = $document"
    rows = duck.run(as_key, {"keys": list(keys)}) or duck.run(as_document, {"document": document.strip()})
    return {key for (key,) in rows}


def keys_containing(workspace: Workspace, text: str, name: str | None) -> list[str]:
    """As people see them, the shortest first. One more than `MOST_SIMILAR` tells that there are others."""
    found: set[str] = set()
    for interface in workspace.config.named(name):
        archive = workspace.archive(interface.id)
        keyed = archive.select(archive.catalog.counted()).where("key is not null").sql
        shown = f"select distinct replace(named, $bar, '|') as shown from (select {EACH_KEY} as named from {keyed})"
        query = f"from ({shown}) where contains(lower(shown), lower($text)) order by length(shown), shown limit $most"
        rows = workspace.duck.run(query, {"bar": BAR_IN_PART, "text": text, "most": MOST_SIMILAR + 1})
        found.update(key for (key,) in rows)
    return sorted(found, key=lambda key: (len(key), key))[: MOST_SIMILAR + 1]


def verdicts(workspace: Workspace, traced: list[Listed], key: str, name: str | None) -> Iterator[str]:
    """What the listings say about the key, and about the keys that it has led to."""
    listings = Listings(workspace.config, workspace.ledger)
    if not traced:
        yield _no_events(workspace, listings.chosen(Filter(name)))
        if similar := keys_containing(workspace, key, name):
            yield f"It is part of: {', '.join(similar[:MOST_SIMILAR])}{', …' if similar[MOST_SIMILAR:] else ''}"
    reached = (Filter(event["interface"], event["direction"], key=event["key"]) for event in traced)
    filters = dict.fromkeys([Filter(name, key=key), *reached])
    for finding in {each["id"]: each for wanted in filters for each in listings.findings(wanted)}.values():
        line = f" ({finding['file']}:{finding['line']}: {finding['reason']})" if finding["reason"] else ""
        yield "{interface} {direction}: {kind}{}, {state}, id {id}".format(line, **finding)
    for message in {each["id"]: each for wanted in filters for each in listings.queue(wanted)}.values():
        yield "{interface} {direction}: {action}. {advice}".format(**message)


def pruned_before(workspace: Workspace, interface_ids: list[str]) -> date | None:
    states = [state for state in interfaces.all_states(workspace.ledger) if state.id in interface_ids]
    return max((state.pruned_before for state in states if state.pruned_before), default=None)


def _no_events(workspace: Workspace, interface_ids: list[str]) -> str:
    pruned = pruned_before(workspace, interface_ids)
    return "No log that was read has this key." + (f" Records before {pruned} are pruned." if pruned else "")
