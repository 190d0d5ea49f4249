"""The top level of recon.toml and its interfaces."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import Field, PrivateAttr, field_validator, model_validator

from recon.config.actions import Channel, Duty, ErrorType, Resend, Retry, Rule, Rules
from recon.config.fields import Duration, NotEmpty, OneOrMany, Table, Text, Texts, Zone, unknown
from recon.config.flow import Flow, check_flows
from recon.config.maintenance import Maintenance
from recon.config.matching import AS_TEXT, Comparison, Tolerance, ToleranceSetting, Twins
from recon.config.source import Source
from recon.errors import UsageError
from recon.model.clock import DAY, HOUR
from recon.model.ids import stable_id
from recon.model.vocabulary import Match, Side
from recon.model.worktime import WorkTime, holiday_calendar, parse_hours

Sources = Annotated[tuple[Source, ...], OneOrMany, NotEmpty]
R = TypeVar("R", bound=Rule)


class FormerName(Table):
    name: Text
    direction: Text


class Interface(Duty):
    name: Text
    direction: Text
    formerly: FormerName | None = None
    sent: Sources
    booked: Sources
    start: Annotated[date, Field(ge=date(1990, 1, 1), le=date(2200, 1, 1))] | None = None
    grace: Duration = 2 * HOUR
    tolerance: ToleranceSetting = Tolerance()
    match: Match = Match.ONCE
    compare: dict[str, Comparison] = Field(default_factory=dict)
    key_reuse_after: Duration | None = None
    twins: Twins | None = None
    on_bad_line: Literal["skip", "fail"] = "skip"
    expect_traffic: bool = True
    cadence: Duration | None = None
    hours: Text | None = None
    holidays: Text | None = None
    maintenance: Annotated[tuple[Maintenance, ...], OneOrMany] = ()
    retry: Retry = Field(default_factory=Retry)
    resend: Resend | None = None
    alerts: Rules | None = None
    errors: dict[str, ErrorType] = Field(default_factory=dict)

    _history: str | None = PrivateAttr(None)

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
            claimed = [source.formerly for source in self.sources(side) if source.formerly is not None]
            _check_claims(f"`{side}` source", [name or "" for name in names], claimed)
            for source in self.sources(side):
                source.check_side(side)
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

    @property
    def compared_fields(self) -> set[str]:
        sent, booked = ({name for source in self.sources(side) for name in source.fields} for side in Side)
        return sent & booked

    def sources(self, side: Side) -> tuple[Source, ...]:
        return self.sent if side is Side.SENT else self.booked

    def all_sources(self) -> Iterator[tuple[Side, Source]]:
        return ((side, source) for side in Side for source in self.sources(side))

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
    interface: Annotated[tuple[Interface, ...], OneOrMany, NotEmpty]
    flow: Annotated[tuple[Flow, ...], OneOrMany] = ()
    include: Texts | None = None  # with `defaults`: applied by load.py
    defaults: dict[str, Any] = Field(default_factory=dict, repr=False)
    lookback: Annotated[Duration, Field(le=3660 * DAY)] = 30 * DAY
    state_dir: Text = "state"
    report_dir: Text = "out"
    database: Text | None = Field(None, repr=False)
    engine: Literal["duckdb", "spark"] = "duckdb"
    spark: dict[str, Any] = Field(default_factory=dict, repr=False)
    memory_limit: Annotated[str, Field(pattern=r"(?i)^[0-9]{1,6}(\.[0-9]+)? ?[MGT]i?B$")] = "1GB"
    chunk_size: Annotated[int, Field(ge=1, strict=True)] = 150_000
    language: Literal["en", "de"] = "en"
    report_payloads: bool = False
    heartbeat_url: Text | None = Field(None, repr=False)
    metrics_file: Text | None = None
    alerts: Rules | None = None
    errors: dict[str, ErrorType] = Field(default_factory=dict)
    notify: Annotated[tuple[Channel, ...], OneOrMany] = ()

    _file: Path = PrivateAttr()
    _sha256: str = PrivateAttr()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for label, times in Counter(interface.label for interface in self.interface).items():
            if times > 1:
                raise ValueError(f"two `interface` tables have the same `name` and `direction`: {label}")
        claimed = [f"{each.formerly.name} {each.formerly.direction}" for each in self.interface if each.formerly]
        _check_claims("interface", [interface.label for interface in self.interface], claimed)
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


def _check_claims(what: str, configured: list[str], claimed: list[str]) -> None:
    for name, times in Counter(claimed).items():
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
