"""Questions to an interface's archive that judge nothing. DuckDB answers them, whichever engine matches."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import date
from decimal import Decimal
from itertools import chain
from typing import Any

import pyarrow as pa

from recon.archive.schema import VALUE, WHOLE_DAY
from recon.match.engine import RESENT, Session
from recon.match.matcher import Matcher
from recon.match.parameters import parameters_for
from recon.match.subjects import GroupNames
from recon.match.verdicts import RECORDS, STATES, MatchInputs, Question, ask_verdicts, bind_inputs
from recon.model.clock import FOREVER, day_of
from recon.model.event import Event
from recon.model.keys import logged_key, members_of
from recon.model.values import decimal_text
from recon.model.vocabulary import Match, Outcome, Side
from recon.sources.cells.fields import unpacked
from recon.support.text import counted

CLOSINGS = pa.schema({"key": pa.string(), "closed_at": pa.int64()})
_PROGRESS = "select key, subject, booked_at, booked_value from progress"
PRUNED_LOSSES = pa.schema({"key": pa.string(), "sent_at": pa.int64(), "value": VALUE, "currency": pa.string()})


@dataclass(frozen=True)
class Period:
    """The results of sql/lookups/balance.sql."""

    balance: pa.Table
    in_transit: pa.Table  # the newest first


@dataclass(frozen=True)
class GroupSums:
    """Part of a group's row in sql/verdict/verdicts.sql."""

    differs: bool
    comparable: bool
    messages: int
    bookings: int
    sent_value: Decimal | None
    booked_value: Decimal | None
    sent_currency: str | None
    booked_currency: str | None

    def shown(self) -> tuple[str, str]:
        if not self.comparable:
            return counted(self.messages, "message"), f"{self.bookings:,}"
        return _amount(self.sent_value, self.sent_currency), _amount(self.booked_value, self.booked_currency)


def _amount(value: Decimal | None, currency: str | None) -> str:
    return "an empty amount" if value is None else f"{decimal_text(value)} {currency or ''}".strip()


def backlog(matcher: Matcher, marks: Sequence[int]) -> list[int]:
    """At each of these times, how many messages had been answered with 2xx and not yet booked."""
    since = marks[0]
    if matcher.has_states:
        with _states_at(matcher, marks, since) as session:
            rows = session.rows("backlog")
    else:
        recent = matcher.archive.select(each for each in matcher.event_sets if (each.last_instant or 0) > since)
        resent = [logged_key(each.key) for each in matcher.resent if each.at > since]
        days = matcher.days_with([recent.where(f"instant > {since}")], resent)
        with matcher.session(matcher.events(days), since=since) as session:
            session.bind_rows("marks", pa.table({"mark": marks}))
            session.bind_query("sought_keys", "select key from archive where instant > $since and key is not null")
            _bind_sought_events(matcher, session)
            session.run("lookups/backlog")
            rows = session.rows("backlog")
    counts = {row["mark"]: row["messages"] for row in rows.to_pylist()}
    return [counts.get(mark, 0) for mark in marks]


def period_of(matcher: Matcher, since: int, until: int, closings: pa.Table, pruned_losses: pa.Table) -> Period:
    """What became of the records between the two times, earlier records included."""
    if not matcher.has_states:
        return _period_of_messages(matcher, since, until, closings, pruned_losses)
    marks = [since - 1, until, max(matcher.clock, until + 1)]
    # The short way leaves out the keys that plainly agree, and those count here too.
    with _states_at(matcher, marks, 0, first=since, until=until, short_way=False) as session:
        session.run("lookups/period_of_states")
        return _balanced(session, closings, pruned_losses)


def _period_of_messages(matcher: Matcher, since: int, until: int, closings: pa.Table, losses: pa.Table) -> Period:
    one_booking_is_all = matcher.interface.match is Match.ONCE and not (matcher.has_groups or matcher.has_uses)
    period: dict[str, Any] = {"first": since, "until": until, "one_booking_is_all": one_booking_is_all}

    @contextmanager
    def progress_at(instant: int) -> Iterator[tuple[Session, GroupNames]]:
        with matcher.session(matcher.events(), events_until=instant, **period) as session:
            session.run("lookups/keys_of_period")
            groups = _bind_sought_events(matcher, session)
            session.bind_query("examined_events", "select * from events")
            session.run(*RECORDS, "keys/messages", "keys/documents", "sum/net_bookings", "lookups/progress")
            yield session, groups

    with progress_at(since - 1) as (session, _):
        at_start = session.fetch(_PROGRESS)
    with progress_at(until) as (session, groups_then):
        at_end = session.fetch(_PROGRESS)
    with progress_at(FOREVER) as (session, groups):
        session.bind_rows("at_start", at_start)
        session.bind_rows("at_end", at_end)
        session.run("lookups/period")
        found = _balanced(session, groups.shortened(closings), losses)
    return Period(found.balance, groups_then.abridged().spelled_out(found.in_transit, "subject"))


