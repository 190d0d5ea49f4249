"""Moves the sample of a large side to the time at which the other one begins."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from zoneinfo import ZoneInfo

from recon.commands.init import tables, times
from recon.commands.init.layouts import is_record
from recon.commands.init.sample import Place, Sample, Setting, cells_of, read_sample, source_of
from recon.model.clock import MINUTE, moment_of
from recon.sources.formats.registry import format_by_name
from recon.sources.places.content import Content

_EXCERPT = 2**22
_PROBE = 2**14
_SEARCH_SECONDS = 4


def same_period(sides: Sequence[list[Sample]], zone: ZoneInfo, scratch: Path) -> list[list[Sample]]:
    moved = list(sides)
    # One after the other: if only one file begins with its newest row, each would move to where the other was.
    for at, side in enumerate(sides):
        if side[0].is_whole:
            continue
        own, other = (max(times.readings(moved[each][0], zone), key=_telling, default=None) for each in (at, 1 - at))
        if not (own and other):
            break
        mine, theirs = (list(filter(None, each.instants)) for each in (own, other))
        # A file may begin with its newest row. It is then read from where the other sample ends.
        sign = -1 if mine[0] > mine[-1] and side[0].place.path else 1
        start = sorted(sign * instant for instant in theirs)[len(theirs) // 100]
        if sign * median_low(mine) < start:
            (scratch / str(at)).mkdir()
            moved[at] = _from(side, own, sign, start, scratch / str(at))
    return moved


def _telling(clock: times.Time) -> tuple[bool, float]:
    return clock.has_clock, clock.share_read


def _from(side: list[Sample], clock: times.Time, sign: int, start: int, scratch: Path) -> list[Sample]:
    sample = side[0]
    place, source = sample.place, source_of(sample.settings)
    if not place.path:
        query = tables.query(sample, [], clock.columns[0], clock.time_format)
        if query.doubt:
            return side
        place = replace(
            place,
            since=moment_of(start - MINUTE, clock.zone),
            order=f"order by {tables.quoted(place, clock.columns[0])}",
        )
        spelling = [Setting("time_format", clock.time_format), Setting("time", clock.columns)]
        kept = [each for each in sample.settings if each.name != "query"]
        return [replace(read_sample(place, [query, *spelling, *kept], list(sample.columns)), settings=sample.settings)]
    if clock.derive:
        return side

    def is_early(cells: Sequence[Sequence[str]]) -> bool:
        joined = [row[0] if len(row) == 1 else " ".join(row) for row in zip(*cells, strict=True)]
        return all(sign * instant < start for instant in replace(clock, cells=joined).parsed().instants if instant)

    with Content(place.path) as content:
        is_lines = source.pattern or (source.format or format_by_name(place.path.name)) in ("csv", "jsonl")
        can_seek = is_lines and not content.packed and "\n".encode(source.encoding or "utf-8") == b"\n"
    if can_seek:
        low, high = 0, place.path.stat().st_size
        while high - low > _PROBE:
            middle = (low + high) // 2
            probe = read_sample(_excerpt(sample, middle, _PROBE, scratch), sample.settings, clock.columns)
            low, high = (middle, high) if is_early(list(probe.columns.values())) else (low, middle)
        place = _excerpt(sample, low, _EXCERPT, scratch) if low else place
    else:
        deadline = time.monotonic() + _SEARCH_SECONDS
        for skipped, batch in enumerate(place.all_batches(source, clock.columns)):
            if not is_early([cells_of(batch, name) for name in clock.columns]):
                place = replace(place, skipped=skipped)
                break
            if time.monotonic() > deadline:
                break
    return [read_sample(place, each.settings, list(each.columns)) for each in side]


def _excerpt(sample: Sample, offset: int, size: int, scratch: Path) -> Place:
    """The file's header, and its whole lines from about there."""
    assert sample.place.path
    with sample.place.path.open("rb") as file:
        head = file.readlines(_PROBE) if not sample.setting("pattern") else []
        first = next((at for at, line in enumerate(head) if _is_row(line)), 0)
        file.seek(offset)
        file.readline()
        lines = file.readlines(size)
    excerpt = scratch / sample.place.path.name
    excerpt.write_bytes(b"".join([*head[:first], *lines]))
    return replace(sample.place, excerpt=excerpt)


def _is_row(line: bytes) -> bool:
    cells = line.decode(errors="replace").translate(dict.fromkeys(map(ord, ";\t|"), ",")).split(",")
    return line.startswith(b"{") or (len(cells) > 1 and is_record(cells))
