"""The receiver's HTTP interface: where it is, one call to it, and what a poll's answer means."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote

import httpx

from recon.config.actions import Resend
from recon.config.fields import expanded
from recon.config.settings import Interface
from recon.errors import UsageError
from recon.model.clock import SECOND, now
from recon.model.queue import Answer, QueuedMessage
from recon.retry.rules import fits_header, method_of, quoted_key
from recon.sources.formats.json_records import DECODER, cells
from recon.support.http import checked_url, http_client
from recon.support.text import first_line, remember_secret

BODILESS_METHODS = ("GET", "HEAD", "DELETE")
_LONGEST_ANSWER = 64 * 1024
_POLL_CODES = {200: "done", 201: "done", 204: "done", 303: "done", 202: "running", 404: "not found", 410: "not found"}


@dataclass(frozen=True)
class Receiver:
    """An `[interface.resend]` table that is checked, with its variables filled in."""

    interface: Interface
    settings: Resend
    url: str | None = field(repr=False)  # takes retries
    status_url: str | None = field(repr=False)  # takes polls
    headers: Mapping[str, str] = field(repr=False)


def receiver_of(interface: Interface, settings: Resend) -> Receiver:
    url = _address(settings.url, "resend.url")
    status_url = _address(settings.status_url, "resend.status_url")
    headers = _headers(settings)
    for source in interface.sent:
        if source.statuses and set(source.statuses) <= {"cancelled", "ignored"} and not source.status_is_state:
            continue  # nothing of it is ever sent
        if (len(source.key) > 1 or source.key_pattern) and not source.idempotency_key:
            raise UsageError(f"{interface.label}: a composite or extracted key needs the `idempotency_key` column")
        if url and not source.payload and interface.retry.method not in BODILESS_METHODS:
            raise UsageError(f"{interface.label}: resending needs the sent side's `payload` column")
    return Receiver(interface, settings, url, status_url, headers)


def client_for(receiver: Receiver) -> httpx.Client:
    urls = [url for url in (receiver.url, receiver.status_url) if url]
    return http_client(urls, receiver.settings.timeout / SECOND, receiver.headers)


def send_again(client: httpx.Client, receiver: Receiver, message: QueuedMessage) -> Answer:
    assert receiver.url, "no retry is due without it"
    key = quoted_key(message.idempotency_key) if receiver.settings.quote_key else message.idempotency_key
    headers = {receiver.settings.key_header: key}
    if message.payload and "content-type" not in client.headers:
        headers["Content-Type"] = "application/json"
    method = method_of(message, receiver.interface.retry)
    return _call(client, receiver, method, _with_key(receiver.url, message), headers, message.payload)


def ask_status(client: httpx.Client, receiver: Receiver, message: QueuedMessage) -> Answer:
    assert receiver.status_url, "no poll is due without it"
    return _call(client, receiver, "GET", _with_key(receiver.status_url, message), {}, None)


def poll_result(answer: Answer, settings: Resend) -> str:
    if not (settings.status_field and answer.is_success):
        return _POLL_CODES.get(answer.code, "unknown")
    try:
        value = cells(DECODER.decode(answer.text), [], [settings.status_field])[0]
    except (ValueError, RecursionError):
        return "unknown"
    return next((meaning for meaning, values in settings.status_values.items() if value in values), "unknown")


def _call(
    client: httpx.Client, receiver: Receiver, method: str, url: str, headers: dict[str, str], payload: str | None
) -> Answer:
    deadline = now() + receiver.settings.timeout
    try:
        with client.stream(method, url, headers=headers, content=payload) as response:
            return Answer(response.status_code, _start_of_body(response, deadline), response.headers.get("retry-after"))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return Answer(0, first_line(error))


def _start_of_body(response: httpx.Response, deadline: int) -> str:
    body = b""
    with suppress(httpx.HTTPError):  # the code counts, whatever becomes of the body
        for data in response.iter_bytes():
            body += data
            if len(body) >= _LONGEST_ANSWER or now() > deadline:
                break
    return body[:_LONGEST_ANSWER].decode(errors="replace")


def _with_key(url: str, message: QueuedMessage) -> str:
    key = message.receivers_key
    # A key of dots alone would otherwise climb the path.
    return url.replace("{key}", quote(key, safe="") if key.strip(".") else key.replace(".", "%2E"))


def _address(template: str | None, setting: str) -> str | None:
    url = expanded(template or "", setting)
    if not url:
        return None
    checked_url(url, f"`{setting}`")
    return url


def _headers(settings: Resend) -> dict[str, str]:
    headers = {name: expanded(value, "resend.headers").strip() for name, value in settings.headers.items()}
    for name in (*headers, settings.key_header):
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise UsageError(f"`resend`: {name!r} is no name of an HTTP header; write one such as X-Api-Key")
    for name, value in headers.items():
        if not fits_header(value):
            raise UsageError(f"`resend.headers`: the value of {name} cannot be sent as an HTTP header")
        if name.lower() not in ("content-type", "accept"):
            remember_secret(value)
    return headers
