"""With `correlation`, a request and its answer are two rows. They become one before anything else is asked.

That happens here and not in the reader, since the two may lie in different files, and overlapping files repeat both.
"""

from collections.abc import Iterable

from recon.archive.catalog import EventSet
from recon.errors import UsageError
from recon.match.engine import DuckEngine, Engine
from recon.match.sql import sql_file


def has_answers(event_sets: Iterable[EventSet]) -> bool:
    return any(each.correlated_rows for each in event_sets)


def tie_answers(engine: Engine) -> None:
    """Makes the table `archive` of `logged`."""
    if not isinstance(engine, DuckEngine):
        raise UsageError('Spark cannot match events that were read with `correlation`. Set `engine = "duckdb"`')
    engine.view("correlated", sql_file("answers/correlated"))
    engine.keep("exchanges", sql_file("answers/exchanges"), {})
    engine.keep("archive", sql_file("answers/answered"), {})
