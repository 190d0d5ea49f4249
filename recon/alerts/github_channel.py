"""One GitHub issue per alert. Hidden markers make every step safe to repeat."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import httpx

from recon.alerts.messages import HEADINGS, Messages
from recon.config.actions import Channel
from recon.config.fields import expanded
from recon.errors import ReconError, UsageError
from recon.model.alert import News, Notice
from recon.support.http import checked_url, http_client
from recon.support.text import first_line, remember_secret, shortened, without_secrets

_MARKER = re.compile(r"<!-- recon:\w+:\w+ -->")
_NOT_GITHUB = "the answer is not GitHub's. Check `api_url`"
_LONGEST_WAIT = 90  # seconds; a longer rate limit is left to the next call
_MOST_REDIRECTS = 5
_REFUSALS = (403, 404, 410, 422)  # unlike a bad token or an outage, these may concern one issue only
_WRITE_GAP = 1.0  # GitHub asks for a second between requests that change something

Json = dict[str, Any]  # an object as GitHub sends it


class StepRefusedError(ReconError):
    """GitHub refuses this step, and may well take those of other alerts."""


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
        if not token.isascii():
            raise UsageError("`notify.token` must be ASCII")
        self._api = checked_url(api, "`notify.api_url`")
        self.label = settings.name or f"github {settings.github}"
        self._issues_url = f"{api}/repos/{settings.github}/issues"
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "User-Agent": "recon",
        }
        self._last_write = 0.0

    def deliver(self, notice: Notice, messages: Messages) -> str | None:
        """Returns why the step is left out, if it is."""
        alert = notice.alert
        if notice.step is News.RESOLVED:
            return self._resolve(notice, messages.say("Resolved: the data no longer shows it."))
        title, people = messages.headline(notice), messages.duty(alert)
        hint = messages.say("Acknowledge it with `recon ack {id}`.", id=alert.id)
        text = "\n\n".join([title, *messages.incidents(notice.incidents), people, hint])
        issue = self._issue(alert.id, title, text, ["recon", alert.rule])
        if notice.step is News.OVERDUE:
            self._comment(issue, notice, f"{messages.say(HEADINGS[News.OVERDUE])}.\n\n{people}")
        return None

    def trial(self, name: str, title: str, text: str) -> None:
        self._close(self._issue(name, title, text, ["recon"]))

    def _resolve(self, notice: Notice, comment: str) -> str | None:
        issue = self._issues.get(marker(notice.alert.id, News.RAISED))
        if issue is None:
            return "its issue was deleted or moved"
        remark = None
        try:
            self._comment(issue, notice, comment)
        except StepRefusedError as error:
            remark = f"its issue is closed, but without a comment: {error}"
        self._close(issue)
        return remark

    @cached_property
    def _issues(self) -> dict[str, _Issue]:
        """The oldest issue with each marker. All are listed, since the search index lags and labels can be removed."""
        issues: dict[str, _Issue] = {}
        try:
            items = list(self._pages(self._issues_url, state="all", sort="created", direction="asc"))
        except StepRefusedError as error:  # no step can do without the list
            raise ReconError(f"{error}. Check `github`, and that `token` may read and write its issues") from None
        for item in items:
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
        url: str | None = f"{first}?{urlencode({**filters, 'per_page': 100})}"
        while url:
            response = self._request("GET", url)
            yield from _content(response, list)
            url = response.links.get("next", {}).get("url")

    def _request(self, method: str, url: str, **content: Any) -> httpx.Response:
        for _ in range(3):
            if method != "GET":
                time.sleep(max(0.0, self._last_write + _WRITE_GAP - time.monotonic()))
                self._last_write = time.monotonic()
            try:
                response = self._following_redirects(method, httpx.URL(url), content)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise ReconError(first_line(error)) from None
            if response.is_success:
                return response
            wait = _rate_limit_wait(response)
            if wait is None:
                kind = StepRefusedError if response.status_code in _REFUSALS else ReconError
                raise kind(_complaint(response))
            if wait > _LONGEST_WAIT:
                break
            time.sleep(wait)
        raise ReconError("GitHub's rate limit is used up")

    def _following_redirects(self, method: str, url: httpx.URL, content: Json) -> httpx.Response:
        """A renamed repository redirects. httpx would follow to any host, and turn a POST into a GET."""
        with http_client([str(self._api)], 30, self._headers) as client:
            for _ in range(_MOST_REDIRECTS):
                if (url.scheme, url.netloc) != (self._api.scheme, self._api.netloc):
                    raise ReconError("GitHub points to another host than `api_url`, which does not get the token")
                response = client.request(method, url, **content)
                if not response.has_redirect_location:
                    return response
                url = url.join(response.headers["location"])
        raise ReconError("GitHub redirects without end. Check `api_url` and `github`")


def _complaint(response: httpx.Response) -> str:
    """With GitHub's own words, where it gives any."""
    status = f"GitHub answered {response.status_code} {response.reason_phrase}"
    with suppress(ValueError, LookupError, TypeError):
        content = response.json()
        words = f"{content['message']} {content.get('errors') or ''}"
        return f"{status}: {shortened(without_secrets(words).rstrip('. '), 300)}"
    return status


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
