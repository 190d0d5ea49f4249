"""Questions to an interface's archive that judge nothing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

import pyarrow as pa

from recon.archive.schema import WHOLE_DAY
from recon.match import groups, offer
from recon.match.criteria import criteria_for
from recon.match.matcher import Matcher, Premises
from recon.match.sql import sql_file
from recon.match.steps import Step, kept, to_agreement, view
from recon.model.clock import FOREVER, now
from recon.model.event import Event
from recon.model.keys import logged_key, members_of
from recon.model.vocabulary import Match, Outcome, Side
from recon.sources.cells.fields import unpacked

_KEYED = "select * from archive where key is not null"
_EVERY_KEY = Step("examined_keys", "select distinct key, 0 as events from events")
_TO_MESSAGES = (view("prepare/distinct_events"), kept("prepare/records"), view("match/messages"))
_NO_LINKS = pa.table({"key": [], "other": []})


def backlog(matcher: Matcher, marks: Sequence[int]) -> list[int]:
    engine, rules = matcher.engine, matcher.rules
    event_sets = matcher.archive.catalog.counted()
    recent = matcher.archive.select(each for each in event_sets if (each.last_instant or 0) > marks[0])
    resent = [logged_key(each.key) for each in matcher.resent if each.at > marks[0]]
    matcher.offer_archive(event_sets, matcher.days_with([recent.where(f"instant > {marks[0]}")], resent))
    engine.table("marks", pa.table({"mark": marks}))
    if rules.match is Match.LATEST:
        return _at_marks(_ask_about_states(matcher, "latest/backlog", marks[0]), marks)
    if rules.groups or rules.reuse:
        engine.view("asked_keys", f"select key from archive where instant > {marks[0]}")
        _name_subjects(matcher)
        engine.view("steps_taken", sql_file("lookups/member_steps"))
    else:
        engine.view("steps_taken", _KEYED)
    return _at_marks(engine.fetch(sql_file("lookups/backlog"), {"since": marks[0]}), marks)


def _at_marks(rows: pa.Table, marks: Sequence[int]) -> list[int]:
    counts = {row["mark"]: row["messages"] for row in rows.to_pylist()}
    return [counts.get(mark, 0) for mark in marks]


def in_transit(matcher: Matcher, since: int, until: int) -> pa.Table:
    """The messages that were first sent between the two, and were not wholly booked by `until`."""
    engine, rules = matcher.engine, matcher.rules
    matcher.offer_archive(matcher.archive.catalog.counted())
    if rules.match is Match.LATEST:
        engine.table("marks", pa.table({"mark": [until]}))
        return _ask_about_states(matcher, "latest/in_transit", since - 1)
    if not (rules.groups or rules.reuse or rules.match is Match.SUM):
        engine.keep("examined_keys", sql_file("lookups/unbooked_at_end"), {"since": since, "until": until})
        engine.table("refusals", offer.refusal_codes(matcher.interface))
        _take(matcher, Step("events", _KEYED), *_TO_MESSAGES)
        return engine.fetch(sql_file("lookups/in_transit"), {})

    engine.view("asked_keys", f"select key from archive where side = 'sent' and instant between {since} and {until}")
    _name_progress(matcher, until)
    then = engine.fetch("select * from progress where sent_at >= $since and booked_at is null", {"since": since})
    matcher.offer_archive(matcher.archive.catalog.counted())
    _ask_for(matcher, {logged_key(key) for key in then["key"].to_pylist()})
    _name_progress(matcher, FOREVER)
    engine.table("progress_then", then)
    return engine.fetch(sql_file("lookups/in_transit_by_progress"), {})


def _ask_about_states(matcher: Matcher, question: str, since: int) -> pa.Table:
    """Compares the two sides' states at each of `marks`, as a run without a grace would."""
    engine, criteria = matcher.engine, criteria_for(matcher.config, matcher.interface, min(matcher.clock, now()))
    parameters = asdict(criteria) | {"since": since, "missing_before": FOREVER, "missing_before_day": date.max}
    for name, table in vars(Premises()).items():
        engine.table(name, table)
    engine.table("comparisons", offer.comparisons(matcher.interface))
    short_way = [kept("latest/events_at_marks", "key_events"), kept("latest/heads"), kept("latest/irregular_keys")]
    for step in [*short_way, *to_agreement(), view("latest/behind")]:
        step.take(engine, parameters)
    return engine.fetch(sql_file(question), parameters)


def events_of(matcher: Matcher, keys: Collection[str], days: Collection[date] | None) -> Callable[[], list[Event]]:
    """The attempts and booked rows of these logged keys and of their groups, every one once, in order of time."""
    matcher.offer_archive(matcher.archive.catalog.counted(), days or matcher.days_with(keys=keys))
    _ask_for(matcher, keys)
    _name_subjects(matcher)
    _take(matcher, kept("lookups/asked_members", "examined_keys"))
    answer = matcher.engine.ask(sql_file("prepare/distinct_events"), {})
    return lambda: [_event(matcher, row) for row in sorted(answer().to_pylist(), key=_in_order_of_time)]


def _in_order_of_time(row: dict[str, Any]) -> tuple[object, ...]:
    within_a_line = row["key"] or "", str(row["content"]), row["copy"]  # it may hold a batch
    return row["instant"], row["side"] != Side.SENT, row["file_id"], row["line"] or 0, *within_a_line


def _event(matcher: Matcher, row: dict[str, Any]) -> Event:
    plain = ("instant", "day", "status", "code", "value", "currency", "type", "document", "error", "payload")
    return Event(
        key=logged_key(row["key"]),
        member=row["key"],
        other_keys=members_of(row["other_keys"]) if row["other_keys"] else [],
        fields=unpacked(row["field_cells"]),
        side=Side(row["side"]),
        outcome=Outcome(row["outcome"]),
        date_alone=row["vagueness"] == WHOLE_DAY,
        file=matcher.archive.catalog.name_of(row["file_id"]) or "recon resend",
        line=None if row["file_id"] == offer.RESENT else row["line"],
        **{name: row[name] for name in plain},
    )


def _ask_for(matcher: Matcher, keys: Collection[str]) -> None:
    matcher.engine.table("asked_keys", pa.table({"key": pa.array(list(keys), pa.string())}))


def _name_subjects(matcher: Matcher, until: int = FOREVER) -> None:
    """Names `events` and `members` as matching would have at `until`, for `asked_keys` and what is linked to them."""
    engine, rules = matcher.engine, matcher.rules
    matcher.offer_links()
    _take(matcher, kept("lookups/logged_events"))
    if rules.reuse:
        matcher.offer_earlier_findings()
        _take(matcher, kept("reuse/key_uses"), kept("reuse/events", "used_events"))
    engine.view("events", f"select * from {'used_events' if rules.reuse else 'logged_events'} where instant <= {until}")
    links = engine.fetch(sql_file("reuse/links" if rules.reuse else "lookups/links"), {}) if rules.groups else _NO_LINKS
    engine.table("members", groups.members(links, matcher.pairs))


def _name_progress(matcher: Matcher, until: int) -> None:
    _name_subjects(matcher, until)
    matcher.engine.table("refusals", offer.refusal_codes(matcher.interface))
    bookings = view("match/documents"), view("sum/net_bookings")
    _take(matcher, _EVERY_KEY, *_TO_MESSAGES, *bookings, kept("lookups/progress"))


def _take(matcher: Matcher, *steps: Step) -> None:
    parameters = asdict(criteria_for(matcher.config, matcher.interface, min(matcher.clock, now())))
    for step in steps:
        step.take(matcher.engine, parameters)
