"""From an interface's events to its verdicts: which scripts of sql/ each rule takes, and their results as records."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from operator import itemgetter
from typing import Any, TypeVar

import pyarrow as pa

from recon.archive.schema import VALUE
from recon.ledger.results import EXISTING_FINDINGS
from recon.match.engine import Engine, Session
from recon.match.matcher import Matcher
from recon.match.parameters import MatchParameters
from recon.match.sieve import Sieve, Sifted
from recon.model.clock import day_end, day_of
from recon.model.day import BookedAnyway, DayDetail, Delay, HourCount, PendingKey, Total
from recon.model.keys import logged_key, shown_key
from recon.model.vocabulary import Match

T = TypeVar("T")

GIVEN_VERDICTS = pa.schema({"key": pa.string(), "verdict": pa.string()})
GAP_TIMES = pa.schema(
    {
        "day": pa.date32(),
        "mended_from": pa.int64(),  # a message of this day that is due from then on may be put right in a gap
        "attempts_until": pa.int64(),  # a booking of this day until then may have been sent in a gap
    }
)
_COMPARISONS = pa.schema(
    {"field": pa.string(), "ignore_case": pa.bool_(), "amount": VALUE, "share": pa.decimal128(9, 8)}
)
_BEGINNINGS_OF_GRACE = "select distinct slow_from, slow_from_date from counted where slow_from is not null"

RECORDS = ("events/distinct", "events/records")  # from `examined_events`
STATES = ("latest/examined", *RECORDS, "latest/ties", "latest/states", "fields/differences", "latest/agreement")


def bookings(matcher: Matcher) -> tuple[str, ...]:
    """The scripts from `records` to `bookings`, those that stand."""
    if matcher.interface.match is Match.SUM:
        return "keys/documents", "sum/net_bookings", "sum/bookings"
    return "keys/documents", "once/bookings"


def _scripts(matcher: Matcher) -> list[str]:
    """From `events` to `counted`. A rule fills the tables of verdict/tables.sql before and after the verdicts."""
    if matcher.has_states:
        units = [*STATES, "latest/messages", "latest/units"]
        counting = ["latest/counted", "latest/disproofs"]
    else:
        units = [f"{matcher.interface.match}/plain", "keys/plain_pairs", *RECORDS, "keys/messages", *bookings(matcher)]
        units += ["fields/of_keys", "fields/differences"] if matcher.has_fields else []
        units.append("keys/units")
        counting = ["keys/counted", "keys/disproofs"]
    if matcher.has_groups:
        if matcher.interface.match is not Match.SUM:
            units.append("sum/net_bookings")  # a group's bookings add up under every rule
        units.append("groups/units")
        counting.append("groups/counted")
    return [*units, "verdict/verdicts", *counting]


@dataclass(frozen=True)
class MatchInputs:
    """What bears on the verdicts besides the events. Each is a table of its name in sql/."""

    given_verdicts: pa.Table = field(default_factory=GIVEN_VERDICTS.empty_table)  # these keys get no other
    gap_times: pa.Table = field(default_factory=GAP_TIMES.empty_table)
    existing_findings: pa.Table = field(default_factory=EXISTING_FINDINGS.empty_table)


@dataclass(frozen=True)
class Newest:
    """What was last logged on a day, whichever day it counts on."""

    attempt: int | None = None
    booking: int | None = None

    def later(self, other: "Newest") -> "Newest":
        attempt = max(filter(None, (self.attempt, other.attempt)), default=None)
        return Newest(attempt, max(filter(None, (self.booking, other.booking)), default=None))


@dataclass(frozen=True)
class Verdicts:
    """sql/verdict/results.sql, for some days."""

    details: dict[date, DayDetail]
    newest: dict[date, Newest]
    findings: pa.Table
    queue: pa.Table
    disproofs: pa.Table
    no_longer_found: pa.Table


@dataclass(frozen=True, kw_only=True)
class Question:
    """Which days are to be judged, and how."""

    days: Collection[date]
    parameters: MatchParameters
    inputs: MatchInputs = field(default_factory=MatchInputs)
    narrow: bool  # first pick out the keys of those days, which pays for few
    engine: Engine | None = None  # if not DuckDB


def judge(matcher: Matcher, question: Question) -> Verdicts:
    with judged(matcher, question) as session:
        no_longer_found = pa.table({})
        if len(question.inputs.existing_findings):
            session.run("verdict/no_longer_found")
            no_longer_found = session.rows("no_longer_found")
        return Verdicts(
            details=_details(session),
            newest={day: rows[0] for day, rows in _by_day(Newest, session.rows("newest")).items()},
            findings=session.rows("findings"),
            queue=session.rows("queue"),
            disproofs=session.rows("disproofs"),
            no_longer_found=no_longer_found,
        )


@contextmanager
def judged(matcher: Matcher, question: Question) -> Iterator[Session]:
    """A session in which every script of the interface's rule has run."""
    days, sifted = question.days, _sifted(matcher, question)
    events = sifted.rest or matcher.events(_days_in_scope(matcher, question))
    span = {"first_day": min(days), "last_day": max(days)}
    with matcher.session(events, question.engine, question.parameters, **span) as session:
        session.bind_days("days", days)
        session.bind_rows("sifted_pairs", sifted.pairs)
        session.bind_rows("sifted_newest", sifted.newest)
        bind_inputs(session, matcher, question.inputs)
        if question.narrow:
            matcher.bind_linked_keys(session)
            session.run("events/keys_on_days", "events/chosen")
        else:
            session.bind_query("chosen_events", "select * from archive")
        matcher.bind_subjects(session)
        session.run("verdict/tables")
        if matcher.pruned_keys:
            session.bind_files("pruned_events", [("key, outcome, instant", matcher.pruned_keys)])
            session.run("events/pruned")
        session.run(*_scripts(matcher))
        session.bind_rows("deadlines", _deadlines(matcher, session.fetch(_BEGINNINGS_OF_GRACE)))
        session.run("verdict/sendings", "verdict/results")
        yield session


