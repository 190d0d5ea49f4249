"""A finding's twin, with the command that pairs the two."""

import shlex
from dataclasses import dataclass

from recon.config.settings import Interface
from recon.ledger import twins
from recon.model.finding import Finding
from recon.workspace import Workspace

_LONGEST_KEY = 60


@dataclass(frozen=True)
class TwinView:
    finding: Finding
    is_shown: bool  # so it can be linked to
    command: str


def twin_views(workspace: Workspace, interface: Interface, shown: list[Finding]) -> dict[str, TwinView]:
    """By the id of the finding whose twin it is."""
    ids = {finding.id for finding in shown}
    others = twins.open_with_ids(workspace.ledger, interface.id, [each.twin for each in shown if each.twin])
    is_alone = len(workspace.config.interface) == 1
    options = [] if is_alone else ["--interface", interface.name, "--direction", interface.direction]

    def view(finding: Finding, twin: Finding) -> TwinView:
        names = [_name(each, interface) for each in sorted((finding, twin), key=lambda each: not each.attempts)]
        return TwinView(twin, twin.id in ids, f'recon pair {shlex.join([*names, *options])} --reason "…"')

    return {each.id: view(each, others[each.twin]) for each in shown if each.twin in others}


def _name(finding: Finding, interface: Interface) -> str:
    """Its key, if that can be pasted and means nothing else."""
    key = finding.key or ""
    is_plain = key.isprintable() and len(key) <= _LONGEST_KEY and not key.startswith("-") and "  " not in key
    return key if is_plain and interface.key_reuse_after is None else finding.id
