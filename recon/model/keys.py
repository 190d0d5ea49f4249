"""A key as it is stored, and as people see it."""

# Stands for a `|` inside one part of a composite key, so that parts never run together.
BAR_IN_PART = "\x1f"

# Begins the key that a record without one gets while it is matched.
MADE_UP = "\x1e"


def shown_key(key: str | None) -> str | None:
    if key is None or key.startswith(MADE_UP):
        return None
    return key.replace(BAR_IN_PART, "|")
