"""What happens about a difference: retries, alerts, and the channels that carry them."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from recon.config.fields import Duration, Method, Table, Text, Words
from recon.model.clock import DAY, HOUR, MINUTE, SECOND
from recon.model.keys import stable_id

Count = Annotated[int, Field(ge=0, strict=True)]
HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]


class CodeRule(Table):
    cause: Literal["accepted", "silent_loss", "conflict", "unknown", "refused"] | None = None
    waits: tuple[Duration, ...] | None = None


class Retry(Table):
    method: Method = "POST"
    idempotent: bool = False
    dedupe_retention: Duration | None = None
    waits: tuple[Duration, ...] = (MINUTE, 5 * MINUTE, 15 * MINUTE)
    give_up_after: Duration = DAY
    poll_after: Duration = 15 * MINUTE
    codes: dict[Annotated[int, Field(ge=0, le=999)], CodeRule] = Field(default_factory=dict)


class Resend(Table):
    url: Text | None = Field(None, repr=False)
    headers: dict[HeaderName, str] = Field(default_factory=dict, repr=False)
    key_header: HeaderName = "Idempotency-Key"
    quote_key: bool = False
    timeout: Annotated[Duration, Field(gt=0)] = 30 * SECOND
    status_url: Text | None = Field(None, repr=False)
    status_field: Text | None = None
    status_values: dict[Literal["done", "running", "failed"], Words] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.url or self.status_url):
            raise ValueError("give `url`, `status_url` or both")
        if bool(self.status_field) != bool(self.status_values) or (self.status_field and not self.status_url):
            raise ValueError("`status_field` and `status_values` go together, and need `status_url`")
        return self


class Duty(Table):
    owner: Text | None = None
    deputy: Text | None = None
    deadline: Duration | None = None


class Rule(Duty):
    enabled: bool = True


class QueueGrowth(Rule):
    limit: Count = 10
    window: Duration = HOUR


class OldestOpen(Rule):
    limit: Duration = 2 * HOUR


class StaleSuccess(Rule):
    cadences: Count = 3
    limit: Duration = HOUR


class RateLimited(Rule):
    limit: Annotated[float, Field(ge=0, le=100)] = 5


class Counting(Rule):
    limit: Count = 0


class ReceiverBacklog(Counting):
    hours: Annotated[int, Field(ge=1, le=48)] = 3


class ClockSkew(Rule):
    limit: Duration = MINUTE


class QueueRules(Table):
    queue_growth: QueueGrowth | None = None
    oldest_open: OldestOpen | None = None
    retries_exhausted: Counting | None = None


class Rules(QueueRules):
    daily_difference: Counting | None = None
    stale_success: StaleSuccess | None = None
    rate_limited: RateLimited | None = None
    receiver_backlog: ReceiverBacklog | None = None
    clock_skew: ClockSkew | None = None
    source_failed: Rule | None = None


class ErrorType(Duty):
    alerts: QueueRules | None = None


class Channel(Table):
    name: Text | None = None
    url: Text | None = Field(None, repr=False)
    summary: bool = False
    github: Annotated[str, StringConstraints(pattern=r"^[\w.-]+/[\w.-]+$")] | None = None
    token: Text | None = Field(None, repr=False)
    api_url: Text = "https://api.github.com"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.url) == bool(self.github):
            raise ValueError("give either `url` or `github`")
        if self.github and not self.token:
            raise ValueError("`github` needs `token`")
        if misplaced := self.model_fields_set & ({"summary"} if self.github else {"token", "api_url"}):
            raise ValueError(f"`{min(misplaced)}` does not go with `{'github' if self.github else 'url'}`")
        return self

    @property
    def id(self) -> str:
        """What deliveries are recorded under."""
        return stable_id(self.name or self.url or f"{self.api_url}/{self.github}")
