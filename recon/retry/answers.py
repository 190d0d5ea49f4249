"""Reads the parts of an HTTP answer. Nothing here raises, whatever a partner sends."""

import json
import re
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import NamedTuple

from recon.model.clock import DAY, SECOND, instant_of
from recon.support.safe_text import shortened

_NEVER = 2_900_000 * DAY  # near the last day that a date can show
_HTTP_DATE = re.compile(
    r"[A-Za-z]{3,9},? +(?:\d{1,2}[ -][A-Za-z]{3}[ -]\d{2,4}|[A-Za-z]{3} +\d{1,2}) \d\d:\d\d:\d\d \S+"
)
_MEMBERS = {"type": str, "status": int, "title": str, "detail": str, "instance": str}  # RFC 9457, 3.1
_QUOTED = re.compile(r'"(?:[^"\\]|\\["\\])*"')


class Problem(NamedTuple):
    """RFC 9457 problem details."""

    type: str
    title: str | None
    detail: str | None
    has_other_members: bool


def retry_after(text: str | None, answered_at: int) -> int | None:
    """The instant that a Retry-After header names (RFC 9110, 10.2.3), or nothing if it is malformed."""
    text = (text or "").strip()
    if seconds := re.fullmatch(r"([0-9]+)(?:\.0+)?", text):
        return min(answered_at + int(seconds[1].lstrip("0")[:15] or 0) * SECOND, _NEVER)
    if not _HTTP_DATE.fullmatch(text):
        return None
    try:
        moment = parsedate_to_datetime(text)
        return min(instant_of(moment if moment.tzinfo else moment.replace(tzinfo=UTC)), _NEVER)
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def problem(error: str | None) -> Problem | None:
    """Members of the wrong type are ignored, as RFC 9457, 3.1 demands."""
    if not error or not error.lstrip().startswith("{"):
        return None
    try:
        members = json.loads(error)
    except (ValueError, RecursionError):
        return None
    kind, title, detail = (_text(members.get(name)) for name in ("type", "title", "detail"))
    others = [name for name, value in members.items() if not isinstance(value, _MEMBERS.get(name, ()))]
    # A log does not keep the media type, and many other forms of error have a `status` too.
    if not (kind or title or detail) and (others or not members):
        return None
    return Problem(kind or "about:blank", title, detail, bool(others))


def error_in_words(error: str | None) -> str | None:
    """Without a `detail`, the message may be in any other member, so the error is shown as it came."""
    details = problem(error)
    if details is None or (details.has_other_members and not details.detail):
        return error
    return ": ".join(filter(None, (details.title, details.detail))) or error


def _text(member: object) -> str | None:
    return shortened(member, 500).encode(errors="replace").decode() if isinstance(member, str) else None


def fits_header(key: str) -> bool:
    return re.fullmatch(r"[!-~](?:[ -~]{0,4000}[!-~])?", key) is not None


def quoted_key(key: str) -> str:
    """As a String of RFC 9651, 3.3.3. A key that was logged in that form would become another key if quoted again."""
    if _QUOTED.fullmatch(key):
        return key
    escaped = key.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
