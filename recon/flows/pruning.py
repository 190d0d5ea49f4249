"""What `recon prune` must keep, so that no record looks stuck and an open finding can still be traced."""

from collections import defaultdict
from datetime import date

from recon.errors import ReconError
from recon.flows.keys import followed, neighbours, paired_handovers
from recon.ledger import days, interfaces
from recon.model.clock import ONE_DAY
from recon.model.keys import logged_key, members_of
from recon.model.vocabulary import Side
from recon.workspace import Workspace


def keys_to_keep(workspace: Workspace, before: date) -> dict[str, set[str]]:
    """By the id of the interface."""
    _require_decided(workspace, before)
    config, ledger = workspace.config, workspace.ledger
    archives = {step.id: workspace.archive(step.id) for flow in config.flow for step in config.steps(flow)}
    for archive in archives.values():
        archive.require_whole()
    needed = {
        id_: {logged_key(member) for subject in interfaces.needed_keys(ledger, id_) for member in members_of(subject)}
        for id_ in archives
    }
    starts = [(needed, True), (needed, False)]
    for earlier, later in neighbours(config):
        # A reused key is continued only near in time, and its old uses must be free to go.
        last = before + ONE_DAY if earlier.key_reuse_after or later.key_reuse_after else date.max
        archive = archives[earlier.id]
        staying = archive.select(archive.catalog.counted(Side.BOOKED)).where(f"day between '{before}' and '{last}'")
        keys = {key for (key,) in workspace.duck.run(f"select distinct key from {staying.sql} where key is not null")}
        starts.append(({earlier.id: keys}, True))
    paired = {each.id: paired_handovers(workspace, each, archives[each.id]) for each, _ in neighbours(config)}
    kept = defaultdict[str, set[str]](set)
    for start, forward in starts:
        for id_, keys in followed(config, workspace.duck, archives, start, paired, forward=forward).items():
            kept[id_] |= keys - start.get(id_, set())
    return kept


def _require_decided(workspace: Workspace, before: date) -> None:
    for flow in workspace.config.flow:
        rows = days.flow_days_of(workspace.ledger, workspace.config.flow_id(flow))
        if not rows:
            raise ReconError(f"flow {flow.name} is not judged yet. Run `recon run` first")
        for row in rows:
            if row.undecided and row.day < before:
                raise ReconError(
                    f"flow {flow.name}: records of {row.day} may still be stuck. Run `recon run` once the next step's"
                    " log is whole and `grace` has passed, or prune less"
                )
