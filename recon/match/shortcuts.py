"""Shorter queries for steps whose hard cases are absent. With few rows, planning the long ones is most of a run."""

from collections.abc import Callable

import pyarrow as pa

from recon.match.sql import sql_file

# Each has two files in sql/shortcuts: NAME.sql stands in for it, unless NAME_unless.sql finds a row.
SHORTENED = ("prepare/distinct_events", "prepare/records", "match/bookings")


def shortest(query: str, fetch: Callable[[str], pa.Table]) -> str:
    """A query with the same result. It holds only for the tables that `fetch` sees now."""
    for file in SHORTENED:
        shortcut = f"shortcuts/{file.partition('/')[2]}"
        if query == sql_file(file) and not len(fetch(sql_file(f"{shortcut}_unless"))):
            return sql_file(shortcut)
    return query
