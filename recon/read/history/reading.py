"""One pass over a file or query, written to the archive's folder but not yet counted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field

from recon.archive.catalog import LogFile, Portion, Reading, Standing
from recon.archive.schema import IDENTITY
from recon.archive.segments import complete, with_constant
from recon.archive.store import append
from recon.errors import SourceError
from recon.model.ids import stable_id
from recon.model.vocabulary import Outcome
from recon.read.formats.batch import Batch
from recon.read.history.context import SourceIntake
from recon.read.parse.records import Counts, Normaliser
from recon.support.safe_text import counted


@dataclass
class Pass:
    id: int
    portions: list[Portion] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    tail_counts: Counts = field(default_factory=Counts)
    problems: Counter[str] = field(default_factory=Counter)
    first_record: str = ""
    first_problem: str = ""
    pruned: int = 0  # events left out because their days are pruned
    error: str | None = None
    reached_end: bool = True
    refused: bool = False  # nothing of it may be taken


def read_pass(source: SourceIntake, normaliser: Normaliser, batches: Iterator[Batch], before: Counts) -> Pass:
    """`before` counts the lines of the same file that an earlier pass has read."""
    store, intake = source.store, source.intake
    done = Pass(next(store.ids), counts=before, problems=normaliser.problems)
    body, tail = (
        Portion(next(store.ids), 0, done.id, source.description, s) for s in (Standing.CURRENT, Standing.TAIL)
    )
    writer = store.new_segment(source.side)
    try:
        for batch in batches:
            if intake.interrupted.is_set():
                raise KeyboardInterrupt
            events, counts = normaliser.events(batch)
            done.counts += counts
            done.tail_counts = counts if batch.unfinished else done.tail_counts
            if len(events) and not done.first_record:
                done.first_record = stable_id(*complete(events[:1]).select(IDENTITY).to_pylist()[0].values())
            if counts.failed and not done.first_problem:
                first = events.take([events["outcome"].index(Outcome.UNREADABLE.value).as_py()]).to_pylist()[0]
                done.first_problem = (f"line {first['line']}: " if first["line"] else "") + str(first["reason"])
            kept = intake.unpruned(events)
            done.pruned += len(events) - len(kept)
            append(writer, tail if batch.unfinished else body, with_constant(kept, "run", intake.run))
    except SourceError as error:
        done.error, done.reached_end = str(error), False
    done.portions = store.finish(writer, [body, tail])
    _assess(done, source, normaliser)
    return done


def _assess(done: Pass, source: SourceIntake, normaliser: Normaliser) -> None:
    counts = done.counts
    try:
        normaliser.check_columns()
    except SourceError as error:
        done.error, done.refused = done.error or str(error), True
    if source.intake.interface.on_bad_line == "fail" and (done.error or counts.failed):
        lines = f"{counted(counts.failed, 'unreadable line')} ({done.first_problem})"
        done.error, done.refused = f'{done.error or lines}. Nothing is taken from it: `on_bad_line` is "fail"', True
    elif not done.error and counts.failed > 1 and counts.failed == counts.total:
        done.error = f"none of its {counts.total:,} lines can be read ({done.first_problem})"
    if done.refused:
        done.counts = Counts(0, counts.filtered, counts.processed + counts.failed)
    done.refused |= bool(done.error and not done.portions)


def record(source: SourceIntake, file: LogFile, done: Pass, writable: bool = False) -> None:
    """Makes the pass the file's last reading."""
    intake = source.intake
    for portion in done.portions:
        portion.file_id = file.id
    source.catalog.add(done.portions)
    file.description, file.last_read, file.problems = source.description, intake.clock, dict(done.problems)
    file.counts, file.tail_counts = list(astuple(done.counts)), list(astuple(done.tail_counts))
    source.catalog.new_readings.append(
        Reading(
            done.id, file.id, intake.run, intake.clock, file.name, file.sha256, file.size, file.description, writable
        )
    )
