"""Where running numbers and balances do not join."""

import random
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest

from recon.model.chains import breaks, holes, joined
from recon.model.clock import DAY, SECOND
from recon.model.control import Link, Numbers, Proof

FIRST = date(2026, 6, 1)


def logged(text):
    """Ranges, an hour apart. `|` begins a day, and `=` keeps the time."""
    found = []
    for day, part in enumerate(text.split("|")):
        at = day * DAY
        for word in part.split():
            at += 0 if word.startswith("=") else 3600 * SECOND
            first, _, last = word.lstrip("=").partition("-")
            found.append(Numbers(at, int(first), int(last or first), at, FIRST + timedelta(day)))
    return found


def lacking(numbers):
    return [(each.first, each.last) for each in holes(numbers)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("41-43 47", [(44, 46)]),
        ("41-43 47 | 44-46", []),
        ("2-3 1 5 4", []),
        ("41 43 39", [(40, 40), (42, 42)]),
        ("1-3 | 1-2 4", [(3, 3)]),
        ("1-2 4 | 1-9", [(3, 3)]),
        ("1-50 | 4-40", [(1, 3)]),
        ("1-50 | 1-20 | 1-70", []),
        ("1000-1050 | 1000-1020", []),
        ("9990-9999 1-5", []),
        ("9990-9999 3-5", [(1, 2)]),
        ("9990-9997 9998-9999 =1-2 3-9", []),
        ("1-99 | 5 17", []),
        ("1-99 | 5-7 17 100-120", []),
        ("1 900000000000000000", [(2, 899999999999999999)]),
    ],
)
def test_numbers_that_lack(text, expected):
    assert lacking(logged(text)) == lacking(joined(logged(text))) == expected


def test_the_cut_into_overlapping_files_does_not_matter():
    chance = random.Random(1)
    for _ in range(100):
        lost = {(chance.randrange(3), chance.randrange(2, 30)) for _ in range(2)}
        lines = [
            Numbers(at := day * DAY + number * 600 * SECOND, number, number, at, FIRST + timedelta(day))
            for day in range(3)
            for number in range(1, 31)
            if (day, number) not in lost
        ]
        cuts = [0, *sorted(chance.sample(range(len(lines)), 4)), len(lines)]
        files = [lines[max(start - chance.randrange(9), 0) : end] for start, end in pairwise(cuts)]
        found = holes([each for file in files for each in joined(file)])
        assert {((each.days[0] - FIRST).days, n) for each in found for n in range(each.first, each.last + 1)} == lost


def test_a_whole_day_is_stored_as_one_range():
    assert [(each.first, each.last) for each in joined(logged("1-5 7 6 8-900 | 901-999"))] == [(1, 900), (901, 999)]


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ([(0, 5, 1, 1), (5, 7, 2, 2), (5, 7, 2, 2)], []),
        ([(0, 5, 1, 1), (7, 9, 3, 3)], [(5, 7)]),
        ([(9, 5, 1, 1), (5, 2, 1, 1), (2, 2, 1, 1), (2, 3, 2, 2)], []),
        ([(0, 5, 1, 1), (5, 7, 2, 2), (0, 7, 1, 2), (7, 8, 3, 3)], []),
        ([(0, 5, 1, 1), (5, 7, 2, 2), (5, 6, 4, 4)], [(7, 5)]),
        ([(0, 9, 1, 1), (5, 7, 3, 3), (7, 5, 3, 3)], [(9, 5)]),
    ],
)
def test_balances_that_do_not_join(statements, expected):
    links = [
        Link(Proof.BALANCES, "DE1", Decimal(opening), Decimal(closing), date(2026, 6, first), date(2026, 6, last))
        for opening, closing, first, last in statements
    ]
    assert [(before.closing, after.opening) for before, after in breaks(reversed(links))] == expected
