"""What is open in a report. It comes first, so that the archive is searched for evidence while the rest is made."""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from recon.archive.archive import Archive
from recon.config.settings import Interface
from recon.model.finding import Finding
from recon.model.run import Run
from recon.model.selection import scope_of
from recon.model.vocabulary import FindingState
from recon.report.evidence import Evidence, evidence_search
from recon.report.finding_views import FindingView, KindView, kind_views, views_with
from recon.report.language import Language
from recon.report.standing import Queues, Standing, standing_of
from recon.report.unconfigured import Unconfigured, unconfigured_interfaces
from recon.workspace import Workspace


@dataclass(frozen=True)
class FromRun:
    """What a run has at hand as it stored it, by interface id. Reading it from the ledger again would take long."""

    queues: Queues = field(default_factory=dict)
    archives: Mapping[str, Archive] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class OpenItems:
    standings: list[Standing]
    unconfigured: list[Unconfigured]
    interfaces: dict[str, Interface | Unconfigured]  # of both, by id
    kinds: list[KindView]
    evidence: Future[Evidence]  # for their samples


def open_items(workspace: Workspace, run: Run, language: Language, from_run: FromRun) -> OpenItems:
    config, ledger = workspace.config, workspace.ledger
    wanted = replace(scope_of(run), state=FindingState.OPEN)
    configured = config.named(wanted.interface)
    standings = [standing_of(ledger, interface, wanted, language, from_run.queues) for interface in configured]
    unconfigured = unconfigured_interfaces(ledger, config, wanted)
    shown: list[Interface | Unconfigured] = [*configured, *unconfigured]
    tallies = {standing.interface.id: standing.tallies for standing in standings}
    tallies |= {each.id: each.tallies for each in unconfigured}
    kinds = kind_views(ledger, tallies, wanted)
    samples = _samples_by_interface(kinds)
    search = evidence_search(workspace, [(each, samples[each.id]) for each in configured], run.clock, from_run.archives)
    return OpenItems(
        standings=standings,
        unconfigured=unconfigured,
        interfaces={each.id: each for each in shown},
        kinds=kinds,
        evidence=workspace.duck_thread.submit(search),
    )


def sample_views(workspace: Workspace, items: OpenItems) -> dict[str, FindingView]:
    """By id. It waits for the evidence."""
    return {
        view.finding.id: view
        for owner, samples in _samples_by_interface(items.kinds).items()
        for view in views_with(workspace, items.interfaces[owner], samples, items.evidence.result())
    }


def _samples_by_interface(kinds: list[KindView]) -> dict[str, list[Finding]]:
    samples = defaultdict(list)
    for kind in kinds:
        for finding in kind.samples:
            samples[finding.interface_id].append(finding)
    return samples
