"""The pages. A form posts to its own page, so that a refusal can draw it again with what was typed."""

import re
from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any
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
from recon.ledger.alerts import alerts_of
from recon.model.keys import shown_key
from recon.model.queue import MessageFilter
from recon.model.reasons import reason_of
from recon.model.run import Filter, Run
from recon.model.vocabulary import AlertState, Exit, FindingState, Kind
from recon.report import exports
from recon.report.pages import render
from recon.report.standing import alert_view, newest_first
from recon.report.view import report_view
from recon.retry.queue import advised_messages
from recon.support.text import printable, without_secrets
from recon.web import views
from recon.web.deciding import LONGEST_NAME, LONGEST_TEXT, Refused, carry_out
from recon.web.views import PAGE_SIZE
from recon.workspace import Workspace, read_only

pages = Blueprint("pages", __name__)
_SEARCH_FIELDS = {"text", "state", "kind", "interface", "from", "to", "assignee", "page"}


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
    shared |= {"longest_text": LONGEST_TEXT, "shown_key": shown_key}
    notices = {"done": get_flashed_messages(), "problem": g.get("problem")}
    return render(f"web_{template}.html", g.language, **shared, **notices, **values)


def _stored_page(template: str, workspace: Workspace, ids: list[str], **values: Any) -> str:
    """`ids` are what can be decided on."""
    ticks = {each: f"{each}:{stamp}" for each, stamp in paging.stamps(workspace.ledger, ids).items()}
    shared = {"config": workspace.config, "interfaces": views.known_interfaces(workspace), "ticks": ticks}
    owners = paging.interface_ids(workspace.ledger, ids)
    shared |= {"decidable": {each for each, owner in owners.items() if workspace.config.may_decide(g.user, owner)}}
    run = runs.shown_run(workspace.ledger)
    is_incomplete = run is not None and (run.exit_status == Exit.INCOMPLETE or views.has_unchecked(workspace))
    doubts = {"is_incomplete": is_incomplete, "unchecked_since": views.unchecked_since(workspace)}
    return _page(template, run=run, **doubts, **shared, **values)


def _with_decisions(draw: Callable[..., str]) -> Callable[..., ResponseReturnValue]:
    @wraps(draw)
    def answer(**path: str) -> ResponseReturnValue:
        status = 200
        if request.method == "POST":
            try:
                flash(carry_out(path.get("incident_id")))
                return redirect(request.script_root + request.full_path.rstrip("?"), 303)
            except Refused as refusal:
                g.problem, status = refusal.text, refusal.status
        with read_only(g.config) as workspace:
            return draw(workspace, **path), status

    return answer


