"""A missing and an unexpected record are often one record under two keys."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from recon.model.clock import MINUTE
from recon.model.finding import Finding

_NEAR = 10 * MINUTE
_SIMILAR = 0.9
_MOST_CANDIDATES = 50
_LONGEST_COMPARED = 100  # characters of a key


@dataclass(frozen=True)
class _Pair:
    missing: Finding
    unexpected: Finding
    likeness: float  # of their keys, from 0 to 1
    distance: int  # in time

    @property
    def probable(self) -> bool:
        currencies = {self.missing.sent_currency, self.unexpected.booked_currency} - {None}
        return len(currencies) < 2 and (self.likeness >= _SIMILAR or self.distance <= _NEAR)


def twins(missing: list[Finding], unexpected: list[Finding]) -> dict[str, Finding]:
    """Each finding's twin, by its own id. Twins have the same value, and a near time or a similar key."""
    probable = [pair for pair in _candidates(missing, unexpected) if pair.probable]
    found: dict[str, Finding] = {}
    for pair in sorted(probable, key=lambda pair: (-pair.likeness, pair.distance)):
        if pair.missing.id not in found and pair.unexpected.id not in found:
            found[pair.missing.id] = pair.unexpected
            found[pair.unexpected.id] = pair.missing
    return found


def _candidates(missing: list[Finding], unexpected: list[Finding]) -> Iterator[_Pair]:
    by_value = defaultdict(list)
    by_value_and_key = defaultdict(list)
    for stray in unexpected:
        by_value[stray.booked_value].append(stray)
        by_value_and_key[stray.booked_value, _bare_key(stray)].append(stray)
    for lost in missing:
        value = lost.sent_value
        # Without values there is nothing to go by but the key itself.
        alike = by_value[value] if value is not None and len(by_value[value]) <= _MOST_CANDIDATES else []
        for stray in by_value_and_key[value, _bare_key(lost)] or alike:
            keys = SequenceMatcher(None, _bare_key(lost)[:_LONGEST_COMPARED], _bare_key(stray)[:_LONGEST_COMPARED])
            yield _Pair(lost, stray, keys.ratio(), abs((lost.first_at or 0) - (stray.first_at or 0)))


def _bare_key(finding: Finding) -> str:
    """Without case, punctuation and the zeros that lead a number."""
    return re.sub(r"(?<![0-9])0+(?=[0-9])|[\W_]", "", (finding.key or "").casefold())
