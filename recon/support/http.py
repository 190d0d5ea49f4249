"""Builds every HTTP client. Only the environment settings that concern its URLs are read, and a bad one is refused."""

import os
import ssl
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.request import getproxies

import httpx

from recon.errors import UsageError
from recon.support.text import first_line


def http_client(urls: Sequence[str], timeout: float, headers: Mapping[str, str] | None = None) -> httpx.Client:
    """For calls to these URLs' hosts. It follows no redirect. `timeout` is in seconds."""
    targets = [checked_url(url, "the address") for url in urls]
    mounts = {f"{target.scheme}://{target.netloc.decode()}": _transport(target) for target in targets}
    first = next(iter(mounts.values()), httpx.BaseTransport())
    return httpx.Client(transport=first, mounts=mounts, headers=headers, timeout=timeout, trust_env=False)


def checked_url(text: str, what: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and _can_be_called(url):
            return url
    raise UsageError(f"{what} must be an http or https URL")


def _can_be_called(url: httpx.URL) -> bool:
    url.raw_host.decode().encode("idna")  # raises what the socket would, as for two dots in a row
    return bool(url.host) and 0 <= (url.port or 0) < 2**16


def _transport(target: httpx.URL) -> httpx.HTTPTransport:
    trusted = _certificates() if target.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    proxies = getproxies()
    kind = next((kind for kind in (target.scheme, "all") if proxies.get(kind)), None)
    if kind is None or any(_exempts(entry.strip().lower(), target) for entry in proxies.get("no", "").split(",")):
        return httpx.HTTPTransport(verify=trusted)
    problem = "is no proxy's URL. Correct it"
    try:
        proxy = httpx.Proxy(proxies[kind] if "://" in proxies[kind] else f"http://{proxies[kind]}")
        if _can_be_called(proxy.url):
            return httpx.HTTPTransport(verify=trusted, proxy=proxy)
    except ImportError:
        problem = "names a SOCKS proxy. Install the Python package socksio"
    except (httpx.InvalidURL, ValueError):
        pass  # its text may quote the proxy's password
    raise UsageError(f"the environment variable {kind.upper()}_PROXY {problem}, or add the host to NO_PROXY")


def _exempts(entry: str, target: httpx.URL) -> bool:
    """One entry of NO_PROXY. httpx's own reading fails on an IPv6 range."""
    with suppress(ValueError):
        return ip_address(target.host) in ip_network(entry, strict=False)
    scheme, _, name = entry.rpartition("://")
    if not name or scheme not in ("", "all", target.scheme):
        return False
    name = name.removeprefix("*").rstrip("/")
    ending = name if name.startswith(".") else f".{name}"
    hosts = (target.host, target.netloc.decode())
    return not name or any(host == name or host.endswith(ending) for host in hosts)


def _certificates() -> ssl.SSLContext:
    folders = os.environ.get("SSL_CERT_DIR")
    if folders and not os.environ.get("SSL_CERT_FILE") and not any(map(os.path.isdir, folders.split(os.pathsep))):
        raise UsageError("the environment variable SSL_CERT_DIR names no folder. Correct or unset it")
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        names = " or ".join(name for name in ("SSL_CERT_FILE", "SSLKEYLOGFILE") if os.environ.get(name))
        advice = f"Correct or unset the environment variable {names}" if names else "Install certifi again"
        raise UsageError(f"https cannot be set up: {first_line(error)}. {advice}") from None
