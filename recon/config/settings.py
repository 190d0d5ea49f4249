"""The top level of recon.toml, its interfaces and its flows."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    PrivateAttr,
    StrictBool,
    ValidationInfo,
    field_validator,
    model_validator,
)

from recon.config.actions import Channel, Duty, ErrorType, Resend, Retry, Rule, Rules
from recon.config.fields import Duration, NotEmpty, OneOrMany, Table, Text, Texts, Zone, unknown
from recon.config.source import Source
from recon.errors import UsageError
from recon.model.clock import DAY, HOUR, WorkTime, holiday_calendar, instant_of, parse_hours
from recon.model.keys import stable_id
from recon.model.vocabulary import Match, Side


class Maintenance(Table):
    """A stretch of time in which an interface is known not to book."""

    since: datetime = Field(alias="from")
    """When it begins, in the business zone: `2026-06-01T22:00:00`. A date alone is its whole day."""
    until: datetime = Field(alias="to")
    """When it ends."""
    reason: Text | None = None
    """Why, such as `"ERP upgrade"`."""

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
    """`text`, `number` or `date`. A cell that is no number or no date makes its line unreadable."""
    tolerance: ToleranceSetting = Tolerance()
    """How far a number may differ: an amount, or a share of the sent number such as `"2%"`."""
    ignore_case: StrictBool = False
    """Whether upper and lower case count as the same text."""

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
    """How far apart their times may be."""
    by: Annotated[tuple[Text, ...], OneOrMany] = ()
    """The `fields` that must be filled and equal."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.within is None and not self.by:
            raise ValueError("needs `within`, `by` or both")
        return self


AS_TEXT = Comparison.model_construct()


class Flow(Table):
    """A chain of interfaces that one record passes."""

    name: Text
    """What listings and the report call it."""
    steps: tuple[Text, ...]
    """The interfaces in order, by name and direction: `["orders shop->hub", "orders hub->erp"]`."""
    grace: Duration = 2 * HOUR
    """How long a record may rest between two steps before it is `stuck`."""


def check_flows(flows: Sequence[Flow], interfaces: Mapping[str, "Interface"]) -> None:
    """`interfaces` are by label."""
    for name, times in Counter(flow.name for flow in flows).items():
        if times > 1:
            raise ValueError(f"two `flow` tables have the same `name`: {name}")
    onward: dict[str, tuple[str, int]] = {}
    for flow in flows:
        _check_steps(flow, interfaces)
        for earlier, later in pairwise(flow.steps):
            if onward.setdefault(earlier, (later, flow.grace)) != (later, flow.grace):
                raise ValueError(
                    f"flow {flow.name}: another flow continues {earlier!r} too, and its records can be stuck only"
                    " once. Give both the same next step and `grace`, or remove one"
                )
    for label, interface in interfaces.items():
        if interface.maps(Side.BOOKED, "next_key") and label not in onward:
            raise ValueError(f"{label} has `next_key`, but no `flow` has a step after it. Add one, or remove it")
        step = label
        for _ in onward:
            step = onward[step][0] if step in onward else ""
            if step == label:
                raise ValueError(f"the flows lead from {label!r} back to it. Put their `steps` in one order")


def _check_steps(flow: Flow, interfaces: Mapping[str, "Interface"]) -> None:
    if len(flow.steps) < 2:
        raise ValueError(f"flow {flow.name}: `steps` needs at least two interfaces, each by name and direction")
    for step, times in Counter(flow.steps).items():
        if step not in interfaces:
            raise ValueError(f"flow {flow.name}: {unknown('step', step, interfaces)}")
        if times > 1:
            raise ValueError(f"flow {flow.name}: `steps` names {step!r} twice, but a record passes a step once")
        if interfaces[step].match is Match.LATEST:
            raise ValueError(
                f'flow {flow.name}: {step!r} has `match = "latest"`, where a state may rightly be skipped, so no'
                " record can be followed. Take it out of `steps`"
            )


Sources = Annotated[tuple[Source, ...], OneOrMany, NotEmpty]
R = TypeVar("R", bound=Rule)


class FormerName(Table):
    name: Text
    """The name that it had."""
    direction: Text
    """The direction that it had."""


