"""A strptime format as a regular expression whose named groups read/parse/times.py understands."""

import re

EPOCH_DIGITS = {"epoch_s": 6, "epoch_ms": 3, "epoch_us": 0}  # decimal places down to a microsecond

MONTH_NAME = r"(?P<month_name>[a-z]{3,9})"
ZONE_NAME = r"(?P<zone_name>[a-z]{3,4})"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"

_SHORTHANDS = {"%T": "%H:%M:%S", "%R": "%H:%M", "%F": "%Y-%m-%d", "%D": "%m/%d/%y"}
_NUMBERS = {"m": "month", "d": "day", "e": "day", "H": "hour", "I": "hour", "M": "minute", "S": "second"}
_OTHERS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<short_year>\d\d)",
    "j": r"(?P<day_of_year>\d{3})",
    "f": r"(?P<fraction>\d+)",
    "p": r"(?P<half>[ap]m)",
    "z": r"(?P<offset>z|[+-]\d\d(?::?\d\d)?)",
    "Z": ZONE_NAME,
    **dict.fromkeys("bBh", MONTH_NAME),
    **dict.fromkeys("aA", WEEKDAY),
    "%": "%",
}


def format_pattern(time_format: str) -> str:
    spelled = re.sub("%.", lambda found: _SHORTHANDS.get(found[0], found[0]), time_format.strip())
    tokens = re.findall(r"%-?.?|\s+|.", spelled)
    pattern = "".join(_piece(tokens, at) for at in range(len(tokens)))
    groups = re.findall(r"\(\?P<(\w+)>", pattern)
    if len(groups) > len(set(groups)):
        raise ValueError(f"{time_format!r} gives one part of the time twice; %m is the month and %M the minute")
    if "day_of_year" not in groups and not ("day" in groups and {"month", "month_name"} & set(groups)):
        raise ValueError(f'{time_format!r} has no day and month; write "%d/%m/%Y %H:%M", or {", ".join(EPOCH_DIGITS)}')
    if "%I" in tokens and "half" not in groups:
        raise ValueError(f"{time_format!r} has a 12-hour clock, %I, without %p; add %p, or write %H for 24 hours")
    return pattern


def _piece(tokens: list[str], at: int) -> str:
    token = tokens[at]
    if not token.startswith("%"):
        return r"\s+" if token.isspace() else re.escape(token)
    letter = token[1:].lstrip("-")
    if letter in _NUMBERS:
        # Numbers that touch each other can only be told apart at their full width.
        neighbours = tokens[max(at - 1, 0) : at] + tokens[at + 1 : at + 2]
        touching = any(len(other) > 1 and other[-1] in "YyjfmdeHIMS" for other in neighbours)
        return rf"(?P<{_NUMBERS[letter]}>\d{{{'2' if touching else '1,2'}}})"
    if letter not in _OTHERS:
        known = " ".join([*(f"%{name}" for name in _NUMBERS | _OTHERS), *_SHORTHANDS])
        raise ValueError(f"{token!r} is not supported. Allowed: {known}")
    return _OTHERS[letter]
