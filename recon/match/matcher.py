"""One interface's archive, and all else that bears on its verdicts, put before an engine."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import EventSet, LogFile, Presence, instant_span
from recon.archive.key_index import KeyIndex
from recon.archive.schema import EXACT_TIME
from recon.archive.segments import SegmentWriter
from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.match import subjects
from recon.match.engine import RESENT, DuckEngine, Engine, Parts, Session
from recon.match.parameters import MatchParameters, parameters_for
from recon.match.slices import Appetite, Events, Slice, Slicer
from recon.model.clock import FOREVER, day_of, now
from recon.model.finding import Finding
from recon.model.keys import Pair, logged_key, state_time
from recon.model.queue import ResentAttempt
from recon.model.vocabulary import Match, Side
from recon.sources.cells.events import http_answer
from recon.support.duck import Duck

T = TypeVar("T")

_TYING_ANSWERS = Appetite(bytes_a_row=1000, copies=5)
_EVENT_SETS = pa.schema(
    {
        "id": pa.int64(),
        "file_id": pa.int64(),
        "reading": pa.int64(),
        "generation": pa.int64(),  # 1 if it was read under today's settings
        "rules": pa.string(),  # the hash of the settings under which it was read
        "vanished": pa.int64(),  # 1 if its lines are no longer in their file
        "source": pa.string(),
        "scope": pa.string(),  # within it, equal rows are one event
        "begins": pa.int64(),  # with `ends`: the times of its file
        "ends": pa.int64(),
    }
)


@dataclass(frozen=True, kw_only=True)
class Matcher:
    config: Config
    interface: Interface
    archive: Archive
    duck: Duck
    event_sets: Sequence[EventSet]  # those that count
    clock: int  # nothing later is seen
    resent: Sequence[ResentAttempt]  # they count with the logged attempts
    pairs: Sequence[Pair] = ()
    found_before_reuse: Sequence[tuple[str, int]] = ()  # see ledger/findings.py
    found_without_key: Sequence[Finding] = ()  # see sql/events/records.sql

    @contextmanager
    def session(
        self,
        events: Events,
        engine: Engine | None = None,
        parameters: MatchParameters | None = None,
        unsliced: Events = (),
        **more: object,
    ) -> Iterator[Session]:
        """With the tables `archive` and `event_sets`. `more` adds parameters, or overrides them.

        Where `events` are only some keys', `unsliced` has the others too: two scripts look at a key's neighbours.
        """
        usual = parameters or parameters_for(self.config, self.interface, min(self.clock, now()))
        own = {"compare_fields": self.has_fields, "events_until": FOREVER}
        with Session(engine or DuckEngine(self.duck), vars(usual) | own | more) as session:
            session.bind_rows("event_sets", self._described_sets)
            subjects.bind_found_without_key(session, self.found_without_key)
            session.bind_files("archive", self._seen(events))
            if unsliced and (self.has_states or usual.has_batches):
                session.bind_files("unsliced_archive", self._seen(unsliced))
            else:
                session.bind_query("unsliced_archive", "select * from archive")
            yield session

    def logged(self, days: Collection[date] | None = None) -> Events:
        """The logs' rows. With `days`, those of other days may be left out."""
        files = self.archive.catalog.files
        return [
            (side, self.archive.select_days((own for own in self.event_sets if files[own.file_id].side is side), days))
            for side in Side
        ]

    def events(self, days: Collection[date] | None = None) -> Events:
        """As `logged`, with each answer in the row of its request, and with recon's own attempts."""
        events = self.logged(days)
        if self.has_answers:
            events = [*((side, each.where("correlation is null")) for side, each in events), *self._answered]
        return [*events, (Side.SENT, self.resent_events)] if self.resent_events else events

    def by_key(self, whole: Slice, appetite: Appetite, work: Callable[[Slice], T]) -> Iterator[T]:
        """The work on as many slices as memory calls for. All that is judged as one lies in the same."""
        return self.slicer.through(whole, self._cut_by_key, appetite, work)

    def with_exchanges(self, ask: Callable[[Session], T], **more: Any) -> Iterator[T]:
        """Asks each slice of the rows with a `correlation`, once sql/events/answers.sql has run on it."""

        def work(own: Slice) -> T:
            with self.session(own.events, **more) as session:
                session.run("events/answers")
                return ask(session)

        if self.has_answers:
            yield from self.slicer.through(Slice(self._correlated), self._cut_by_correlation, _TYING_ANSWERS, work)

    def _cut_by_key(self, whole: Slice, count: int) -> list[Slice]:
        with self.session(whole.events, slice_count=count, salt=whole.cuts) as session:
            self.bind_linked_keys(session)
            session.bind_rows("existing_findings", whole.findings)
            session.run("events/sliced")
            events = self.slicer.write(session, "sliced_events", whole.events, count, "slice")
            findings = session.rows("sliced_findings")
        places, findings = findings["slice"], findings.drop_columns("slice")
        return [Slice(own, findings.filter(pc.equal(places, at)), whole.cuts + 1) for at, own in enumerate(events)]

    def _cut_by_correlation(self, whole: Slice, count: int) -> list[Slice]:
        place = f"hash(correlation || '{whole.cuts}') % {count}"
        with self.session(whole.events) as session:
            events = self.slicer.write(session, "archive", whole.events, count, place)
        return [Slice(own, cuts=whole.cuts + 1) for own in events]

    def bind_linked_keys(self, session: Session) -> None:
        subjects.bind_linked_keys(session, self.has_groups, self.pairs)

    def bind_uses(self, session: Session) -> None:
        subjects.bind_uses(session, self.interface.key_reuse_after, self.found_before_reuse)

    def bind_subjects(self, session: Session) -> subjects.GroupNames:
        """From `chosen_events` to `events`, `key_uses` and `members`."""
        self.bind_uses(session)
        return subjects.bind_members(session, self.has_groups, self.pairs)

    def days_with(self, events: Sequence[Selection] = (), keys: Iterable[str | None] = ()) -> set[date] | None:
        """At least the days with all that bears on these keys and on those of these events. None means every day."""
        return self.index.days_with(events, keys) if self.goes_by_key else None

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.archive, self.duck, self.config.memory_bytes)

    @property
    def slicer(self) -> Slicer:
        return Slicer(self.archive, self.config.memory_bytes)

    @property
    def goes_by_key(self) -> bool:
        """Whether only a key's own events bear on it. With `latest` they do, but they lie on most days."""
        return not (self.has_groups or self.has_states or self.has_answers)

    @property
    def has_states(self) -> bool:
        return self.interface.match is Match.LATEST

    @property
    def has_uses(self) -> bool:
        return self.interface.key_reuse_after is not None

    # Events outlive the settings that they were read with, so the next three also ask the archive.

    @cached_property
    def has_answers(self) -> bool:
        return any(each.correlated_rows for each in self.event_sets)

    @cached_property
    def has_fields(self) -> bool:
        return bool(self.interface.compared_fields) or self._was_read_with("field_cells")

    @cached_property
    def has_groups(self) -> bool:
        if self.has_states and self.pairs:
            why = 'with `match = "latest"` a key is one thing for ever, so keys cannot be paired'
            raise UsageError(f"{self.interface.label}: {why}. Undo each pair with `recon unpair`")
        several_keys = any(self.interface.maps(side, "several_keys") for side in Side)
        return not self.has_states and (several_keys or bool(self.pairs) or self._was_read_with("other_keys"))

    @cached_property
    def pruned_keys(self) -> Selection | None:
        """The fingerprints that `recon prune` has kept. A state's key never goes whole."""
        catalog = self.archive.catalog
        pruned = [each for each in catalog.event_sets.values() if each.presence is Presence.PRUNED]
        kept = [each for each in pruned if not catalog.is_lost(each)]
        return self.archive.select(kept) if kept and not self.has_states else None

    @cached_property
    def resent_events(self) -> Selection | None:
        """Their ids stand in for lines. One that carried a state counts on that state's day."""
        if not self.resent:
            return None
        events = [
            http_answer(str(each.code))
            | {"key": logged_key(each.key), "written_key": each.key if state_time(each.key) else None}
            | {"instant": each.at}
            | {"day": day_of(state_time(each.key) or each.at, self.config.zone), "vagueness": EXACT_TIME}
            | {"status": str(each.code), "method": each.method, "retry_after": each.retry_after, "error": each.error}
            | {"has_value": False, "line": each.id, "run": each.run, "portion": RESENT}
            for each in self.resent
        ]
        writer = SegmentWriter(self.archive.scratch_file())
        writer.write(pa.Table.from_pylist(events))
        writer.close()
        return Selection([writer.path])

    @cached_property
    def _correlated(self) -> Events:
        return [(side, each.where("correlation is not null")) for side, each in self.logged() if side is Side.SENT]

    @cached_property
    def _answered(self) -> Events:
        written = self.with_exchanges(lambda session: self.slicer.write(session, "answered", self._correlated)[0])
        return [each for own in written for each in own]

    def _seen(self, events: Events) -> Parts:
        seen = f"instant <= {self.clock} and outcome <> 'unreadable'"
        return [(f"'{side}' as side, *", selection.where(seen)) for side, selection in events]

    @cached_property
    def _current_rules(self) -> set[str]:
        return {self.config.rules_hash(self.interface, source) for _, source in self.interface.all_sources()}

    def _was_read_with(self, column: str) -> bool:
        """Whether events that were read under earlier settings have it."""
        earlier = [each for each in self.event_sets if each.rules_hash not in self._current_rules]
        filled = self.archive.select(earlier).where(f"{column} is not null")
        return bool(earlier and self.duck.run(f"select 1 from {filled.sql} limit 1"))

    @cached_property
    def _described_sets(self) -> pa.Table:
        catalog = self.archive.catalog
        by_file = defaultdict(list)
        for each in self.event_sets:
            by_file[each.file_id].append(each)
        rows = [{**dict.fromkeys(_EVENT_SETS.names, RESENT), "rules": "", "source": "", "scope": ""}]
        for file_id, event_sets in by_file.items():
            file = catalog.files[file_id]
            begins, ends = instant_span(event_sets) or (0, 0)
            scope = str(file.id) if stands_apart(file, self.interface) else f"{file.side} {file.source}"
            rows += [
                {"id": each.id, "file_id": file.id, "reading": each.reading, "source": file.source, "scope": scope}
                | {"generation": int(each.rules_hash in self._current_rules), "rules": each.rules_hash}
                | {"vanished": int(not each.is_in_log), "begins": begins, "ends": ends}
                for each in event_sets
            ]
        return pa.Table.from_pylist(rows, _EVENT_SETS)


def stands_apart(file: LogFile, interface: Interface) -> bool:
    """Whether no other file repeats its lines."""
    return any(
        source.overlap is False and (source.name or "") == file.source for source in interface.sources(file.side)
    )
