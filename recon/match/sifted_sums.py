"""What sql/ must still know of the events that sieve.py takes out."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import EXACT_TIME, VALUE
from recon.match.criteria import Criteria
from recon.match.row_groups import Columns
from recon.model.clock import HOUR, SECOND
from recon.model.vocabulary import Outcome, Side
from recon.sources.cells.columns import Flags
from recon.support.arrays import run_starts

_SUM = pa.decimal128(38, VALUE.scale)
_PAIRS = pa.schema(
    {"day": pa.date32(), "hour": pa.int64()}
    | dict.fromkeys(("type", "sent_currency", "booked_currency"), pa.string())
    | dict.fromkeys(("delay", "keys", "last_booked"), pa.int64())
    | {"sent_value": _SUM, "booked_value": _SUM}
)


def summed(sent: Columns, booked: Columns, matches: Flags, criteria: Criteria) -> pa.Table:
    """As sql/prepare/matched_pairs.sql, of the rows that match."""
    sent_at, booked_at, shift = sent.numbers("instant"), booked.numbers("instant"), criteria.hour_shift
    is_vague = (sent.numbers("vagueness") != EXACT_TIME) | (booked.numbers("vagueness") != EXACT_TIME)
    alike = {
        "day": sent["day"],
        "hour": pa.array((sent_at + shift) // HOUR * HOUR - shift),
        "delay": pa.array((booked_at - sent_at) // SECOND, mask=is_vague if is_vague.any() else None),
        "type": pc.coalesce(sent["type"], booked["type"]) if booked.has("type") else sent["type"],
        "sent_currency": sent["currency"],
        "booked_currency": booked["currency"],
    }
    alike = {name: column for name, column in alike.items() if column.null_count < len(column)}
    values = {"sent_value": sent["value"].cast(VALUE)}  # a sum of narrow values could overflow
    if not criteria.compare_values:
        values["booked_value"] = booked["value"].cast(VALUE)
    rows = pa.table(alike | values | {"last_booked": booked_at, "matches": matches})
    totals = [([], "count_all"), ("last_booked", "max"), *((name, "sum") for name in values)]
    sums = rows.group_by(["matches", *alike], use_threads=False).aggregate(totals)
    sums = sums.rename_columns(["matches", *alike, "keys", "last_booked", *values]).filter(sums["matches"])
    if criteria.compare_values:  # then only equal ones match
        sums = sums.append_column("booked_value", sums["sent_value"])
    columns = [sums[each.name] if each.name in sums.column_names else pa.nulls(len(sums)) for each in _PAIRS]
    return pa.table(columns, _PAIRS.names).cast(_PAIRS)


def newest_of(events: pa.Table, chosen: Flags, side: Side) -> pa.Table:
    """For each day one event that stands for the chosen ones, which are all successful."""
    own = events.select(["day", "instant"])
    own = own if chosen.all() else own.filter(chosen)
    day_numbers = own["day"].cast(pa.int32()).to_numpy()
    starts = run_starts(day_numbers)
    days, places = np.unique(day_numbers[starts], return_inverse=True)
    instants = np.full(len(days), np.iinfo(np.int64).min)
    np.maximum.at(instants, places, np.maximum.reduceat(own["instant"].to_numpy(), starts))
    outcome = Outcome.OK if side is Side.SENT else Outcome.BOOKED
    kind = {"side": pa.repeat(side.value, len(days)), "outcome": pa.repeat(outcome.value, len(days))}
    return pa.table(kind | {"day": pa.array(days, pa.date32()), "instant": instants})
