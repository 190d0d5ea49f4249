"""An SFTP server or an S3 bucket. Files and folders are named by their URLs."""

import asyncio
import importlib
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from recon.config.fields import expanded
from recon.config.source import Source
from recon.errors import UsageError
from recon.model.clock import instant_of
from recon.model.message import Message
from recon.model.reasons import SourceError, about, outside_words
from recon.sources.places.deadline import Deadline
from recon.support.text import first_line, remember_secret, shortened

_LIBRARIES = {"sftp": "sshfs", "s3": "s3fs"}
_SECRET_OPTIONS = ("password", "passphrase", "secret", "token")
_ADVICE = {
    "HostKeyNotVerifiable": Message(
        "Check the server's key with its operator, and add it to `known_hosts` (ssh-keyscan)"
    ),
    "PermissionDenied": Message("Check the user, and `client_keys` or `password` in `storage`"),
    "InvalidObjectState": Message("It is archived in Glacier. Restore it, or narrow `path` to leave it out"),
}


@dataclass(frozen=True)
class RemoteFile:
    name: str
    is_folder: bool
    size: int = 0
    written: int = 0
    tag: str = ""  # S3's ETag, which tells contents apart that size and time do not
    problem: Message | None = None  # why a link could not be followed


class Absent(SourceError):
    """The server says that there is no such file or folder."""


def require_remote(source: Source) -> None:
    """Its library is installed, and its variables are set."""
    assert source.scheme
    try:
        importlib.import_module(_LIBRARIES[source.scheme])
    except ImportError:
        raise UsageError(f"{source.scheme}:// needs an extra: pip install 'interface-recon[{source.scheme}]'") from None
    _filled_in(source.storage or {})


class Server:
    def __init__(self, source: Source, folder: Path, deadline: Deadline) -> None:
        require_remote(source)
        assert source.path
        address = urlsplit(source.path[0])
        self._deadline, self._is_sftp = deadline, source.scheme == "sftp"
        self._prefix = f"sftp://{address.netloc}" if self._is_sftp else "s3://"
        options = _filled_in(source.storage or {}) | {"skip_instance_cache": True}
        if self._is_sftp:
            given = {"host": address.hostname, "port": address.port, "username": unquote(address.username or "")}
            options = _ssh_options(options, folder) | {name: value for name, value in given.items() if value}
        with _explained(Message("{scheme}://{host} cannot be reached", scheme=address.scheme, host=address.netloc)):
            self._files = self._connect(options)

    def _connect(self, options: dict[str, Any]) -> Any:
        if self._is_sftp:
            from sshfs import SSHFileSystem

            return SSHFileSystem(**{"connect_timeout": min(self._deadline.seconds_left, 120)} | options)
        from s3fs import S3FileSystem

        return S3FileSystem(**options | {"use_listings_cache": False})

    def close(self) -> None:
        if self._is_sftp:
            self._files.loop.call_soon_threadsafe(self._files.client.abort)

    def listing(self, folder: str) -> list[RemoteFile]:
        inside = self._path(folder).rstrip("/") + "/"
        with _explained(Message("{name} cannot be listed, and may hold logs", name=str(folder))):
            entries = self._call(self._files._ls, self._path(folder), detail=True)
            if self._is_sftp and not entries:
                with suppress(FileNotFoundError):  # OpenSSH lists a folder that may be read but not entered as empty
                    self._call(self._files._info, f"{inside}.")
        # S3 lists a folder's own marker, and a file as if it were a folder that holds itself.
        own = [each for each in entries if each["name"].startswith(inside)]
        return [self._listed(each) for each in own if each["name"] != inside or each["type"] != "file"]

    def _listed(self, entry: dict[str, Any]) -> RemoteFile:
        name = self._prefix + entry["name"]
        if entry["type"] == "link":
            try:
                return self.look_at(name)
            except Absent:
                pass  # a dangling one stays, and fails the source if `path` matches it
            except SourceError as error:
                return replace(_described(name, entry), problem=error.message)
        return _described(name, entry)

    def look_at(self, name: str) -> RemoteFile:
        with _explained(Message("{name} cannot be fetched", name=name)):
            return _described(name, self._call(self._files._info, self._path(name)))

    def download(self, name: str, target: Path) -> None:
        with _explained(Message("{name} cannot be fetched", name=name)):
            self._call(self._sftp_get if self._is_sftp else self._files._get_file, self._path(name), str(target))

    async def _sftp_get(self, path: str, target: str) -> None:
        """sshfs would copy a link as a link, which then points at a file of this machine."""
        async with self._files._pool.get() as channel:
            await channel.get(path, target, follow_symlinks=True)

    def _path(self, name: str) -> str:
        return name.removeprefix(self._prefix) or "/"

    def _call(self, method: Callable[..., Coroutine[Any, Any, Any]], *arguments: object, **options: object) -> Any:
        """fsspec's blocking methods can be neither interrupted nor cancelled, so this waits for its coroutines."""
        future = asyncio.run_coroutine_threadsafe(method(*arguments, **options), self._files.loop)
        try:
            while not future.done():
                wait([future], self._deadline.next_wait(Message("the transfer")))
            return future.result()
        finally:
            future.cancel()


def _described(name: str, entry: dict[str, Any]) -> RemoteFile:
    if entry["type"] == "directory":
        return RemoteFile(name, is_folder=True)
    written = instant_of(entry.get("mtime") or entry["LastModified"])
    return RemoteFile(name, False, entry["size"], written, entry.get("ETag", ""))


def _ssh_options(options: dict[str, Any], folder: Path) -> dict[str, Any]:
    """sshfs accepts any host key unless it is given a file of them."""
    known_hosts = folder / Path(options.get("known_hosts", "~/.ssh/known_hosts")).expanduser()
    files: dict[str, Any] = {"known_hosts": str(known_hosts)}
    if keys := options.get("client_keys"):
        files["client_keys"] = [str(folder / Path(key).expanduser()) for key in ([keys] if type(keys) is str else keys)]
    return options | files


def _filled_in(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _filled_in(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled_in(each, name) for each in value]
    if not isinstance(value, str):
        return value
    text = expanded(value, f"storage.{name}")
    if "\n" in text and name in ("client_keys", "known_hosts"):  # an error would quote it as a file's name
        raise UsageError(f"`storage.{name}` takes the name of a file. Write the key to a file, and name that")
    if any(word in name for word in _SECRET_OPTIONS):
        for line in text.splitlines():  # an error spells a line end as an escape
            remember_secret(line)
    return text


@contextmanager
def _explained(what: Message) -> Iterator[None]:
    try:
        yield
    except Absent:
        raise
    except SourceError as error:
        raise SourceError(about(what, error.message)) from None
    except Exception as error:  # the libraries share no base class, and none of their errors may cost more
        kinds = [type(each).__name__ for each in (error, error.__cause__)]
        advice = next(
            filter(None, map(_ADVICE.get, kinds)), Message("Check `path`, `storage` and the user's rights there")
        )
        kind = Absent if isinstance(error, FileNotFoundError) else SourceError
        why = outside_words(shortened(first_line(error), 300).rstrip("."))
        raise kind(Message("{what}: {why}. {advice}", what=what, why=why, advice=advice)) from None
