"""Puts the application together, and listens."""

import errno
import logging
import os
import secrets
import socket
import stat
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, g
from waitress.server import create_server

from recon.config.settings import Config
from recon.errors import UsageError
from recon.report.language import Language
from recon.web.access import Access, guard, require_checked_names, shield
from recon.web.pages import pages

_LARGEST_FORM = 1_000_000
_KEY_BYTES = 32


def access_for(
    host: str | None,
    port: int | None,
    path: Path | None,
    url: str | None,
    user_header: str | None,
    proxies: Sequence[str],
) -> Access:
    if path and (host is not None or port is not None or proxies):
        raise UsageError("--socket takes the place of --host, --port and --trusted-proxy. Leave those out")
    if path and not url:
        raise UsageError(
            "with --socket, add --url with the address that people type, such as https://recon.example.com"
        )
    if user_header and not (path or proxies):
        raise UsageError(
            "--user-header would believe every user of this machine. Add --socket PATH, which only the proxy may open,"
            " or --trusted-proxy with the proxy's address"
        )
    if proxies and not user_header:
        raise UsageError("--trusted-proxy has no effect without --user-header. Add that, or leave it out")
    if user_header is not None and not (user_header.isascii() and user_header.replace("-", "").isalnum()):
        raise UsageError("--user-header must be made of letters, digits and hyphens, such as X-Remote-User")
    if host in ("", "0.0.0.0", "::") and not url:
        raise UsageError("with this --host, add --url with the address that people type, such as http://recon:8080")
    try:
        networks = [ip_network(each, strict=False) for each in proxies]
        public = urlsplit(url or "")
    except ValueError as error:
        raise UsageError(f"--trusted-proxy takes an IP address or a network, and --url a URL: {error}") from None
    if url and (public.scheme not in ("http", "https") or not public.hostname or public.query or public.fragment):
        raise UsageError("--url must be the address that people type, such as https://recon.example.com")
    return Access(
        host="127.0.0.1" if host is None else host,
        port=8765 if port is None else port,
        socket=path and path.absolute(),
        url=url and url.rstrip("/"),
        user_header=user_header,
        trusted_proxies=networks,
    )


def application(load: Callable[[], Config], access: Access, port: int) -> Flask:
    first = load()
    require_checked_names(access, first)
    app = Flask(__name__, static_folder=None)
    app.config.update(
        SECRET_KEY=_cookie_key(first.resolve(first.state_dir)),
        SESSION_COOKIE_NAME=f"recon-{port}",  # browsers share cookies between ports
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=urlsplit(access.url or "").scheme == "https",
    )

    def read_settings() -> None:
        """For each request, so that the pages follow the file as the next run will."""
        g.language = Language(first.language, first.zone)  # to tell that the file is faulty
        g.config = load()
        g.language = Language(g.config.language, g.config.zone)
        require_checked_names(access, g.config)

    app.before_request(lambda: guard(access, Language(first.language, first.zone)))
    app.before_request(read_settings)
    app.after_request(shield)
    app.register_blueprint(pages)
    return app


def _cookie_key(state_dir: Path) -> bytes:
    """It is kept, so that a form outlasts a restart. Where it cannot be, such a form comes back with its text."""
    file, key = state_dir / ".serve-key", secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):
        if len(kept := file.read_bytes()) == _KEY_BYTES:
            return kept
    with suppress(OSError):
        descriptor, draft = tempfile.mkstemp(dir=state_dir, prefix=file.name)  # closed to other users
        with os.fdopen(descriptor, "wb") as opened:
            opened.write(key)
        Path(draft).replace(file)
    return key


def _on_port(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UsageError(f"cannot listen on {host}, port {port}: {error}. Change --host or --port") from None


def _on_socket(path: Path) -> socket.socket:
    """A group may open it only if the folder hands that group down: recon's own may have other members."""
    listener = socket.socket(socket.AF_UNIX)
    try:
        if _is_left_over(path):
            path.unlink()
        listener.bind(str(path))
        path.chmod(0o660 if path.parent.stat().st_mode & stat.S_ISGID else 0o600)
        listener.listen()  # only now can anyone connect
    except OSError as error:
        listener.close()
        raise UsageError(f"cannot listen on {path}: {error}. Change --socket") from None
    return listener


def _is_left_over(path: Path) -> bool:
    """From a server that has ended."""
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        return path.is_socket() and probe.connect_ex(str(path)) == errno.ECONNREFUSED


def serve(load: Callable[[], Config], access: Access, tell: Callable[[str], None]) -> None:
    with _on_socket(access.socket) if access.socket else _on_port(access.host, access.port) as listener:
        port = 0 if access.socket else listener.getsockname()[1]
        server = create_server(
            application(load, access, port),
            sockets=[listener],
            url_prefix=urlsplit(access.url or "").path,
            max_request_body_size=_LARGEST_FORM,
            ident="recon",
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request waits its turn
        own = f"http://[{access.host}]:{port}" if ":" in access.host else f"http://{access.host}:{port}"
        tell(f"{access.url or own}/" + ("" if access.user_header else f"?token={access.token}"))
        tell(f"Listening on {access.socket or own}. Open the link above in a browser. Ctrl+C stops the server.")
        server.run()
