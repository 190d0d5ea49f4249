"""Text for people: plurals, secrets kept out, and other people's text kept from being taken as a command."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from recon.model.message import Message, Parameter

MASK = "***"
_SHORTEST_SECRET = 4  # masking every "1" would garble a message and hide nothing
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_URL_PASSWORD = re.compile(r"(://[^\s:/@]*:)[^\s]*@")
_JSON_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[\\/]")
_secrets: set[str] = set()


def remember_secret(secret: str | None) -> None:
    if secret and len(secret) >= _SHORTEST_SECRET:
        _secrets.update((secret, quote(secret, safe="")))


def without_secrets(text: object) -> str:
    """For text from outside, such as a driver's error, which may quote what it was given."""
    shown = str(text)
    for secret in sorted(_secrets, key=len, reverse=True):
        shown = shown.replace(secret, MASK)
    return _URL_PASSWORD.sub(rf"\1{MASK}@", shown)


def first_line(error: BaseException) -> str:
    """What a library's exception says, short and without secrets."""
    cause = getattr(error, "orig", None) or error
    return without_secrets(cause).strip().partition("\n")[0] or type(cause).__name__


def redacted(text: str | None, patterns: Sequence[str]) -> str | None:
    if not (text and patterns):
        return text
    text = _masked(text, patterns)
    # JSON may spell a letter or a slash as an escape, which no pattern foresees.
    spelled_out = _JSON_ESCAPE.sub(
        lambda found: json.dumps(json.loads(f'"{found[0]}"'), ensure_ascii=False)[1:-1], text
    )
    if spelled_out == text or (masked := _masked(spelled_out, patterns)) == spelled_out:
        return text
    return masked.encode(errors="backslashreplace").decode()


def redacted_message(message: Message, patterns: Sequence[str]) -> Message:
    """The patterns apply to the whole English sentence. Where one reaches beyond a parameter, it stays English."""
    if not patterns:
        return message

    def masked(value: Parameter) -> Parameter:
        match value:
            case Message():
                return value.given(**{name: masked(each) for name, each in value.parameters.items()})
            case tuple():
                return tuple(map(masked, value))
            case str():
                return redacted(value, patterns) or ""
        return value

    wanted, in_parts = redacted(str(message), patterns) or "", masked(message)
    return in_parts if isinstance(in_parts, Message) and str(in_parts) == wanted else Message.verbatim(wanted)


def _masked(text: str, patterns: Sequence[str]) -> str:
    for pattern in patterns:
        text = re.sub(pattern, lambda found: MASK if found[0] else "", text)
    return text


def printable(text: str) -> str:
    """One line, with control characters spelled out, so that no terminal obeys them."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    return printable("'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
