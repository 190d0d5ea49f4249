"""A sentence as a gettext id with parameters, so that it can be stored now and shown in any language later."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cached_property
from string import Formatter
from types import MappingProxyType
from typing import Any, TypeAlias

from recon.model.clock import MINUTE_FORMAT, duration_text

MICROSECOND = timedelta(microseconds=1)
_EPOCH = datetime.fromisoformat("1970-01-01T00:00Z")
_VERBATIM = "{text}"

# A datetime is an instant, and has a zone. A timedelta is a span. A tuple is a list, with commas between its
# items, or with the words of its format: `{names: and }`.
Parameter: TypeAlias = "str | int | Decimal | date | datetime | timedelta | Message | tuple[Parameter, ...]"


@dataclass(frozen=True, init=False)
class Message:
    """Babel extracts the texts that are written out in `Message("…")` and `Message.plural("…", "…")`."""

    id: str  # the English, with a `{name}` for each parameter
    plural_id: str | None  # the English for a `count` other than 1
    parameters: Mapping[str, Parameter]

    def __init__(self, id: str, plural_id: str | None = None, /, **parameters: Parameter) -> None:
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "plural_id", plural_id)
        object.__setattr__(self, "parameters", MappingProxyType(parameters))

    @staticmethod
    def plural(singular: str, plural: str, /, **parameters: Parameter) -> "Message":
        return Message(singular, plural, **parameters)

    @staticmethod
    def verbatim(text: str) -> "Message":
        """Shown as it is in every language: somebody else's words, or a sentence that a release stored."""
        return Message(_VERBATIM, text=text)

    def given(self, **parameters: Parameter) -> "Message":
        """With further parameters."""
        return Message(self.id, self.plural_id, **{**self.parameters, **parameters})

    @property
    def count(self) -> int:
        """It chooses among the plural forms."""
        count = self.parameters["count"]
        assert isinstance(count, int)
        return count

    def in_english(self, zone: tzinfo | None = None) -> str:
        """As the terminal and the listings have it. Without `zone`, each instant keeps its own."""
        form = self.plural_id if self.plural_id and self.count != 1 else self.id
        return filled(form, self.parameters, lambda value, spec: in_english(value, spec, zone))

    def __str__(self) -> str:
        return self.in_english()

    def __hash__(self) -> int:
        return self._hash

    @cached_property  # one message may be looked up for each of a million rows
    def _hash(self) -> int:
        return hash((self.id, frozenset(self.parameters.items())))

    def as_json(self) -> dict[str, Any]:
        """The stored form. It is part of the ledger's format."""
        parameters = {name: _as_json(value) for name, value in self.parameters.items()}
        return {"id": self.id, "plural": self.plural_id, "parameters": parameters}

    @staticmethod
    def from_json(stored: str | Mapping[str, Any]) -> "Message":
        if isinstance(stored, str):
            return Message.verbatim(stored)
        parameters = {name: _from_json(value) for name, value in stored["parameters"].items()}
        return Message(stored["id"], stored["plural"], **parameters)

    def as_text(self) -> str:
        """The stored form, for a column of text."""
        return json.dumps(self.as_json())

    @staticmethod
    def from_text(stored: str) -> "Message":
        try:
            return Message.from_json(json.loads(stored) if stored.startswith('{"id": ') else stored)
        except (ValueError, KeyError, TypeError):
            return Message.verbatim(stored)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> Any:
        """So that a stored record may have a Message among its fields."""
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(
            lambda stored: cls.from_text(stored) if isinstance(stored, str) else cls.from_json(stored)
        )


NO_WORDS = Message.verbatim("")


class English(str):
    """A message as a listing has it. The workbook and the audit's page, made from listings, word it anew."""

    message: Message

    def __new__(cls, message: Message) -> "English":
        text = super().__new__(cls, message)
        text.message = message
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def filled(form: str, parameters: Mapping[str, Any], show: Callable[[Any, str], str]) -> str:
    """`show` gets each parameter with its format, such as the `,` of `{count:,}`."""
    return "".join(
        words + (show(parameters[name], spec or "") if name else "") for words, name, spec, _ in Formatter().parse(form)
    )


def span_of_days(first: date, last: date) -> Message:
    """To follow a noun, as in "the records of …"."""
    if first == last:
        return Message("of {day}", day=first)
    return Message("from {first} to {last}", first=first, last=last)


def as_datetime(instant: int) -> datetime:
    return _EPOCH + instant * MICROSECOND


def as_instant(moment: datetime) -> int:
    return (moment - _EPOCH) // MICROSECOND


def in_english(value: Parameter, spec: str, zone: tzinfo | None) -> str:
    match value:
        case Message():
            return value.in_english(zone)
        case tuple():
            return (spec or ", ").join(in_english(each, "", zone) for each in value)
        case datetime(tzinfo=tzinfo() as own) if not spec:
            return format(value.astimezone(zone or own), MINUTE_FORMAT)
        case timedelta():
            return duration_text(value // MICROSECOND)
    return format(value, spec)


def _as_json(value: Parameter) -> Any:
    match value:
        case Message():
            return value.as_json()
        case tuple():
            return [_as_json(each) for each in value]
        case datetime():
            return {"instant": value.isoformat()}
        case date():
            return {"day": value.isoformat()}
        case timedelta():
            return {"span": value // MICROSECOND}
        case Decimal():
            return {"amount": str(value)}
    return value


def _from_json(stored: Any) -> Parameter:
    match stored:
        case str() | int():
            return stored
        case list():
            return tuple(map(_from_json, stored))
        case {"instant": text}:
            return datetime.fromisoformat(text)
        case {"day": text}:
            return date.fromisoformat(text)
        case {"span": microseconds}:
            return timedelta(microseconds=microseconds)
        case {"amount": text}:
            return Decimal(text)
    return Message.from_json(stored)