def _paged(fetch: Callable[[int], paging.Page]) -> tuple[paging.Page, dict[str, Any]]:
    """A page that decisions have emptied gives way to the last one."""
    wanted = min(max(request.args.get("page", 1, type=int), 1), 10**9)
    page = fetch((wanted - 1) * PAGE_SIZE)
    last = max(-(-page.total // PAGE_SIZE), 1)
    if wanted > last:
        page = fetch((last - 1) * PAGE_SIZE)
    return page, {"page": page, "page_number": min(wanted, last), "last_page": last}


@pages.get("/")
def incidents() -> ResponseReturnValue:
    if _SEARCH_FIELDS.intersection(request.args):  # a link to a search, from when the findings were here
        return redirect(f"{url_for('pages.findings')}?{urlencode(request.args)}")
    with read_only(g.config) as workspace:
        run = runs.shown_run(workspace.ledger)
        tasks = _kept("tasks").get(workspace, lambda: views.tasks(workspace, run, g.language)) if run else []
        return _stored_page("incidents", workspace, [], tasks=tasks)


@pages.route("/incidents/<incident_id>", methods=["GET", "POST"])
@_with_decisions
def incident(workspace: Workspace, incident_id: str) -> str:
    ledger = workspace.ledger
    version = paging.version(ledger)  # first, so that it is never newer than what the page shows
    run, counts = runs.shown_run(ledger), paging.incident_counts(ledger, incident_id)
    state = next((state for state, count in counts.items() if count), None)
    if run is None or state is None:
        raise NotFound
    task = views.incident_task(workspace, run, g.language, Filter(incident=incident_id, state=state))
    may_decide = workspace.config.may_decide(g.user, task.interface.id)
    search = paging.Search([task.interface.id], Filter(incident=incident_id))
    page, place = _paged(lambda skip: paging.of_findings(ledger, search, skip, PAGE_SIZE))
    values = {
        "rows": views.rows_of(workspace, page.ids),
        "actions": views.incident_actions(workspace, incident_id, counts) if may_decide else [],
    }
    return _stored_page("incident", workspace, [], task=task, counts=counts, version=version, **values, **place)


@pages.route("/findings", methods=["GET", "POST"])
@_with_decisions
def findings(workspace: Workspace) -> str:
    search = views.search_of(workspace, request.args)
    page, place = _paged(lambda skip: paging.of_findings(workspace.ledger, search, skip, PAGE_SIZE))
    can_take_all = not page.is_cut and page.total <= paging.MOST_MATCHES
    values = {"rows": views.rows_of(workspace, page.ids), "kinds": Kind, "states": FindingState}
    values["incident"] = search.wanted.incident
    version = paging.version(workspace.ledger) if can_take_all else None
    return _stored_page("findings", workspace, page.ids, state=search.wanted.state, version=version, **values, **place)


@pages.route("/findings/<id>", methods=["GET", "POST"])
@_with_decisions
def finding(workspace: Workspace, id: str) -> str:
    if not (rows := views.rows_of(workspace, [id])):
        raise NotFound
    view = views.detail_of(workspace, rows[0])
    ids = [id, view.twin.finding.id] if view.twin else [id]
    history, is_queued = paging.decisions_on(workspace.ledger, id), bool(views.queued_ids(workspace, [id]))
    return _stored_page("finding", workspace, ids, view=view, history=history, is_queued=is_queued)


@pages.route("/queue", methods=["GET", "POST"])
@_with_decisions
def queue(workspace: Workspace) -> str:
    ledger, interfaces = workspace.ledger, workspace.config.interface
    page, place = _paged(lambda skip: paging.of_queue(ledger, [each.id for each in interfaces], skip, PAGE_SIZE))
    rows = [row for each in interfaces for row in advised_messages(ledger, each, MessageFilter(ids=page.ids))]
    return _stored_page("queue", workspace, page.ids, rows=rows, **place)


@pages.route("/alerts", methods=["GET", "POST"])
@_with_decisions
def alerts(workspace: Workspace) -> str:
    known = views.known_interfaces(workspace)
    found = (alert for each in known for alert in alerts_of(workspace.ledger, each, AlertState.OPEN))
    every = newest_first([alert_view(alert, g.language) for alert in found])
    ids = [view.alert.id for view in every]
    page, place = _paged(lambda skip: paging.Page(ids[skip : skip + PAGE_SIZE], len(ids)))
    rows = [view for view in every if view.alert.id in page.ids]
    return _stored_page("alerts", workspace, page.ids, rows=rows, **place)


@pages.get("/trace")
def trace() -> str:
    key = request.args.get("key", "").strip()
    with read_only(g.config) as workspace:
        events = list(tracing.events(workspace, key, None)) if key else []
        _, place = _paged(lambda _: paging.Page([], len(events)))
        shown = events[(place["page_number"] - 1) * PAGE_SIZE :][:PAGE_SIZE]
        pruned = tracing.pruned_before(workspace, list(views.known_interfaces(workspace)))
        return _stored_page("trace", workspace, [], key=key, events=shown, pruned=pruned, **place)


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
    if not re.fullmatch(r"(index|history|runs/[\d-]+)\.(html|xlsx|json)", file):
        raise NotFound
    return send_from_directory(g.config.resolve(g.config.report_dir).absolute(), file)


@pages.route("/name", methods=["GET", "POST"])
def name() -> ResponseReturnValue:
    given = printable(" ".join(request.form.get("name", "").split()))[:LONGEST_NAME]
    if g.user or given:
        session["name"] = g.user or given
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


@pages.app_errorhandler(ReconError)
def _unusable(error: ReconError) -> ResponseReturnValue:
    reason = without_secrets(g.language.reason(reason_of(error)))
    g.problem = g.language.say("Nothing was changed. The reason: {reason}", reason=reason)
    return _page("base"), 503
