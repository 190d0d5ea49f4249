"""A key as it is stored and as people see it, and the ids that are made from it.

What is judged as one is a *subject*: usually a key, else a group of keys, or one use of a key that is reused.
Findings and queued messages store their subject as their `key`.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

# Stands for a `|` inside one part of a composite key, so that parts never run together.
BAR_IN_PART = "\x1f"

# Begins the key that a record without one gets while it is matched.
MADE_UP = "\x1e"

# Unicode keeps these two out of all text.
AND = "\ufdd0"  # between the members of a group
USED_ON = "\ufdd1"  # between a reused key and the day number of its first attempt

NO_KEY = "(no key)"
STATE_AT = USED_ON + "@"  # between a key and the time of the state that a resend carried


@dataclass(frozen=True)
class Pair:
    """A group that a person has made."""

    members: tuple[str, ...]
    keyless_days: tuple[date, ...] = ()  # of the members that have no key to be found by

    def without_reuse(self) -> "Pair":
        """It may have been made while `key_reuse_after` was set."""
        return Pair(tuple(map(logged_key, self.members)), self.keyless_days)


def shown_key(key: str | None) -> str | None:
    if key is None:
        return None
    if AND in key:
        return " + ".join(sorted(shown_key(member) or NO_KEY for member in members_of(key)))
    return None if key.startswith(MADE_UP) else logged_key(key).replace(BAR_IN_PART, "|")


def group_subject(members: Iterable[str]) -> str:
    return AND.join(sorted(members))


def members_of(subject: str) -> list[str]:
    """Just itself, unless it is a group."""
    return subject.split(AND)


def state_subject(key: str, first_at: int) -> str:
    """One state of a key, for `match = "latest"`."""
    return f"{key}{STATE_AT}{first_at}"


def state_time(subject: str) -> int | None:
    instant = subject.partition(STATE_AT)[2]
    return int(instant) if instant else None


def logged_key(member: str) -> str:
    """As the archive has it."""
    return member.partition(USED_ON)[0]


def stable_id(*parts: object) -> str:
    """Ids are stored, and people write them down. The same thing must get the same id in every release."""
    return hashlib.sha256("\x00".join(map(str, parts)).encode()).hexdigest()[:16]


def finding_id(interface_id: str, kind: str, subject: str) -> str:
    """`subject` is what the finding is about: a key, or a line. A queued message has the id of its `missing`."""
    return stable_id(interface_id, kind, subject)
