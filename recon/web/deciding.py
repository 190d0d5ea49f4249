"""Turns a posted form into one of the commands' decisions. Nothing here sends to another system."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from threading import Lock

from flask import current_app, g, request
from werkzeug.exceptions import BadRequest

from recon.commands import decide, pairing
from recon.errors import Busy, UsageError
from recon.ledger import decisions, paging
from recon.ledger.search import findings_with
from recon.model.clock import parse_day
from recon.model.decision import Signature
from recon.model.incident import rest_id
from recon.model.keys import stable_id
from recon.model.reasons import reason_of
from recon.model.run import Filter
from recon.model.vocabulary import UNSEEN, FindingState
from recon.report.language import Language
from recon.web import inbox, views
from recon.workspace import Workspace, deciding

_NEED_TEXT = ("close", "confirm", "pair", "comment")
LONGEST_NAME = 100
LONGEST_TEXT = 4000
MOST_AT_ONCE = 100_000
_IDS_IN_A_QUERY = 10_000
_DOUBLE_CLICK = 10  # seconds


class Refused(Exception):
    """Nothing was changed. The page is drawn again, with what was typed."""

    def __init__(self, text: str, status: int = 422, to_agree: str | None = None) -> None:
        self.text, self.status = text, status
        self.to_agree = to_agree  # stands for the sums of a pair that a person must confirm


class _Desk:
    """The server's decisions take turns, and a form that arrives twice gets its first answer again."""

    def __init__(self) -> None:
        self._turn = Lock()
        self._answers: dict[str, tuple[float, str]] = {}

    def answer(self, incident: str | None) -> str:
        form = stable_id(g.user, request.full_path, list(request.form.items(multi=True)))
        recent = time.monotonic() - _DOUBLE_CLICK
        with self._turn:
            self._answers = {name: each for name, each in self._answers.items() if each[0] > recent}
            if form not in self._answers:
                said = _carry_out(incident)
                self._answers[form] = time.monotonic(), said
            return self._answers[form][1]


@dataclass(frozen=True)
class _Chosen:
    choice: decide.Choice
    count: int
    about_sources: bool


def carry_out(incident: str | None) -> str:
    """On a whole incident, or else on the rows that the form names. Returns what to say, once it is stored."""
    desk: _Desk = current_app.extensions.setdefault("recon.desk", _Desk())
    return desk.answer(incident)


def _carry_out(incident: str | None) -> str:
    language: Language = g.language
    action, text = request.form.get("action", ""), request.form.get("text", "").replace("\r\n", "\n").strip()
    if (text or action in _NEED_TEXT) and not decide.has_words(text):
        raise Refused(language.say("Write a reason or a comment first."))
    if len(text) > LONGEST_TEXT:
        raise Refused(language.say("Shorten the text to {count} characters.", count=LONGEST_TEXT))
    try:
        with deciding(g.config) as workspace:
            chosen = _whole(workspace, language, action, incident) if incident else _rows(workspace, language, action)
            before = decisions.newest_id(workspace.ledger)
            said = _decide(workspace, language, action, decide.signed(g.user, text or None), chosen)
            _require_right(workspace, language, before)
            workspace.ledger.commit()
    except Busy:
        busy = language.say("recon is busy with a run, so nothing was saved yet. Your text is kept: try again shortly.")
        raise Refused(busy, 503) from None
    except UsageError as error:
        raise Refused(
            language.say("Nothing was changed. The reason: {reason}", reason=language.reason(reason_of(error)))
        ) from None
    return said


def _require_right(workspace: Workspace, language: Language, before: int) -> None:
    """By the decision's own records, before the commit. So it holds for every action and every way to choose."""
    touched = decisions.interfaces_after(workspace.ledger, before)
    if not all(workspace.config.may_decide(g.user, each) for each in touched):
        text = language.say("You may not decide on all of these, so nothing was saved. Ask one of their deciders.")
        raise Refused(text, 403)


def _day_to_reopen(workspace: Workspace, language: Language) -> date | None:
    if not (given := request.form.get("reopen_on", "").strip()):
        return None
    earliest = decide.first_day_to_reopen(workspace)
    with suppress(UsageError):
        if (day := parse_day(given, "reopen_on")) and day >= earliest:
            return day
    raise Refused(language.say("The day to open it again must be {day} or later.", day=language.day(earliest)))


def _changed(language: Language) -> Refused:
    text = language.say("Something changed since you opened this page, so nothing was saved. Check it again.")
    return Refused(text, 409)


def _whole(workspace: Workspace, language: Language, action: str, incident: str) -> _Chosen:
    """By its id and not by those of its findings, which may be millions."""
    if request.form.get("all") != paging.version(workspace.ledger):
        raise _changed(language)
    counts = paging.incident_counts(workspace.ledger, incident)
    if action.replace("unassign", "assign") not in views.incident_actions(workspace, incident, counts):
        raise BadRequest
    count = counts[FindingState.CLOSED if action == "reopen" else FindingState.OPEN]
    about_sources = any(
        incident == rest_id(each, kind) for each in views.known_interfaces(workspace) for kind in UNSEEN
    )
    choice = decide.Choice([], Filter(incident=incident))
    return _Chosen(choice, views.queued_count(workspace, incident) if action == "confirm" else count, about_sources)


