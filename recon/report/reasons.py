"""Translates the reasons that the ledger stores as English text, by matching them with templates.

In a template, `{why}` may be a reason itself, and `{part}` must be one. `{day}` and `{at}` are dates, `{span}` is a
duration, `{n}` and `{line}` are numbers, and `{names}` are joined by "and" or "or". Any other placeholder is somebody
else's text, and stays as it is. A digit tells two of a kind apart: `{day2}`. `a|b` is singular and plural.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from string import digits
from typing import NamedTuple

_PLACEHOLDER = re.compile(r"\{([a-z]+)(\d?)\}")
_DAY = r"\d{4}-\d\d-\d\d"
_SHAPES = {
    "n": r"\d+(?:,\d{3})*",
    "line": r"\d+",
    "day": _DAY,
    "at": _DAY + r"[T ]\d\d:\d\d[\d:.+Z-]*",
    "span": r"\d+[dhms](?: \d+[dhms])*",
}
_LONGEST = 2000  # matching takes more than linear time, and the rest of such a text is not recon's
_DEEPEST = 7
_CONJUNCTION = re.compile(" and | or ")


@dataclass(frozen=True)
class _Template:
    longest_words: str  # a text without them cannot match
    letters: int
    can_be_part: bool  # it does not begin with somebody else's text, such as the rest of a file's name
    patterns: tuple[re.Pattern[str], ...]  # placeholders take as little as they can, or as much
    translation: str


class _Reading(NamedTuple):
    letters: int  # how many letters of the English are translated
    text: str


@cache
def templates(language: str) -> dict[str, str]:
    """English template, and its translation."""
    return tomllib.loads(files("recon.reports").joinpath(f"{language}_reasons.toml").read_text("utf-8"))


@cache
def _compiled(language: str) -> list[_Template]:
    return [
        _template(english, translation)
        for key, value in templates(language).items()
        for english, translation in zip(key.split("|"), value.split("|"), strict=True)
    ]


def _template(english: str, translation: str) -> _Template:
    words = _PLACEHOLDER.split(english)[::3]
    patterns = dict.fromkeys(_pattern(english, anything) for anything in (".*?", ".*"))
    letters, can_be_part = sum(map(str.isalpha, "".join(words))), bool(words[0]) or english.startswith("{n}")
    return _Template(max(words, key=len), letters, can_be_part, tuple(patterns), translation)


def _pattern(english: str, anything: str) -> re.Pattern[str]:
    words = _PLACEHOLDER.split(english)[::3]
    holes = [f"(?P<{kind}{digit}>{_SHAPES.get(kind, anything)})" for kind, digit in _PLACEHOLDER.findall(english)]
    pattern = "".join(re.escape(word) + hole for word, hole in zip(words, [*holes, ""], strict=True))
    return re.compile(pattern, re.DOTALL)


class Reasons:
    def __init__(self, language: str, formats: Mapping[str, Callable[[str], str]]) -> None:
        """`formats` shows the value of each kind of placeholder."""
        self._language = language
        self._formats = {**formats, "names": self._names}
        self._best = lru_cache(4096)(self._best_reading)

    def translated(self, text: str) -> str:
        return self._best(text[:_LONGEST], _DEEPEST).text + text[_LONGEST:]

    def _best_reading(self, text: str, depth: int, is_part: bool = False) -> _Reading:
        """The one that translates the most."""
        readings = [_Reading(0, text)]
        for template in _compiled(self._language) if depth else ():
            if template.longest_words in text and (template.can_be_part or not is_part):
                matches = filter(None, (pattern.fullmatch(text) for pattern in template.patterns))
                readings += filter(None, (self._reading(template, found, depth) for found in matches))
        return max(readings, key=lambda reading: reading.letters)

    def _reading(self, template: _Template, found: re.Match[str], depth: int) -> _Reading | None:
        letters, shown = template.letters, {}
        for name, value in found.groupdict().items():
            kind = name.rstrip(digits)
            if kind in ("why", "part"):
                nested = self._best(value, depth - 1, kind == "part")
                if kind == "part" and not nested.letters:
                    return None
                letters, shown[name] = letters + nested.letters, nested.text
            else:
                shown[name] = self._formats.get(kind, str)(value)
        return _Reading(letters, _PLACEHOLDER.sub(lambda hole: shown[hole[1] + hole[2]], template.translation))

    def _names(self, names: str) -> str:
        return _CONJUNCTION.sub(lambda word: templates(self._language)[word[0]], names)
