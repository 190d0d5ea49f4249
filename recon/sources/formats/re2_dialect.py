"""Spells a Python regular expression for RE2, if it can mean the same there for one line of ASCII.

Only Python's private parser knows for certain what a pattern means, and only this module uses it. A pattern with any
part that is not listed here is left to Python.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_PLACES = {
    "AT_BEGINNING": "^",
    "AT_BEGINNING_STRING": "^",
    "AT_END": "$",
    "AT_END_STRING": "$",
    "AT_BOUNDARY": r"\b",
    "AT_NON_BOUNDARY": r"\B",
}


@dataclass(frozen=True)
class Re2:
    test: str  # without groups
    groups: str  # each of the wanted ones is called g and its number
    twice: str | None  # finds at least the lines with a second match, if there can be any


@lru_cache(maxsize=256)
def in_re2(pattern: re.Pattern[str], wanted: frozenset[int] = frozenset()) -> Re2 | None:
    tree = _parser.parse(pattern.pattern, pattern.flags)
    try:
        test, groups = (_spelled(tree, pattern.flags, each) for each in ((), wanted))
        twice = f"{test}(?s:.*){test}"
        for each in (groups, twice):  # RE2 has limits of size
            pc.match_substring_regex(pa.array([b""]), each)
    except (_NotTheSame, pa.ArrowInvalid, RecursionError):
        return None
    only_once = test.startswith("^") and tree.getwidth()[0] > 0
    return Re2(test, groups, None if only_once else twice)


class _NotTheSame(Exception):
    pass


def _spelled(tree: Any, flags: int, wanted: Collection[int], repeated: bool = False) -> str:
    parts = []
    for kind, value in tree:
        if kind.name in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            parts.append(_characters(kind, value, flags))
        elif kind.name == "AT" and value.name in _PLACES:
            parts.append(_PLACES[value.name])
        elif kind.name == "BRANCH":
            parts.append(f"(?:{'|'.join(_spelled(each, flags, wanted, repeated) for each in value[1])})")
        elif kind.name == "SUBPATTERN":
            group, added, removed, inner = value
            if repeated and group in wanted:  # the two may keep the text of different rounds
                raise _NotTheSame
            if added & (re.ASCII | re.UNICODE):  # Python's search does not always heed these within a pattern
                raise _NotTheSame
            opening = f"(?P<g{group}>" if group in wanted else "(?:"
            parts.append(f"{opening}{_spelled(inner, (flags | added) & ~removed, wanted, repeated)})")
        elif kind.name in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, inner = value
            if not most or not inner.getwidth()[0]:  # they differ in when an empty round ends a loop
                raise _NotTheSame
            count = f"{{{least},{'' if most == _parser.MAXREPEAT else most}}}{'?' * (kind.name == 'MIN_REPEAT')}"
            parts.append(f"(?:{_spelled(inner, flags, wanted, repeated or most > 1)}){count}")
        else:
            raise _NotTheSame
    return "".join(parts)


def _characters(kind: Any, value: Any, flags: int) -> str:
    """Python is asked for each one, so no class and no flag can be understood differently."""
    one = _compiler.compile(_parser.SubPattern(_parser.State(), [(kind, value)]), flags)
    codes = [code for code in range(128) if one.match(chr(code))] or [0xFF]  # RE2 has no empty class
    return "[" + "".join(rf"\x{code:02x}" for code in codes) + "]"
