"""An interface's month as an account, and the findings that stand beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

import pyarrow as pa

from recon.match.lookups import CLOSINGS, PRUNED_LOSSES
from recon.model.finding import Finding
from recon.model.keys import stable_id
from recon.model.listed import Listed
from recon.model.values import decimal_text, total_of
from recon.model.vocabulary import BESIDE_VERDICT, UNSEEN, FindingState, Kind

# The first two less the next three are `open_at_end`. `still_open` is the part of that which is open today.
BALANCE = ("open_at_start", "sent", "booked", "closed", "replaced", "open_at_end", "still_open")


def closings(findings: Sequence[Finding]) -> pa.Table:
    """Closing a finding until a day, or one that stands beside a verdict, does not settle the record."""
    rows = [
        {"key": each.key, "closed_at": each.closed_at}
        for each in findings
        if _is_closed_for_good(each) and each.kind not in (*UNSEEN, *BESIDE_VERDICT)
    ]
    return pa.Table.from_pylist(rows, CLOSINGS)


def pruned_losses(findings: Sequence[Finding]) -> pa.Table:
    """Only their findings still know of them."""
    rows = [
        {"key": each.key, "sent_at": each.first_at, "value": each.sent_value, "currency": each.sent_currency}
        for each in findings
        if each.pruned and each.kind in (Kind.MISSING, Kind.REVERSED)
    ]
    return pa.Table.from_pylist(rows, PRUNED_LOSSES)


def balance_rows(sums: pa.Table, in_transit: pa.Table, has_values: bool) -> Iterator[Listed]:
    """One for each currency. `fingerprint` tells when other records are unbooked, though the figures are the same."""
    by_currency: dict[str | None, dict[str, Listed]] = defaultdict(dict)
    for row in sums.to_pylist():
        by_currency[row["currency"]][row["name"]] = row
    unbooked = defaultdict(list)
    for row in in_transit.select(["currency", "key"]).to_pylist():
        unbooked[row["currency"]].append(row["key"])
    for currency in sorted(by_currency or [None], key=lambda each: each or ""):
        figures: Listed = {"currency": currency}
        for name in BALANCE:
            own = by_currency[currency].get(name, {"count": 0, "value": None})
            figures[name] = own["count"]
            figures[f"{name}_value"] = decimal_text(own["value"] or Decimal(0)) if has_values else None
        yield figures | {"fingerprint": stable_id(*sorted(unbooked[currency]), "")}


def finding_rows(findings: Sequence[Finding]) -> Iterator[Listed]:
    """By kind, state and currency. They show what a booked record can hide, such as a wrong amount."""
    groups = defaultdict(list)
    for each in findings:
        if each.kind not in UNSEEN:
            groups[_is_closed_for_good(each), list(Kind).index(each.kind), each.currency or ""].append(each)
    for (is_closed, _, _), own in sorted(groups.items()):
        stakes = [stake for each in own if (stake := _at_stake(each)) is not None]
        yield {
            "kind": own[0].kind.value,
            "state": (FindingState.CLOSED if is_closed else FindingState.OPEN).value,
            "count": len(own),
            "value": decimal_text(total_of(stakes)) if stakes else None,
            "currency": own[0].currency,
        }


def _is_closed_for_good(finding: Finding) -> bool:
    return finding.state is FindingState.CLOSED and not finding.reopen_on


def _at_stake(finding: Finding) -> Decimal | None:
    sent, booked = finding.sent_value, finding.booked_value
    if finding.kind is Kind.KEY_CONFLICT or len({finding.sent_currency, finding.booked_currency} - {None}) > 1:
        booked = None
    return total_of([sent, booked and booked.copy_negate()]).copy_abs() or None
