"""Shorter queries for steps whose hard cases are absent. With few rows, planning the long ones is most of a run."""

from recon.match.engine import DuckEngine, Engine
from recon.match.sql import sql_file

# Each has two files in sql/shortcuts: NAME.sql stands in for it, unless NAME_unless.sql finds a row.
SHORTENED = ("prepare/distinct_events", "prepare/records", "match/bookings")


def shortest(engine: Engine, file: str) -> str:
    """The query for this file of sql/. It holds only for the tables that the engine has now."""
    if file not in SHORTENED or not isinstance(engine, DuckEngine):
        return sql_file(file)
    shortcut = f"shortcuts/{file.partition('/')[2]}"
    has_hard_case = len(engine.fetch(sql_file(f"{shortcut}_unless"), {})) > 0
    return sql_file(file if has_hard_case else shortcut)
