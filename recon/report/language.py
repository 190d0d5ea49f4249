"""The report's words, dates and numbers in the configured language."""

from datetime import date, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import TYPE_CHECKING

from babel import Locale, dates, numbers

from recon.model.clock import SECOND, duration_text, moment_of, rfc3339, whole_seconds
from recon.model.message import MICROSECOND, Message, Parameter, as_instant, filled, in_english
from recon.model.values import EXACT

if TYPE_CHECKING:
    from babel.messages import Catalog

_PATTERNS = {
    "en": {"day": "d MMM y", "long_day": "EEEE, d MMMM y", "short_day": "d MMM"},
    "de": {"day": "dd.MM.y", "long_day": "EEEE, d. MMMM y", "short_day": "dd.MM."},
}


def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po  # English needs none of it, and starts faster

    with files("recon.reports").joinpath(f"{code}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@cache
def _translations(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    from babel.messages.mofile import write_mo

    compiled = BytesIO()
    write_mo(compiled, catalogue(code))
    return GNUTranslations(BytesIO(compiled.getvalue()))


class Language:
    def __init__(self, code: str, zone: tzinfo) -> None:
        self.code, self.zone, self._locale = code, zone, Locale.parse(code)
        self._translations = _translations(code)
        self._marks = str.maketrans(",.-", numbers.get_group_symbol(code) + numbers.get_decimal_symbol(code) + "−")
        self.day = cache(self._day)

    def say(self, text: str | Message, /, **parameters: Parameter) -> str:
        """A plain `text` is a message's id. Never give it users' text: that is a parameter, or `Message.verbatim`."""
        message = text.given(**parameters) if isinstance(text, Message) else Message(text, **parameters)
        return filled(self.form(message), message.parameters, self.shown)

    def form(self, message: Message) -> str:
        """Translated, with its parameters still to be filled in."""
        if message.plural_id:
            return self._translations.ngettext(message.id, message.plural_id, message.count)
        return message.id and self._translations.gettext(message.id)  # the empty id is the catalogue's header

    def plural(self, singular: str, plural: str, /, **parameters: Parameter) -> str:
        """The parameter `count` chooses."""
        return self.say(Message(singular, plural, **parameters))

    def shown(self, value: Parameter, spec: str = "") -> str:
        """A number has its thousands marked, unless it is written `{line:d}`."""
        match value:
            case Message():
                return self.say(value)
            case tuple():
                return (spec or ", ").join(map(self.shown, value))
            case datetime():
                return self.time(as_instant(value))
            case date():
                return self.day(value)
            case timedelta():
                return self.span(value // MICROSECOND)
            case Decimal():
                return self.amount(value)
            case int() if spec != "d":
                return self.number(value)
        return str(value)

    def heading(self, field: str) -> str:
        """Of a sheet or a column of the workbook."""
        return self._translations.pgettext("workbook", field)

    def reason(self, message: Message | None) -> str:
        """A stored reason or note. In English it reads as in the listings and the terminal."""
        if message is None:
            return ""
        return self.shown_in_reason(message)

    def shown_in_reason(self, value: Parameter, spec: str = "") -> str:
        return in_english(value, spec, None) if self.code == "en" else self.shown(value, spec)

    def number(self, count: int, signed: bool = False) -> str:
        return f"{count:{'+' if signed and count else ''},}".translate(self._marks)

    def amount(self, value: Decimal | str | None, signed: bool = False) -> str:
        if value is None:
            return ""
        exact = EXACT.add(Decimal(value), 0)
        whole, _, fraction = f"{exact:{'+' if signed and exact else ''},f}".partition(".")
        return f"{whole}.{fraction.rstrip('0'):0<2}".translate(self._marks)

    def _day(self, day: date | str, style: str = "day") -> str:
        return dates.format_date(date.fromisoformat(str(day)), _PATTERNS[self.code].get(style, style), self._locale)

    def clock(self, instant: int, seconds: bool = False) -> str:
        return moment_of(instant, self.zone).strftime("%H:%M:%S" if seconds else "%H:%M")

    def time(self, instant: int, seconds: bool = False) -> str:
        return f"{self.day(moment_of(instant, self.zone).date())} {self.clock(instant, seconds)}"

    def stamp(self, instant: int) -> str | None:
        return rfc3339(whole_seconds(instant), self.zone)

    def span(self, duration: int) -> str:
        return ("−" if duration <= -SECOND else "") + self._units(duration_text(abs(duration)))

    def _units(self, duration: str) -> str:
        units = {"d": "d" if self.code == "en" else "T", "h": "h", "m": "min", "s": "s"}
        return " ".join(f"{part[:-1]}\xa0{units[part[-1]]}" for part in duration.split())
