"""After an outage, one late booking must not have a million findings read and stored again.

A settled day is matched again only because some of its keys have changed. The others' findings are right as they stand.
"""

from collections.abc import Collection, Sequence
from datetime import date

import pyarrow.compute as pc

from recon.archive.archive import Selection
from recon.match.criteria import Criteria
from recon.match.matcher import Matcher
from recon.model.day import DayRow
from recon.model.run import Review

CROWDED = 10_000  # findings on one day
COST_OF_A_KEY = 5  # looking up its findings takes as long as going through this many


def narrowed(
    matcher: Matcher,
    criteria: Criteria,
    days: Collection[date],
    settled: Sequence[DayRow],
    changed: Sequence[Selection],
) -> Review:
    """`settled` are those of the `days` that the passing of time cannot alter."""
    # From these days on, a finding that stands has a say in its key's verdict, so all must be read.
    doubtful_from = min(criteria.missing_before_day, criteria.sent_unknown_from)
    # A withheld key gets its verdict when a line is mended or closed, with no change to the key itself.
    certain = [row for row in settled if row.day < doubtful_from and not row.withheld_keys]
    crowded = [row for row in certain if row.keys_at_fault >= CROWDED]
    if not crowded or not matcher.goes_by_key or matcher.rules.reuse:
        return Review(frozenset(days))
    touched = matcher.touched_keys(changed, [row.day for row in crowded])
    days_of_keys: set[date] = set()
    keys: set[str] = set()
    for row in crowded:
        own = touched.filter(pc.equal(touched["day"], row.day))["key"]
        if not own.null_count and len(own) * COST_OF_A_KEY <= row.keys_at_fault:
            days_of_keys.add(row.day)
            keys.update(own.to_pylist())
    return Review(frozenset(days) - days_of_keys, frozenset(days_of_keys), frozenset(keys))
