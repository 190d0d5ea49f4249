"""Whole downloads, kept from the moment they arrive: a mailbox withdraws a file once it is fetched.

Each is a folder that appears by one rename, since a preview writes here without the lock. All sources of a server see
them, whatever their names were at the time. One that the server has withdrawn is the only copy, and stays for good.
"""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from recon.config.source import Source
from recon.model.clock import DAY, now
from recon.model.keys import stable_id
from recon.sources.places.remote import RemoteFile
from recon.support.files import publish, publish_text, sha256_of, sync_to_disk

_CONTENT, _ABOUT, _WITHDRAWN, _READ, _DRAFT = "content", "about.json", "withdrawn", "read-by-", ".draft-"
_NAMES_THE_SERVER = ("endpoint_url", "client_kwargs", "profile", "host", "port", "username")


@dataclass(frozen=True)
class Download:
    folder: Path
    file: RemoteFile  # as the server listed it
    fetched_by: str
    fetched_at: int

    @property
    def content(self) -> Path:
        return self.folder / _CONTENT

    @property
    def is_withdrawn(self) -> bool:
        return (self.folder / _WITHDRAWN).exists()

    def note_withdrawn(self) -> None:
        (self.folder / _WITHDRAWN).touch()

    def was_read_by(self, reader: str) -> bool:
        return (self.folder / f"{_READ}{reader}").exists()

    def note_read_by(self, reader: str) -> None:
        with suppress(FileNotFoundError):  # the other side has just removed its own
            (self.folder / f"{_READ}{reader}").touch()

    def remove(self) -> None:
        (self.folder / _ABOUT).unlink(missing_ok=True)  # first, so that half of one is none
        shutil.rmtree(self.folder, ignore_errors=True)


class Downloads:
    """Those of one server, as the source that is called `reader` sees them."""

    def __init__(self, home: Path, source: Source, reader: str) -> None:
        server = [(source.storage or {}).get(name) for name in _NAMES_THE_SERVER]
        self.folder, self.reader = home / stable_id(source.scheme, *server), reader

    def oldest_first(self) -> list[Download]:
        return sorted(_found(self.folder), key=lambda each: each.fetched_at)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Where to download to."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=_DRAFT, dir=self.folder) as own:
            (Path(own) / "new").mkdir()
            yield Path(own) / "new" / _CONTENT

    def keep(self, draft: Path, file: RemoteFile) -> Download:
        folder = self.folder / stable_id(self.reader, file.name, file.written, sha256_of(draft))
        about = {"name": file.name, "size": file.size, "written": file.written, "tag": file.tag}
        kept = Download(folder, file, self.reader, now())
        if not (folder / _ABOUT).exists():
            shutil.rmtree(folder, ignore_errors=True)
            sync_to_disk(draft)
            publish_text(draft.with_name(_ABOUT), json.dumps([about, kept.fetched_by, kept.fetched_at]))
            publish(draft.parent, folder)
        return kept


def remove_strays(home: Path, readers: Collection[str]) -> None:
    """What a kill has left, and what was fetched for a source that is gone, once another has read it."""
    for draft in home.glob(f"*/{_DRAFT}*"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime_ns // 1000 < now() - DAY:  # a preview may be at work on a newer one
                shutil.rmtree(draft, ignore_errors=True)
    for each in (each for server in home.glob("*") for each in _found(server)):
        if each.fetched_by not in readers and not each.is_withdrawn and any(map(each.was_read_by, readers)):
            each.remove()


def _found(folder: Path) -> Iterator[Download]:
    for path in folder.glob(f"*/{_ABOUT}"):
        with suppress(FileNotFoundError):
            about, fetched_by, fetched_at = json.loads(path.read_text("utf-8"))
            yield Download(path.parent, RemoteFile(is_folder=False, **about), fetched_by, fetched_at)
