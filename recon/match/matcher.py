"""Puts one interface's archive before an engine, and asks the questions in sql/."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial

import pyarrow as pa

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import EventSet
from recon.archive.key_index import KeyIndex
from recon.archive.schema import EXACT_TIME
from recon.archive.segments import SegmentWriter
from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger.results import STANDING_FINDINGS
from recon.match import groups, offer
from recon.match.answers import has_answers, tie_answers
from recon.match.criteria import Criteria
from recon.match.engine import Answer, DuckEngine, Engine
from recon.match.sieve import Sieve, Sifted
from recon.match.sql import sql_file
from recon.match.statements import Parameters
from recon.match.steps import Rules, Step, to_subjects, to_verdicts
from recon.match.verdicts import Verdicts, verdicts_from
from recon.match.withholding import UNSEEN_TIMES
from recon.model.clock import day_of
from recon.model.keys import Pair, logged_key, state_time
from recon.model.queue import ResentAttempt
from recon.model.run import Review
from recon.model.vocabulary import Match, Side
from recon.sources.cells.events import http_answer

GIVEN_VERDICTS = pa.schema({"key": pa.string(), "verdict": pa.string()})

_FOUND_BEFORE_REUSE = pa.schema({"key": pa.string(), "first_at": pa.int64()})


@dataclass(frozen=True)
class Premises:
    """What bears on the verdicts besides the events. Each is a table of its name in sql/."""

    given_verdicts: pa.Table = field(default_factory=GIVEN_VERDICTS.empty_table)  # these keys get no other
    unseen_times: pa.Table = field(default_factory=UNSEEN_TIMES.empty_table)
    standing_findings: pa.Table = field(default_factory=STANDING_FINDINGS.empty_table)


@dataclass(frozen=True)
class Matcher:
    engine: Engine
    archive: Archive
    index: KeyIndex
    config: Config
    interface: Interface
    clock: int  # nothing later is seen
    resent: Sequence[ResentAttempt]  # they count with the logged attempts
    pairs: Sequence[Pair] = ()
    found_before_reuse: Sequence[tuple[str, int]] = ()  # see ledger/subjects.py

    def touched_days(self, changed: Sequence[Selection]) -> Callable[[], set[date]]:
        if self.goes_by_key:
            self.index.update()
        self._offer_changes(changed, self.days_with(changed))
        answers = [self.engine.ask(sql_file("lookups/touched_days"), {})]
        if self.rules.groups:
            self.offer_links()
            self.engine.files("changed_links", [("other_keys", selection) for selection in changed])
            answers.append(self.engine.ask(sql_file("groups/touched_days"), {}))
        return partial(_days_in, answers)

    def touched_keys(self, changed: Sequence[Selection], days: Collection[date]) -> pa.Table:
        self._offer_changes(changed, days)
        self.engine.table("days", _day_table(days))
        return self._ask("lookups/touched_keys")

    def touched_days_of_states(
        self, changed: Sequence[Selection], unsettled: Collection[date], missing_before: int
    ) -> Callable[[], set[date]]:
        """For `latest`. `missing_before` is the last run's."""
        self._offer_changes(changed or [self.archive.select([])])
        self.engine.table("unsettled_days", _day_table(unsettled))
        then = {"missing_before": missing_before, "missing_before_day": day_of(missing_before - 1, self.config.zone)}
        return partial(_days_in, [self.engine.ask(sql_file("latest/touched_days"), then)])

    def verdicts(
        self,
        days: Collection[date],
        event_sets: Sequence[EventSet],
        criteria: Criteria,
        premises: Premises,
        narrow: bool,
        review: Review | None = None,
    ) -> Callable[[], Verdicts]:
        """The engine may put its work off until the result is called for."""
        engine, rules = self.engine, self.rules
        parameters = vars(criteria) | {"first_day": min(days), "last_day": max(days), "compare_fields": rules.fields}
        self.offer_archive(event_sets, self._days_in_scope(days, event_sets) if narrow else None)
        engine.table("days", _day_table(days))
        for name, table in vars(premises).items():
            engine.table(name, table)
        engine.table("refusals", offer.refusal_codes(self.interface))
        if rules.fields or rules.match is Match.LATEST:
            engine.table("comparisons", offer.comparisons(self.interface))
        if rules.reuse:
            self.offer_earlier_findings()
        links = self.offer_links()
        self._take(to_subjects(rules, narrow), parameters)
        if rules.reuse and rules.groups:
            links = self._ask("reuse/links")
        engine.table("members", groups.members(links, self.pairs))
        sifted = None if narrow else self._sift(event_sets, criteria, premises)
        by_key = self._offer_review(review)
        self._take(to_verdicts(rules, by_key), parameters)
        if sifted:
            self._offer_sifted(sifted)
        answers = {"newest": engine.ask(sql_file("results/newest"), parameters)}
        if sifted:
            engine.view("events", "select * from archive")  # a finding may heal because its key was sifted out
        for name in _results_wanted(rules, premises):
            answers[name] = self._ask_result(name, parameters, by_key)
        return lambda: verdicts_from({name: answer() for name, answer in answers.items()})

    def days_with(self, events: Sequence[Selection] = (), keys: Iterable[str | None] = ()) -> set[date] | None:
        """At least the days with all that bears on these keys and on those of these events. Nothing stands for all."""
        return self.index.days_with(events, keys) if self.goes_by_key else None

    def _days_in_scope(self, days: Collection[date], event_sets: Sequence[EventSet]) -> set[date] | None:
        """For sql/prepare/events_in_scope.sql, which also takes every record without a key."""
        resent = [logged_key(each.key) for each in self.resent]
        return self.days_with([self.archive.select_days(event_sets, days)], [None, *resent])

    @property
    def goes_by_key(self) -> bool:
        """Whether only a key's own events bear on it. With `latest` they do, but they lie on most days."""
        return not (
            self.rules.groups or self.rules.match is Match.LATEST or has_answers(self.archive.catalog.counted())
        )

    def offer_earlier_findings(self) -> None:
        """Names the table `found_before_reuse`."""
        found = [{"key": key, "first_at": first_at} for key, first_at in self.found_before_reuse]
        self.engine.table("found_before_reuse", pa.Table.from_pylist(found, _FOUND_BEFORE_REUSE))

    @cached_property
    def rules(self) -> Rules:
        interface = self.interface
        several_keys = any(interface.maps(side, "several_keys") for side in Side)
        rules = Rules(
            match=interface.match,
            fields=bool(interface.compared_fields) or self._was_read_with("field_cells"),
            groups=interface.match is not Match.LATEST
            and (several_keys or bool(self.pairs) or self._was_read_with("other_keys")),
            reuse=interface.key_reuse_after is not None,
        )
        if not isinstance(self.engine, DuckEngine):
            rules.require_duckdb()
        if rules.match is Match.LATEST and self.pairs:
            why = 'with `match = "latest"` a key is one thing for ever, so keys cannot be paired'
            raise UsageError(f"{interface.label}: {why}. Undo each pair with `recon unpair`")
        return rules

    @cached_property
    def resent_events(self) -> Selection | None:
        """Their ids stand in for lines. One that carried a state counts on that state's day."""
        events = [
            http_answer(str(each.code))
            | {"key": logged_key(each.key), "written_key": each.key if state_time(each.key) else None}
            | {"instant": each.at}
            | {"day": day_of(state_time(each.key) or each.at, self.config.zone), "vagueness": EXACT_TIME}
            | {"status": str(each.code), "method": each.method, "retry_after": each.retry_after, "error": each.error}
            | {"has_value": False, "line": each.id, "run": each.run, "portion": offer.RESENT}
            for each in self.resent
        ]
        writer = SegmentWriter(self.archive.scratch_file())
        writer.write(pa.Table.from_pylist(events))
        return Selection([writer.path]) if writer.close() else None

    def _sift(self, event_sets: Sequence[EventSet], criteria: Criteria, premises: Premises) -> Sifted | None:
        """If it sifts, `events` are only those that are left."""
        rules = self.rules
        keys_stand_alone = not (rules.match is Match.LATEST or rules.groups or rules.reuse or has_answers(event_sets))
        if not (keys_stand_alone and isinstance(self.engine, DuckEngine)):
            return None
        resent = pa.array([logged_key(each.key) for each in self.resent], pa.string())
        spared = pa.concat_arrays([resent, *premises.given_verdicts["key"].chunks])
        sifted = Sieve(self.archive, event_sets, self.clock, criteria, self.config.memory_bytes).sifted(spared)
        if sifted:
            own = [(Side.SENT, self.resent_events.where(f"instant <= {self.clock}"))] if self.resent_events else []
            parts = [(f"'{side}' as side, *", events) for side, events in sifted.rest + own]
            self.engine.files("unsifted_events", parts)
            self.engine.view("events", "select * from unsifted_events")
        return sifted

    def _was_read_with(self, column: str) -> bool:
        """Whether events that were read under earlier settings have it."""
        current = offer.current_rules(self.config, self.interface)
        earlier = [each for each in self.archive.catalog.counted() if each.rules_hash not in current]
        if not earlier:
            return False
        self.engine.files("earlier", [(column, self.archive.select(earlier))])
        return bool(len(self.engine.fetch(f"select 1 from earlier where {column} is not null limit 1", {})))

    def offer_links(self) -> pa.Table:
        """Names the table `linked_keys`, and returns the links that the archive has."""
        links = self._ask("groups/links") if self.rules.groups else pa.table({"key": [], "other": []})
        self.engine.table("linked_keys", groups.linked_keys(links, self.pairs))
        return links

    def _offer_changes(self, changed: Sequence[Selection], days: Collection[date] | None = None) -> None:
        """Names the tables `archive` and `changed`."""
        event_sets = self.archive.catalog.counted()
        self.offer_archive(event_sets, days)
        parts = [("key, document, correlation, day", selection) for selection in changed]
        if has_answers(event_sets):
            self.engine.files("changed_rows", parts)
            self.engine.view("changed", sql_file("answers/changed_too"))
        else:
            self.engine.files("changed", parts)

    def _take(self, steps: Iterable[Step], parameters: Parameters) -> None:
        for step in steps:
            step.take(self.engine, parameters)

    def _ask(self, question: str, parameters: Parameters | None = None) -> pa.Table:
        return self.engine.fetch(sql_file(question), parameters or {})

    def _offer_sifted(self, sifted: Sifted) -> None:
        """Adds what the sieve took out to `matched_pairs`, and its newest rows to `events`."""
        self.engine.table("sifted_pairs", sifted.pairs)
        self.engine.view("matched_pairs", sql_file("prepare/matched_or_sifted_pairs"))
        self.engine.table("newest_of_sifted", sifted.newest)
        self.engine.view("events", sql_file("prepare/sifted_newest"))

    def _offer_review(self, review: Review | None) -> bool:
        """Names the tables `days_of_keys` and `changed_keys`, if there are such days."""
        if not (review and review.days_of_keys):
            return False
        self.engine.table("days_of_keys", _day_table(review.days_of_keys))
        self.engine.table("changed_keys", pa.table({"key": pa.array(review.keys, pa.string())}))
        return True

    def _ask_result(self, name: str, parameters: Parameters, by_key: bool) -> Answer:
        """Of findings and the queue, only the rows under review."""
        query = sql_file(f"{self.rules.results}/{name}")
        if by_key and name in ("findings", "queue"):
            self.engine.view("results", query)
            query = sql_file("review/under_review")
        return self.engine.ask(query, parameters)

    def offer_archive(self, event_sets: Sequence[EventSet], days: Collection[date] | None = None) -> None:
        """Names the tables `archive` and `event_sets`. With `days`, the events of other days may be left out."""
        files = self.archive.catalog.files
        parts = [
            (side, self.archive.select_days((each for each in event_sets if files[each.file_id].side is side), days))
            for side in Side
        ]
        if self.resent_events:
            parts.append((Side.SENT, self.resent_events))
        seen = f"instant <= {self.clock} and outcome <> 'unreadable'"
        self.engine.clear()
        rows = [(f"'{side}' as side, *", events.where(seen)) for side, events in parts]
        self.engine.table("event_sets", offer.described(event_sets, self.archive.catalog, self.config, self.interface))
        if has_answers(event_sets):
            self.engine.files("logged", rows)
            tie_answers(self.engine)
        else:
            self.engine.files("archive", rows)


def _results_wanted(rules: Rules, premises: Premises) -> list[str]:
    names = ["hours", "totals", "findings", "queue"]
    if rules.match is not Match.LATEST:  # there no booking belongs to one update
        names += ["delays", "booked_anyway"]
    if len(premises.standing_findings):
        names.append("no_longer_found")
    return names


def _days_in(answers: Iterable[Answer]) -> set[date]:
    return {day for answer in answers for day in answer()["day"].to_pylist()}


def _day_table(days: Collection[date]) -> pa.Table:
    return pa.table({"day": pa.array(sorted(days), pa.date32())})
