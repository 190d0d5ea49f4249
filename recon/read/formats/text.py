"""Text logs: a regular expression's named groups are the columns."""

import re
from collections.abc import Iterator

from recon.read.formats.batch import Batch, BatchBuilder, Request
from recon.read.formats.header import positions_in
from recon.read.formats.lines import HAS_NUL, blocks, not_in_encoding
from recon.read.places.content import Content


def read(content: Content, request: Request) -> Iterator[Batch]:
    pattern = re.compile(request.source.pattern or "")
    select = re.compile(request.source.select or "")
    names = list(pattern.groupindex)
    groups = [pattern.groupindex[names[at]] for at in positions_in(names, request.columns)]
    for whole_block in blocks(content, request, keep_miscoded=True):
        block, builder = whole_block.after(request.after_line), BatchBuilder(request)
        for number, line in enumerate(block.lines(), block.first):
            line = line.rstrip("\r\n")
            if not line.strip():
                continue
            if "\0" in line:
                builder.add_garbled(HAS_NUL, number, line)
            elif not select.search(line):
                builder.skipped += 1
            elif number in block.miscoded:
                builder.add_garbled(not_in_encoding(request.source.encoding), number, line)
            elif found := pattern.search(line):
                builder.add([found[group] or "" for group in groups], number, line)
            else:
                builder.add_garbled("`pattern` does not match. `select` says which lines are records", number, line)
        yield builder.build(block.unfinished, whole_block.last_whole_line)
