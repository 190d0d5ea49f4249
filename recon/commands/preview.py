"""`recon preview`: a source's first records as they are understood. It touches no state."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow.compute as pc

from recon.archive.segments import complete
from recon.config.settings import Config
from recon.config.source import Source
from recon.errors import SourceError
from recon.model.clock import DAY, moment_of, now, rfc3339
from recon.model.keys import shown_key
from recon.model.values import decimal_text
from recon.model.vocabulary import Outcome, Row, Side
from recon.read.formats.batch import Batch, Request
from recon.read.formats.content import Content
from recon.read.formats.formats import matching_files, read_file
from recon.read.parse.records import Counts, Mapping, Normaliser
from recon.support.safe_text import counted, redacted, shortened

FIELDS = ("line", "key", "time", "day", "value", "currency", "type", "document", "part", "status", "outcome")

_LINES = 1000
_MOST_FILES = 3


@dataclass
class Preview:
    heading: str
    records: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    failed: bool = False


def previews(config: Config, name: str | None, rows: int) -> Iterator[Preview]:
    for interface in config.named(name):
        for side, source in interface.all_sources():
            label = f"{interface.label}, {side} {source.name or ''}".strip()
            files = matching_files(source, config.file.parent) if source.path else ["query"]
            if not files:
                yield Preview(
                    label, remarks=[f"FAILED: no file matches `path` {', '.join(source.path or ())}"], failed=True
                )
            for file in files[-_MOST_FILES:]:
                others = f" (one of {len(files)} files)" if len(files) > _MOST_FILES else ""
                yield _preview(Preview(f"{label}: {file}{others}"), config, side, source, file, rows)


def _preview(preview: Preview, config: Config, side: Side, source: Source, file: str, rows: int) -> Preview:
    mapping = Mapping(source, side, config.zone, now())
    request = Request(source, mapping.columns, _LINES)
    normaliser, counts, bad, dropped, keyless = Normaliser(mapping, request, file), Counts(), [], [], 0
    try:
        for batch in _batches(config, mapping, request, file):
            events, more = normaliser.events(batch)
            events, counts = complete(events), counts + more
            unreadable = pc.equal(events["outcome"], Outcome.UNREADABLE.value)
            good = events.filter(pc.invert(unreadable))
            keyless += good["key"].null_count
            preview.records += [_shown(event, config) for event in good[: rows - len(preview.records)].to_pylist()]
            bad += events.filter(unreadable)[:rows].to_pylist()
            kept = set(events["line"].to_pylist())
            dropped += [(line, batch.text(at)) for at, line in enumerate(batch.lines.to_pylist()) if line not in kept][
                :2
            ]
            if counts.total >= _LINES and len(preview.records) >= rows:
                break
        normaliser.check_columns()
    except (SourceError, OSError) as error:
        preview.remarks.append(f"FAILED: {redacted(str(error), source.redact)}")
        preview.failed = True
    preview.remarks.append(
        f"The first {counted(counts.total, 'line')}: {counts.processed:,} read ({keyless:,} without a key), "
        f"{counts.filtered:,} filtered, {counts.failed:,} unreadable."
    )
    for line, text in dropped[:2]:
        preview.remarks.append(
            f"line {line} is filtered by `where` or `statuses`: {shortened(redacted(text, source.redact) or '', 120)}"
        )
    for event in bad[:rows]:
        preview.remarks.append(
            f"{'line ' + str(event['line']) if event['line'] else 'a row'} is unreadable: {event['reason']}"
        )
    return preview


def _batches(config: Config, mapping: Mapping, request: Request, file: str) -> Iterator[Batch]:
    if request.source.url:
        from recon.read.formats import database

        bounds = (mapping.clock - config.lookback - DAY, mapping.clock + DAY)
        yield from database.read(
            request, config.file.parent, *(moment_of(at, mapping.time_rules.zone) for at in bounds)
        )
    else:
        with Content(config.resolve(file)) as content:
            yield from read_file(content, request)


def _shown(event: Row, config: Config) -> Row:
    return event | {
        "key": shown_key(event["key"]),
        "time": rfc3339(event["instant"], config.zone),
        "value": decimal_text(event["value"]),
    }
