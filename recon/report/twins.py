"""A missing and an unexpected record are often one record under two keys."""

import re
from collections import defaultdict
from decimal import Decimal
from difflib import SequenceMatcher

from recon.model.clock import MINUTE
from recon.model.vocabulary import Row

_NEAR = 10 * MINUTE
_SIMILAR = 0.9
_MOST_CANDIDATES = 50


def twins(missing: list[Row], unexpected: list[Row]) -> list[tuple[Row, Row]]:
    """Pairs with the same value, and a near time or a similar key. Each finding is in one pair at most."""
    by_value, by_core = defaultdict(list), defaultdict(list)
    for row in unexpected:
        by_value[_value(row["booked_value"])].append(row)
        by_core[_value(row["booked_value"]), _core(row["key"])].append(row)
    scored = []
    for lost in missing:
        value = _value(lost["sent_value"])
        # Without values there is nothing to go by but the key itself.
        alike = by_value[value] if value is not None and len(by_value[value]) <= _MOST_CANDIDATES else []
        for stray in by_core[value, _core(lost["key"])] or alike:
            likeness = SequenceMatcher(None, _core(lost["key"])[:100], _core(stray["key"])[:100]).ratio()
            distance = abs(lost["first_at"] - stray["first_at"])
            currencies = {lost["sent_currency"], stray["booked_currency"]} - {None}
            if len(currencies) < 2 and (likeness >= _SIMILAR or distance <= _NEAR):
                scored.append((-likeness, distance, lost, stray))
    pairs, taken = [], set[str]()
    for _, _, lost, stray in sorted(scored, key=lambda entry: entry[:2]):
        if not taken & {lost["id"], stray["id"]}:
            pairs.append((lost, stray))
            taken |= {lost["id"], stray["id"]}
    return pairs


def _value(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def _core(key: str) -> str:
    """Without case, punctuation and the zeros that lead a number."""
    return re.sub(r"(?<![0-9])0+(?=[0-9])|[\W_]", "", key.casefold())
