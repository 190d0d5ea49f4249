"""What a logged status means."""

import re
from functools import partial
from typing import Any

import pyarrow as pa

from recon.config.business import STATE_MEANINGS
from recon.config.source import Source
from recon.model.vocabulary import Outcome, Side
from recon.read.parse.columns import each_distinct

NO_CODE = 'is no HTTP code. Say what it means, such as statuses = { ok = ["SENT"], failed = ["ERROR"] }'
NOT_LISTED = 'is not listed in `statuses`. Add it under its meaning, such as failed = ["ERROR"]'

_CODE = re.compile(r"(?:HTTP\S* )?(-?[0-9]{1,4})(?:\.0+)?(?: .*)?")
_RESULT = pa.struct({"outcome": pa.string(), "code": pa.int16(), "problem": pa.string()})


def parse_statuses(column: pa.Array, source: Source, side: Side) -> list[pa.Array]:
    """Outcomes, HTTP codes and problems."""
    meanings = (STATE_MEANINGS[side] if source.status_is_state else {}) | _meanings(source.statuses or {})
    read = partial(_listed, meanings, bool(source.correlation)) if meanings else http_answer
    return list(each_distinct(column, read, _RESULT).flatten())


def http_answer(text: str) -> dict[str, Any]:
    found = _CODE.fullmatch("0" if text in ("", "-") else text)
    if not found:
        return {"problem": NO_CODE}
    code = int(found[1])
    return {
        "code": code,
        "outcome": Outcome.ACCEPTED if code == 202 else Outcome.OK if code // 100 == 2 else Outcome.FAILED,
    }


def _meanings(statuses: dict[str, tuple[str, ...]]) -> dict[str, str]:
    exact = {value.strip(): meaning for meaning, values in statuses.items() for value in values}
    return {value.casefold(): meaning for value, meaning in exact.items()} | exact


def _listed(meanings: dict[str, str], answered_apart: bool, text: str) -> dict[str, Any]:
    if answered_apart and not text:
        return http_answer("")  # a request, which has no answer so far
    meaning = meanings.get(text) or meanings.get(text.casefold())
    return {"outcome": meaning} if meaning else {"problem": NOT_LISTED}
