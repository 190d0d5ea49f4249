"""Reads the samples by the drafted settings, as a run would, and says what did not work."""

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

import pyarrow.compute as pc

from recon.archive.segments import complete
from recon.config.business import BUSINESS_FORMATS
from recon.config.load import validated
from recon.errors import SourceError, UsageError
from recon.model.clock import now
from recon.model.lines import LineCounts
from recon.model.vocabulary import Outcome, Side
from recon.read.formats.batch import Request
from recon.read.formats.table import read_file
from recon.read.parse.events import EventParser, Mapping
from recon.read.places.content import Content
from recon.read.places.local import matching_files
from recon.support.safe_text import counted

_CHUNK = 20_000
_OTHER_FILES = 3
_MOST_REASONS = 3
_KEY_IN_TEXT = '. If it stands in the free text, set key = "text" and a `key_pattern`'


def faults(draft: str, folder: Path, samples: dict[Side, Path]) -> dict[Side, list[str]]:
    found: dict[Side, list[str]] = {side: [] for side in Side}
    try:
        config = validated(tomllib.loads(draft), folder / "recon.toml")
    except UsageError as error:
        return found | {Side.SENT: str(error).splitlines()}
    for side, source in config.interface[0].all_sources():
        newest = [config.resolve(name) for name in matching_files(source, folder)[-_OTHER_FILES:]]
        for path in dict.fromkeys(Path(os.path.normpath(each.absolute())) for each in (samples[side], *newest)):
            try:
                mapping = Mapping(source, side, config.zone, now())
                found[side] += [f"{path.name}: {fault}" for fault in _faults(mapping, path)]
            except (SourceError, UsageError, OSError) as error:
                found[side].append(f"{path.name} fails: {error}")
    return found


def _faults(mapping: Mapping, path: Path) -> Iterator[str]:
    parser, counts, keyless = EventParser(mapping, path.name), LineCounts(), 0
    with Content(path) as content:
        for batch in read_file(content, Request(mapping.source, mapping.columns, _CHUNK)):
            table, more = parser.events(batch)
            events, counts = complete(table), counts.plus(more)
            keyless += events["key"].filter(pc.not_equal(events["outcome"], Outcome.UNREADABLE.value)).null_count
    parser.check_columns()
    for reason, lines in parser.problems.most_common(_MOST_REASONS):
        yield f"{lines:,} of {counted(counts.total, 'line')} unreadable: {reason}"
    if keyless:
        advice = _KEY_IN_TEXT if mapping.source.format in BUSINESS_FORMATS else ""
        yield f"{keyless:,} of {counted(counts.processed, 'record')} without a key{advice}"
