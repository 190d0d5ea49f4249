"""An incident's picture, measured out for a page. reports/incident.html draws it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import tzinfo

from recon.model.clock import DAY, HOUR, SECOND, day_end, day_of, day_start, days_between
from recon.model.incident import Example, Incident, Pattern, Share, Timeline
from recon.model.message import Message
from recon.model.vocabulary import Kind
from recon.report.language import Language

_MOST_TICKS = 5  # what a phone has room for
_MINUTE = 60 * SECOND
_ROUND_SPANS = (
    *(SECOND * count for count in (1, 5, 15, 30)),
    *(_MINUTE * count for count in (1, 2, 5, 10, 15, 30)),
    *(HOUR * count for count in (1, 2, 3, 6, 12)),
)
_LOWEST = 3  # per cent of the height, so that one record among thousands can be seen


@dataclass(frozen=True)
class Column:
    """Heights, in per cent."""

    hit: float
    unharmed: float


@dataclass(frozen=True)
class Tick:
    place: float  # per cent from the left
    clock: str
    day: str  # only where it changes
    is_day: bool  # it marks where a day begins


@dataclass(frozen=True)
class Bar:
    share: Share
    width: float
    percent: str


@dataclass(frozen=True)
class Spelling:
    """A text, split around the part that the other side has too."""

    before: str
    shared: str
    after: str


@dataclass(frozen=True, kw_only=True)
class Drawing:
    columns: list[Column]
    highest: int  # records in one column
    ticks: list[Tick]
    segment: Message | None  # the records that the columns show, if not all
    bars: list[Bar]
    examples: list[tuple[Spelling, Spelling]]  # sent and booked


def drawing(language: Language, incident: Incident) -> Drawing:
    picture, timeline = incident.picture, incident.picture.timeline
    counts = list(zip(timeline.hit, timeline.unharmed, strict=True)) if timeline else []
    highest = max((hit + unharmed for hit, unharmed in counts), default=0)
    return Drawing(
        columns=[Column(_height(hit, highest), _height(unharmed, highest)) for hit, unharmed in counts],
        highest=highest,
        ticks=list(_ticks(language, timeline)) if timeline else [],
        segment=_segment(incident),
        bars=[_bar(language, share) for share in picture.shares if share.total],
        examples=[_spellings(language, incident.kind, example) for example in picture.examples],
    )


def _segment(incident: Incident) -> Message | None:
    """Its cells without its span, since the columns also show the time before and after."""
    if incident.pattern is not Pattern.SEGMENT or incident.columns == ("time",) or not incident.picture.shares:
        return None
    label = incident.picture.shares[0].label
    cells = label.parameters.get("cells")
    return cells if isinstance(cells, Message) else label


def _height(count: int, highest: int) -> float:
    return round(max(100 * count / highest, _LOWEST), 1) if count else 0


def _ticks(language: Language, timeline: Timeline) -> Iterator[Tick]:
    length = timeline.step * len(timeline.hit)
    span = next((each for each in _ROUND_SPANS if length < each * _MOST_TICKS), None)
    span = span or (length // (DAY * _MOST_TICKS) + 1) * DAY
    named = None
    for instant in _round_instants(timeline.start, timeline.start + length, span, language.zone):
        day = day_of(instant, language.zone)
        yield Tick(
            place=round(100 * (instant - timeline.start) / length, 1),
            clock=language.clock(instant, seconds=span < _MINUTE) if span < DAY else language.day(day, "EEE"),
            day=language.day(day, "short_day") if day != named else "",
            is_day=span >= DAY,
        )
        named = day


def _round_instants(since: int, until: int, span: int, zone: tzinfo) -> Iterator[int]:
    """Counted from each midnight, since not every day has 24 hours."""
    for day in list(days_between(day_of(since, zone), day_of(until, zone)))[:: max(span // DAY, 1)]:
        midnight = day_start(day, zone)
        first = max(midnight, since + (midnight - since) % span)
        yield from range(first, min(day_end(day, zone) - span // 2 if span < DAY else midnight + 1, until + 1), span)


def _bar(language: Language, share: Share) -> Bar:
    """It says 0 and 100 per cent only of none and all."""
    exact = 100 * share.hit / share.total
    percent = "<1" if 0 < exact < 1 else ">99" if 99 < exact < 100 else str(round(exact))
    return Bar(share, round(exact, 1), language.say(Message("{number}%", number=percent)))


def _spellings(language: Language, kind: Kind, example: Example) -> tuple[Spelling, Spelling]:
    sent, booked = example.sent, example.booked
    if kind is Kind.VALUE_MISMATCH:
        return _amount(language, sent), _amount(language, booked)
    return _spelling(sent, booked), _spelling(booked, sent)


def _amount(language: Language, text: str) -> Spelling:
    """`redact` may have left no number."""
    return Spelling("", language.amount(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else text, "")


def _spelling(text: str, other: str) -> Spelling:
    return Spelling(*text.rpartition(other)) if other and other in text else Spelling("", text, "")