def _unchanged_ids(workspace: Workspace, language: Language) -> list[str]:
    """Checked under the lock, so that nothing can change between this and the decision."""
    ledger = workspace.ledger
    if seen := request.form.get("all"):
        if seen != paging.version(ledger):
            raise _changed(language)
        wanted = inbox.wanted_by(workspace, request.args, in_queue=request.endpoint == "pages.queue")
        ids = [each.id for each in islice(inbox.Inbox(workspace).every(wanted), MOST_AT_ONCE + 1)]
        if len(ids) > MOST_AT_ONCE:
            raise BadRequest
    else:
        twin = request.form.getlist("twin") if request.form.get("action") == "pair" else []
        shown = {each.partition(":")[0]: each.partition(":")[2] for each in request.form.getlist("chosen") + twin}
        if shown != paging.stamps(ledger, shown):
            raise _changed(language)
        ids = list(shown)
    if not ids:
        raise Refused(language.say("Tick at least one row first."))
    return ids


def _rows(workspace: Workspace, language: Language, action: str) -> _Chosen:
    ids = _unchanged_ids(workspace, language)
    if action == "pair":
        pairing.require_few(len(ids))
    found = findings_with(workspace.ledger, ids)
    not_open = [each.id for each in found if each.state is not FindingState.OPEN]
    about_sources = any(each.kind in UNSEEN for each in found)
    if action == "close" and not_open and set(not_open).difference(views.queued(workspace, not_open)):
        raise Refused(language.say("Only open findings can be closed. Untick the others."))
    if action == "reopen" and {each.state for each in found} != {FindingState.CLOSED}:
        raise Refused(language.say("Only closed findings can be reopened. Untick the others."))
    if action == "confirm" and set(ids).difference(views.queued(workspace, ids)):
        raise Refused(language.say("Only records in the queue can be confirmed. Untick the others."))
    if action == "pair" and (len(ids) < 2 or len({each.interface_id for each in found}) > 1 or about_sources):
        raise Refused(language.say("To pair, tick two or more records of the same interface."))
    return _Chosen(decide.Choice(ids, Filter()), len(ids), about_sources)


def _parts(choice: decide.Choice) -> Iterator[decide.Choice]:
    for start in range(0, len(choice.ids) or 1, _IDS_IN_A_QUERY):
        yield replace(choice, ids=choice.ids[start : start + _IDS_IN_A_QUERY])


def _pair(workspace: Workspace, language: Language, signature: Signature, ids: Sequence[str]) -> str:
    made = pairing.make_pair(workspace, signature, ids, Filter())
    if (sums := made.differing_sums) and request.form.get("agreed") != (seen := stable_id(made.subject, sums)):
        sent, booked = language.number(sums.messages), language.number(sums.bookings)
        if sums.comparable:
            sent = f"{language.amount(sums.sent_value)} {sums.sent_currency or ''}".strip()
            booked = f"{language.amount(sums.booked_value)} {sums.booked_currency or ''}".strip()
        text = language.say(
            "Not paired yet: the two sides do not agree, with {sent} sent and {booked} booked."
            " If they belong together, confirm that below and press Pair again.",
            sent=sent,
            booked=booked,
        )
        raise Refused(text, to_agree=seen)
    return language.say("Paired. The next run judges them as one record.")


def _decide(workspace: Workspace, language: Language, action: str, signature: Signature, chosen: _Chosen) -> str:
    choice, count = chosen.choice, chosen.count
    later = " " + language.say("The next run updates the days.") if chosen.about_sources else ""
    match action:
        case "close":
            reopen_on = _day_to_reopen(workspace, language)
            for part in _parts(choice):
                decide.close(workspace, signature, part, reopen_on)
            return language.plural("Closed {count} finding.", "Closed {count} findings.", count=count) + later
        case "reopen":
            for part in _parts(choice):
                decide.reopen(workspace, signature, part)
            return language.plural("Reopened {count} finding.", "Reopened {count} findings.", count=count) + later
        case "confirm":
            for part in _parts(choice):
                decide.confirm(workspace, signature, part)
            return language.say("Confirmed as never booked: {count}. Nothing was sent.", count=count)
        case "ack":
            decide.acknowledge(workspace, signature, choice)
            return language.plural("Acknowledged {count} alert.", "Acknowledged {count} alerts.", count=count)
        case "assign":
            if not (name := request.form.get("to", "").strip()[:LONGEST_NAME]):
                raise Refused(language.say("Enter the name of the person who takes it over."))
            for part in _parts(choice):
                decide.assign(workspace, signature, part, name)
            return language.plural("Assigned {count} finding.", "Assigned {count} findings.", count=count)
        case "comment":
            for part in _parts(choice):
                decide.comment(workspace, signature, part, signature.reason or "")
            return language.say("Your comment is saved.")
        case "pair" if choice.where.incident:
            pairing.pair_twins(workspace, signature, choice.where)
            return language.say("Its probable twins are paired. The next run judges each pair as one record.")
        case "pair":
            return _pair(workspace, language, signature, choice.ids)
        case "unassign":
            for part in _parts(choice):
                decide.assign(workspace, signature, part, None)
            return language.say("The assignment is removed.")
        case "unpair":
            if choice.where.incident:
                pairing.unpair_incident(workspace, signature, choice.where)
            elif len(choice.ids) == 1:
                pairing.unpair(workspace, signature, choice.ids[0], Filter())
            else:
                raise BadRequest
            return language.say("Unpaired. The next run judges the records apart, and queues what is not booked.")
    raise BadRequest
