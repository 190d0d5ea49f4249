"""What the pages show, read from the ledger."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from werkzeug.exceptions import BadRequest

from recon.config.settings import Interface
from recon.ledger import alerts, catalog, days, findings, incidents, interfaces, paging, queue
from recon.ledger.search import findings_with, has_incident
from recon.model.clock import DAY, ONE_DAY, day_of, now
from recon.model.finding import Finding
from recon.model.incident import Pattern
from recon.model.queue import MessageFilter
from recon.model.run import Filter, Run
from recon.model.vocabulary import FindingState, Kind, SourceState
from recon.report.finding_views import UNCONFIGURED_ADVICE, FindingView, finding_views
from recon.report.incidents import incident_views
from recon.report.language import Language
from recon.report.standing import Unconfigured, standing_of, unconfigured_interfaces
from recon.report.todo import Task, Todo
from recon.retry.queue import advised_messages
from recon.sources.cells.keys import spellings
from recon.workspace import Workspace

PAGE_SIZE = 50


@dataclass(frozen=True)
class Row:
    finding: Finding
    file: str | None


def known_interfaces(workspace: Workspace) -> dict[str, Interface | Unconfigured]:
    known: dict[str, Interface | Unconfigured] = {each.id: each for each in workspace.config.interface}
    for state in interfaces.all_states(workspace.ledger):
        known.setdefault(state.id, Unconfigured(state.id, state.name, state.direction, []))
    return known


def has_unchecked(workspace: Workspace) -> bool:
    """Asks every interface, since the last run may have left some out, and decisions have followed it."""
    ledger = workspace.ledger
    return any(
        interfaces.state_of(ledger, each.id) is None
        or any(source.state is SourceState.FAILED for source in catalog.source_statuses(ledger, each.id))
        or days.incomplete_days(ledger, each.id, Filter())
        or days.has_stale_days(ledger, each.id, Filter())
        or alerts.open_gaps(ledger, each.id)
        for each in workspace.config.interface
    )


def unchecked_since(workspace: Workspace) -> int | None:
    """The oldest last check of an interface, if that is more than a day ago."""
    states = (interfaces.state_of(workspace.ledger, each.id) for each in workspace.config.interface)
    return min((state.clock for state in states if state and state.clock < now() - DAY), default=None)


def search_of(workspace: Workspace, query: Mapping[str, str]) -> paging.Search:
    """A filter that is not understood is refused: an empty list would pass for good news."""
    known = known_interfaces(workspace)
    interface, state, kind = query.get("interface"), query.get("state") or "open", query.get("kind") or None
    if (interface and interface not in known) or state not in (*FindingState, "all") or kind not in (*Kind, None):
        raise BadRequest
    try:
        first, last = (date.fromisoformat(query[name]) if query.get(name) else None for name in ("from", "to"))
    except ValueError:
        raise BadRequest from None
    if first and last and first > last:
        raise BadRequest
    text = query.get("text", "").strip()
    texts = {text}.union(*(spellings(text, each) for each in workspace.config.interface)) if text else set()
    incident = query.get("incident", "").strip() or None
    if incident and not has_incident(workspace.ledger, incident):
        raise BadRequest
    wanted = Filter(first_day=first, last_day=last, state=state, kind=kind, incident=incident)
    assignee = query.get("assignee", "").strip() or None
    return paging.Search([interface] if interface else list(known), wanted, sorted(texts), assignee)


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
        "comment": is_open,
        "assign": is_open,
    }
    return [action for action, is_offered in offered.items() if is_offered]


def queued_count(workspace: Workspace, incident: str) -> int:
    wanted = MessageFilter(incident=incident)
    return sum(
        group.messages
        for each in workspace.config.interface
        for group in queue.groups_of(workspace.ledger, each.id, wanted)
    )


def rows_of(workspace: Workspace, ids: list[str]) -> list[Row]:
    found = findings_with(workspace.ledger, ids)
    without_key = {each.interface_id for each in found if not each.shown_key}
    files = {each: catalog.file_names(workspace.ledger, each) for each in without_key}
    return [Row(each, files.get(each.interface_id, {}).get(each.file_id)) for each in found]


def detail_of(workspace: Workspace, row: Row) -> FindingView:
    interface = known_interfaces(workspace)[row.finding.interface_id]
    if isinstance(interface, Unconfigured):  # its `redact` is gone, so nothing is quoted from its logs
        bare = replace(row.finding, text=None, reason=None)
        return FindingView(finding=bare, file=row.file, advice=UNCONFIGURED_ADVICE, events=[], hidden_events=0)
    state = interfaces.state_of(workspace.ledger, interface.id)
    assert state, "a run has found it"
    return finding_views(workspace, interface, [row.finding], state.clock)[0]


def queued_ids(workspace: Workspace, ids: list[str]) -> set[str]:
    return {
        each.message.id
        for interface in workspace.config.interface
        for each in advised_messages(workspace.ledger, interface, MessageFilter(ids=ids))
    }
