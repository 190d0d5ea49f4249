"""What pairing and twins ask of the archive."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import date
from decimal import Decimal

import pyarrow as pa

from recon.match.criteria import criteria_for
from recon.match.matcher import Matcher, Premises
from recon.match.sql import sql_file
from recon.match.steps import kept, view
from recon.model.clock import day_of
from recon.model.keys import logged_key
from recon.model.values import decimal_text
from recon.support.text import counted


@dataclass(frozen=True)
class GroupSums:
    """Part of a row of sql/groups/group_verdicts.sql."""

    differs: bool
    comparable: bool
    messages: int
    bookings: int
    sent_value: Decimal | None
    booked_value: Decimal | None
    sent_currency: str | None
    booked_currency: str | None

    def shown(self) -> tuple[str, str]:
        if not self.comparable:
            return counted(self.messages, "message"), f"{self.bookings:,}"
        return _amount(self.sent_value, self.sent_currency), _amount(self.booked_value, self.booked_currency)


def _amount(value: Decimal | None, currency: str | None) -> str:
    return "an empty amount" if value is None else f"{decimal_text(value)} {currency or ''}".strip()


def subjects_of(matcher: Matcher, keys: Collection[str]) -> set[str]:
    """Those of the keys that a row names. A reused key gives one for each use."""
    engine, reuse_after = matcher.engine, matcher.interface.key_reuse_after
    _offer(matcher, keys)
    engine.keep("logged_events", sql_file("pairing/named_events"), {})
    if reuse_after is not None:
        matcher.offer_earlier_findings()
        for step in (kept("reuse/key_uses"), kept("reuse/events")):
            step.take(engine, {"key_reuse_after": reuse_after})
    events = "logged_events" if reuse_after is None else "events"
    return set(engine.fetch(f"select distinct key from {events}", {})["key"].to_pylist())


def sums_of(matcher: Matcher, members: Collection[str]) -> GroupSums | None:
    """Of the group that holds these, as a run would add it up. Nothing if they are in none."""
    if not matcher.rules.groups:
        return None
    config, engine, clock = matcher.config, matcher.engine, matcher.clock
    _offer(matcher, set(map(logged_key, members)))
    logged = engine.fetch(f"select distinct day from ({sql_file('pairing/named_events')})", {})
    days: set[date] = {day_of(clock, config.zone), *logged["day"].to_pylist()}
    days.update(day for pair in matcher.pairs if set(members) & set(pair.members) for day in pair.keyless_days)
    criteria = criteria_for(config, matcher.interface, clock, clock, clock)
    matcher.verdicts(days, matcher.archive.catalog.counted(), criteria, Premises(), narrow=True)
    engine.table("wanted", pa.table({"key": pa.array(members, pa.string())}))
    columns = ", ".join(each.name for each in fields(GroupSums))
    query = f"select {columns} from group_verdicts where key in (select subject from members join wanted using (key))"
    return next((GroupSums(**row) for row in engine.fetch(query, {}).to_pylist()), None)


def field_values(matcher: Matcher, subjects: Collection[str]) -> dict[tuple[str, int], str | None]:
    """Those of each record, by its key as logged and its time."""
    _offer(matcher, set(map(logged_key, subjects)))
    matcher.engine.view("examined_keys", "select key, 0 as events from wanted")
    matcher.engine.view("events", "select * from archive")
    for step in (view("prepare/distinct_events"), view("prepare/records")):
        step.take(matcher.engine, {})
    query = "select key, instant, min(field_values) as cells from records semi join wanted using (key) group by all"
    return {(row["key"], row["instant"]): row["cells"] for row in matcher.engine.fetch(query, {}).to_pylist()}


def _offer(matcher: Matcher, keys: Collection[str]) -> None:
    matcher.offer_archive(matcher.archive.catalog.counted())
    matcher.engine.table("wanted", pa.table({"key": pa.array(keys, pa.string())}))
