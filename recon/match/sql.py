"""The files in sql/. A name in braces stands for a rule that is stated once."""

import re
from functools import cache
from importlib.resources import files

from recon.archive.schema import IDENTITY


@cache
def sql_file(name: str) -> str:
    """Such as `match/verdicts`."""
    text = files("recon.sql").joinpath(f"{name}.sql").read_text("utf-8")
    return re.sub(r"\{(\w+)\}", lambda found: _included(found[1]), text)


def _included(name: str) -> str:
    return _event_content() if name == "event_content" else f"(\n{sql_file(f'match/{name}')})"


def _event_content() -> str:
    """Among the events of one key, equal content means the same event. It also breaks ties, alike on each engine."""
    short = [f"cast({name} as varchar)" for name in IDENTITY if name not in ("key", "payload")]
    parts = [f"coalesce({part}, '')" for part in (*short, "md5(payload)")]
    return f"concat_ws(chr(31), {', '.join(parts)})"
