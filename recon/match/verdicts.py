"""From an interface's events to its verdicts: which scripts of sql/ each rule takes, and their results as records."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa

from recon.archive.schema import VALUE
from recon.ledger.results import EXISTING_FINDINGS
from recon.match.day_sums import MOST_BOOKED_ANYWAY, MOST_PENDING, DaySums, Newest
from recon.match.engine import Engine, Session
from recon.match.matcher import Matcher
from recon.match.parameters import MatchParameters
from recon.match.sieve import NOTHING_SIFTED, SIFTING, Sieve, Sifted
from recon.match.slices import Appetite, Events, Slice
from recon.match.subjects import GroupNames
from recon.model.clock import day_end, day_of
from recon.model.day import DayDetail
from recon.model.keys import logged_key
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
    def results(session: Session, groups: GroupNames) -> tuple[DaySums, dict[str, pa.Table]]:
        tables = {name: groups.spelled_out(session.rows(name)) for name in ("findings", "queue", "disproofs")}
        tables["no_longer_found"] = pa.table({})
        if len(question.inputs.existing_findings):
            session.run("verdict/no_longer_found")
            tables["no_longer_found"] = session.rows("no_longer_found")
        return DaySums.of(session, groups), tables

    slices = ask_verdicts(matcher, question, results)
    sums, tables = next(slices)
    for more_sums, more_tables in slices:
        sums = sums.plus(more_sums)
        tables = {name: pa.concat_tables([rows, more_tables[name]]) for name, rows in tables.items()}
    return Verdicts(details=sums.details(question.parameters.skew), newest=sums.newest_by_day(), **tables)


def ask_verdicts(matcher: Matcher, question: Question, ask: Callable[[Session, GroupNames], T]) -> Iterator[T]:
    """Asks each slice of the keys, once every script of the interface's rule has run on it."""
    every = matcher.events(_days_in_scope(matcher, question))
    chosen = _of_wanted_keys(matcher, question, every) if question.narrow else every
    whole = Slice(chosen, question.inputs.existing_findings)
    more = _span(question) | {"most_booked_anyway": MOST_BOOKED_ANYWAY, "most_pending": MOST_PENDING}

    def judged(own: Slice, sifted: Sifted = NOTHING_SIFTED) -> T:
        with matcher.session(own.events, question.engine, question.parameters, every, **more) as session:
            return ask(session, _run_scripts(session, matcher, question, own, sifted))

    if question.engine:  # it divides the work itself
        yield judged(whole)
    elif not _may_sift(matcher, question):
        yield from matcher.by_key(whole, _appetite(matcher), judged)
    else:
        for rest, sifted in matcher.by_key(whole, SIFTING, partial(_sifted, matcher, question)):
            yield from _after_sieve(matcher, rest, sifted, judged)


def _after_sieve(matcher: Matcher, rest: Slice, sifted: Sifted, judged: Callable[[Slice, Sifted], T]) -> Iterator[T]:
    """The rest may have to be cut again. The sifted pairs then count with the first slice that is judged."""

    def with_pairs_once(own: Slice) -> T:
        nonlocal sifted
        answer, sifted = judged(own, sifted), NOTHING_SIFTED
        return answer

    return matcher.by_key(rest, _appetite(matcher), with_pairs_once)


def _run_scripts(session: Session, matcher: Matcher, question: Question, own: Slice, sifted: Sifted) -> GroupNames:
    session.bind_days("days", question.days)
    session.bind_rows("sifted_pairs", sifted.pairs)
    session.bind_rows("sifted_newest", sifted.newest)
    session.bind_query("chosen_events", "select * from archive")
    groups = matcher.bind_subjects(session)
    given, existing = map(groups.shortened, (question.inputs.given_verdicts, own.findings))
    bind_inputs(session, matcher, replace(question.inputs, given_verdicts=given, existing_findings=existing))
    session.run("verdict/tables")
    if matcher.pruned_keys:
        session.bind_files("pruned_events", [("key, outcome, instant", matcher.pruned_keys)])
        session.run("events/pruned")
    session.run(*_scripts(matcher))
    session.bind_rows("deadlines", _deadlines(matcher, session.fetch(_BEGINNINGS_OF_GRACE)))
    session.run("verdict/sendings", "verdict/results")
    return groups


def _appetite(matcher: Matcher) -> Appetite:
    """Of the scripts. Most keys are plain and cost little, but no member of a group is."""
    return Appetite(bytes_a_row=1500 if matcher.has_groups else 500 if matcher.has_uses else 100, copies=3)


def _span(question: Question) -> dict[str, Any]:
    return {"first_day": min(question.days), "last_day": max(question.days)}


def _of_wanted_keys(matcher: Matcher, question: Question, events: Events) -> Events:
    with matcher.session(events, **_span(question)) as session:
        session.bind_days("days", question.days)
        session.bind_rows("existing_findings", question.inputs.existing_findings)
        matcher.bind_linked_keys(session)
        session.run("events/keys_on_days", "events/chosen")
        return matcher.slicer.write(session, "sought_events", events)[0]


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


def _may_sift(matcher: Matcher, question: Question) -> bool:
    # It reads whole files, so it would see answers beside their requests. A batch's details stand for its sum.
    return matcher.goes_by_key and not (matcher.has_uses or matcher.pruned_keys or question.parameters.has_batches)


def _sifted(matcher: Matcher, question: Question, whole: Slice) -> tuple[Slice, Sifted]:
    """What the sieve leaves, and what it has taken."""
    # The scripts must see every event of these keys.
    resent = pa.array([logged_key(each.key) for each in matcher.resent], pa.string())
    known = (*question.inputs.given_verdicts["key"].chunks, *whole.findings["key"].chunks)
    sieve = Sieve(matcher.archive, matcher.event_sets, matcher.clock, question.parameters)
    sifted = sieve.sifted(whole.events, pa.concat_arrays([resent, *known]))
    return replace(whole, events=sifted.rest or whole.events), sifted