def _balanced(session: Session, closings: pa.Table, pruned_losses: pa.Table) -> Period:
    """From the table `period`."""
    session.bind_rows("closings", closings)
    session.bind_rows("pruned_losses", pruned_losses)
    session.run("lookups/balance")
    return Period(session.rows("balance"), session.fetch("from in_transit order by sent_at desc, key"))


def events_of(matcher: Matcher, keys: Collection[str], days: Collection[date] | None) -> list[Event]:
    """The attempts and booked rows of these logged keys and of their groups, every one once, in order of time.

    `days` are those on which the events lie, if known.
    """
    # Where a use begins depends on all before it, and an answer may have come on another day.
    if not days or matcher.has_uses or matcher.has_answers:
        days = matcher.days_with(keys=keys)
    with matcher.session(matcher.events(days)) as session:
        session.bind_keys("sought_keys", keys)
        _bind_sought_events(matcher, session)
        session.run("lookups/asked_events", "events/distinct")
        rows = session.rows("distinct_events").to_pylist()
    return [_event(matcher, row) for row in sorted(rows, key=_in_order_of_time)]


def subjects_of(matcher: Matcher, keys: Collection[str]) -> set[str]:
    """Those of the keys that a row names. A reused key gives one for each use."""
    with _naming(matcher, keys) as session:
        matcher.bind_uses(session)
        return set(session.fetch("select distinct key from events")["key"].to_pylist())


def sums_of(matcher: Matcher, members: Collection[str]) -> GroupSums | None:
    """Of the group that holds these, as a run would add it up. Nothing if they are in none."""
    if not matcher.has_groups:
        return None
    config, clock = matcher.config, matcher.clock
    with _naming(matcher, set(map(logged_key, members))) as session:
        days = set(session.fetch("select distinct day from chosen_events")["day"].to_pylist())
    days.add(day_of(clock, config.zone))
    days.update(day for pair in matcher.pairs if set(members) & set(pair.members) for day in pair.keyless_days)
    question = Question(
        days=days, parameters=parameters_for(config, matcher.interface, clock, clock, clock), narrow=True
    )
    columns = ", ".join(each.name for each in fields(GroupSums))
    query = f"select {columns} from verdicts where key in (select subject from members join wanted using (key))"

    def sums(session: Session, _: GroupNames) -> list[GroupSums]:
        session.bind_keys("wanted", members)
        return [GroupSums(**row) for row in session.fetch(query).to_pylist()]

    return next(chain.from_iterable(ask_verdicts(matcher, question, sums)), None)


def field_values(matcher: Matcher, subjects: Collection[str]) -> dict[tuple[str, int], str | None]:
    """Those of each record, by its key as logged and its time."""
    with matcher.session(matcher.events()) as session:
        session.bind_keys("sought_keys", set(map(logged_key, subjects)))
        session.bind_query("examined_events", "from archive where key is null or key in (from sought_keys)")
        session.run(*RECORDS)
        rows = session.fetch(
            "select key, instant, min(field_values) as cells from records where key in (from sought_keys) group by all"
        )
    return {(row["key"], row["instant"]): row["cells"] for row in rows.to_pylist()}


def _bind_sought_events(matcher: Matcher, session: Session) -> GroupNames:
    """From `sought_keys` to `events` and `members`, as matching would have them."""
    matcher.bind_linked_keys(session)
    session.run("events/chosen")
    session.execute("create temp table chosen_events as select * from sought_events")
    return matcher.bind_subjects(session)


@contextmanager
def _naming(matcher: Matcher, keys: Collection[str]) -> Iterator[Session]:
    """With `chosen_events`: a row for each event that names one of the keys."""
    with matcher.session(matcher.events()) as session:
        session.bind_keys("sought_keys", keys)
        session.run("lookups/named_events")
        yield session


@contextmanager
def _states_at(matcher: Matcher, marks: Sequence[int], since: int, **more: Any) -> Iterator[Session]:
    """Compares the two sides' states at each of `marks`, as a run without a grace would."""
    no_grace: dict[str, Any] = {"missing_before": FOREVER, "missing_before_day": date.max}
    with matcher.session(matcher.events(), since=since, **no_grace, **more) as session:
        session.bind_rows("marks", pa.table({"mark": marks}))
        bind_inputs(session, matcher, MatchInputs())
        session.run("lookups/states_at_marks")
        matcher.bind_subjects(session)
        session.run("verdict/tables", *STATES, "lookups/states_behind")
        yield session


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
        details=unpacked(row["detail_cells"]),
        side=Side(row["side"]),
        outcome=Outcome(row["outcome"]),
        date_alone=row["vagueness"] == WHOLE_DAY,
        file=matcher.archive.catalog.name_of(row["file_id"]) or "recon resend",
        line=None if row["file_id"] == RESENT else row["line"],
        **{name: row[name] for name in plain},
    )