class Interface(Duty):
    name: Text
    """What is sent, such as `"orders"`. A new name or direction starts a new history, unless you set `formerly`."""
    direction: Text
    """From where to where, such as `"shop->erp"`."""
    formerly: FormerName | None = None
    """Keeps the history of an interface that you rename."""
    sent: Sources
    """The sender's log: a source. For several, write `[[interface.sent]]` tables."""
    booked: Sources
    """The receiver's log, in the same way."""
    start: Annotated[date, Field(ge=date(1990, 1, 1), le=date(2200, 1, 1))] | None = None
    """The first day to judge. Earlier events only help to match. For a new interface it may lie up to 31 days ahead.
    Default: its first event."""
    end: Annotated[date, Field(ge=date(1990, 1, 1), le=date(2200, 1, 1))] | None = None
    """The last day of an interface that was retired. Silence after it is no gap."""
    grace: Duration = 2 * HOUR
    """How long a message may stay unbooked before it is missing."""
    tolerance: ToleranceSetting = Tolerance()
    """The largest difference in a key's value that still matches: an amount, or a share of the sent value such as
    `"2%"`."""
    match: Match = Match.ONCE
    """What a key is. `once`: one message, booked once. `sum`: an amount that may arrive in pieces. `latest`: a thing
    whose newest state must arrive."""
    compare: dict[str, Comparison] = Field(default_factory=dict)
    """How to compare each of the sources' `fields`. Default: as trimmed text."""
    key_reuse_after: Duration | None = None
    """For numbers that restart: an attempt this long after its key's first is a new message. At least `2d`."""
    twins: Twins | None = None
    """Your own test for a missing and an unexpected record that are likely the same one. Default: similar keys or
    times."""
    on_bad_line: Literal["skip", "fail"] = "skip"
    """`skip` makes an unreadable line a finding, and reads on. `fail` takes nothing from its file, and fails the
    source."""
    expect_traffic: bool = True
    """`false` for an interface that may fall silent. A day without records is then no gap."""
    cadence: Duration | None = None
    """How often it normally books. This turns on the alert `stale_success`."""
    hours: Text | None = None
    """When it books: `"Mon-Fri 06:00-20:00, Sat 08:00-12:00"`. `"22:00-06:00"` runs past midnight. `grace`,
    `oldest_open` and `stale_success` count only this time. Default: always."""
    holidays: Text | None = None
    """A country or region, such as `"DE-BY"`. Its holidays are outside `hours`."""
    maintenance: Annotated[tuple[Maintenance, ...], OneOrMany] = ()
    """A list of planned stops, which are outside `hours`. A day without records is still a gap if it has working time
    left."""
    retry: Retry = Field(default_factory=Retry)
    """When a retry is safe, and when it is due."""
    resend: Resend | None = None
    """Where `recon resend` sends retries and asks about accepted messages."""
    deciders: Texts | None = None
    """Who may decide on this interface in the browser. Default: the top-level list."""
    alerts: Rules | None = None
    """This interface's own alert rules. Default: the top-level ones."""
    errors: dict[str, ErrorType] = Field(default_factory=dict)
    """This interface's own error types. Default: the top-level ones."""

    _history: str | None = PrivateAttr(None)

    @model_validator(mode="before")
    @classmethod
    def _states_have_no_transmission(cls, settings: Any) -> Any:
        """Under `latest`, an EDIFACT cancellation with an `id` of its own would be taken for another document's."""
        if not (isinstance(settings, dict) and settings.get("match") == Match.LATEST and "booked" in settings):
            return settings

        def without_id(source: Any) -> Any:
            return {"id": None} | source if isinstance(source, dict) and source.get("format") == "edifact" else source

        booked = settings["booked"]
        return settings | {"booked": list(map(without_id, booked)) if isinstance(booked, list) else without_id(booked)}

    @field_validator("hours", "holidays")
    @classmethod
    def _understood(cls, text: str, setting: Any) -> str:
        parse_hours(text) if setting.field_name == "hours" else holiday_calendar(text)
        return text

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for side in Side:
            names = [source.name for source in self.sources(side)]
            if len(names) > 1 and (None in names or len(set(names)) < len(names)):
                raise ValueError(f"with several `{side}` sources, each needs a `name` of its own")
            former_names = [source.formerly for source in self.sources(side) if source.formerly is not None]
            _check_claims(f"`{side}` source", [name or "" for name in names], former_names)
            for source in self.sources(side):
                source.check_side(side)
        if self.start and self.end and self.end < self.start:
            raise ValueError("`end` is the last day on which records are expected, so it cannot be before `start`")
        self._check_rule()
        return self

    def _check_rule(self) -> None:
        has_values = all(source.value for _, source in self.all_sources())
        several_keys = any(self.maps(side, "several_keys") for side in Side)
        if self.match is Match.SUM and not has_values:
            raise ValueError('`match = "sum"` adds up amounts, so every source needs `value`')
        if self.match is Match.LATEST and (several_keys or self.key_reuse_after is not None):
            setting = "several_keys" if several_keys else "key_reuse_after"
            raise ValueError(f'with `match = "latest"` a key is one thing for ever, so `{setting}` cannot apply')
        if several_keys and not has_values:
            raise ValueError("`several_keys` makes groups that are judged by their sums, so every source needs `value`")
        if self.key_reuse_after is not None and self.key_reuse_after < 2 * DAY:
            raise ValueError('`key_reuse_after` must be at least "2d": a booking may be dated a day before its message')
        if self.twins and self.match is Match.LATEST:
            raise ValueError('with `match = "latest"` keys cannot be paired, so `twins` cannot apply')
        for setting, names in (("twins.by", self.twins.by if self.twins else ()), ("compare", self.compare)):
            if absent := set(names) - self.compared_fields:
                raise ValueError(f"`{setting}` has the field `{min(absent)}`, so `fields` must name it on both sides")
        for side, source in self.all_sources():
            if alone := sorted(source.fields.keys() - self.compared_fields):
                raise ValueError(
                    f"{side}.fields has `{alone[0]}`, which no source of the other side has, so it cannot be compared."
                    " Give it the same name on both sides. To keep the column without comparing it, move it to"
                    f' details = ["{source.fields[alone[0]]}"]'
                )

    @property
    def compared_fields(self) -> set[str]:
        sent, booked = ({name for source in self.sources(side) for name in source.fields} for side in Side)
        return sent & booked

    def sources(self, side: Side) -> tuple[Source, ...]:
        return self.sent if side is Side.SENT else self.booked

    def all_sources(self) -> Iterator[tuple[Side, Source]]:
        return ((side, source) for side in Side for source in self.sources(side))

    def is_retired(self, day: date) -> bool:
        return self.end is not None and day > self.end

    def maps(self, side: Side, setting: str) -> bool:
        return any(getattr(source, setting) for source in self.sources(side))

    def adds_values(self, side: Side) -> bool:
        """Whether its days have a sum of values. States have none."""
        return self.maps(side, "value") and self.match is not Match.LATEST

    @property
    def id(self) -> str:
        """That of its history, which keeps the id of its first name."""
        return self._history or stable_id(self.name, self.direction)

    def continue_history(self, history: str) -> None:
        """Only the ledger knows which it is: see ledger/interfaces.py."""
        self._history = history

    @property
    def label(self) -> str:
        return f"{self.name} {self.direction}"

    @property
    def redact(self) -> list[str]:
        return [pattern for _, source in self.all_sources() for pattern in source.redact]


