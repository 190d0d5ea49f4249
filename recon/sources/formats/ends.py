"""A file's end: its trailer, and which of its rows is the last."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from recon.model.control import Proof, lacks_end
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats.batch import Batch, BatchBuilder, Request
from recon.sources.formats.lines import blocks, taken
from recon.sources.places.content import Content

_BLANK = b" \t\r\n\x1a"  # old programs end a file with Ctrl-Z


def with_trailer(read: Callable[[Request], Iterator[Batch]], content: Content, request: Request) -> Iterator[Batch]:
    """The trailer is no row. It speaks of the whole file, so one that has grown is read from its start."""
    if not request.source.trailer:
        yield from read(request)
        return
    number, text = _last_line(content, request)
    found = re.search(request.source.trailer, text)
    for batch in read(replace(request, trailer_line=number if found else None)):
        if found and len(batch.lines) and batch.lines[-1].as_py() >= number:
            batch = taken(batch, np.flatnonzero(batch.lines.to_numpy() < number))
        yield replace(batch, resume_at=None)
    end = BatchBuilder(request).build()
    if found:
        yield replace(end, skipped=1, trailer=found.groupdict(""))
    else:
        yield replace(end, controls=[lacks_end(Proof.TRAILER, Message("a last line that matches `trailer`"))])


def _last_line(content: Content, request: Request) -> tuple[int, str]:
    """The last that is not blank, with its number."""
    last = 0, ""
    try:
        for block in blocks(content, request, keep_miscoded=True):
            if lines := block.data.rstrip(_BLANK).splitlines():
                last = block.first + len(lines) - 1, lines[-1].decode()
    except SourceError:  # the reader meets it too, after the rows before it
        return 0, ""
    return last


def with_last_row_marked(batches: Iterator[Batch]) -> Iterator[Batch]:
    held: list[Batch] = []  # the last with rows, and those after it
    try:
        for batch in batches:
            if len(batch.lines):
                yield from held
                held = []
            if held or len(batch.lines):
                held.append(batch)
            else:
                yield batch
    except SourceError:
        yield from held
        raise
    yield from (replace(batch, has_last_row=not at) for at, batch in enumerate(held))
