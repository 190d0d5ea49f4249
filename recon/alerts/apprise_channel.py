"""Mail, Slack, Teams and webhooks, through Apprise."""

import logging
import re
from pathlib import Path
from typing import Any, NamedTuple

from recon.config.actions import Channel
from recon.config.fields import expanded
from recon.errors import ReconError, UsageError
from recon.support.text import remember_secret, without_secrets

_ADDRESS = re.compile(r"[\w!#$%&*+/=?^`{|}~-][\w!#$%&*+/=?^`{|}~.'-]*@[\w-]+(?:\.[\w-]+)*")
_NOBODY = "nobody would get it, since no `owner` is a mail address. Add to=ADDRESS to the query of `notify.url`"


class Attachment(NamedTuple):
    path: Path
    name: str  # as the reader sees it


class AppriseChannel:
    def __init__(self, settings: Channel) -> None:
        self._url = expanded(settings.url or "", "notify.url")
        scheme = self._url.partition("://")[0].lower()
        # Any part of such a URL may be its secret.
        for part in (self._url, *re.split(r"[/?&=:@]", self._url.partition("://")[2])):
            remember_secret(part if len(part) >= 8 else None)
        self.is_mail = scheme in ("mailto", "mailtos")
        self.label = settings.name or (scheme if re.fullmatch(r"\w{1,20}", scheme) else "channel")
        logging.getLogger("apprise").propagate = False
        logging.getLogger("apprise").addHandler(logging.NullHandler())
        if self.is_mail and not self._sets("format"):
            self._url += "&format=text" if "?" in self._url else "?format=text"
        service = self._service()
        parts = service.parse_url(self._url) if self.is_mail else {}
        self._recipients = _addresses(" ".join(parts.get("targets", ())))
        self._copies = _addresses(f"{parts.get('cc', '')} {parts.get('bcc', '')}")
        self.has_recipients = not self.is_mail or bool(self._recipients)

    def addresses(self, person: str | None) -> list[str]:
        """Who gets a mail that is meant for this person. Other channels have no addresses."""
        if not self.is_mail:
            return []
        return list(dict.fromkeys((_addresses(person or "") or self._recipients) + self._copies))

    def is_addressable(self, person: str | None) -> bool:
        return self.is_mail and bool(_addresses(person or ""))

    def send(self, address: str | None, subject: str, body: str, attachment: Attachment | None = None) -> None:
        import apprise
        from apprise.attachment.file import AttachFile

        service = self._service()
        if self.is_mail:
            if address is None:  # Apprise would mail the sender
                raise ReconError(_NOBODY)
            # Not through the URL, where Apprise cuts an address at its apostrophe. And one address at a time, since
            # a mail counts as sent when the server takes any one of them.
            service.targets, service.cc, service.bcc = [(False, address)], set(), set()
        elif not self._sets("overflow"):
            service.overflow_mode = apprise.OverflowMode.SPLIT
        client = apprise.Apprise(service)
        attach: Any = None
        if attachment and service.attachment_support:
            attach = AttachFile(str(attachment.path), name=attachment.name)  # type: ignore[no-untyped-call]
        with apprise.LogCapture(level=logging.WARNING, fmt="%(message)s") as log:  # type: ignore[no-untyped-call]
            if not client.notify(body, subject, body_format=apprise.NotifyFormat.TEXT, attach=attach):
                raise ReconError(without_secrets(log.getvalue().strip().partition("\n")[0] or "it was not accepted"))

    def _service(self) -> Any:
        import apprise

        service = apprise.Apprise.instantiate(self._url)
        if service is None:
            raise UsageError(f"`notify.url` of {self.label} is no URL that Apprise knows")
        return service

    def _sets(self, option: str) -> bool:
        return bool(re.search(f"[?&;]{option}=", self._url, re.IGNORECASE))


def _addresses(text: str) -> list[str]:
    return _ADDRESS.findall(text)
