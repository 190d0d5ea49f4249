"""Readings of a side's time, and the pair of them in which bookings follow closest on their messages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from statistics import median
from zoneinfo import ZoneInfo

import pyarrow.compute as pc

from recon.archive.schema import WHOLE_DAY
from recon.commands.init.keys import Keys, shared
from recon.commands.init.sample import Sample, Setting, arrays, mostly
from recon.model.clock import DAY, HOUR, MINUTE, now
from recon.sources.cells.times import TimeRules, parse_times

_DAYS = ("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%y", "%Y%m%d")
_CLOCKS = (" %H:%M:%S", " %H:%M:%S.%f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", " %H%M%S", "")
_COMPACT = ("%Y%m%d%H%M%S", "%Y%m%d%H%M", "%Y%m%dT%H%M%S", "%Y-%m-%d %H%M%S", "%d.%m.%Y %H%M%S")
_FORMATS = (*(day + clock for day in _DAYS for clock in _CLOCKS), *_COMPACT, "epoch_s", "epoch_ms", "epoch_us")
_LIKE_A_TIME = r".{0,12}(\d[-./]\w+[-./]\d|\d:\d\d|\w,? \d{4})|(1\d{9}|20\d{6})"
_IN_FILE_NAME = r"20\d\d[-_.]?\d\d[-_.]?\d\d(?:[-_T]?\d\d[-_:]?\d\d(?:[-_:]?\d\d)?)?"
_OTHER_ZONES = ("UTC", "Europe/London", "Europe/Berlin", "America/New_York", "America/Chicago", "America/Los_Angeles")
_KEYS_COMPARED = 300
_FEWEST_DELAYS = 5


@dataclass(frozen=True)
class Time:
    columns: tuple[str, ...]
    cells: Sequence[str]
    time_format: str | None
    zone: ZoneInfo
    instants: Sequence[int | None] = ()
    has_clock: bool = False
    is_local: bool = False  # it has a time of day, but no offset
    derive: Setting | None = None

    def parsed(self) -> "Time":
        times = parse_times(*arrays(self.cells), TimeRules(self.zone, self.zone, self.time_format, now()))
        read = pc.is_null(times.problem)
        has_clock = bool(pc.any(pc.less(times.vagueness.filter(read), WHOLE_DAY)).as_py())
        is_local = has_clock and any("no offset" in form for form in times.form.dictionary.to_pylist())
        return replace(
            self, instants=pc.if_else(read, times.instant, None).to_pylist(), has_clock=has_clock, is_local=is_local
        )

    @cached_property
    def share_read(self) -> float:
        return 1 - self.instants.count(None) / max(len(self.instants), 1)


@dataclass(frozen=True)
class Fit:
    times: tuple[Time, Time]
    delays: Sequence[int]
    share: float  # of the shared keys, booked within days after they were sent

    @property
    def usual(self) -> float:
        return median(self.delays or [0])

    @property
    def is_prompt(self) -> bool:
        """No other zone could do as well."""
        quickest = sorted(self.delays)[len(self.delays) // 10] if self.delays else DAY
        return all(time.has_clock for time in self.times) and -2 * MINUTE <= quickest < 25 * MINUTE


def readings(sample: Sample, zone: ZoneInfo) -> list[Time]:
    columns = {name: cells for name, cells in sample.columns.items() if not sample.is_business or name == "date"}
    days = [name for name, cells in columns.items() if mostly(_LIKE_A_TIME, cells, 0.5)]
    clocks = [
        name for name, cells in columns.items() if mostly(r"\d\d?:\d\d(:[\d.]+)?( [AP]M)?$|[0-2]\d([0-5]\d){2}$", cells)
    ]
    found = [time for name in days for time in _spellings(Time((name,), columns[name], None, zone))]
    for day, clock in product(dict.fromkeys(time.columns[0] for time in found if not time.has_clock), clocks):
        cells = [f"{first} {second}" for first, second in zip(columns[day], columns[clock], strict=True)]
        found += _spellings(Time((day, clock), cells, None, zone))
    if not found and sample.place.path and (stamp := re.search(_IN_FILE_NAME, sample.place.path.name)):
        digits = re.sub(r"\D", "", stamp[0])
        shape = re.sub(r"\d+", lambda run: rf"\d{{{len(run[0])}}}", stamp[0])
        derive = Setting("derive.written", rf"regexp_replace(regexp_extract(_file, '{shape}'), '\D', '', 'g')")
        found += _spellings(Time(("written",), [digits] * len(sample), None, zone, derive=derive))
    return found


def _marks(text: str) -> str:
    return re.sub("[^-./:]", "", text)


def _spellings(time: Time) -> Iterator[Time]:
    some = replace(time, cells=time.cells[:: len(time.cells) // 20 + 1])
    marks = {_marks(cell) for cell in some.cells}
    likely = [each for each in _FORMATS if _marks(each) in marks or each.startswith("epoch")]
    formats = [None] if some.parsed().share_read >= 0.5 else likely
    fitting = [each for each in formats if replace(some, time_format=each).parsed().share_read >= 0.5]
    whole = [replace(time, time_format=each).parsed() for each in fitting]
    most = max((each.share_read for each in whole), default=0)
    yield from (each for each in whole if each.share_read == most)


def fits(keys: Keys, times: Sequence[Sequence[Time]]) -> list[Fit]:
    """Best first."""
    common = shared(keys)
    firsts = [(keys[0].rows[key], keys[1].rows[key]) for key in common[:: len(common) // _KEYS_COMPARED + 1]]

    def fit(sent: Time, booked: Time) -> Fit:
        delays = []
        for rows in firsts:
            own = [[at for row in rows[side] if (at := time.instants[row])] for side, time in enumerate((sent, booked))]
            delays += [min(own[1]) - min(own[0])] if all(own) else []
        earliest = -5 * MINUTE if sent.has_clock and booked.has_clock else -DAY
        return Fit((sent, booked), delays, sum(earliest <= delay <= 14 * DAY for delay in delays) / max(len(firsts), 1))

    def in_best_zones(sent: Time, booked: Time) -> Fit:
        first = fit(sent, booked)
        if first.is_prompt or not (sent.has_clock and booked.has_clock) or abs(first.usual) > 15 * HOUR:
            return first
        # A long delay explains late bookings as well as a far zone does, but nothing else explains early ones.
        for zone in map(ZoneInfo, _OTHER_ZONES if first.share < 0.9 else _OTHER_ZONES[:1]):
            for side in (0, 1):
                pair = [sent, booked]
                if pair[side].is_local:
                    pair[side] = replace(pair[side], zone=zone).parsed()
                    if (other := fit(*pair)).is_prompt:
                        return other
        return first

    def rank(each: Fit) -> tuple[object, ...]:
        # A receiver often keeps a copy of the sender's time, and a sender may note when the answer came.
        is_copy = not any(each.delays) and all(time.has_clock for time in each.times)
        filled = min(time.share_read for time in each.times)
        clocks = sum(time.has_clock for time in each.times)
        return each.share >= 0.8, round(filled, 2), clocks, not is_copy, round(each.share, 1), -abs(each.usual)

    return sorted((in_best_zones(*pair) for pair in product(*times)), key=rank, reverse=True)


def settings(found: Sequence[Fit], side: int, zone: ZoneInfo) -> list[Setting]:
    best = found[0]
    time, other = best.times[side], best.times[1 - side]
    near = [fit.times[side] for fit in found if fit.share >= 0.9 * best.share]
    rivals = dict.fromkeys(each.columns[0] for each in near if each.columns[0] != time.columns[0])
    doubt = f"{', '.join(rivals)} would fit too" if rivals else ""
    if best.share < 0.8:
        doubt = f"only {best.share:.0%} of the shared keys are booked soon after they were sent"
    own = [Setting("time", list(time.columns) if time.columns[1:] else time.columns[0], doubt)]
    if time.time_format:
        orders = [
            each.time_format for each in near if each.columns == time.columns and each.time_format != time.time_format
        ]
        own.append(Setting("time_format", time.time_format, f"{orders[0]} fits as well" if orders else ""))
    # An offset does not tell whose summer time applies, so a third zone stays a guess.
    is_proved = best.is_prompt and not other.is_local and len(best.delays) >= _FEWEST_DELAYS
    if time.is_local and is_proved and time.zone.key in (zone.key, "UTC"):
        own.append(Setting("timezone", time.zone.key, remark="the other side's times show it"))
    elif time.is_local:
        own.append(Setting("timezone", time.zone.key, "these times have no offset; is this their zone?"))
    return [time.derive, *own] if time.derive else own


def grace(fit: Fit) -> list[Setting]:
    """Only where the default would take ordinary delays for losses."""
    slow = sorted(fit.delays)[len(fit.delays) * 95 // 100] if fit.delays else 0
    if slow <= 1.5 * HOUR or fit.share < 0.8:
        return []
    span = f"{slow * 3 // 2 // HOUR + 1}h" if slow < DAY else f"{slow // DAY + 1}d"
    return [Setting("grace", span, "bookings take nearly this long. A loss is reported only afterwards")]
