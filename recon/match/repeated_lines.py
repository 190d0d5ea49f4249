"""Unreadable lines of one file with the same text and no time are told apart by a number, which is part of their id."""

from collections.abc import Mapping, Sequence
from itertools import count

from recon.archive.catalog import Catalog, LogFile, Presence, run_of
from recon.model.finding import Finding
from recon.model.vocabulary import FindingState


def numbers_of(places: Sequence[int | None], standing: Mapping[int, Finding], *, some_went: bool) -> list[int]:
    """One for each of the lines at `places`. `standing` are the last run's findings, by their numbers.

    They are handed on in order. Once a line has gone, that would pass its closure to the next, so the place decides.
    """
    free = sorted(standing)
    kept: dict[int, int] = {}
    if some_went or len(places) < len(standing):
        for index, place in enumerate(places):
            if same := [number for number in free if standing[number].line == place]:
                kept[index] = same[0]
                free.remove(same[0])
        free = [number for number in free if standing[number].state is not FindingState.CLOSED]
    new = count(max(standing, default=0) + 1)
    return [kept.get(index) or (free.pop(0) if free else next(new)) for index in range(len(places))]


def took_bad_lines_back(catalog: Catalog, file: LogFile) -> bool:
    """Whether its last reading did."""
    runs = {run_of(each.reading) for each in catalog.last_reading(file)}
    return any(each.bad_rows and run_of(each.id) in runs for each in catalog.of_file(file, Presence.WITHDRAWN))
