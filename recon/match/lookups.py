"""Questions to an interface's archive that judge nothing."""

from collections.abc import Collection, Sequence

import pyarrow as pa

from recon.archive.catalog import EventSet
from recon.archive.schema import WHOLE_DAY
from recon.match import offer
from recon.match.matcher import Matcher
from recon.match.sql import sql_file
from recon.match.steps import kept, view
from recon.model.event import Event
from recon.model.vocabulary import Outcome, Side

_KEYED = "select * from archive where key is not null"


def backlog(matcher: Matcher, marks: Sequence[int]) -> list[int]:
    matcher.offer_archive(matcher.archive.catalog.counted())
    matcher.engine.table("marks", pa.table({"mark": marks}))
    rows = matcher.engine.fetch(sql_file("lookups/backlog"), {"since": marks[0]}).to_pylist()
    counts = {row["mark"]: row["messages"] for row in rows}
    return [counts.get(mark, 0) for mark in marks]


def in_transit(matcher: Matcher, since: int, until: int) -> pa.Table:
    matcher.offer_archive(matcher.archive.catalog.counted())
    matcher.engine.keep("examined_keys", sql_file("lookups/unbooked_at_end"), {"since": since, "until": until})
    matcher.engine.table("refusals", offer.refusal_codes(matcher.interface))
    matcher.engine.view("events", _KEYED)
    for step in [view("prepare/distinct_events"), kept("prepare/records"), view("match/messages")]:
        step.take(matcher.engine, {})
    return matcher.engine.fetch(sql_file("lookups/in_transit"), {})


def events_of(matcher: Matcher, keys: Collection[str], event_sets: Sequence[EventSet]) -> list[Event]:
    """Each key's attempts and booked rows, every one once, in order of time."""
    matcher.offer_archive(event_sets)
    matcher.engine.table("examined_keys", pa.table({"key": pa.array(keys, pa.string()), "events": [0] * len(keys)}))
    matcher.engine.view("events", _KEYED)
    rows = matcher.engine.fetch(sql_file("prepare/distinct_events"), {}).to_pylist()
    rows.sort(key=lambda row: (row["instant"], row["side"] != Side.SENT, row["file_id"], row["line"] or 0))
    plain = ("key", "instant", "day", "status", "code", "value", "currency", "type", "document", "error", "payload")
    return [
        Event(
            side=Side(row["side"]),
            outcome=Outcome(row["outcome"]),
            date_alone=row["vagueness"] == WHOLE_DAY,
            file=matcher.archive.catalog.name_of(row["file_id"]) or "recon resend",
            line=None if row["file_id"] == offer.RESENT else row["line"],
            **{name: row[name] for name in plain},
        )
        for row in rows
    ]
