"""The parameters of sql/. Whatever depends on zones or working hours is worked out here."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from recon.config.actions import ClockSkew
from recon.config.settings import Config, Interface
from recon.config.source import STATEMENT_FORMATS
from recon.model.clock import FOREVER, HOUR, SECOND, day_of, moment_of
from recon.model.message import Message
from recon.model.vocabulary import AlertRule, Match, Side
from recon.retry.rules import refusals

_NO_CODE = -1  # SQL has no empty list
_LAST_DAY = date(9000, 1, 1)  # as FOREVER: no record is dated later, and SQL needs no case for null
_REPEAT = Message(
    "It was sent again after a success. That is a further amount or a repeat. On the sent source, set `parts = true` if"
    " such rows add up, or `parts = false` if they repeat each other"
)


@dataclass(frozen=True, kw_only=True)
class MatchParameters:
    missing_before: int  # a message first sent before this has outlasted its grace
    missing_before_day: date  # the same for a date alone
    overdue_before: int  # as `missing_before`, whatever the booked export covers
    sent_known_until: int  # a later booking may have a message that the sent export does not show yet
    sent_unknown_from: date  # the same for a date alone
    booked_known_until: int
    grace: int
    tolerance: Decimal
    tolerance_share: Decimal  # of the sent value
    compare_values: bool
    adds_up: bool  # a key may be booked in pieces
    has_states: bool  # a key is a thing whose newest state must arrive
    takes_back: bool  # the receiver can log that a booking no longer stands as it was
    repeat_reason: str | None  # of the finding about a key that is sent again after a success, if that is one
    key_reuse_after: int | None
    start: date
    is_statement: bool  # a bank's reversal moved money, even if recon never saw what it undoes
    has_statements: bool  # some booked source is a bank's
    has_batches: bool  # an entry may be a sum in one file, and detailed in another
    hour_shift: int  # how far the business zone's clock hours are from UTC's
    skew: int  # by how much a booking may precede its message
    refusals: tuple[int, ...]  # the HTTP codes that prove that nothing was booked
    short_way: bool = True  # off, plain pairs too go through every rule, with the same result


def parameters_for(
    config: Config, interface: Interface, clock: int, sent_written: int | None = None, booked_written: int | None = None
) -> MatchParameters:
    """`sent_written` and `booked_written` say when a side's periodic export was written, if it has one."""
    work, zone = config.work_time(interface), config.zone
    missing_before = work.before(booked_written or clock, interface.grace)
    sent_known_until = work.before(sent_written, interface.grace) if sent_written else None
    offset = moment_of(clock, zone).utcoffset()
    return MatchParameters(
        missing_before=missing_before,
        missing_before_day=day_of(missing_before - 1, zone),
        overdue_before=work.before(clock, interface.grace),
        sent_known_until=sent_known_until or FOREVER,
        sent_unknown_from=day_of(sent_known_until, zone) if sent_known_until else _LAST_DAY,
        booked_known_until=booked_written or clock,
        grace=interface.grace,
        tolerance=interface.tolerance.amount,
        tolerance_share=interface.tolerance.share,
        adds_up=interface.match is Match.SUM,
        has_states=interface.match is Match.LATEST,
        takes_back=any(source.id or source.can_log("reversal", "cancelled") for source in interface.booked),
        repeat_reason=_REPEAT.as_text() if _has_unclear_repeats(interface) else None,
        key_reuse_after=interface.key_reuse_after,
        start=interface.start or date.min,
        compare_values=all(interface.maps(side, "value") for side in Side),
        is_statement=all(source.format in STATEMENT_FORMATS for source in interface.booked),
        has_statements=any(source.format in STATEMENT_FORMATS for source in interface.booked),
        has_batches=any(source.format == "camt" and source.id == "booking" for source in interface.booked),
        hour_shift=int(offset.total_seconds()) * SECOND % HOUR if offset else 0,
        skew=config.rule(ClockSkew, AlertRule.CLOCK_SKEW, interface).limit,
        refusals=(_NO_CODE, *refusals(interface.retry)),
    )


def _has_unclear_repeats(interface: Interface) -> bool:
    return interface.match is Match.SUM and any("parts" not in source.model_fields_set for source in interface.sent)