class Config(Duty):
    timezone: Zone
    """The business zone, in which days begin and end: `"Europe/Berlin"`."""
    interface: Annotated[tuple[Interface, ...], OneOrMany, NotEmpty]
    """One `[[interface]]` table for each interface and direction."""
    flow: Annotated[tuple[Flow, ...], OneOrMany] = ()
    """One `[[flow]]` table for each chain of interfaces that a record passes."""
    include: Texts | None = None  # with `defaults` and `source`: applied by load.py
    """Further files of `[[interface]]` tables: `["conf.d/*.toml"]`. Paths in them start at `recon.toml` too."""
    source: dict[str, Any] = Field(default_factory=dict, repr=False)
    """`[source.NAME]` tables: sources that several interfaces use."""
    defaults: dict[str, Any] = Field(default_factory=dict, repr=False)
    """Settings that all interfaces share."""
    lookback: Annotated[Duration, Field(le=3660 * DAY)] = 30 * DAY
    """How far back databases are asked again, and the report's calendar reaches."""
    state_dir: Text = "state"
    """The folder for the archive of events, the default ledger and the lock. A new one is closed to other users."""
    report_dir: Text = "out"
    """The folder for the reports."""
    database: Text | None = Field(None, repr=False)
    """Where the ledger is kept, as an SQLAlchemy URL: SQLite, or a PostgreSQL database of its own. Default: SQLite in
    `state_dir`."""
    engine: Literal["duckdb", "spark"] = "duckdb"
    """What does the matching: `duckdb` or `spark`."""
    spark: dict[str, Any] = Field(default_factory=dict, repr=False)
    """A table of Spark settings, with or without their `spark.` prefix."""
    memory_limit: Annotated[str, Field(pattern=r"(?i)^[0-9]{1,6}(\.[0-9]+)? ?[MGT]i?B$")] = "1GB"
    """The memory for matching. What does not fit is matched in slices, through `state_dir`. The whole process needs
    about 500 MB more."""
    chunk_size: Annotated[int, Field(ge=1, strict=True)] = 150_000
    """About how many lines are read at a time. It never changes a result."""
    language: Literal["en", "de"] = "en"
    """`en` or `de`, for the report, its workbook, the audit and what `recon notify` sends."""
    report_payloads: bool = False
    """Whether reports show payloads and the text of unreadable lines."""
    heartbeat_url: Text | None = Field(None, repr=False)
    """An address that the job calls, so that a monitor notices when it stops running."""
    metrics_file: Text | None = None
    """A file in which the job leaves its figures for Prometheus."""
    deciders: Texts | None = None
    """The names of those who may decide in the browser. Default: everyone."""
    alerts: Rules | None = None
    """`[alerts.RULE]` tables: the limits and people of each alert rule."""
    errors: dict[str, ErrorType] = Field(default_factory=dict)
    """`[errors."TYPE"]` tables: the people and limits for one type of error."""
    notify: Annotated[tuple[Channel, ...], OneOrMany] = ()
    """One `[[notify]]` table for each channel that gets the alerts."""

    _file: Path = PrivateAttr()
    _sha256: str = PrivateAttr()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for label, times in Counter(interface.label for interface in self.interface).items():
            if times > 1:
                raise ValueError(f"two `interface` tables have the same `name` and `direction`: {label}")
        former_names = [f"{each.formerly.name} {each.formerly.direction}" for each in self.interface if each.formerly]
        _check_claims("interface", [interface.label for interface in self.interface], former_names)
        if len({channel.id for channel in self.notify}) < len(self.notify):
            raise ValueError("two `notify` tables name the same channel")
        check_flows(self.flow, {each.label: each for each in self.interface})
        return self

    def located(self, file: Path, sha256: str) -> Self:
        self._file, self._sha256 = file, sha256
        return self

    @property
    def file(self) -> Path:
        return self._file

    @property
    def sha256(self) -> str:
        return self._sha256

    @property
    def memory_bytes(self) -> int:
        number, unit = re.split(" ?(?=[MGT])", self.memory_limit.upper(), maxsplit=1)
        return int(float(number) * (1024 if "I" in unit else 1000) ** ("MGT".index(unit[0]) + 2))

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def resolve(self, path: str) -> Path:
        return self._file.parent / Path(path).expanduser()

    def work_time(self, interface: Interface) -> WorkTime:
        windows = tuple(window.span(self.zone) for window in interface.maintenance)
        return WorkTime(self.zone, interface.hours, interface.holidays, windows)

    def rules_hash(self, interface: Interface, source: Source) -> str:
        """Changes whenever the same file would give other events."""
        forms = [interface.compare.get(name, AS_TEXT).form for name in sorted(source.fields)]
        return source.rules_hash(self.timezone, interface.on_bad_line, *forms)

    def named(self, name: str | None) -> list[Interface]:
        """Both directions of the interface with this name, or every interface."""
        chosen = [interface for interface in self.interface if name in (None, interface.name)]
        if not chosen:
            raise UsageError(unknown("interface", str(name), dict.fromkeys(each.name for each in self.interface)))
        return chosen

    def steps(self, flow: Flow) -> list[Interface]:
        return [each for label in flow.steps for each in self.interface if each.label == label]

    def flow_id(self, flow: Flow) -> str:
        """Its stored days hold for these steps and this grace."""
        return stable_id(flow.grace, *(each.id for each in self.steps(flow)))

    def find(self, name: str, direction: str) -> Interface | None:
        return next((each for each in self.interface if (each.name, each.direction) == (name, direction)), None)

    def may_decide(self, user: str, interface_id: str | None) -> bool:
        """In the browser. An interface's own `deciders` replace those of the top level."""
        own = next((each.deciders for each in self.interface if each.id == interface_id), None)
        deciders = own or self.deciders
        return deciders is None or user in deciders

    def duty(self, interface: Interface, error_type: str | None = None) -> Duty:
        return Duty.model_construct(**_merged([self, interface, *self._error_types(interface, error_type)], Duty))

    def rule(self, kind: type[R], name: str, interface: Interface, error_type: str | None = None) -> R:
        """A rule's limits and people. An error type overrides the rule, and an interface the top level."""
        layers: list[Duty | None] = [self.duty(interface), getattr(self.alerts, name, None)]
        layers.append(getattr(interface.alerts, name, None))
        for error in self._error_types(interface, error_type):
            layers += [error, getattr(error.alerts, name, None)]
        return kind.model_construct(**_merged(layers, kind))

    def _error_types(self, interface: Interface, error_type: str | None) -> list[ErrorType]:
        return [errors[error_type] for errors in (self.errors, interface.errors) if error_type in errors]


def _check_claims(what: str, configured: list[str], former_names: list[str]) -> None:
    for name, times in Counter(former_names).items():
        if name in configured:
            raise ValueError(f"`formerly` names the {what} {name!r}, which is still configured. Remove one of the two")
        if times > 1:
            raise ValueError(f"`formerly` names the {what} {name!r} twice. Only one can continue its history")


def _merged(layers: list[Duty | None], kind: type[Duty]) -> dict[str, Any]:
    return {
        name: getattr(layer, name)
        for layer in layers
        if layer is not None
        for name in layer.model_fields_set & kind.model_fields.keys()
    }
