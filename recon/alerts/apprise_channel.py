"""Mail, Slack, Teams and webhooks, through Apprise."""

import logging
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from recon.config.actions import Channel
from recon.config.fields import expanded
from recon.errors import ReconError, UsageError
from recon.support.safe_text import remember_secret, without_secrets

_ADDRESS = re.compile(r"[^\s@<>,;]+@[^\s@<>,;]+")


class AppriseChannel:
    def __init__(self, settings: Channel) -> None:
        import apprise

        self._url = expanded(settings.url or "", "notify.url")
        scheme = self._url.partition("://")[0].lower()
        # Any part of such a URL may be its secret.
        for part in (self._url, *re.split(r"[/?&=:@]", self._url.partition("://")[2])):
            remember_secret(part if len(part) >= 8 else None)
        self.is_mail = scheme in ("mailto", "mailtos")
        self.has_recipients = not self.is_mail or bool(re.search(r"[?&]to=|://[^/?]*/[^?]", self._url))
        self.label = settings.name or (scheme if re.fullmatch(r"\w{1,20}", scheme) else "channel")
        logging.getLogger("apprise").propagate = False
        logging.getLogger("apprise").addHandler(logging.NullHandler())
        if not apprise.Apprise.instantiate(self._for("someone@example.com")):
            raise UsageError(f"`notify.url` of {self.label} is no URL that Apprise knows")

    def address(self, person: str | None) -> str | None:
        """Only mail can be sent to a person. Everything else goes where the URL says."""
        return person if self.is_mail and _ADDRESS.search(person or "") else None

    def send(self, address: str | None, subject: str, body: str, attachment: Path | None = None) -> None:
        import apprise

        client = apprise.Apprise(self._for(address))
        attach = str(attachment) if attachment and all(server.attachment_support for server in client) else None
        with apprise.LogCapture(level=logging.WARNING, fmt="%(message)s") as log:  # type: ignore[no-untyped-call]
            if not client.notify(body, subject, body_format=apprise.NotifyFormat.TEXT, attach=attach):
                raise ReconError(without_secrets(log.getvalue().strip().partition("\n")[0] or "it was not accepted"))

    def _for(self, address: str | None) -> str:
        if not self.is_mail:
            return self._url
        parts = urlsplit(self._url)
        options = [option for option in parts.query.split("&") if option and not (address and option.startswith("to="))]
        options += [] if any(option.startswith("format=") for option in options) else ["format=text"]
        options += ["to=" + quote(",".join(_ADDRESS.findall(address)))] if address else []
        return f"{parts.scheme}://{parts.netloc}{'' if address else parts.path}?{'&'.join(options)}"
