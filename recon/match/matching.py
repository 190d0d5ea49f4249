"""Puts one interface's archive before an engine, and asks the questions in sql/."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa

from recon.archive.catalog import Portion, Standing
from recon.archive.store import Selection, Store
from recon.config.settings import Interface
from recon.match.engine import Engine, sql_file
from recon.model.vocabulary import Row, Side

RESENDS = 0  # the portion, reading and file id of recon's own attempts

_STEPS = (
    *("irregular", "screened", "examined", "distinct_events", "records"),
    *("messages", "documents", "bookings", "receipts", "verdicts"),
)
_USED_ONCE = {"examined", "distinct_events", "messages", "bookings", "receipts"}
_KEYED = "select * from archive where key is not null"
_PORTIONS = pa.schema(
    {
        **dict.fromkeys(("portion", "file_id", "reading", "generation", "vanished"), pa.int64()),
        **dict.fromkeys(("source", "scope"), pa.string()),
    }
)


@dataclass(frozen=True)
class Criteria:
    """The parameters of sql/. Whatever depends on zones or working hours is worked out beforehand."""

    missing_before: int  # a message first sent before this has outlasted its grace
    missing_before_day: date  # the same for a date alone
    sent_known_until: int  # a later booking may have a message that the sent export does not show yet
    sent_unknown_from: date  # the same for a date alone
    tolerance: Decimal
    compare_values: bool
    hour_shift: int  # how far the business zone's clock hours are from UTC's
    skew_limit: int  # seconds
    screening: bool = True  # off, every key takes the long way, with the same result


@dataclass
class Matched:
    totals: list[Row]
    hours: list[Row]
    delays: list[Row]
    booked_anyway: list[Row]
    newest: list[Row]
    findings: pa.Table
    queue: pa.Table


@dataclass
class Matcher:
    engine: Engine
    store: Store
    interface: Interface
    descriptions: Collection[str]  # the sources' current ones
    clock: int
    resends: Path | None = None

    def touched_days(self, changed: Iterable[Selection]) -> set[date]:
        self._offer(self.store.catalog.live())
        self.engine.files("changed", [("key, document, day", selection) for selection in changed])
        return set(self.engine.fetch(sql_file("touched_days"), {})["day"].to_pylist())

    def match(
        self,
        days: Collection[date],
        portions: list[Portion],
        whole: bool,
        criteria: Criteria,
        held: pa.Table,
        refusals: list[int],
    ) -> Matched:
        """`whole` skips narrowing the archive down to the days' keys, which costs more than it saves on a first run."""
        engine, parameters = self.engine, asdict(criteria) | {"first_day": min(days), "last_day": max(days)}
        self._offer(portions)
        engine.table("days", pa.table({"day": pa.array(days, pa.date32())}))
        engine.table("held", held)
        engine.table("refusals", pa.table({"code": pa.array(refusals, pa.int16())}))
        if whole:
            engine.view("events", "select * from archive")
        else:
            engine.keep("events", sql_file("events_in_scope"), parameters)
        for step in _STEPS:
            if step in _USED_ONCE:
                engine.view(step, sql_file(step))
            else:
                engine.keep(step, sql_file(step), parameters)
        small = ("totals", "hours", "delays", "booked_anyway", "newest")
        return Matched(
            **{name: engine.fetch(sql_file(name), parameters).to_pylist() for name in small},
            **{name: engine.fetch(sql_file(name), parameters) for name in ("findings", "queue")},
        )

    def backlog(self, marks: list[int]) -> list[int]:
        self._offer(self.store.catalog.live())
        self.engine.table("marks", pa.table({"mark": marks}))
        rows = self.engine.fetch(sql_file("backlog"), {"since": marks[0]}).to_pylist()
        counts = {row["mark"]: row["messages"] for row in rows}
        return [counts.get(mark, 0) for mark in marks]

    def in_transit(self, since: int, until: int) -> pa.Table:
        self._offer(self.store.catalog.live())
        self.engine.keep("examined", sql_file("unbooked_at_end"), {"since": since, "until": until})
        self.engine.table("refusals", pa.table({"code": pa.array([], pa.int16())}))
        self.engine.view("events", _KEYED)
        for step in ("distinct_events", "records", "messages"):
            self.engine.view(step, sql_file(step))
        return self.engine.fetch(sql_file("in_transit"), {})

    def events_of(self, keys: Collection[str], portions: list[Portion]) -> list[Row]:
        """Each key's attempts and booked rows, every one once, in order of time."""
        self._offer(portions)
        self.engine.table("examined", pa.table({"key": pa.array(keys, pa.string()), "events": [0] * len(keys)}))
        self.engine.view("events", _KEYED)
        rows: list[Row] = self.engine.fetch(sql_file("distinct_events"), {}).to_pylist()
        return sorted(
            rows, key=lambda row: (row["instant"], row["side"] != Side.SENT, row["file_id"], row["line"] or 0)
        )

    def _offer(self, portions: list[Portion]) -> None:
        files = self.store.catalog.files
        seen = f"instant <= {self.clock} and outcome <> 'unreadable'"
        parts = [(side, self.store.select(p for p in portions if files[p.file_id].side == side)) for side in Side]
        parts += [(Side.SENT, Selection([self.resends]))] if self.resends else []
        self.engine.clear()
        self.engine.files("archive", [(f"'{side}' as side, *", events.where(seen)) for side, events in parts])
        own = {**dict.fromkeys(_PORTIONS.names, RESENDS), "source": "", "scope": ""}
        self.engine.table("portions", pa.Table.from_pylist([own, *map(self._described, portions)], _PORTIONS))

    def _described(self, portion: Portion) -> Row:
        file = self.store.catalog.files[portion.file_id]
        sources = self.interface.sources(Side(file.side))
        separate = any((source.name or "") == file.source and source.overlap is False for source in sources)
        return {
            "portion": portion.id,
            "file_id": file.id,
            "reading": portion.reading,
            "generation": int(portion.description in self.descriptions),
            "vanished": int(portion.standing == Standing.KEPT),
            "source": file.source,
            "scope": str(file.id) if separate else f"{file.side} {file.source}",  # within it, equal rows are one event
        }
