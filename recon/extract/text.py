"""Text logs: a regular expression's named groups are the columns."""

import re
from collections.abc import Iterator

from recon.extract.batch import Batch, BatchBuilder, Request
from recon.extract.content import Content
from recon.extract.header import positions_in
from recon.extract.lines import blocks


def read(content: Content, request: Request) -> Iterator[Batch]:
    pattern = re.compile(request.source.pattern or "")
    select = re.compile(request.source.select or "")
    request.found = list(pattern.groupindex)
    groups = [pattern.groupindex[request.found[at]] for at in positions_in(request.found, request.columns)]
    for whole_block in blocks(content, request):
        block, builder = whole_block.after(request.after_line), BatchBuilder(request)
        for number, line in enumerate(block.lines(), block.first):
            line = line.rstrip("\r\n")
            if not line.strip():
                continue
            if not select.search(line):
                builder.skipped += 1
            elif found := pattern.search(line):
                builder.add([found[group] or "" for group in groups], number, line)
            else:
                builder.add_garbled("`pattern` does not match. `select` says which lines are records", number, line)
        yield builder.build(block.unfinished)
