"""A last line without a line end may be half written. The whole line replaces it, also in other content."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from recon.archive.catalog import FileState, LogFile, Presence, instant_span
from recon.errors import SourceError
from recon.model.clock import DAY
from recon.model.lines import LineCounts
from recon.read.formats.batch import LONGEST_LINE
from recon.read.history.comparison import ROW
from recon.read.history.names import log_of
from recon.read.history.sighting import Sighting
from recon.read.places.content import Content
from recon.read.scan import Scan
from recon.read.source import OpenSource, ReadResult

_LINES_COMPARED = 1000


def replace_half_lines(source: OpenSource, before: Sequence[LogFile], sighting: Sighting, done: Scan) -> ReadResult:
    """`before` are the files as the last run left them."""
    if source.settings.entry_start:
        return ReadResult()  # a line that begins alike does not show that the whole last entry is there again
    catalog, dropped = source.catalog, []
    for earlier in before:
        file = catalog.files[earlier.id]
        is_open = file.tail_size and file.sha256 == earlier.sha256 and file.state is FileState.COUNTED
        if not is_open or log_of(earlier.name) != log_of(sighting.name):
            continue
        if (earlier.places or _is_near(source, file, done)) and _is_completed(source, file, sighting, done):
            half = catalog.of_file(file, Presence.LAST_LINE)
            catalog.drop(half)
            catalog.put(
                replace(file, counts=file.counts.minus(file.tail_counts), tail_counts=LineCounts(), tail_size=0)
            )
            dropped += half
    return ReadResult(changed_sets=dropped)


def _is_near(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Spares a search for the last line of every export that there ever was."""
    old, new = instant_span(source.catalog.last_reading(file)), instant_span(done.events)
    return bool(old and new and new[0] - DAY <= old[1] <= new[1] + DAY)


def _is_completed(source: OpenSource, file: LogFile, sighting: Sighting, done: Scan) -> bool:
    try:
        with Content(source.folder / sighting.name, sighting.stat) as content:
            numbers = list(islice(_lines_that_continue(file, content), _LINES_COMPARED))
    except (OSError, SourceError):
        return False
    if not numbers:
        return False
    # A short half also begins the header, or lines that the file had before. Those do not complete it.
    new = source.archive.select(done.events).where(f"line in ({', '.join(map(str, numbers))})").sql
    old = source.archive.select(source.catalog.of_file(file, Presence.CURRENT)).sql
    if source.duck.run(f"(select {ROW} from {new} except all select {ROW} from {old}) limit 1"):
        return True
    is_filtered = bool(done.counts.filtered) and not source.duck.run(f"from {new} limit 1")
    return is_filtered and numbers != [1]


def _lines_that_continue(file: LogFile, content: Content) -> Iterator[int]:
    size, digest = file.tail_size, bytes.fromhex(file.tail_sha256)
    with content.stream() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), b""), 1):
            if len(line.rstrip(b"\r\n")) > size and hashlib.sha256(line[:size]).digest() == digest:
                yield number
