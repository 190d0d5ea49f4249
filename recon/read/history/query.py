"""Reads a database source's window again."""

from recon.model.clock import DAY, day_start, moment_of
from recon.read.formats.batch import Request
from recon.read.history.context import SourceIntake
from recon.read.history.reading import read_pass, record
from recon.read.history.review import Review, Window
from recon.read.parse.records import Counts, Normaliser

NAME = "query"


def read_query(source: SourceIntake) -> None:
    from recon.read.formats import database

    intake, config = source.intake, source.intake.config
    last_good = intake.last_good_reads.get((source.side, source.name))
    start = day_start(intake.interface.start, config.zone) if intake.interface.start else intake.clock
    since, until = min(intake.clock - config.lookback, intake.earliest, last_good or start) - DAY, intake.clock + DAY
    bounds = (moment_of(instant, source.mapping.time_rules.zone) for instant in (since, until))
    request = Request(source.source, source.mapping.columns, config.chunk_size)
    batches = database.read(request, config.file.parent, *bounds)
    done = read_pass(source, Normaliser(source.mapping, request, NAME), batches, Counts())
    source.result.counts, source.result.problems = done.counts, done.problems
    if done.error:
        source.result.errors.append(f"{NAME}: {done.error}")
    if done.refused:
        return
    known = [file for file in source.known_files() if not file.withdrawn]
    file = min(known, key=lambda file: file.source != source.name) if known else source.new_file(NAME)
    source.adopt(file)
    query, open_ended = source.source.query or "", Window()
    window = Window(
        since if database.names(query, "since") else open_ended.since,
        until if database.names(query, "until") else open_ended.until,
    )
    Review(source, file, done, grown=False, window=window).carry_out()
    record(source, file, done)
