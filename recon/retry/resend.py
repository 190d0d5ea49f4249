"""Sends due retries and asks about accepted messages. Every attempt is recorded before it is made."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

import httpx
import sqlalchemy as sa

from recon.config.actions import Resend
from recon.config.fields import expanded
from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger.findings import CLOSED, OPEN
from recon.ledger.tables import findings, polls, queue, resends, sources
from recon.model.clock import SECOND, now, rfc3339, whole_seconds
from recon.model.keys import shown_key
from recon.model.vocabulary import Action, Cause, Exit, Kind, Row, Side, SourceState
from recon.read.formats.json_fields import DECODER, cells
from recon.retry.answers import fits_header
from recon.retry.queue import Queue
from recon.support.safe_text import first_line, remember_secret, without_secrets

_LONGEST_ANSWER = 64 * 1024
_BODILESS = ("GET", "HEAD", "DELETE")
_MOST_SILENCES = 3  # in a row; a receiver that is down must not use up every message's retries
_POLL_CODES = {200: "done", 201: "done", 204: "done", 303: "done", 202: "running", 404: "not found", 410: "not found"}


class Resender:
    """For one interface with an `[interface.resend]` table."""

    def __init__(self, config: Config, interface: Interface, say: Callable[[str], None]) -> None:
        assert interface.resend
        self._config, self._interface, self._settings = config, interface, interface.resend
        self._say: Callable[[str], None] = lambda line: say(f"{interface.label}: {line}")
        self._url, self._status_url = (_address(self._settings, name) for name in ("url", "status_url"))
        self._headers = {
            name: expanded(value, "resend.headers").strip() for name, value in self._settings.headers.items()
        }
        for name, value in self._headers.items():
            if not fits_header(value):
                raise UsageError(f"`resend.headers`: the value of {name} cannot be sent as an HTTP header")
            remember_secret(value if name.lower() not in ("content-type", "accept") else None)
        for source in interface.sent:
            if (len(source.key) > 1 or source.key_pattern) and not source.idempotency_key:
                raise UsageError(f"{interface.label}: a composite or extracted key needs the `idempotency_key` column")
            if self._url and not source.payload and interface.retry.method not in _BODILESS:
                raise UsageError(f"{interface.label}: resending needs the sent side's `payload` column")

    def due(self, ledger: sa.Connection) -> tuple[list[Row], Exit]:
        if obstacle := self._obstacle(ledger):
            self._say(f"left alone: {obstacle}")
            return [], Exit.INCOMPLETE
        self._queue = Queue(ledger, self._interface, now())
        wanted = [action for action, url in ((Action.RETRY, self._url), (Action.POLL, self._status_url)) if url]
        causes = queue.c.cause.in_([Cause.UNKNOWN.value, Cause.ACCEPTED.value])
        due, status, later, given_up = [], Exit.CLEAN, [], self._closed_under_former_names(ledger)
        for message in (each for each in self._queue.messages(causes) if each["action"] in wanted):
            if message["not_before"] > now():
                later.append(message["not_before"])
            elif message["action"] is Action.RETRY and (message["key"], message["first_at"]) in given_up:
                self._say(
                    f"{shown_key(message['key'])} is not sent: it was closed in an interface that is now unconfigured"
                )
            elif lacking := self._lacking(message):
                self._say(f"{shown_key(message['key'])} is not sent: its `{lacking}` is empty")
                status = Exit.INCOMPLETE
            else:
                due.append(message)
        if later:
            self._say(f"{len(later)} not due yet, the first at {rfc3339(whole_seconds(min(later)), self._config.zone)}")
        return due, status

    def describe(self, message: Row) -> None:
        what = f"would resend {shown_key(message['key'])} (attempt {message['attempts'] + 1}). {message['advice']}"
        self._say(what if message["action"] is Action.RETRY else f"would poll {shown_key(message['key'])}")

    def carry_out(self, ledger: sa.Connection, run: int, messages: list[Row]) -> Exit:
        status, silences = Exit.CLEAN, 0
        with httpx.Client(
            headers=self._headers, timeout=self._settings.timeout / SECOND, follow_redirects=False
        ) as client:
            for done, message in enumerate(messages, 1):
                # A proof can run out while earlier messages are sent.
                step = self._queue.step(message, replace(self._queue.known, clock=now()))
                if step.action is not message["action"]:
                    self._say(f"{shown_key(message['key'])} is not sent. {step.advice}")
                    continue
                code = (self._resend if step.action is Action.RETRY else self._poll)(client, ledger, run, message)
                silences = 0 if code else silences + 1
                status = status if code else Exit.INCOMPLETE
                if (code == 429 or silences >= _MOST_SILENCES) and done < len(messages):
                    why = "asks to slow down" if code else "does not answer"
                    self._say(f"the receiver {why}; {len(messages) - done} more wait for the next call")
                    break
        return status

    def _obstacle(self, ledger: sa.Connection) -> str | None:
        own = self._interface.id
        if ledger.scalar(
            sa.select(sa.exists().where(sources.c.interface_id == own, sources.c.state == SourceState.FAILED.value))
        ):
            return "a source has failed"
        unreadable = findings.c.interface_id == own, findings.c.state == OPEN, findings.c.kind == Kind.UNREADABLE.value
        return "an unreadable line is open" if ledger.scalar(sa.select(sa.exists().where(*unreadable))) else None

    def _closed_under_former_names(self, ledger: sa.Connection) -> set[tuple[str, int]]:
        """Renaming an interface starts a new history, which must not send what a person has called off."""
        former = findings.c.interface_id.not_in([interface.id for interface in self._config.interface])
        closed = findings.c.state == CLOSED, findings.c.kind == Kind.MISSING.value
        query = sa.select(findings.c.key, findings.c.first_at).where(former, *closed)
        return {(key, first_at) for key, first_at in ledger.execute(query)}

    def _method(self, message: Row) -> str:
        """The one that the proof is about."""
        return str(message["method"] or self._interface.retry.method)

    def _lacking(self, message: Row) -> str | None:
        if message["action"] is Action.RETRY and not message["payload"] and self._method(message) not in _BODILESS:
            return "payload"
        return (
            "idempotency_key"
            if self._interface.maps(Side.SENT, "idempotency_key") and not message["wire_key"]
            else None
        )

    def _resend(self, client: httpx.Client, ledger: sa.Connection, run: int, message: Row) -> int:
        key, method = message["wire_key"] or message["key"], self._method(message)
        attempt = {"interface_id": self._interface.id, "key": message["key"], "method": message["method"], "run": run}
        unanswered = {"at": now(), "code": 0, "error": "recon stopped before the answer was recorded"}
        recorded = ledger.execute(resends.insert().returning(resends.c.id), attempt | unanswered).scalar_one()
        ledger.commit()
        headers = {self._settings.key_header: key}
        if message["payload"] and "content-type" not in client.headers:
            headers["Content-Type"] = "application/json"
        code, retry_after, text = self._call(client, method, self._url, key, headers, message["payload"])
        answer = {
            "code": code,
            "retry_after": retry_after,
            "error": None if code // 100 == 2 else without_secrets(text),
        }
        ledger.execute(resends.update().where(resends.c.id == recorded).values(answer))
        ledger.commit()
        self._say(
            f"resent {shown_key(message['key'])} (attempt {message['attempts'] + 1}): {code or 'no answer: ' + text}"
        )
        return code

    def _poll(self, client: httpx.Client, ledger: sa.Connection, run: int, message: Row) -> int:
        code, _, text = self._call(client, "GET", self._status_url, message["wire_key"] or message["key"], {}, None)
        result = poll_result(code, text, self._settings)
        ledger.execute(
            polls.insert(), {"message_id": message["id"], "run": run, "at": now(), "code": code, "result": result}
        )
        ledger.commit()
        caveat = "; it stays in the queue until it is booked" if result == "done" else ""
        self._say(f"polled {shown_key(message['key'])}: {result} ({code or text}){caveat}")
        return code

    def _call(
        self, client: httpx.Client, method: str, url: str, key: str, headers: dict[str, str], payload: str | None
    ) -> tuple[int, str | None, str]:
        """The code, or 0 for no answer; Retry-After; and the start of the body, or what went wrong."""
        # A key of dots alone would otherwise climb the path.
        target = url.replace("{key}", quote(key, safe="") if key.strip(".") else key.replace(".", "%2E"))
        deadline, body = now() + self._settings.timeout, b""
        try:
            with client.stream(method, target, headers=headers, content=payload) as response:
                with suppress(httpx.HTTPError):  # the code counts, whatever becomes of the body
                    for data in response.iter_bytes():
                        body += data
                        if len(body) >= _LONGEST_ANSWER or now() > deadline:
                            break
                return (
                    response.status_code,
                    response.headers.get("retry-after"),
                    body[:_LONGEST_ANSWER].decode(errors="replace"),
                )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return 0, None, first_line(error)


def poll_result(code: int, body: str, settings: Resend) -> str:
    if not (settings.status_field and code // 100 == 2):
        return _POLL_CODES.get(code, "unknown")
    try:
        value = cells(DECODER.decode(body), [], [settings.status_field])[0]
    except (ValueError, RecursionError):
        return "unknown"
    return next((meaning for meaning, values in settings.status_values.items() if value in values), "unknown")


def _address(settings: Resend, name: str) -> str:
    url = expanded(getattr(settings, name) or "", f"resend.{name}")
    with suppress(httpx.InvalidURL):
        if not url or (httpx.URL(url).scheme in ("http", "https") and httpx.URL(url).host):
            return url
    raise UsageError(f"`resend.{name}` must be an http or https URL")
