"""What a signature keeps of a month, and what has changed since."""

from collections import Counter
from collections.abc import Iterator, Mapping

from recon.model.listed import Listed

# For each section that is signed, the fields that tell its rows apart.
_SIGNED = {
    "balances": ("currency",),
    "totals": ("currency",),
    "findings": ("kind", "state", "currency"),
    "not_seen": ("what",),
}
_MOVING = ("days", "still_open", "still_open_value")  # they tell of today, not of the month


def signed_figures(sections: Mapping[str, list[Listed]], is_pruned: bool) -> Listed:
    """Of one interface. A pruned month's balance is unknown, and left out."""
    return {
        name: [{field: value for field, value in row.items() if field not in _MOVING} for row in sections[name]]
        for name in _SIGNED
        if not (is_pruned and name == "balances")
    }


def changes(was: Listed, now: Listed) -> Iterator[Listed]:
    """One row for each figure of an interface that differs. A row that is absent counts as zero."""
    for section, identity in _SIGNED.items():
        if now and section not in now:
            continue
        old, new = ({tuple(map(row.get, identity)): row for row in each.get(section, ())} for each in (was, now))
        for which in old | new:
            before, after = old.get(which, {}), new.get(which, {})
            differing = [name for name in before | after if name not in identity and _differs(name, before, after)]
            if len(differing) > 1 and "fingerprint" in differing:
                differing.remove("fingerprint")
            for name in differing:
                about = {"section": section, **dict(zip(identity, which, strict=True))}
                yield about | {"figure": name, "was": before.get(name), "now": after.get(name)}


def _differs(name: str, before: Listed, after: Listed) -> bool:
    return len({None if row.get(name) in (0, "0.00") else row.get(name) for row in (before, after)}) > 1


def not_seen(sections: Mapping[str, list[Listed]], earlier: int) -> Iterator[Listed]:
    """How much of each kind. `earlier` counts the open gaps and unreadable lines of earlier months."""
    counts = Counter(
        gaps=len(sections["gaps"]),
        unreadable=sum(row["lines"] for row in sections["unreadable"]),
        lost_events=sum(row["events"] for row in sections["lost_events"]),
        earlier=earlier,
    )
    return ({"what": what, "count": count} for what, count in (+counts).items())
