"""The settings that say when two records agree."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, StrictBool, model_validator

from recon.config.fields import Duration, OneOrMany, Table, Text


@dataclass(frozen=True)
class Tolerance:
    amount: Decimal = Decimal(0)
    share: Decimal = Decimal(0)  # of the sent number


def _tolerance(given: object) -> Tolerance:
    text = str(given).strip()
    is_share = text.endswith("%")
    try:
        number = Decimal(text.removesuffix("%")) / (100 if is_share else 1)
        fits = 0 <= number < (1 if is_share else 10**20) and number == round(number, 8)
    except InvalidOperation:
        fits = False
    if not fits:
        raise ValueError('must be an amount such as "0.01", or a share of the sent number such as "2%"')
    return Tolerance(share=number) if is_share else Tolerance(amount=number)


ToleranceSetting = Annotated[Tolerance, PlainValidator(_tolerance), PlainSerializer(repr)]


class Comparison(Table):
    """How one field is compared."""

    kind: Literal["text", "number", "date"] = Field("text", alias="as")
    tolerance: ToleranceSetting = Tolerance()
    ignore_case: StrictBool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if "tolerance" in self.model_fields_set and self.kind != "number":
            raise ValueError('`tolerance` is for numbers. Add `as = "number"`, or remove it')
        if self.ignore_case and self.kind != "text":
            raise ValueError(f"`ignore_case` is for text, not for a {self.kind}. Remove it")
        return self

    @property
    def form(self) -> str:
        """The letter with which the archive says how a cell was normalised."""
        return "i" if self.ignore_case else self.kind[0]


class Twins(Table):
    """What makes a missing and an unexpected record of the same value twins, in place of their keys and times."""

    within: Duration | None = None
    by: Annotated[tuple[Text, ...], OneOrMany] = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.within is None and not self.by:
            raise ValueError("needs `within`, `by` or both")
        return self


AS_TEXT = Comparison.model_construct()
