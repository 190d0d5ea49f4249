"""The names of the months, in English and in the languages of Europe."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_ENGLISH = "january february march april may june july august september october november december"
_USUAL = {
    **{spelling: number for number, name in enumerate(_ENGLISH.split(), 1) for spelling in (name, name[:3])},
    "sept": 9,
    "mrz": 3,  # as Windows writes it in German
}
_EUROPE = (
    "AD AL AT AX BA BE BG BY CH CY CZ DE DK EE ES FI FO FR GB GG GI GR HR HU IE IM IS IT JE LI LT LU LV MC MD ME MK MT"
    " NL NO PL PT RO RS RU SE SI SJ SK SM TR UA VA XK"
)
_OF = re.compile(r"^(?:d[aei] |d['’])")  # as in "de mayo"


def month_number(name: str) -> int:
    """0 unless the name has one meaning: `listopad` is October in Croatia, and November in Poland."""
    name = _comparable(name)
    return _USUAL.get(name) or _european().get(name, 0)


def _comparable(name: str) -> str:
    return _OF.sub("", unicodedata.normalize("NFC", name).casefold()).rstrip(".")


@cache
def _european() -> dict[str, int]:
    """This takes most of a second, so only a name that is not English asks for it."""
    from babel import Locale, localedata

    meanings, countries = defaultdict(set), _EUROPE.split()
    for locale in localedata.locale_identifiers():
        if locale.rpartition("_")[2] in countries:
            for widths in Locale.parse(locale).months.values():
                for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                    meanings[_comparable(name)].add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}
