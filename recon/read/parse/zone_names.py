"""What a time zone's short name means."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

# Hours ahead of UTC. Names that stand for several offsets, such as CST, CDT, IST, BST and AST, are left out.
_NAMES_BY_HOURS = {
    -10: "HST",
    -9: "AKST HDT",
    -8: "PST AKDT",
    -7: "PDT MST",
    -6: "MDT",
    -5: "EST",
    -4: "EDT",
    -3.5: "NST",
    -3: "BRT",
    -2.5: "NDT",
    0: "UTC GMT WET WEZ",
    1: "CET MET MEZ WEST WESZ WAT",
    2: "CEST MEST MESZ EET OEZ SAST CAT",
    3: "EEST OESZ EAT MSK IDT",
    5: "PKT",
    7: "WIB",
    8: "AWST HKT SGT WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_OFFSETS = {name: timedelta(hours=hours) for hours, names in _NAMES_BY_HOURS.items() for name in names.split()}


def named_offset(name: str, wall: datetime, zone: ZoneInfo) -> timedelta | None:
    """The zone's own use of the name comes first: at that time, or else in that year's winter or summer."""
    for moment in (wall, wall.replace(fold=1), wall.replace(month=1, day=15), wall.replace(month=7, day=15)):
        if (zone.tzname(moment) or "").upper() == name:
            return zone.utcoffset(moment)
    return _OFFSETS.get(name)
