"""`recon preview`: a source's first records as they are understood. It stores nothing but its downloads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import SCHEMA
from recon.archive.segments import complete
from recon.config.settings import Config, Interface
from recon.model.clock import DAY, moment_of, now, rfc3339
from recon.model.event import LineCounts
from recon.model.keys import members_of, shown_key
from recon.model.listed import Listed
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.model.values import decimal_text
from recon.model.vocabulary import Outcome
from recon.read.download import downloads_of
from recon.sources.cells.events import EventParser, Mapping
from recon.sources.cells.fields import unpacked
from recon.sources.formats import database
from recon.sources.formats.batch import Batch, Request
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content
from recon.sources.places.local import matching_files, newest_first
from recon.sources.places.mirror import refresh
from recon.support.text import counted, redacted, shortened

FIELDS = (
    *("line", "key", "other_keys", "time", "day", "value", "currency", "type", "document", "part", "status"),
    *("outcome", "fields", "details"),
)

_LINES = 1000
_MOST_FILES = 3
_MOST_FILTERED = 2


@dataclass(frozen=True)
class Preview:
    heading: str
    records: Sequence[Listed] = ()
    remarks: Sequence[str] = ()
    failed: bool = False


def previews(config: Config, name: str | None, rows: int) -> Iterator[Preview]:
    for interface in config.named(name):
        for side, source in interface.all_sources():
            label = f"{interface.label}, {side} {source.name or ''}".strip()
            with TemporaryDirectory(prefix="recon-") as mirror:
                folder = Path(mirror) if source.scheme else config.file.parent
                mapping = Mapping(source, side, config.zone, now(), interface.compare)
                yield from _of_source(label, config, interface, mapping, folder, rows)


def _of_source(
    label: str, config: Config, interface: Interface, mapping: Mapping, folder: Path, rows: int
) -> Iterator[Preview]:
    source = mapping.source
    if source.fetch:
        yield Preview(label, remarks=["A preview does not run `fetch`. `recon run --dry-run` does."])
    if source.scheme:
        try:
            downloads = downloads_of(config, interface, mapping.side, source)
            refresh(source, config.file.parent, folder, downloads, Event(), last=_MOST_FILES)
        except SourceError as error:
            yield Preview(label, remarks=[f"FAILED: {redacted(str(error), source.redact)}"], failed=True)
            return
    files = newest_first(matching_files(source, folder), folder) if source.path else ["query"]
    if not files:
        yield Preview(label, remarks=[f"FAILED: no file matches `path` {', '.join(source.path or ())}"], failed=True)
    for file in files[:_MOST_FILES]:
        others = f" (one of {len(files)} files)" if len(files) > _MOST_FILES else ""
        yield _preview(f"{label}: {file}{others}", config, mapping, folder, file, rows)


def _preview(heading: str, config: Config, mapping: Mapping, folder: Path, file: str, rows: int) -> Preview:
    parser, redact = EventParser(mapping, file), mapping.source.redact
    tables, counts, failures = [SCHEMA.empty_table()], LineCounts(), []
    filtered: list[str] = []
    try:
        for batch in _batches(config, mapping, folder, file):
            events, more = parser.events(batch)
            tables.append(complete(events))
            counts = counts.plus(more)
            filtered += islice(_filtered_lines(batch, tables[-1], redact), _MOST_FILTERED)
            if counts.total >= _LINES and counts.processed >= rows:
                break
        parser.check_columns()
    except (SourceError, OSError) as error:
        failures.append(f"FAILED: {redacted(str(error), redact)}")
    events = pa.concat_tables(tables)
    unreadable = pc.equal(events["outcome"], Outcome.UNREADABLE.value)
    good = events.filter(pc.invert(unreadable))
    keyless = "answers or without a key" if mapping.source.correlation else "without a key"
    summary = (
        f"The first {counted(counts.total, 'line')}: {counts.processed:,} read ({good['key'].null_count:,}"
        f" {keyless}), {counts.filtered:,} filtered, {counts.failed:,} unreadable."
    )
    bad = [
        f"{'line ' + str(event['line']) if event['line'] else 'a row'} is unreadable:"
        f" {Message.from_text(event['reason'] or '')}"
        for event in events.filter(unreadable)[:rows].to_pylist()
    ]
    records = [_shown(event, config, redact) for event in good[:rows].to_pylist()]
    return Preview(heading, records, [*failures, summary, *filtered[:_MOST_FILTERED], *bad], bool(failures))


def _filtered_lines(batch: Batch, events: pa.Table, redact: Sequence[str]) -> Iterator[str]:
    kept = set(events["line"].to_pylist())
    for row, line in enumerate(batch.lines.to_pylist()):
        if line not in kept:
            text = shortened(redacted(batch.text(row), redact) or "", 120)
            yield f"line {line} is filtered by `where` or `statuses`: {text}"


def _batches(config: Config, mapping: Mapping, folder: Path, file: str) -> Iterator[Batch]:
    request = Request(mapping.source, mapping.columns, _LINES)
    if request.source.url:
        bounds = (mapping.clock - config.lookback - DAY, mapping.clock + DAY)
        yield from database.read(
            request, config.file.parent, *(moment_of(at, mapping.time_rules.zone) for at in bounds)
        )
    else:
        with Content(folder / file) as content:
            yield from read_file(content, request)


def _shown(event: Listed, config: Config, redact: Sequence[str]) -> Listed:
    return event | {
        "key": shown_key(event["key"]),
        "other_keys": [shown_key(key) for key in members_of(event["other_keys"] or "") if key],
        "fields": {name: redacted(cell, redact) for name, cell in unpacked(event["field_cells"]).items()},
        "details": {name: redacted(cell, redact) for name, cell in unpacked(event["detail_cells"]).items()},
        "time": rfc3339(event["instant"], config.zone),
        "value": decimal_text(event["value"]),
    }
