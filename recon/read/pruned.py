"""What `recon prune` has removed must not come back when a log is read again.

A pruned event leaves its day and a hash, so that a log which repeats it can be told from one with news for that day.
It also leaves a fingerprint of its key, so that matching knows a key that comes again.
"""

from dataclasses import dataclass
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import Presence
from recon.archive.segments import complete
from recon.model.vocabulary import Outcome, Side
from recon.support.duck import Duck

# What is pruned: a key, up to an instant, or an answer. Other records without a key stay.
ANSWER = "correlation || chr(29) || instant"
UNIT = f"coalesce(key, {ANSWER})"
# Stored, in the column `line`.
EVENT_HASH = f"cast('0x' || left(md5({UNIT} || chr(31) || instant), 15) as bigint)"
# Stored, in the column `key`. The event's `outcome` is then "booked" if it is a booking that stood.
KEY_FINGERPRINT = "left(md5({key}), 16)"


@dataclass(frozen=True)
class LeftOut:
    """How many events were, because their days are pruned."""

    known: int = 0  # they had been judged
    new: int = 0
    unsure: int = 0  # on days that were pruned without hashes

    def plus(self, other: "LeftOut") -> "LeftOut":
        return LeftOut(self.known + other.known, self.new + other.new, self.unsure + other.unsure)


class PrunedEvents:
    """With `in_part`, a key's earlier uses or updates may have gone although the key is spared."""

    def __init__(
        self, archive: Archive, duck: Duck, before: date | None, unhashed_before: date | None, in_part: bool
    ) -> None:
        self._archive, self._duck = archive, duck
        self._before, self._unhashed_before = before, unhashed_before or date.min
        self._in_part = in_part
        if before:
            files = archive.catalog.files
            old = [each for each in archive.catalog.counted() if each.touches(date.min, before)]
            sent = archive.select(each for each in old if files[each.file_id].side is Side.SENT)
            self._spared, self._attempted = self._first_days(archive.select(old)), self._first_days(sent)

    def _first_days(self, events: Selection) -> pa.Table:
        old = f"{events.sql} where day < '{self._before}' and unit is not null"
        return self._duck.table(f"select {UNIT} as unit, min(day) as day from {old} group by unit")

    def _are_spared(self, units: pa.ChunkedArray, days: pa.ChunkedArray, side: Side) -> pa.ChunkedArray:
        is_spared = pc.is_in(units, self._spared["unit"])
        if not (self._in_part and side is Side.SENT):
            return is_spared
        first_days = self._attempted["day"].take(pc.index_in(units, self._attempted["unit"]))
        return pc.and_not(is_spared, pc.less(days, first_days).fill_null(False))

    def taken_out_of(self, events: pa.Table, side: Side) -> tuple[pa.Table, LeftOut]:
        if self._before is None:
            return events, LeftOut()
        events = complete(events)
        answers = pc.binary_join_element_wise(events["correlation"], events["instant"].cast(pa.string()), "\x1d")
        units = pc.coalesce(events["key"], answers)
        is_old = pc.and_(pc.less(events["day"], self._before), pc.not_equal(events["outcome"], Outcome.UNREADABLE))
        is_old = pc.and_(is_old, pc.is_valid(units)).fill_null(False)
        if not pc.any(is_old).as_py():
            return events, LeftOut()
        is_known = self._are_known(events, side)
        is_pruned = pc.and_(is_old, pc.or_(is_known, pc.invert(self._are_spared(units, events["day"], side))))
        left_out, unknown = events.filter(is_pruned), events.filter(pc.and_not(is_pruned, is_known))
        unsure = len(unknown.filter(pc.less(unknown["day"], self._unhashed_before)))
        counts = LeftOut(known=len(left_out) - len(unknown), new=len(unknown) - unsure, unsure=unsure)
        return events.filter(pc.invert(is_pruned)), counts

    def _are_known(self, events: pa.Table, side: Side) -> pa.ChunkedArray:
        catalog, days = self._archive.catalog, pc.min_max(events["day"]).as_py()
        hashes = self._archive.select(
            each
            for each in list(catalog.event_sets.values())
            if each.presence is Presence.PRUNED
            and catalog.files[each.file_id].side is side
            and each.touches(days["min"], days["max"])
            and not catalog.is_lost(each)
        )
        duck, places = self._duck.session(), pa.array(range(len(events)), pa.int64())
        duck.register("read", events.select(["key", "correlation", "instant"]).append_column("place", places))
        is_known = f"coalesce({EVENT_HASH} in (select line from {hashes.sql}), false)"
        return duck.table(f"select {is_known} from read order by place")[0]
