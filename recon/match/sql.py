"""The files in sql/. A name in braces stands for a rule that is stated once."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from recon.archive.schema import IDENTITY

_TEXTS = {name: f"cast({name} as varchar)" for name in IDENTITY if name not in ("key", "payload")}
_TEXTS["payload"] = "md5(payload)"
_BITS = {name: 2**place for place, name in enumerate(_TEXTS) if name not in ("instant", "outcome")}


@cache
def sql_file(name: str) -> str:
    """Such as `match/verdicts`."""
    text = files("recon.sql").joinpath(f"{name}.sql").read_text("utf-8")
    return re.sub(r"\{([\w/]+)\}", lambda found: _included(found[1]), text)


def _included(name: str) -> str:
    rules = {"event_content": _event_content, "filled_fields": _filled_fields, "shared_content": _shared_content}
    if name in rules:
        return rules[name]()
    return f"(\n{sql_file(name if '/' in name else f'match/{name}')})"


def _event_content() -> str:
    """Among the events of one key, equal content means the same event. It also breaks ties, alike on each engine."""
    return _joined(_TEXTS.values())


def _filled_fields() -> str:
    """A bit for each optional field that an event has."""
    tests = {name: "has_value" if name == "value" else f"{name} is not null" for name in _BITS}
    return " + ".join(f"case when {tests[name]} then {bit} else 0 end" for name, bit in _BITS.items())


def _shared_content() -> str:
    """The content, without the optional fields whose bit `shared_fields` lacks."""
    bits = _BITS | {"outcome": _BITS["status"]}  # without a status, the outcome was only assumed
    texts = _TEXTS | {"field_cells": "case when same_field_names then field_cells end"}
    return _joined(
        f"case when (shared_fields & {bits[name]}) > 0 then {text} end" if name in bits else text
        for name, text in texts.items()
    )


def _joined(texts: Iterable[str]) -> str:
    parts = [f"coalesce({text}, '')" for text in texts]
    return f"concat_ws(chr(31), {', '.join(parts)})"