def bind_inputs(session: Session, matcher: Matcher, inputs: MatchInputs) -> None:
    for name, table in vars(inputs).items():
        session.bind_rows(name, table)
    comparisons = [
        {"field": name, "ignore_case": each.ignore_case, "amount": each.tolerance.amount, "share": each.tolerance.share}
        for name, each in matcher.interface.compare.items()
    ]
    session.bind_rows("comparisons", pa.Table.from_pylist(comparisons, _COMPARISONS))


def _deadlines(matcher: Matcher, beginnings: pa.Table) -> pa.Table:
    """When each grace ends. That depends on working hours, which SQL does not know."""
    work, grace = matcher.config.work_time(matcher.interface), matcher.interface.grace
    instants = zip(beginnings["slow_from"].to_pylist(), beginnings["slow_from_date"].to_pylist(), strict=True)
    ends = [work.after(day_end(day_of(at, work.zone), work.zone) if is_date else at, grace) for at, is_date in instants]
    return beginnings.append_column("deadline", pa.array(ends, pa.int64()))


def _days_in_scope(matcher: Matcher, question: Question) -> set[date] | None:
    """Those on which the keys of the wanted days have events. Records without a key always bear on them."""
    if not question.narrow:
        return None
    resent = [logged_key(each.key) for each in matcher.resent]
    return matcher.days_with([matcher.archive.select_days(matcher.event_sets, question.days)], [None, *resent])


def _sifted(matcher: Matcher, question: Question) -> Sifted:
    if question.narrow or question.engine or matcher.has_uses or matcher.pruned_keys or not matcher.goes_by_key:
        return Sifted()
    if question.parameters.has_batches:  # a batch's matched details stand for its sum
        return Sifted()
    # The scripts must see every event of these keys.
    resent = pa.array([logged_key(each.key) for each in matcher.resent], pa.string())
    known = (*question.inputs.given_verdicts["key"].chunks, *question.inputs.existing_findings["key"].chunks)
    sieve = Sieve(matcher.archive, matcher.event_sets, matcher.clock, question.parameters, matcher.config.memory_bytes)
    return sieve.sifted(pa.concat_arrays([resent, *known]))


def _details(session: Session) -> dict[date, DayDetail]:
    hours = _by_day(HourCount, session.rows("hours"), itemgetter("hour"))
    delays = _by_day(Delay, session.rows("delays"))
    anyway = _by_day(BookedAnyway, session.rows("booked_anyway"), itemgetter("position"))
    pending = _by_day(PendingKey, session.rows("pending_keys"))
    return {
        day: DayDetail(
            totals=tuple(totals),
            hours=tuple(hours[day]),
            delays=tuple(delays[day]),
            booked_anyway=tuple(replace(each, key=shown_key(each.key)) for each in anyway[day]),
            pending=tuple(replace(each, key=shown_key(each.key)) for each in pending[day]),
        )
        for day, totals in _by_day(Total, session.rows("totals")).items()
    }


def _by_day(kind: type[T], rows: pa.Table, order: Callable[[Any], Any] = str) -> dict[date, list[T]]:
    """In an order that no engine changes."""
    by_day: dict[date, list[T]] = defaultdict(list)
    days = rows["day"].to_numpy().tolist()  # pyarrow takes twenty times as long over a date
    dated = zip(days, rows.drop_columns("day").to_pylist(), strict=True)
    for day, row in sorted(dated, key=lambda each: (each[0], order(each[1]))):
        by_day[day].append(kind(**row))
    return by_day
