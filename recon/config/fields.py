"""The kinds of value that settings take."""

import difflib
import os
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from recon.errors import UsageError
from recon.model.clock import parse_duration
from recon.support.text import remember_secret

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_CREDENTIALS = re.compile(r"[\w+.-]+://[^/]*@")
_BEFORE_QUERY_VALUE = re.compile(r"[\w+.-]+://[^?]*\?(.*&)?[^&=]+=[^&]*")
_ENCODED = re.compile(r"[^%#\s]*(%[0-9A-Fa-f]{2}[^%#\s]*)+")


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def setting_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, settings: Any) -> Any:
        for name in settings if isinstance(settings, dict) else ():
            if name not in cls.setting_names():
                raise ValueError(unknown("setting", name, cls.setting_names()))
        return settings


def unknown(what: str, name: str, allowed: Iterable[str]) -> str:
    allowed = list(allowed)
    # A slip of the finger, or a name that is cut short or drawn out. Less alike than that, a guess misleads.
    close = difflib.get_close_matches(name.lower(), allowed, n=1, cutoff=0.75) or [
        each for each in allowed if min(len(each), len(name)) > 3 and (each.startswith(name) or name.startswith(each))
    ]
    guess = f" Did you mean `{close[0]}`?" if close else ""
    return f"unknown {what} `{name}`.{guess} Allowed here: {', '.join(allowed)}"


def expanded(template: str, setting: str) -> str:
    """Fills in `${NAME}`. It happens at use, so that a listing needs no password."""
    credentials = _CREDENTIALS.match(template)

    def value(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise UsageError(
                f"`{setting}` needs the environment variable {found[1]}, which is not set. Set it: export {found[1]}=…"
            )
        secret = os.environ[found[1]]
        remember_secret(secret)
        if credentials and found.end() <= credentials.end():
            return quote(secret, safe="")
        before = _VARIABLE.sub(lambda earlier: os.environ[earlier[1]], template[: found.start()])
        if not _BEFORE_QUERY_VALUE.fullmatch(before):
            return secret
        if _ENCODED.fullmatch(secret):
            remember_secret(unquote(secret))
            return secret
        return quote(secret, safe="")

    return _VARIABLE.sub(value, template)


def with_variables(path: str) -> str:
    """Unlike a URL's, these are no secrets. One that is not set stays, so that a listing works without it."""
    return _VARIABLE.sub(lambda found: os.environ.get(found[1]) or found[0], path)


def require_variables(path: str) -> None:
    if found := _VARIABLE.search(path):
        raise UsageError(
            f"`path` needs the environment variable {found[1]}, which is not set or empty. Set it: export {found[1]}=…"
        )


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _filled(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if not values:
        raise ValueError("the list is empty; give at least one entry, or remove the setting")
    return values


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f'{name!r} is no time zone; write an IANA name such as "Europe/Berlin" or "UTC"') from None
    return name


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(
            f"not a regular expression: {error}. Put a \\ before a literal ( [ + * or ?, as in 'id=\\((\\d+)\\)'"
        ) from None
    return pattern


def _regex_or_false(value: object) -> object:
    if value is not False and not isinstance(value, str):
        raise ValueError("must be a regular expression in quotes, or false")
    return value and _regex(value)


def _method(name: str) -> str:
    if not re.fullmatch("[A-Za-z]+", name):
        raise ValueError(f'{name!r} is no HTTP method; write one such as "POST" or "PUT"')
    return name.upper()


OneOrMany = BeforeValidator(_listed)
NotEmpty = AfterValidator(_filled)
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[tuple[Text, ...], OneOrMany, NotEmpty]
Word = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
Words = Annotated[tuple[Word, ...], OneOrMany]
Duration = Annotated[int, BeforeValidator(parse_duration)]
Zone = Annotated[str, AfterValidator(_zone)]
Regex = Annotated[str, AfterValidator(_regex)]
RegexOrFalse = Annotated[str | Literal[False], BeforeValidator(_regex_or_false)]
Method = Annotated[str, AfterValidator(_method)]

EPOCH_DIGITS = {"epoch_s": 6, "epoch_ms": 3, "epoch_us": 0}  # decimal places down to a microsecond

_LETTERS = "[a-z\u00c0-\uffff]+"
MONTH_NAME = rf"(?P<month_name>{_LETTERS}(?:[ '-]{_LETTERS})*?)"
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
    **dict.fromkeys("bBh", MONTH_NAME + r"\.?"),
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
