"""When a log's lines had a field, and when they lacked it."""

from collections import defaultdict
from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

MOST_RUNS = 8  # of one field. With more, it comes and goes


class FieldRun(NamedTuple):
    """Lines that follow each other in time."""

    first: int  # with `last`: their instants
    last: int
    lines: int
    has_field: bool


FieldRuns = Mapping[str, tuple[FieldRun, ...]]  # by field, oldest first


def joined(*parts: FieldRuns) -> FieldRuns:
    """The same, in whatever order the parts were read."""
    fields: dict[str, list[FieldRun]] = defaultdict(list)
    for field, run in sorted((field, run) for part in parts for field, runs in part.items() for run in runs):
        runs = fields[field]
        if runs and runs[-1].has_field == run.has_field:
            runs[-1] = runs[-1]._replace(last=max(runs[-1].last, run.last), lines=runs[-1].lines + run.lines)
        else:
            runs.append(run)
    return {field: tuple(runs[:MOST_RUNS]) for field, runs in fields.items()}


def overwritten(old: FieldRuns, new: FieldRuns) -> FieldRuns:
    """Of a file that is read anew. What has rolled out of it is remembered."""
    if not new:
        return old
    begins = min(runs[0].first for runs in new.values())
    older = {field: tuple(_cut(run, begins) for run in runs if run.first < begins) for field, runs in old.items()}
    return joined(older, new)


def _cut(run: FieldRun, end: int) -> FieldRun:
    if run.last < end:
        return run
    return run._replace(last=end - 1, lines=ceil(run.lines * (end - run.first) / (run.last + 1 - run.first)))
