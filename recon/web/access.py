"""Who may see the pages, and which forms are believed. Every request passes `guard` first."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_address
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from flask import Response, g, redirect, request, session, url_for
from werkzeug.wrappers import Response as AnyResponse

from recon.config.settings import Config
from recon.errors import UsageError
from recon.report.language import Language

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, kw_only=True)
class Access:
    host: str
    port: int
    socket: Path | None = None  # replaces host and port. Whoever may open it is a trusted proxy
    url: str | None = None  # as people type it, where a proxy stands between
    user_header: str | None = None  # replaces the token
    trusted_proxies: Sequence[IPv4Network | IPv6Network] = ()
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)

    @property
    def admission(self) -> str:
        """What a cookie keeps of the token. A restart makes it void, and leaves the rest of the cookie."""
        return hashlib.sha256(self.token.encode()).hexdigest()


def require_checked_names(access: Access, config: Config) -> None:
    if not access.user_header and (config.deciders or any(each.deciders for each in config.interface)):
        raise UsageError(
            "`deciders` needs names that were checked, and with the token anyone can type any name."
            " Start `recon serve` behind a proxy with --user-header, or remove `deciders`"
        )


def guard(access: Access, language: Language) -> AnyResponse | None:
    """Nothing lets the request through."""
    if not _is_own_host(access):
        return _refused(language.say("recon does not answer at this address. Start it with this address as --url."))
    if not _is_own_origin(access):
        return _refused(language.say("This request came from another site, so it was refused."))
    if access.user_header:
        g.user = _proxy_user(access, access.user_header)
        if not g.user:
            unknown = language.say("You are not signed in. Open recon through your company's sign-in.")
            return _refused_with_text(language, unknown)
    elif request.method == "GET" and _same(request.args.get("token"), access.token):
        session["admitted"] = access.admission
        # The token leaves the address bar, so that a link which is passed on does not carry it.
        rest = urlencode({name: value for name, value in request.args.items() if name != "token"})
        return redirect(f"{request.script_root}/{request.path.lstrip('/')}?{rest}".rstrip("?"))
    elif session.get("admitted") == access.admission:
        g.user = session.get("name")
    else:
        return _refused_with_text(
            language, language.say("Open the whole link that recon serve printed when it started.")
        )
    g.csrf = session.setdefault("csrf", secrets.token_urlsafe(32))
    if request.method not in ("GET", "HEAD") and not _same(request.form.get("csrf"), g.csrf):
        expired = language.say("This form has expired, and nothing was changed. Go back and load it again.")
        return _refused_with_text(language, expired)
    if not g.user and request.endpoint != "pages.name":
        if request.endpoint:
            session["wanted"] = request.script_root + request.full_path.rstrip("?")[:1000]
        return redirect(url_for("pages.name"), 303)
    return None


def shield(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-store"
    return response


def _is_own_host(access: Access) -> bool:
    """Another site's name may point at this machine. The port is free, for tunnels."""
    known = {*LOOPBACK_NAMES, access.host.lower(), urlsplit(access.url or "").hostname} - {None}
    try:
        return urlsplit(f"//{request.host}").hostname in known
    except ValueError:
        return False


def _is_own_origin(access: Access) -> bool:
    public = urlsplit(access.url or "")
    own = [f"http://{request.host}", *([f"{public.scheme}://{public.netloc}".lower()] if access.url else [])]
    return request.origin is None or request.origin in own


def _proxy_user(access: Access, header: str) -> str | None:
    if not (access.socket or _is_from(access.trusted_proxies)):
        return None
    raw = request.headers.get(header, "").strip()
    try:
        return raw.encode("latin-1").decode()  # WSGI hands over bytes as Latin-1
    except UnicodeError:
        return raw


def _is_from(networks: Sequence[IPv4Network | IPv6Network]) -> bool:
    peer = ip_address(request.remote_addr or "0.0.0.0")
    return any(peer in network for network in networks)


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())


def _refused_with_text(language: Language, why: str) -> Response:
    """What was typed comes back, to be copied."""
    if typed := request.form.get("text", "").strip():
        return _refused("\n\n".join([why, language.say("Your text was not saved. Copy it from here:"), typed]))
    return _refused(why)


def _refused(text: str) -> Response:
    return Response(f"{text}\n", 403, mimetype="text/plain")
