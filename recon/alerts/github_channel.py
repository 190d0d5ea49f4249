"""One GitHub issue per alert. Hidden markers make every step safe to repeat."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

import httpx

from recon.alerts.messages import duty, headline
from recon.config.actions import Channel
from recon.config.fields import expanded
from recon.errors import ReconError, UsageError
from recon.model.alert import News, Notice
from recon.support.http import http_client
from recon.support.safe_text import first_line, remember_secret, shortened

_MARKER = re.compile(r"<!-- recon:\w+:\w+ -->")
_NOT_GITHUB = "the answer is not GitHub's. Check `api_url`"
_LONGEST_WAIT = 90  # seconds; a longer rate limit is left to the next call
_WRITE_GAP = 1.0  # GitHub asks for a second between requests that change something

Json = dict[str, Any]  # an object as GitHub sends it


@dataclass(frozen=True)
class _Issue:
    number: int
    is_closed: bool


def marker(alert_id: str, step: News) -> str:
    return f"<!-- recon:{alert_id}:{step} -->"


class GitHubChannel:
    def __init__(self, settings: Channel) -> None:
        token = expanded(settings.token or "", "notify.token").strip()
        remember_secret(token)
        api = expanded(settings.api_url, "notify.api_url").rstrip("/")
        if not (token.isascii() and api.startswith(("http://", "https://"))):
            raise UsageError("`notify.token` must be ASCII, and `notify.api_url` an http(s) URL")
        self.label = settings.name or f"github {settings.github}"
        self._issues_url = f"{api}/repos/{settings.github}/issues"
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "User-Agent": "recon",
        }
        self._last_write = 0.0

    def deliver(self, notice: Notice, zone: tzinfo) -> None:
        alert = notice.alert
        title, people = headline(notice), duty(alert, zone)
        text = f"{title}\n\n{people}\n\nAcknowledge it with `recon ack {alert.id}`."
        issue = self._issue(alert.id, title, text, ["recon", alert.rule])
        if notice.step is News.OVERDUE:
            self._comment(issue, notice, f"Overdue and not acknowledged.\n\n{people}")
        elif notice.step is News.RESOLVED:
            self._comment(issue, notice, "Resolved: the data no longer shows it.")
            self._close(issue)

    def trial(self, name: str, title: str, text: str) -> None:
        self._close(self._issue(name, title, text, ["recon"]))

    @cached_property
    def _issues(self) -> dict[str, _Issue]:
        """The oldest issue with each marker. All are listed, since the search index lags and labels can be removed."""
        issues: dict[str, _Issue] = {}
        for item in self._pages(self._issues_url, state="all", sort="created", direction="asc"):
            if "pull_request" not in item:
                for mark in _markers(item):
                    issues.setdefault(mark, _issue_of(item))
        return issues

    def _issue(self, alert_id: str, title: str, text: str, labels: list[str]) -> _Issue:
        """Creates it, unless it exists."""
        mark = marker(alert_id, News.RAISED)
        if mark not in self._issues:
            fields = {"title": shortened(title, 250), "body": f"{text}\n\n{mark}", "labels": labels}
            self._issues[mark] = _issue_of(_content(self._request("POST", self._issues_url, json=fields), dict))
        return self._issues[mark]

    def _comment(self, issue: _Issue, notice: Notice, text: str) -> None:
        url = f"{self._issues_url}/{issue.number}/comments"
        mark = marker(notice.alert.id, notice.step)
        if not any(mark in _markers(comment) for comment in self._pages(url)):
            self._request("POST", url, json={"body": f"{text}\n\n{mark}"})

    def _close(self, issue: _Issue) -> None:
        if not issue.is_closed:
            fields = {"state": "closed", "state_reason": "completed"}
            self._request("PATCH", f"{self._issues_url}/{issue.number}", json=fields)

    def _pages(self, first: str, **filters: str) -> Iterator[Json]:
        url: str | None = str(httpx.URL(first, params={**filters, "per_page": 100}))
        while url:
            if httpx.URL(url).netloc != httpx.URL(first).netloc:
                raise ReconError("the next page is on another host than `api_url`, which does not get the token")
            response = self._request("GET", url)
            yield from _content(response, list)
            url = response.links.get("next", {}).get("url")

    def _request(self, method: str, url: str, **content: Any) -> httpx.Response:
        for _ in range(3):
            if method != "GET":
                time.sleep(max(0.0, self._last_write + _WRITE_GAP - time.monotonic()))
                self._last_write = time.monotonic()
            try:
                with http_client([url], 30, self._headers) as client:
                    response = client.request(method, url, **content)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise ReconError(first_line(error)) from None
            if response.is_success:
                return response
            wait = _rate_limit_wait(response)
            if wait is None:
                raise ReconError(f"GitHub answered {response.status_code} {response.reason_phrase}")
            if wait > _LONGEST_WAIT:
                break
            time.sleep(wait)
        raise ReconError("GitHub's rate limit is used up")


def _content(response: httpx.Response, kind: type) -> Any:
    with suppress(ValueError):
        content = response.json()
        if isinstance(content, kind):
            return content
    raise ReconError(_NOT_GITHUB)


def _issue_of(item: Json) -> _Issue:
    if "number" not in item:
        raise ReconError(_NOT_GITHUB)
    return _Issue(item["number"], item.get("state") == "closed")


def _markers(item: Json) -> list[str]:
    return _MARKER.findall(item.get("body") or "")


def _rate_limit_wait(response: httpx.Response) -> float | None:
    headers = response.headers
    if response.status_code not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(float(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return 60 if response.status_code == 429 or "rate limit" in response.text else None
