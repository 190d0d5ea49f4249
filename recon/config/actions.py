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
    """Another cause for this code: `accepted`, `silent_loss`, `conflict`, `unknown` or `refused`."""
    waits: tuple[Duration, ...] | None = None
    """Other waits for this code."""


class Retry(Table):
    method: Method = "POST"
    """The HTTP method, where the log has no `method` column."""
    idempotent: bool = False
    """`true` if making the call twice does no more than making it once."""
    dedupe_retention: Duration | None = None
    """For how long the receiver rejects a key that it has seen."""
    waits: tuple[Duration, ...] = (MINUTE, 5 * MINUTE, 15 * MINUTE)
    """One wait for each retry, counted from the attempt before."""
    give_up_after: Duration = DAY
    """How long after the first attempt retries end."""
    poll_after: Duration = 15 * MINUTE
    """How long after the last attempt or poll to ask about an accepted message."""
    codes: dict[Annotated[int, Field(ge=0, le=999)], CodeRule] = Field(default_factory=dict)
    """Exceptions by status code: `codes.404 = { cause = "unknown", waits = ["1h"] }`. `0` is no answer. A retry still
    needs proof that it is safe."""


class Resend(Table):
    url: Text | None = Field(None, repr=False)
    """Where retries go. `{key}` is replaced by the key."""
    headers: dict[HeaderName, str] = Field(default_factory=dict, repr=False)
    """A table of headers to send. `Content-Type` is `application/json` unless you set it."""
    key_header: HeaderName = "Idempotency-Key"
    """The header that carries the key."""
    quote_key: bool = False
    """Puts the key in that header in double quotes. Do as the sender does, or the receiver may take it for a new
    key."""
    timeout: Annotated[Duration, Field(gt=0)] = 30 * SECOND
    """The limit for connecting, and for each wait for the receiver."""
    status_url: Text | None = Field(None, repr=False)
    """Where to ask about an accepted message, with `{key}`."""
    status_field: Text | None = None
    """The dotted path to the state in that JSON answer. Default: the HTTP code tells."""
    status_values: dict[Literal["done", "running", "failed"], Words] = Field(default_factory=dict)
    """Which of its values mean `done`, `running` and `failed`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.url or self.status_url):
            raise ValueError("give `url`, `status_url` or both")
        if bool(self.status_field) != bool(self.status_values) or (self.status_field and not self.status_url):
            raise ValueError("`status_field` and `status_values` go together, and need `status_url`")
        return self


class Duty(Table):
    owner: Text | None = None
    """Who answers alerts."""
    deputy: Text | None = None
    """Who stands in when the owner has not acknowledged an alert in time."""
    deadline: Duration | None = None
    """How long the owner has."""


class Rule(Duty):
    enabled: bool = True
    """`false` turns the rule off."""


class QueueGrowth(Rule):
    limit: Count = 10
    """How many may join within `window`."""
    window: Duration = HOUR
    """The span in which they are counted."""


class OldestOpen(Rule):
    limit: Duration = 2 * HOUR
    """How long it may wait, from its first attempt or its `due`."""


class StaleSuccess(Rule):
    cadences: Count = 3
    """How many times `cadence` may pass without a booking."""
    limit: Duration = HOUR
    """A pause up to this long never raises it."""


class RateLimited(Rule):
    limit: Annotated[float, Field(ge=0, le=100)] = 5
    """The percentage of an hour's attempts that may get that answer."""


class Counting(Rule):
    limit: Count = 0
    """How many are allowed."""


class ReceiverBacklog(Counting):
    hours: Annotated[int, Field(ge=1, le=48)] = 3
    """For how many hours in a row they must grow by more than `limit`."""


class ClockSkew(Rule):
    limit: Duration = MINUTE
    """How much earlier it may be."""


class QueueRules(Table):
    queue_growth: QueueGrowth | None = None
    """Many messages joined the queue in a short time."""
    oldest_open: OldestOpen | None = None
    """A queued message has waited too long."""
    retries_exhausted: Counting | None = None
    """Queued messages have had all their retries."""


class Rules(QueueRules):
    daily_difference: Counting | None = None
    """A day has open findings."""
    stale_success: StaleSuccess | None = None
    """An interface with a `cadence` has stopped booking."""
    rate_limited: RateLimited | None = None
    """The receiver answers 429, too many requests."""
    receiver_backlog: ReceiverBacklog | None = None
    """Messages that the receiver took but has not booked are piling up."""
    clock_skew: ClockSkew | None = None
    """A booking is dated before its message, so a clock or a time zone is wrong."""
    source_failed: Rule | None = None
    """A source failed, or has open unreadable lines or gaps."""


class ErrorType(Duty):
    alerts: QueueRules | None = None
    """This type's own `queue_growth`, `oldest_open` and `retries_exhausted`."""


class Channel(Table):
    name: Text | None = None
    """Shown in the output. Deliveries are recorded under it, so that a new URL repeats nothing. Adding or changing it
    makes a new channel."""
    url: Text | None = Field(None, repr=False)
    """An [Apprise](https://github.com/caronc/apprise) URL: mail, Slack, Teams, `json://`."""
    summary: bool = False
    """With `url`: also sends one summary a day, with the report attached."""
    github: Annotated[str, StringConstraints(pattern=r"^[\w.-]+/[\w.-]+$")] | None = None
    """Instead of `url`: the `"owner/repo"` in which alerts become issues."""
    token: Text | None = Field(None, repr=False)
    """With `github`: a token that may write issues."""
    api_url: Text = "https://api.github.com"
    """With `github`: the API's address, for GitHub Enterprise."""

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
