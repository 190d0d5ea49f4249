"""Turns what was matched into daily rows, and keeps a finished day's old figures."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger.days import FIGURES, figures
from recon.ledger.findings import Moment
from recon.ledger.rows import upsert
from recon.ledger.tables import days, restatements
from recon.match.matching import Matched
from recon.model.keys import shown_key
from recon.model.values import decimal_text
from recon.model.vocabulary import MATCHED, PENDING, Row, Side


def details(matched: Matched) -> dict[date, Row]:
    """Per day, as JSON can hold it, and in an order that no engine changes."""
    by_day: dict[date, Row] = defaultdict(no_detail)
    for name in ("totals", "hours", "delays", "booked_anyway"):
        for row in sorted(getattr(matched, name), key=lambda row: (row.get("hour", 0), row.get("position"), str(row))):
            plain = {key: decimal_text(value) if isinstance(value, Decimal) else value for key, value in row.items()}
            if "key" in plain:
                plain["key"] = shown_key(row["key"])
            del plain["day"]
            by_day[row["day"]][name].append(plain)
    return by_day


def no_detail() -> Row:
    return {"totals": [], "hours": [], "delays": [], "booked_anyway": []}


def record_days(
    connection: sa.Connection,
    interface: Interface,
    moment: Moment,
    judged: set[date],
    start: date,
    matched: Matched,
    stored: dict[date, Row],
    blind: bool,
) -> None:
    by_day, newest = details(matched), _newest(matched, start)
    query = sa.select(days.c.day, days.c.pruned).where(days.c.interface_id == interface.id, days.c.pruned.is_not(None))
    pruned = {day: detail for day, detail in connection.execute(query)}  # noqa: C416 (a result is no mapping)
    rows, restated = [], []
    for day in sorted(judged):
        detail, old = _unjudged(by_day[day]) if blind else by_day[day], stored.get(day)
        times = newest.get(day, {})
        if (gone := pruned.get(day.isoformat())) and old:
            detail |= {name: gone[name] + detail[name] for name in ("totals", "hours")}
            times = {
                name: max(times.get(name) or 0, old[f"newest_{name}"] or 0) or None for name in ("attempt", "booking")
            }
        totals = detail["totals"]
        now = figures(totals, interface.maps(Side.SENT, "value"), interface.maps(Side.BOOKED, "value"))
        key = {"interface_id": interface.id, "day": day.isoformat()}
        if old and old["final"] and (was := {name: old[name] for name in FIGURES}) != now:
            restated.append(key | {"run": moment.run, "clock": moment.clock, "was": was, "now": now})
        facts = {
            "held": sum(total["keys"] for total in totals if total["held"]),
            "last_booked": max((total["last_booked"] for total in totals if total["last_booked"]), default=None),
            "last_hour": max((hour["hour"] for hour in detail["hours"]), default=None),
            "newest_attempt": times.get("attempt"),
            "newest_booking": times.get("booking"),
        }
        rows.append(key | now | facts | {"blind": blind, "stale": blind, "detail": detail})
    upsert(connection, days, rows)
    if restated:
        connection.execute(restatements.insert(), restated)


def _unjudged(detail: Row) -> Row:
    """While a source has failed, the findings that stand are counted, and every other difference waits."""
    totals = [
        total | {"held": False} if total["held"] or total["verdict"] == MATCHED else total | {"verdict": PENDING}
        for total in detail["totals"]
    ]
    return detail | {"totals": totals, "hours": [hour | {"missing": 0} for hour in detail["hours"]]}


def _newest(matched: Matched, start: date) -> dict[date, Row]:
    """The first day also answers for the time before it."""
    newest: dict[date, Row] = defaultdict(dict)
    for row in sorted(matched.newest, key=lambda row: row["day"]):
        newest[max(row["day"], start)] |= {name: row[name] for name in ("attempt", "booking") if row[name]}
    return newest
