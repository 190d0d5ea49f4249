"""Text logs: a regular expression's named groups are the columns."""

from collections.abc import Iterable, Iterator
from itertools import chain

from recon.read.formats.batch import Batch, BatchBuilder, Request
from recon.read.formats.entries import Entries, Entry
from recon.read.formats.line_columns import FEWEST_LINES, line_array, numbered, woven
from recon.read.formats.lines import Block, blocks
from recon.read.formats.patterns import Patterns
from recon.read.formats.text_columns import TextColumns, text_columns
from recon.read.places.content import Content


def read(content: Content, request: Request) -> Iterator[Batch]:
    """What may still grow comes last, as unfinished: the last entry, and a last line without line end."""
    patterns, entries = Patterns(request), Entries(request)
    half_line: Block | None = None
    resume_at = 0
    for block in blocks(content, request, keep_miscoded=True):
        if block.unfinished:
            half_line = block
            continue
        if block.count >= FEWEST_LINES and (columns := text_columns(request, patterns)):
            resume_at = block.last_whole_line
            yield from _in_columns(block.after(request.after_line), columns, patterns, resume_at)
            continue
        complete = entries.take(block)
        resume_at = entries.open_since - 1 if entries.open_since else block.last_whole_line
        yield from _batches(complete, patterns, request, False, resume_at)
    if half_line or entries.open_since:
        last = chain(entries.take(half_line) if half_line else [], entries.close())
        yield from _batches(last, patterns, request, True, resume_at)


def _in_columns(block: Block, columns: TextColumns, patterns: Patterns, resume_at: int) -> Iterator[Batch]:
    lines = line_array(block)
    batches, left = columns.read(block, lines)
    others = (
        Entry(number, line.rstrip("\r\n"), None, False, number in block.miscoded)
        for number, line in numbered(lines, left, block.first)
        if line.strip()
    )
    return woven(batches, _batches(others, patterns, columns.request, False, resume_at))


def _batches(
    entries: Iterable[Entry], patterns: Patterns, request: Request, unfinished: bool, resume_at: int
) -> Iterator[Batch]:
    builder = BatchBuilder(request)
    for entry in entries:
        records = patterns.records(entry)
        if records is None:
            builder.skipped += 1
        elif isinstance(records, str):
            builder.add_garbled(records, entry.line, entry.text)
        else:
            for cells in records:
                if builder.full:
                    yield builder.build(unfinished)
                    builder = BatchBuilder(request)
                builder.add_one_of_many(cells, entry.line, entry.text)
    yield builder.build(unfinished, resume_at)
