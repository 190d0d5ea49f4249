"""The pages. A form posts to its own page, so that a refusal can draw it again with what was typed."""

import re
from collections.abc import Callable, Sequence
from functools import wraps
from threading import Lock
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import (
    Blueprint,
    current_app,
    flash,
    g,
    get_flashed_messages,
    redirect,
    request,
    send_from_directory,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape
from werkzeug.exceptions import BadRequest, HTTPException, NotFound

from recon.commands import trace as tracing
from recon.errors import ReconError
from recon.ledger import paging, runs
from recon.ledger.paging import Match
from recon.model.keys import members_of, shown_key
from recon.model.reasons import reason_of
from recon.model.run import Filter, Run
from recon.model.vocabulary import Exit, FindingState, Kind
from recon.report import exports
from recon.report.pages import render
from recon.report.todo import is_unchecked
from recon.report.view import report_view
from recon.support.text import printable, without_secrets
from recon.web import inbox, lookup, views
from recon.web.deciding import LONGEST_NAME, LONGEST_TEXT, MOST_AT_ONCE, Refused, carry_out
from recon.web.inbox import BadFilter, Inbox, Wanted
from recon.web.views import PAGE_SIZE
from recon.workspace import Workspace, read_only

pages = Blueprint("pages", __name__)
T = TypeVar("T")


class _Kept:
    """What sums every open finding is made once for each state of the ledger and the settings."""

    def __init__(self) -> None:
        self._making = Lock()
        self._last: dict[tuple[str, str], Any] = {}

    def get(self, workspace: Workspace, make: Callable[[], Any]) -> Any:
        state = paging.version(workspace.ledger), repr(workspace.config)
        with self._making:
            if state not in self._last:
                self._last = {state: make()}
            return self._last[state]


def _kept(name: str) -> _Kept:
    kept: _Kept = current_app.extensions.setdefault(f"recon.{name}", _Kept())
    return kept


def _link(page: str, **values: Any) -> Markup:
    return escape(url_for(f"pages.{page}", **values))


def _page(template: str, **values: Any) -> str:
    shared = {"link": _link, "request": request, "user": g.user, "csrf": g.csrf}
    shared |= {"longest_text": LONGEST_TEXT, "shown_key": shown_key, "members_of": members_of}
    shared |= {"can_rename": bool(session.get("admitted")), "to_agree": g.get("to_agree")}
    notices = {"done": dict.fromkeys(get_flashed_messages()), "problem": g.get("problem")}
    return render(f"web_{template}.html", g.language, **shared, **notices, **values)


def _stored_page(template: str, workspace: Workspace, ids: list[str], **values: Any) -> str:
    """`ids` are what can be decided on."""
    ticks = {each: f"{each}:{stamp}" for each, stamp in paging.stamps(workspace.ledger, ids).items()}
    shared: dict[str, Any] = {
        "config": workspace.config,
        "interfaces": views.known_interfaces(workspace),
        "ids": ids,
        "ticks": ticks,
    }
    owners = paging.interface_ids(workspace.ledger, ids)
    shared |= {"decidable": {each for each, owner in owners.items() if workspace.config.may_decide(g.user, owner)}}
    run = runs.shown_run(workspace.ledger)
    has_unchecked = any(is_unchecked(workspace.ledger, each) for each in workspace.config.interface)
    is_incomplete = run is not None and (run.exit_status == Exit.INCOMPLETE or has_unchecked)
    # Ticks from other pages are carried along, unless they are what has gone stale.
    posted = [] if g.get("is_stale") else request.form.getlist("chosen")
    shared |= {"carried": [each for each in posted if each.partition(":")[0] not in ticks]}
    shared |= {"clock": inbox.clock_of(workspace), "kinds": Kind, "states": FindingState, "most_at_once": MOST_AT_ONCE}
    shared |= {"filters": _filters()}
    doubts = {"is_incomplete": is_incomplete, "unchecked_since": views.unchecked_since(workspace)}
    return _page(template, run=run, **doubts, **shared, **values)


def _filters() -> dict[str, str]:
    return {name: request.args[name] for name in inbox.FIELDS if request.args.get(name)}


def _with_decisions(draw: Callable[..., str]) -> Callable[..., ResponseReturnValue]:
    @wraps(draw)
    def answer(**path: str) -> ResponseReturnValue:
        status = 200
        if request.method == "POST" and "turn" not in request.form:  # turning the page only keeps what was typed
            try:
                flash(carry_out(path.get("incident_id")))
                return redirect(request.script_root + request.full_path.rstrip("?"), 303)
            except Refused as refusal:
                g.problem, status = refusal.text, refusal.status
                g.to_agree, g.is_stale = refusal.to_agree, refusal.status == 409
        with read_only(g.config) as workspace:
            return draw(workspace, **path), status

    return answer


def _paged(fetch: Callable[[int], tuple[Sequence[T], int]]) -> tuple[Sequence[T], dict[str, int]]:
    """A page that decisions have emptied gives way to the last one."""
    wanted = min(max(request.args.get("page", 1, type=int), 1), 10**9)
    rows, total = fetch((wanted - 1) * PAGE_SIZE)
    last = max(-(-total // PAGE_SIZE), 1)
    if wanted > last:
        rows, _ = fetch((last - 1) * PAGE_SIZE)
    return rows, {"total": total, "page_number": min(wanted, last), "last_page": last}


def _page_of(every: Sequence[T]) -> tuple[Sequence[T], dict[str, int]]:
    return _paged(lambda skip: (every[skip : skip + PAGE_SIZE], len(every)))


def _records(workspace: Workspace, wanted: Wanted) -> dict[str, Any]:
    """One page of the findings or of the queue."""
    box = Inbox(workspace)
    found, place = _paged(lambda skip: box.page(wanted, skip, PAGE_SIZE))
    return {**_about(workspace, box, found), **place, "version": paging.version(workspace.ledger)}


def _about(workspace: Workspace, box: Inbox, found: Sequence[Match]) -> dict[str, Any]:
    ids = [each.id for each in found]
    return {
        "ids": ids,
        "rows": views.rows_of(workspace, ids),
        "queued": views.queued(workspace, ids),
        "responsible": {each.id: box.responsible(each) for each in found},
        "pairs": {each.id: box.pair_of(each) for each in found},
    }


@pages.get("/")
def incidents() -> ResponseReturnValue:
    if "state" in request.args or "page" in request.args:  # a link to a search, from when the findings were here
        return redirect(f"{url_for('pages.findings')}?{urlencode(request.args)}")
    with read_only(g.config) as workspace:
        run, box = runs.shown_run(workspace.ledger), Inbox(workspace)
        tasks = _kept("tasks").get(workspace, lambda: views.tasks(workspace, run, g.language)) if run else []
        if _filters():
            tasks = box.tasks(inbox.wanted_by(workspace, request.args), tasks)
        workload, clock = _kept("workload").get(workspace, lambda: box.workload(g.language)), inbox.clock_of(workspace)
        loads = {page: inbox.load_of(waiting, g.user, clock) for page, waiting in workload.items()}
        return _stored_page("incidents", workspace, [], tasks=tasks, loads=loads)


@pages.route("/incidents/<incident_id>", methods=["GET", "POST"])
@_with_decisions
def incident(workspace: Workspace, incident_id: str) -> str:
    ledger = workspace.ledger
    run, counts = runs.shown_run(ledger), paging.incident_counts(ledger, incident_id)
    state = next((state for state, count in counts.items() if count), None)
    if run is None or state is None:
        raise NotFound
    task = views.incident_task(workspace, run, g.language, Filter(incident=incident_id, state=state))
    may_decide = workspace.config.may_decide(g.user, task.interface.id)
    records = _records(workspace, Wanted(paging.Search([task.interface.id], Filter(incident=incident_id))))
    actions = views.incident_actions(workspace, incident_id, counts) if may_decide else []
    return _stored_page("incident", workspace, task=task, counts=counts, actions=actions, **records)


@pages.route("/findings", methods=["GET", "POST"])
@_with_decisions
def findings(workspace: Workspace) -> str:
    return _stored_page("findings", workspace, **_records(workspace, inbox.wanted_by(workspace, request.args)))


@pages.route("/findings/<id>", methods=["GET", "POST"])
@_with_decisions
def finding(workspace: Workspace, id: str) -> str:
    if not (rows := views.rows_of(workspace, [id])):
        raise NotFound
    box, own = Inbox(workspace), rows[0].finding
    search = paging.Search([own.interface_id], Filter(), ids=[id])
    (match,) = paging.matches(workspace.ledger, search)
    view = views.detail_of(workspace, rows[0], box.pair_of(match), box.awaits_run(match))
    decided = [*paging.decisions_on(workspace.ledger, id), *box.pairings.of(own.interface_id, own.key)]
    values = _about(workspace, box, [match]) | {"ids": [id, view.twin.finding.id] if view.twin else [id]}
    return _stored_page("finding", workspace, view=view, history=sorted(decided, key=lambda each: each.at), **values)


@pages.route("/queue", methods=["GET", "POST"])
@_with_decisions
def queue(workspace: Workspace) -> str:
    wanted = inbox.wanted_by(workspace, request.args, in_queue=True)
    return _stored_page("queue", workspace, **_records(workspace, wanted))


@pages.route("/alerts", methods=["GET", "POST"])
@_with_decisions
def alerts(workspace: Workspace) -> str:
    rows, place = _page_of(Inbox(workspace).alerts(inbox.wanted_by(workspace, request.args), g.language))
    return _stored_page("alerts", workspace, [view.alert.id for view in rows], rows=rows, **place)


@pages.get("/trace")
def trace() -> str:
    key = request.args.get("key", "").strip()
    with read_only(g.config) as workspace:
        events = list(tracing.events(workspace, key, None)) if key else []
        similar = tracing.keys_containing(workspace, key, None) if key and not events else []
        shown, place = _page_of(events)
        values = {"verdicts_on": lookup.verdicts(workspace, key, events) if key else []}
        pruned = tracing.pruned_before(workspace, list(views.known_interfaces(workspace)))
        others = {"similar": similar[: tracing.MOST_SIMILAR], "has_more": len(similar) > tracing.MOST_SIMILAR}
        return _stored_page("trace", workspace, [], key=key, events=shown, pruned=pruned, **values, **others, **place)


@pages.get("/report")
def report() -> str:
    with read_only(g.config) as workspace:
        run = runs.shown_run(workspace.ledger)
        if run is None:
            return _stored_page("base", workspace, [])
        return str(_kept("report").get(workspace, lambda: _drawn_report(workspace, run)))


def _drawn_report(workspace: Workspace, run: Run) -> str:
    view = vars(report_view(workspace, run, g.language))
    links = {"stem": "reports/index", "root": "reports/", "link": _link}
    return render("web_report.html", g.language, **view, **links, in_workbook=exports.MOST_IN_WORKBOOK)


@pages.get("/reports/<path:file>")
def published(file: str) -> ResponseReturnValue:
    """Only what recon writes there: the folder may hold other things."""
    if file == "index.html":  # kept pages link to it as the current report
        return redirect(url_for("pages.report"))
    if not re.fullmatch(r"(index|history|runs/[\d-]+)\.(html|xlsx|json)", file):
        raise NotFound
    return send_from_directory(g.config.resolve(g.config.report_dir).absolute(), file)


@pages.route("/name", methods=["GET", "POST"])
def name() -> ResponseReturnValue:
    given = printable(" ".join(request.form.get("name", "").split()))[:LONGEST_NAME]
    is_checked = not session.get("admitted")  # a proxy has named them
    if given and not is_checked:
        session["name"] = given
    if given or is_checked:
        return redirect(session.pop("wanted", url_for("pages.incidents")), 303)
    return _page("name", longest_name=LONGEST_NAME)


@pages.app_errorhandler(HTTPException)
def _not_understood(error: HTTPException) -> ResponseReturnValue:
    if error.code == NotFound.code:
        g.problem = g.language.say("There is no such page.")
    elif (error.code or BadRequest.code) < 500:
        g.problem = g.language.say("This request was not understood. Start again from the findings.")
    else:
        g.problem = g.language.say("Something went wrong. The server's log has the details.")
    return _page("base"), error.code or BadRequest.code


@pages.app_errorhandler(BadFilter)
def _bad_filter(error: BadFilter) -> ResponseReturnValue:
    g.problem = g.language.reason(reason_of(error))
    with read_only(g.config) as workspace:
        return _stored_page("filter", workspace, []), BadRequest.code


@pages.app_errorhandler(ReconError)
def _unusable(error: ReconError) -> ResponseReturnValue:
    reason = without_secrets(g.language.reason(reason_of(error)))
    g.problem = g.language.say("Nothing was changed. The reason: {reason}", reason=reason)
    return _page("base"), 503
