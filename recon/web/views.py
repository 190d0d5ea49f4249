"""What the pages show, read from the ledger."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from recon.config.settings import Interface
from recon.ledger import catalog, findings, incidents, interfaces, paging, queue
from recon.ledger.rows import chunks
from recon.ledger.search import findings_with
from recon.model.clock import DAY, ONE_DAY, day_of, now
from recon.model.decision import Decision
from recon.model.finding import Finding
from recon.model.incident import Pattern
from recon.model.keys import logged_key, members_of
from recon.model.message import Message
from recon.model.queue import AdvisedMessage, MessageFilter
from recon.model.run import Filter, Run
from recon.model.vocabulary import UNSEEN, FindingState
from recon.report.evidence import events_of
from recon.report.finding_views import FindingView, finding_views
from recon.report.incidents import incident_views
from recon.report.language import Language
from recon.report.standing import Unconfigured, standing_of, unconfigured_interfaces
from recon.report.todo import Task, Todo
from recon.retry.queue import advised_messages
from recon.workspace import Workspace

PAGE_SIZE = 50
_PAIRED = Message("It is paired, and the next run judges the pair as one record. Do not send it again.")
_SETTLED = {
    FindingState.HEALED: Message("It has healed, so there is nothing to do. Do not send it again."),
    FindingState.CLOSED: Message("A person has closed it, so there is nothing to do."),
}


@dataclass(frozen=True)
class Row:
    finding: Finding
    file: str | None


def known_interfaces(workspace: Workspace) -> dict[str, Interface | Unconfigured]:
    known: dict[str, Interface | Unconfigured] = {each.id: each for each in workspace.config.interface}
    for state in interfaces.all_states(workspace.ledger):
        known.setdefault(state.id, Unconfigured(state.id, state.name, state.direction, []))
    return known


def unchecked_since(workspace: Workspace) -> int | None:
    """The oldest last check of an interface, if that is more than a day ago."""
    states = (interfaces.state_of(workspace.ledger, each.id) for each in workspace.config.interface)
    return min((state.clock for state in states if state and state.clock < now() - DAY), default=None)


def tasks(workspace: Workspace, run: Run, language: Language) -> list[Task]:
    """The report's to-do list, but of every day and interface, whatever the last run covered."""
    ledger, config, todo = workspace.ledger, workspace.config, _todo(workspace, run, language)
    standings = [standing_of(ledger, config, each, todo.wanted, language) for each in config.interface]
    return todo.tasks(standings, unconfigured_interfaces(ledger, config, todo.wanted))


def incident_task(workspace: Workspace, run: Run, language: Language, wanted: Filter) -> Task:
    (task,) = (
        _todo(workspace, run, language).task_of(interface, incident)
        for interface in known_interfaces(workspace).values()
        for incident in incident_views(workspace.ledger, workspace.config, interface.id, wanted)
    )
    return task


def _todo(workspace: Workspace, run: Run, language: Language) -> Todo:
    yesterday = day_of(run.clock, workspace.config.zone) - ONE_DAY
    return Todo(workspace.ledger, workspace.config, language, Filter(state=FindingState.OPEN), yesterday)


def incident_actions(workspace: Workspace, incident: str, counts: Mapping[FindingState, int]) -> list[str]:
    """The decisions that would change something."""
    ledger, is_open = workspace.ledger, counts[FindingState.OPEN] > 0
    stored = (incidents.incidents_of(ledger, each.id).get(incident) for each in workspace.config.interface)
    is_key_rule = any(each and each.pattern is Pattern.KEY_RULE for each in stored)
    has_twins = any(findings.open_twins(ledger, each.id, incident) for each in workspace.config.interface)
    offered = {
        "close": is_open,
        "reopen": counts[FindingState.CLOSED] > 0,
        # A key rule's records are probably booked, so they are not released for resending all at once.
        "confirm": not is_key_rule and queued_count(workspace, incident) > 0,
        "pair": has_twins,
        "unpair": _has_pairs(workspace, incident),
        "comment": is_open,
        "assign": is_open,
    }
    return [action for action, is_offered in offered.items() if is_offered]


def _has_pairs(workspace: Workspace, incident: str) -> bool:
    paired = [each.id for each in workspace.config.interface if findings.pairs_of(workspace.ledger, each.id)]
    pairings = paging.Pairings(workspace.ledger)
    found = paging.matches(workspace.ledger, paging.Search(paired, Filter(incident=incident)))
    return any(pairings.in_force(each.interface_id, each.key) for each in found)


def queued_count(workspace: Workspace, incident: str) -> int:
    wanted = MessageFilter(incident=incident)
    return sum(
        group.messages
        for each in workspace.config.interface
        for group in queue.groups_of(workspace.ledger, each.id, wanted)
    )


def rows_of(workspace: Workspace, ids: list[str]) -> list[Row]:
    found = findings_with(workspace.ledger, ids)
    files = {id_: catalog.file_names(workspace.ledger, id_) for id_ in {each.interface_id for each in found}}
    return [Row(each, files[each.interface_id].get(each.file_id)) for each in found]


def detail_of(workspace: Workspace, row: Row, pair: Decision | None, awaits_run: bool) -> FindingView:
    finding = row.finding
    interface = known_interfaces(workspace)[finding.interface_id]
    state = interfaces.state_of(workspace.ledger, interface.id)
    assert state, "a run has found it"
    (view,) = finding_views(workspace, interface, [finding], state.clock)
    if finding.state is FindingState.OPEN and not awaits_run:
        return view
    view = replace(view, advice=_SETTLED.get(finding.state, _PAIRED), twin=None)
    if isinstance(interface, Unconfigured) or finding.kind in UNSEEN or finding.state is FindingState.CLOSED:
        return view
    # What settles it may lie on a later day, or under another key.
    members = {*members_of(finding.key or ""), *members_of(pair.subject if pair else "")}
    events = [each for each in events_of(workspace, interface, set(map(logged_key, members))) if each.member in members]
    return view.with_events(events)


def queued(workspace: Workspace, ids: list[str]) -> dict[str, AdvisedMessage]:
    return {
        each.message.id: each
        for interface in workspace.config.interface
        for chunk in chunks(ids)
        for each in advised_messages(workspace.ledger, interface, MessageFilter(ids=chunk))
    }
