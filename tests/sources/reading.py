"""Reads one file as a run would, without the rest of a run."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from harness import source

from recon.config.source import Source
from recon.model.clock import instant_of
from recon.model.event import LineCounts
from recon.model.vocabulary import Side
from recon.sources.cells.events import EventParser, Mapping
from recon.sources.formats.batch import Request
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content

BERLIN = ZoneInfo("Europe/Berlin")
CLOCK = instant_of(datetime(2026, 6, 3, tzinfo=UTC))


def _source(settings):
    return Source.model_validate({name: each for name, each in source("sent", **settings).items() if each is not None})


def batches(path, settings, columns=("key", "time"), chunk_size=1000, after_line=0):
    with Content(path) as content:
        return list(read_file(content, Request(_source(settings), columns, chunk_size, after_line)))


def rows(batches):
    """The line and the cells of each record, or the line and why it is unreadable."""
    return [
        (
            line,
            str((batch.garbled | batch.ragged).get(at, "")) or [cells[at].as_py() for cells in batch.columns.values()],
        )
        for batch in batches
        for at, line in enumerate(batch.lines.to_pylist())
    ]


def events(path, settings, fields="key", chunk_size=1000):
    """The named fields of each event, and what became of the file's lines."""
    mapping = Mapping(_source(settings), Side.SENT, BERLIN, CLOCK)
    parser, found, counts = EventParser(mapping, path.name), [], LineCounts()
    for batch in batches(path, settings, mapping.columns, chunk_size):
        table, more = parser.events(batch)
        found += [tuple(event.get(name) for name in fields.split()) for event in table.to_pylist()]
        counts = counts.plus(more)
    parser.check_columns()
    return found if " " in fields else [only for (only,) in found], counts
