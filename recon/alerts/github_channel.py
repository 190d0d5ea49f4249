"""One GitHub issue per alert. Hidden markers make every step safe to repeat."""

import re
import time
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

import httpx

from recon.alerts.messages import OVERDUE, RAISED, RESOLVED, Notice, duty, headline
from recon.config.actions import Channel
from recon.config.fields import expanded
from recon.errors import ReconError, UsageError
from recon.model.vocabulary import Row
from recon.support.safe_text import first_line, remember_secret, shortened

_MARKER = re.compile(r"<!-- recon:\w+:\w+ -->")
_LONGEST_WAIT = 90  # seconds; a longer rate limit is left to the next call
_WRITE_GAP = 1.0  # GitHub asks for a second between requests that change something


def marker(alert_id: str, step: str) -> str:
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
        self._issues: dict[str, Row] | None = None
        self._last_write = 0.0

    def deliver(self, notice: Notice, zone: tzinfo) -> None:
        alert = notice.alert
        facts = f"{headline(alert)}\n\n{duty(alert, zone)}\n\nAcknowledge it with `recon ack {alert['id']}`."
        issue = self._issue(alert["id"], headline(alert), facts, ["recon", alert["rule"]])
        if notice.step == OVERDUE:
            self._comment(issue, alert["id"], OVERDUE, f"Overdue and not acknowledged.\n\n{duty(alert, zone)}")
        elif notice.step == RESOLVED:
            self._comment(issue, alert["id"], RESOLVED, "Resolved: the data no longer shows it.")
            self._close(issue)

    def trial(self, name: str, title: str, text: str) -> None:
        self._close(self._issue(name, title, text, ["recon"]))

    def _issue(self, alert_id: str, title: str, text: str, labels: list[str]) -> Row:
        if self._issues is None:
            # By listing, since the search index lags; and all of them, since labels can be removed.
            issues = self._pages(self._issues_url, state="all", sort="created", direction="asc")
            found = [(mark, issue) for issue in issues if "pull_request" not in issue for mark in _markers(issue)]
            self._issues = dict(reversed(found))
        mark = marker(alert_id, RAISED)
        if mark not in self._issues:
            fields = {"title": shortened(title, 250), "body": f"{text}\n\n{mark}", "labels": labels}
            self._issues[mark] = self._json(self._request("POST", self._issues_url, json=fields), dict)
        return self._issues[mark]

    def _comment(self, issue: Row, alert_id: str, step: str, text: str) -> None:
        url, mark = f"{self._issues_url}/{issue['number']}/comments", marker(alert_id, step)
        if not any(mark in _markers(comment) for comment in self._pages(url)):
            self._request("POST", url, json={"body": f"{text}\n\n{mark}"})

    def _close(self, issue: Row) -> None:
        if issue.get("state") != "closed":
            fields = {"state": "closed", "state_reason": "completed"}
            self._request("PATCH", f"{self._issues_url}/{issue['number']}", json=fields)

    def _pages(self, first: str, **filters: str) -> Iterator[Row]:
        url: str | None = str(httpx.URL(first, params={**filters, "per_page": 100}))
        while url:
            if httpx.URL(url).netloc != httpx.URL(first).netloc:
                raise ReconError("the next page is on another host than `api_url`, which does not get the token")
            response = self._request("GET", url)
            yield from self._json(response, list)
            url = response.links.get("next", {}).get("url")

    def _request(self, method: str, url: str, **content: Any) -> httpx.Response:
        for _ in range(3):
            if method != "GET":
                time.sleep(max(0.0, self._last_write + _WRITE_GAP - time.monotonic()))
                self._last_write = time.monotonic()
            try:
                response = httpx.request(method, url, headers=self._headers, timeout=30, **content)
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

    @staticmethod
    def _json(response: httpx.Response, kind: type) -> Any:
        try:
            if isinstance(content := response.json(), kind):
                return content
        except ValueError:
            pass
        raise ReconError("the answer is not GitHub's. Check `api_url`")


def _markers(item: Row) -> list[str]:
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
