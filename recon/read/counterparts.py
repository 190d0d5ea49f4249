"""Which rows of an old reading does a new one still have, in another form? Only those were read again, or mended.

Each function gives an SQL condition on a row of `lost`. replacement.py provides these tables:

| last_events, new_events | the file's last reading, and the new one     |
| added_events            | the rows that only the new one has           |
| lost                    | the rows under review that the new one lacks |
"""

from recon.model.clock import DAY
from recon.support.duck import Duck

BAD = "outcome = 'unreadable'"
UNDATED = f"({BAD} and instant is null and text is not null and line is not null)"

_AHEAD = "is more than a day ahead, so"  # from times.SENT_AHEAD
_ZONE_STEP = DAY // 96  # time zones differ by quarters of an hour


def _same_key(old: str) -> str:
    return f"coalesce({old}.written_key, {old}.key, '') = coalesce(new.written_key, new.key, '')"


def _same_record(old: str) -> str:
    return f"{_same_key(old)} and {old}.instant = new.instant and coalesce({old}.document = new.document, true)"


def read_again(duck: Duck, covered: str) -> str:
    """For the last reading, under new settings. `covered`: the new reading spans the row's time."""
    link = _same_record("lost")
    if not duck.run(f"select 1 from last_events old join new_events new on {_same_record('old')} limit 1"):
        # No record has kept all of key, time and document, so the settings have changed one of them.
        shift = "abs(lost.instant - new.instant)"
        other_zone = f"{shift} < {DAY} and {shift} % {_ZONE_STEP} = 0"
        same_key, same_time = _same_key("lost"), "lost.instant = new.instant"
        links = (
            f"{same_key} and {same_time} and (select count(*) from last_events) > 1",
            f"{same_key} and lost.instant <> new.instant and ({other_zone} or {covered})",
            f"{same_time} and not {same_key} and lost.value is not distinct from new.value",
        )
        link = next((each for each in links if duck.run(f"from lost join added_events new on {each} limit 1")), "false")
    return _each_has_one("added_events", link)


def back_again() -> str:
    """For rows that had vanished before, under new settings. What the last reading had accounts for none of them."""
    fresh = f"(select new.* from added_events new anti join last_events old on {_same_record('old')})"
    return _each_has_one(fresh, _same_record("lost"))


def _each_has_one(candidates: str, link: str) -> str:
    """Where fewer are left than there were, nothing tells which is gone, so all stay."""
    alike = "select count(*) over (partition by key, instant, document) as alike, rowid as id, * from lost"
    return (
        f"lost.rowid in (select lost.id from ({alike}) lost join {candidates} new on {link}"
        " group by lost.id, lost.alike having count(*) >= lost.alike)"
    )


def mended(*, is_last: bool, new_rules: bool) -> str:
    """For an unreadable line: a new row has taken its place. That it is no longer there is not enough."""
    links = [f"{_same_key('lost')} and lost.instant = new.instant"]
    # A line that was dated ahead keeps no time, and may have moved by the time that it can be read.
    links.append(f"lost.key = new.key and new.instant is not null and contains(lost.reason, '{_AHEAD}')")
    if not is_last:
        found = [f"exists (from added_events new where {link})" for link in links]
        return " or ".join([*found, _in_table("lost.key = new.key", "instant")])
    nothing_moved = (
        f"not exists (from lost other where not other.{BAD}) and exists"
        " (from last_events old join new_events kept using (line, instant) where old.key is not distinct from kept.key)"
    )
    is_no_other = "coalesce(lost.key = new.key or lost.instant = new.instant, true)"
    links.append(f"lost.line = new.line and {is_no_other} and {nothing_moved}")
    links.append("lost.line = new.line and lost.key = new.key and lost.instant is null")
    if new_rules:
        links.append("lost.key = new.key and lost.instant is null")
        links.append("lost.text = new.text and coalesce(lost.instant, new.instant) is not null")
    found = [f"exists (from added_events new where {link})" for link in links]
    return " or ".join(
        [*found, _in_table("lost.key = new.key", "instant"), _in_table("lost.instant = new.instant", "key")]
    )


def _in_table(link: str, unreadable: str) -> str:
    """A database row has no line, so the one field that could be read must do."""
    return f"(lost.line is null and lost.{unreadable} is null and exists (from added_events new where {link}))"


def displaced_lines(old: str) -> str:
    """A query for the numbers of the undated lines whose text is no longer beside either of its neighbours."""

    def placed(events: str) -> str:
        neighbours = (
            "select *, lag(instant ignore nulls) over (order by line) as before,"
            f" lead(instant ignore nulls) over (order by line) as after from {events}"
        )
        return (
            "(select line, text, before, after,"
            " row_number() over (partition by text, before, after order by line) as nth"
            f" from ({neighbours}) where {UNDATED})"
        )

    alone = "coalesce(old.before, old.after) is null and old.line = new.line"
    return (
        f"select line from {placed(old)} old anti join {placed('new_events')} new on old.text = new.text"
        f" and old.nth = new.nth and (old.before = new.before or old.after = new.after or {alone})"
    )
