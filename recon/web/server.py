"""Puts the application together, and listens."""

import logging
import secrets
import socket
from collections.abc import Callable, Sequence
from ipaddress import ip_network
from urllib.parse import urlsplit

from flask import Flask, g
from waitress.server import create_server

from recon.config.settings import Config
from recon.errors import UsageError
from recon.report.language import Language
from recon.web.access import Access, guard, shield
from recon.web.pages import pages

_LARGEST_FORM = 1_000_000
_LOOPBACK = ("127.0.0.0/8", "::1")


def access_for(host: str, url: str | None, user_header: str | None, proxies: Sequence[str]) -> Access:
    if proxies and not user_header:
        raise UsageError("--trusted-proxy has no effect without --user-header. Add that, or leave it out")
    if user_header is not None and not (user_header.isascii() and user_header.replace("-", "").isalnum()):
        raise UsageError("--user-header must be made of letters, digits and hyphens, such as X-Remote-User")
    if host in ("", "0.0.0.0", "::") and not url:
        raise UsageError("with this --host, add --url with the address that people type, such as http://recon:8080")
    try:
        networks = [ip_network(each, strict=False) for each in proxies or _LOOPBACK]
        public = urlsplit(url or "")
    except ValueError as error:
        raise UsageError(f"--trusted-proxy takes an IP address or a network, and --url a URL: {error}") from None
    if url and (public.scheme not in ("http", "https") or not public.hostname or public.query or public.fragment):
        raise UsageError("--url must be the address that people type, such as https://recon.example.com")
    return Access(host=host, url=url and url.rstrip("/"), user_header=user_header, trusted_proxies=networks)


def application(load: Callable[[], Config], access: Access, port: int) -> Flask:
    first = load()
    app = Flask(__name__, static_folder=None)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME=f"recon-{port}",  # browsers share cookies between ports
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=urlsplit(access.url or "").scheme == "https",
    )

    def read_settings() -> None:
        """For each request, so that the pages follow the file as the next run will."""
        g.language = Language(first.language, first.zone)  # to tell that the file is faulty
        g.config = load()
        g.language = Language(g.config.language, g.config.zone)

    app.before_request(lambda: guard(access, Language(first.language, first.zone)))
    app.before_request(read_settings)
    app.after_request(shield)
    app.register_blueprint(pages)
    return app


def serve(load: Callable[[], Config], access: Access, port: int, tell: Callable[[str], None]) -> None:
    is_v6 = ":" in access.host
    try:
        listener = socket.create_server((access.host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as error:
        raise UsageError(f"cannot listen on {access.host}, port {port}: {error}. Change --host or --port") from None
    with listener:
        port = listener.getsockname()[1]
        server = create_server(
            application(load, access, port),
            sockets=[listener],
            url_prefix=urlsplit(access.url or "").path,
            max_request_body_size=_LARGEST_FORM,
            ident="recon",
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request waits its turn
        own = f"http://[{access.host}]:{port}" if is_v6 else f"http://{access.host}:{port}"
        tell(f"{access.url or own}/" + ("" if access.user_header else f"?token={access.token}"))
        tell(f"Listening on {own}. Open the link above in a browser. Ctrl+C stops the server.")
        server.run()
