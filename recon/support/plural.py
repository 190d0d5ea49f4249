"""The one place where a singular or a plural is chosen."""

from functools import lru_cache


def plural_form(text: str, count: int, language: str = "en") -> str:
    """Of a text such as `day|days`, the form that suits `count`. A text without `|` suits every count."""
    forms = text.split("|")
    return forms[0] if len(forms) == 1 or _is_singular(count, language) else forms[-1]


@lru_cache(1024)
def _is_singular(count: int, language: str) -> bool:
    from babel import Locale  # most commands never count anything, and start faster without it

    return Locale.parse(language).plural_form(count) == "one"
