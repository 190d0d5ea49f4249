"""The report's words, dates and numbers in the configured language."""

import tomllib
from datetime import date, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale, dates, numbers

from recon.model.clock import SECOND, duration_text, moment_of, rfc3339, whole_seconds
from recon.model.message import MICROSECOND, Message, as_instant, filled
from recon.model.values import EXACT
from recon.report.reasons import Reasons
from recon.support.text import plural_form

_PATTERNS = {
    "en": {"day": "d MMM y", "long_day": "EEEE, d MMMM y", "short_day": "d MMM"},
    "de": {"day": "dd.MM.y", "long_day": "EEEE, d. MMMM y", "short_day": "dd.MM."},
}


@cache
def catalogue(language: str) -> dict[str, str]:
    """English text, and its translation."""
    return (
        {}
        if language == "en"
        else tomllib.loads(files("recon.reports").joinpath(f"{language}.toml").read_text("utf-8"))
    )


class Language:
    def __init__(self, code: str, zone: tzinfo) -> None:
        self.code, self._zone, self._locale = code, zone, Locale.parse(code)
        self._marks = str.maketrans(",.-", numbers.get_group_symbol(code) + numbers.get_decimal_symbol(code) + "−")
        self.day = cache(self._day)
        formats = {"n": self._stored_number, "day": self._stored_day, "at": self._stored_time, "span": self._units}
        self._reasons = Reasons(code, formats)

    def say(self, text: str | Message, **values: Any) -> str:
        if isinstance(text, Message):
            values = {**text.parameters, **values}
            text = f"{text.id}|{text.plural_id}" if text.plural_id else text.id
        if isinstance(values.get("at"), int):
            values["at"] = self.time(values["at"])
        if isinstance(values.get("span"), int):
            values["span"] = self.span(values["span"])
        if isinstance(values.get("day"), str):
            values["day"] = self.day(values["day"])
        form = plural_form(catalogue(self.code).get(text, text), values.get("count", 0), self.code)
        return filled(form, values, self._shown)

    def _shown(self, value: object, _format: str = "") -> str:
        match value:
            case Message():
                return self.say(value)
            case tuple():
                return ", ".join(map(self._shown, value))
            case datetime():
                return self.time(as_instant(value))
            case date():
                return self.day(value)
            case timedelta():
                return self.span(value // MICROSECOND)
            case Decimal():
                return self.amount(value)
            case int():
                return self.number(value)
        return str(value)

    def heading(self, field: str) -> str:
        return field if self.code == "en" else catalogue(f"{self.code}_workbook").get(field, field)

    def reason(self, text: str | None) -> str:
        """A stored English reason or note, in this language. What recon did not write stays as it is."""
        return self._reasons.translated(text) if text and self.code != "en" else text or ""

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
        return moment_of(instant, self._zone).strftime("%H:%M:%S" if seconds else "%H:%M")

    def time(self, instant: int, seconds: bool = False) -> str:
        return f"{self.day(moment_of(instant, self._zone).date())} {self.clock(instant, seconds)}"

    def stamp(self, instant: int) -> str | None:
        return rfc3339(whole_seconds(instant), self._zone)

    def span(self, duration: int) -> str:
        return ("−" if duration <= -SECOND else "") + self._units(duration_text(abs(duration)))

    def _units(self, duration: str) -> str:
        units = {"d": "d" if self.code == "en" else "T", "h": "h", "m": "min", "s": "s"}
        return " ".join(f"{part[:-1]}\xa0{units[part[-1]]}" for part in duration.split())

    def _stored_number(self, text: str) -> str:
        return text.translate(self._marks)

    def _stored_day(self, text: str) -> str:
        return ".".join(reversed(text.split("-")))

    def _stored_time(self, text: str) -> str:
        return f"{self._stored_day(text[:10])} {text[11:16]}"
