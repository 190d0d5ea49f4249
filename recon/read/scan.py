"""One pass over a file or query. Its events are written to the archive's folder, and do not count yet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from recon.archive.catalog import EventSet, FileEntry, LogFile, Presence, WrittenEvents
from recon.archive.schema import HASHED, SCHEMA
from recon.archive.segments import complete, with_constant
from recon.model.control import Control, Numbers
from recon.model.event import LineCounts
from recon.model.field_runs import FieldRuns, joined
from recon.model.finding import Gap
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.model.vocabulary import Outcome
from recon.read.fingerprint import FileFingerprint, fingerprint_of
from recon.read.pruned import LeftOut
from recon.read.source import OpenSource
from recon.sources.cells.events import EventParser
from recon.sources.formats.batch import LONGEST_LINE, Batch, Expands, Request
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content

_TRIAL_SIZE = 2 * LONGEST_LINE
_SUSPICIOUS_RATIO = 50  # logs shrink to about a tenth
_HASHED = pa.schema(map(SCHEMA.field, HASHED))


@dataclass(frozen=True, kw_only=True)
class Scan:
    id: int  # that of its Reading
    events: Sequence[WrittenEvents] = ()
    counts: LineCounts = LineCounts()  # with those of the earlier passes that it continues
    tail_counts: LineCounts = LineCounts()
    problems: Mapping[Message, int]
    field_runs: FieldRuns = field(default_factory=dict)  # of this pass alone
    first_record: str = ""
    first_problem: Message | None = None
    resume_at: int | None = None
    left_out: LeftOut = LeftOut()
    controls: Sequence[Control] = ()
    numbers: Sequence[Numbers] = ()
    ends_like_a_total: bool = False  # only a scan of the whole file can tell whether it is one
    error: Message | None = None  # why it fails its source
    reached_end: bool = True
    refused: bool = False  # nothing of it may be taken


@dataclass
class _Pass:
    """Turns batches into events as the archive asks for them."""

    source: OpenSource
    parser: EventParser
    so_far: Scan

    def events(self, batches: Iterator[Batch]) -> Iterator[tuple[Presence, pa.Table]]:
        try:
            for batch in batches:
                if self.source.stop.is_set():
                    raise KeyboardInterrupt
                events, counts = self.parser.events(batch)
                kept, left_out = self.source.pruned.taken_out_of(events, self.source.side)
                self.so_far = _after_batch(self.so_far, batch, events, counts, left_out)
                field_runs = joined(self.so_far.field_runs, self.parser.presence.runs(batch.lines))
                self.so_far = replace(self.so_far, field_runs=field_runs)
                presence = Presence.LAST_LINE if batch.unfinished else Presence.CURRENT
                yield presence, with_constant(kept, "run", self.source.task.run)
        except SourceError as error:
            refused = isinstance(error, Expands)
            self.so_far = replace(self.so_far, error=error.message, reached_end=False, resume_at=None, refused=refused)


def scan(source: OpenSource, parser: EventParser, batches: Iterator[Batch], before: LineCounts | None = None) -> Scan:
    """`before` counts the lines of the same file that earlier passes have read, if this one continues them."""
    begun = Scan(id=next(source.archive.ids[source.side]), counts=before or LineCounts(), problems=parser.problems)
    one_pass = _Pass(source, parser, begun)
    written = source.archive.write(source.side, one_pass.events(batches))
    tally = parser.tally
    done = replace(one_pass.so_far, events=written, controls=tally.controls, numbers=tally.numbers)
    if tally.ends_like_a_total:
        done = replace(done, ends_like_a_total=True, resume_at=None)
    if before is None:
        done = _with_columns_checked(done, parser)
    return _assessed(done, source)


def _after_batch(done: Scan, batch: Batch, events: pa.Table, counts: LineCounts, left_out: LeftOut) -> Scan:
    return replace(
        done,
        counts=done.counts.plus(counts),
        tail_counts=done.tail_counts.plus(counts) if batch.unfinished else done.tail_counts,
        first_record=done.first_record or _first_record(events),
        first_problem=done.first_problem or (_first_problem(events) if counts.failed else None),
        resume_at=batch.resume_at,
        left_out=done.left_out.plus(left_out),
    )


def _first_record(events: pa.Table) -> str:
    return first_records(events[:1])[0] if len(events) else ""


def first_records(events: pa.Table) -> list[str]:
    """The hash of each, as it is kept of a file's first."""
    return [stable_id(*row.values()) for row in complete(events, _HASHED).to_pylist()]


def _first_problem(events: pa.Table) -> Message:
    at = events["outcome"].index(Outcome.UNREADABLE.value).as_py()
    line, reason = events["line"][at].as_py(), Message.from_text(events["reason"][at].as_py() or "")
    return Message("line {line:d}: {why}", line=line, why=reason) if line else reason


def _with_columns_checked(done: Scan, parser: EventParser) -> Scan:
    try:
        parser.check_columns()
    except SourceError as error:
        return replace(done, error=done.error or error.message, refused=True)
    return done


def _assessed(done: Scan, source: OpenSource) -> Scan:
    counts, first_problem = done.counts, done.first_problem or ""
    if source.task.interface.on_bad_line == "fail" and (done.error or counts.failed):
        lines = Message.plural("{count:,} unreadable line", "{count:,} unreadable lines", count=counts.failed)
        why = done.error or Message("{lines} ({why})", lines=lines, why=first_problem)
        done = replace(
            done, error=Message('{why}. Nothing is taken from it: `on_bad_line` is "fail"', why=why), refused=True
        )
    elif not done.error and counts.failed > 1 and counts.failed == counts.total:
        done = replace(
            done,
            error=Message("none of its {count:,} lines can be read ({why})", count=counts.total, why=first_problem),
        )
    if done.refused:
        return replace(done, counts=LineCounts(0, counts.filtered, counts.processed + counts.failed))
    return replace(done, refused=bool(done.error and not done.events))


def event_sets_of(done: Scan, file: LogFile, source: OpenSource, reading: int | None = None) -> list[EventSet]:
    """`reading` is the one that the scan continues, if any."""
    return [each.owned_by(file.id, reading or done.id, source.rules_hash) for each in done.events]


def note_reading(source: OpenSource, file: LogFile, done: Scan, writable: bool = False) -> None:
    """Makes the scan the file's last reading."""
    file = replace(
        file,
        rules_hash=source.rules_hash,
        last_read=source.task.clock,
        problems=dict(done.problems),
        counts=done.counts,
        tail_counts=done.tail_counts,
        resume_at=done.resume_at,
        whole=not done.error,
    )
    source.catalog.record_reading(file, done.id, source.task.run, writable=writable)


def first_look(source: OpenSource, name: str, known: Sequence[FileEntry | Gap]) -> FileFingerprint:
    """Hashes a file before it is read. A small one that unpacks to gigabytes of nonsense is not hashed to its end."""
    with Content(source.folder / name) as content:
        if content.packed:
            start = fingerprint_of(content, name, known, limit=_TRIAL_SIZE)
            is_suspicious = content.stored * _SUSPICIOUS_RATIO < _TRIAL_SIZE
            if start.size < _TRIAL_SIZE or (is_suspicious and _fails_early(source, content)):
                return start
        return fingerprint_of(content, name, known)


def _fails_early(source: OpenSource, content: Content) -> bool:
    request = Request(source.settings, source.mapping.columns, source.task.config.chunk_size)
    try:
        for _ in read_file(content, request):
            if content.unpacked > _TRIAL_SIZE:
                break
    except SourceError:
        return True
    return False
