"""Reads the samples by the drafted settings, as a run would, and counts how far they agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from recon.archive.segments import complete
from recon.commands.init.sample import Sample
from recon.config.settings import Config
from recon.config.source import Source
from recon.errors import UsageError
from recon.model.clock import now
from recon.model.event import LineCounts
from recon.model.keys import members_of
from recon.model.reasons import SourceError
from recon.model.vocabulary import Outcome, Side
from recon.sources.cells.events import EventParser, Mapping
from recon.support.text import counted

Event = dict[str, Any]

_MOST_REASONS = 3
_COLUMNS = ["key", "other_keys", "instant", "value", "outcome"]


@dataclass
class _Read:
    events: dict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))  # by key, in order of time
    faults: list[str] = field(default_factory=list)
    left_out: int = 0  # lines


@dataclass(frozen=True)
class Trial:
    summary: str
    faults: list[str]


def trial(config: Config, samples: Sequence[Sample]) -> Trial:
    interface = config.interface[0]
    sources = [source for _, source in interface.all_sources()]
    sent, booked = (_read(config, *each) for each in zip(Side, sources, samples, strict=True))
    keys = sent.events.keys() | booked.events.keys()
    is_whole = all(sample.is_whole for sample in samples)
    if not is_whole and sent.events and booked.events:
        keys = _in_both_periods(sent, booked)
    matched = [key for key in keys if key in sent.events and key in booked.events]
    summary = f"{len(matched):,} of {counted(len(keys), 'key')} match"
    agreeing = len(matched)
    if all(source.value for source in sources):
        adds = [bool(source.parts) or interface.match == "sum" for source in sources]
        agreeing = sum(_same_value(key, sent, booked, adds) for key in matched)
        summary += f", {agreeing:,} with their values"
    if (
        interface.match == "once"
        and not sources[1].parts
        and (twice := sum(len(booked.events[key]) > 1 for key in matched))
    ):
        summary += f"; {twice:,} booked more than once"
    faults = [*sent.faults, *booked.faults]
    if agreeing < 0.7 * len(keys) or not keys:
        faults.append("the samples agree so little that a setting may be wrong, unless their periods differ")
    summary += "." if is_whole else ", in a part of the samples."
    for side, read in zip(Side, (sent, booked), strict=True):
        summary += f" The draft leaves out {counted(read.left_out, f'{side} line')}." if read.left_out else ""
    return Trial(summary, faults)


def _read(config: Config, side: Side, source: Source, sample: Sample) -> _Read:
    read, counts, events, name = _Read(), LineCounts(), [], sample.place.name
    try:
        mapping = Mapping(source, side, config.zone, now())
        parser = EventParser(mapping, name)
        for batch in sample.place.batches(source, mapping.columns):
            table, more = parser.events(batch)
            events += complete(table).select(_COLUMNS).to_pylist()
            counts = counts.plus(more)
        parser.check_columns()
    except (SourceError, UsageError, OSError) as error:
        return _Read(faults=[f"{name} fails: {error}"])
    read.left_out = counts.filtered if source.where or source.select else 0
    for reason, lines in parser.problems.most_common(_MOST_REASONS):
        read.faults.append(f"{name}: {lines:,} of {counted(counts.total, 'line')} unreadable: {reason}")
    events = [event for event in events if event["outcome"] != Outcome.UNREADABLE]
    if keyless := sum(not event["key"] for event in events):
        read.faults.append(f"{name}: {keyless:,} of {counted(len(events), 'record')} without a key")
    for event in sorted(events, key=lambda event: event["instant"]):
        if side is Side.SENT or event["outcome"] == Outcome.BOOKED:
            for key in _named(event):
                read.events[key].append(event)
    return read


def _named(event: Event) -> list[str]:
    return [key for key in (event["key"], *members_of(event["other_keys"] or "")) if key]


def _in_both_periods(sent: _Read, booked: _Read) -> set[str]:
    """Each side's keys from its first to its last that the other side has. Beyond those, a sample was cut."""
    keys: set[str] = set()
    for own, other in ((sent, booked), (booked, sent)):
        firsts = {key: events[0]["instant"] for key, events in own.events.items()}
        span = [instant for key, instant in firsts.items() if key in other.events] or list(firsts.values())
        first, last = min(span), max(span)
        keys |= {key for key, instant in firsts.items() if first <= instant <= last}
    return keys


def _same_value(key: str, sent: _Read, booked: _Read, adds: Sequence[bool]) -> bool:
    def value(events: Sequence[Event], adds: bool) -> Decimal:
        return sum((event["value"] or Decimal() for event in (events if adds else events[-1:])), Decimal())

    members = _named(booked.events[key][-1])
    return sum(value(sent.events.get(each, []), adds[0]) for each in members) == value(booked.events[key], adds[1])
