"""What a `path` with URLs, and its `storage`, may say."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from recon.model.file_names import SCHEMES, scheme_of


def check_remote(patterns: Sequence[str], storage: Mapping[str, object] | None) -> None:
    urls = [pattern for pattern in patterns if scheme_of(pattern)]
    if not urls:
        if storage is not None:
            raise ValueError('`storage` needs a `path` such as "sftp://user@host/out/*.csv" or "s3://bucket/logs/*.gz"')
        return
    for url in urls:
        _check_url(url)
    servers = {urlsplit(url).netloc if scheme_of(url) == "sftp" else None for url in urls}
    if len(urls) < len(patterns) or len(servers) > 1:
        raise ValueError("the entries of `path` are on different machines. Give each machine a source of its own")
    known_hosts = (storage or {}).get("known_hosts", "the user's")
    if not (isinstance(known_hosts, str) and known_hosts.strip()):
        raise ValueError(
            '`storage.known_hosts` names a file of host keys, such as "known_hosts". They are always checked'
        )


def _check_url(url: str) -> None:
    if scheme_of(url) not in SCHEMES:
        raise ValueError(f"`path` takes sftp:// and s3://. For {scheme_of(url)}://, let `fetch` bring the files")
    server, _, path = url.partition("://")[2].partition("/")
    if ":" in server.rpartition("@")[0] or ("@" in path and ":" in server and not server.rpartition(":")[2].isdigit()):
        raise ValueError('`path` is shown in reports, so it takes no password. Write storage.password = "${NAME}"')
    if not server or set(server) & set("*?[#") or not path or {"", ".", ".."} & set(path.split("/")):
        raise ValueError(
            "a URL in `path` names one host or bucket and then the files, without `..` or `//`,"
            ' as in "sftp://user@host:22/out/*.csv"'
        )
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise ValueError('the port in `path` is no number. Write it as in "sftp://user@host:22/out/*.csv"') from None
