"""Translates the reasons that the ledger stores as English text, by matching them with templates.

In a template, `{why}` and `{why2}` are reasons themselves, `{day}`, `{day2}` and `{at}` are dates, and `{n}` and `{n2}`
are numbers. Any other placeholder is somebody else's text, and stays as it is. `a|b` is singular and plural.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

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


@dataclass(frozen=True)
class _Template:
    words: tuple[str, ...]
    pattern: re.Pattern[str]
    translation: str


@cache
def templates(language: str) -> dict[str, str]:
    """English template, and its translation."""
    return tomllib.loads(files("recon.reports").joinpath(f"{language}_reasons.toml").read_text("utf-8"))


@cache
def _compiled(language: str) -> list[_Template]:
    """Those with the most words first, as they leave the least to their placeholders."""
    forms = (
        _template(english, translation)
        for key, value in templates(language).items()
        for english, translation in zip(key.split("|"), value.split("|"), strict=True)
    )
    return sorted(forms, key=lambda template: -sum(map(len, template.words)))


def _template(english: str, translation: str) -> _Template:
    words = tuple(_PLACEHOLDER.split(english)[::3])
    holes = [f"(?P<{kind}{digit}>{_SHAPES.get(kind, '.*?')})" for kind, digit in _PLACEHOLDER.findall(english)]
    pattern = "".join(re.escape(word) + hole for word, hole in zip(words, [*holes, ""], strict=True))
    return _Template(words, re.compile(pattern, re.DOTALL), translation)


class Reasons:
    def __init__(self, language: str, formats: Mapping[str, Callable[[str], str]]) -> None:
        """`formats` shows the value of each kind of placeholder."""
        self._language = language
        self._formats = {**formats, "why": self.translated}
        self._known = lru_cache(4096)(self._translation)

    def translated(self, text: str) -> str:
        return self._known(text[:_LONGEST]) + text[_LONGEST:]

    def _translation(self, text: str) -> str:
        for template in _compiled(self._language):
            if all(word in text for word in template.words) and (found := template.pattern.fullmatch(text)):
                return self._filled(template, found)
        return text

    def _filled(self, template: _Template, found: re.Match[str]) -> str:
        return _PLACEHOLDER.sub(
            lambda hole: self._formats.get(hole[1], str)(found[hole[1] + hole[2]]), template.translation
        )
