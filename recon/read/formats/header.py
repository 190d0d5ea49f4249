"""Finds the configured columns among a table's names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from recon.errors import SourceError
from recon.read.formats.batch import Request, folded, no_such_column

SEARCHED_LINES = 200
_MOST_COLUMNS = 16_384
_LIKE_A_TIME = re.compile(r"\d{8}|\d[-./]\w+[-./]\d|\d:\d\d|\d,? \d{4}|\d \w+ \d{4}")
T = TypeVar("T")


@dataclass(frozen=True)
class Header(Generic[T]):
    names: Sequence[str]
    positions: list[int]  # of the wanted columns
    place: T  # where it was found

    @property
    def least_cells(self) -> int:
        named = [at for at, name in enumerate(self.names) if name.strip()]
        return max([*named, *self.positions], default=-1) + 1


def _places(wanted: str, names: list[str]) -> list[int]:
    if named := [at for at, name in enumerate(names) if name == folded(wanted)]:
        return named
    numbered = re.fullmatch(r"#([1-9][0-9]{0,5})", wanted.strip())
    return [int(numbered[1]) - 1] if numbered and int(numbered[1]) <= len(names) else []


def find_header(candidates: Iterable[tuple[Sequence[str], T]], wanted: Sequence[str]) -> Header[T]:
    """The first candidate that holds every wanted column. Failing that, the error names the likeliest one."""
    best: tuple[tuple[int, int], Sequence[str], Sequence[str]] = ((0, 0), wanted, [])
    for names, place in candidates:
        if len(names) > _MOST_COLUMNS:
            raise SourceError(f"it has {len(names):,} columns, more than the limit of {_MOST_COLUMNS:,}")
        comparable = [folded(name) for name in names]
        places = {column: _places(column, comparable) for column in wanted}
        absent = [column for column in wanted if not places[column]]
        if not absent and any(comparable):
            for column, found in places.items():
                if len(found) > 1:
                    choices = " or ".join(f'"#{at + 1}"' for at in found)
                    raise SourceError(f"several columns are called `{column}`; name one by position: {choices}")
            return Header(names, [places[column][0] for column in wanted], place)
        score = (len(wanted) - len(absent), sum(map(bool, comparable)))
        if score > best[0]:
            best = (score, absent, names)
    raise no_such_column(best[1], best[2])


def unless_a_record(header: Header[T], request: Request) -> Header[T]:
    """Any row holds `#1` and `#2`, so a file's first record would pass for its header, and be lost."""
    cells = {name: header.names[at] for name, at in zip(request.columns, header.positions, strict=True)}
    if all(folded(name) != folded(cell) for name, cell in cells.items()):
        times = [cells[name] for name in request.source.time if name in cells] or cells.values()
        if any(map(_LIKE_A_TIME.search, times)):
            raise SourceError(
                'it has a record where its header should be. Name its columns, such as columns = ["order", "time"]'
            )
    return header


def positions_in(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    return find_header([(names, None)], wanted).positions
