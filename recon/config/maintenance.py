"""A stretch of time in which an interface is known not to book."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from recon.config.fields import Table, Text
from recon.model.clock import instant_of


class Maintenance(Table):
    since: datetime = Field(alias="from")
    until: datetime = Field(alias="to")
    reason: Text | None = None

    @field_validator("since", "until", mode="before")
    @classmethod
    def _time(cls, given: object, info: ValidationInfo) -> datetime:
        """A date alone stands for its whole day."""
        text = str(given).strip()
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = datetime.min
        if not 1990 <= moment.year < 2200:
            raise ValueError("must be a time such as 2026-06-01T22:00:00, or a day")
        is_last_day = info.field_name == "until" and len(text) <= len(date.min.isoformat())
        return datetime.combine(moment, time()) + timedelta(days=1) if is_last_day else moment

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if (self.since.tzinfo is None) != (self.until.tzinfo is None):
            raise ValueError("give an offset to both `from` and `to`, or to neither")
        if self.until <= self.since:
            raise ValueError("`to` must be later than `from`")
        return self

    def span(self, zone: tzinfo) -> tuple[int, int]:
        since, until = (instant_of(each.replace(tzinfo=each.tzinfo or zone)) for each in (self.since, self.until))
        return since, until
