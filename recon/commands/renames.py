"""Before a run reads, renamed interfaces and sources take over their histories."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from recon.archive.archive import Archive
from recon.archive.catalog import Ids, Presence
from recon.config.settings import Interface
from recon.ledger import catalog, days, interfaces
from recon.model.clock import whole_seconds
from recon.model.run import InterfaceState, SourceStatus
from recon.model.vocabulary import Side
from recon.read.pruned import EVENT_HASH, UNIT
from recon.workspace import Workspace


def renamed_archive(workspace: Workspace, interface: Interface, ids: Ids, clock: int, dry: bool) -> Archive:
    """The interface's events, under today's names. If it has run under two, `interface.id` becomes the older's."""
    ledger = workspace.ledger
    archive = _under_present_names(workspace, interface, workspace.archive(interface.id, ids, dry))
    old, new = interfaces.claimed_history(ledger, interface), interfaces.state_of(ledger, interface.id)
    if old is None or new is None or old.id == new.id:
        return archive
    former = _under_present_names(workspace, interface, workspace.archive(old.id, ids, dry))
    _leave_out_pruned(workspace, archive, former, old)
    _leave_out_pruned(workspace, former, archive, new)
    same_files = former.catalog.take_in(archive.catalog)
    interfaces.merge_histories(ledger, old, new, same_files, whole_seconds(clock))
    catalog.save(ledger, former.catalog)
    interface.continue_history(old.id)
    return former


def _under_present_names(workspace: Workspace, interface: Interface, archive: Archive) -> Archive:
    own = archive.catalog
    statuses = catalog.source_statuses(workspace.ledger, own.interface_id)
    for side, former, name in list(_renamed_sources(interface, statuses)):
        entries = [*own.files.values(), *own.failed_files.values()]
        if not any((each.side, each.source) == (side, former) for each in entries):
            continue
        read_meanwhile = {file.id for file in own.files.values() if (file.side, file.source) == (side, name)}
        own.rename_source(side, former, name)
        interfaces.join_files(workspace.ledger, own.join_files(read_meanwhile))
        days.mark_all_stale(workspace.ledger, own.interface_id)
        if any((each.side, each.name) == (side, former) for each in statuses):
            others = [each for each in statuses if each.side is not side or each.name not in (former, name)]
            statuses = others + [
                replace(each, name=name) for each in statuses if (each.side, each.name) == (side, former)
            ]
            catalog.replace_statuses(workspace.ledger, own.interface_id, statuses)
    return archive


def _renamed_sources(interface: Interface, statuses: list[SourceStatus]) -> Iterator[tuple[Side, str, str]]:
    """Each with its former name and its present one."""
    for side, source in interface.all_sources():
        name, last_names = source.name or "", [each.name for each in statuses if each.side is side]
        if len(last_names) == len(interface.sources(side)) == 1 and last_names != [name]:
            yield side, last_names[0], name
        if source.formerly is not None:
            yield side, source.formerly, name


def _leave_out_pruned(workspace: Workspace, archive: Archive, other: Archive, state: InterfaceState) -> None:
    """What `other`, whose state is given, has judged and pruned would count twice."""
    if state.pruned_before is None:
        return
    own, theirs = archive.catalog, other.catalog
    spared = f"select {UNIT} from {other.select(theirs.counted()).sql} where {UNIT} is not null"
    unhashed = f"day < '{state.unhashed_before or date.min}' and {UNIT} not in ({spared})"
    for side in Side:
        pruned = [
            each
            for file in theirs.files.values()
            if file.side is side
            for each in theirs.of_file(file, Presence.PRUNED)
        ]
        hashed = f"{EVENT_HASH} in (select line from {other.select(pruned).sql})"
        judged = f"coalesce(outcome <> 'unreadable' and {UNIT} is not null and ({hashed} or {unhashed}), false)"
        for each in own.counted(side):
            if each.touches(date.min, state.pruned_before) and not archive.fault(each.segment):
                staying = workspace.duck.batches(
                    f"from {archive.select([each]).sql} where not {judged} order by instant"
                )
                own.replace_events([each], archive.copy(each, each.presence, staying))
