"""A folder that shows what a server has now, so that its files are read as local ones.

A file lies at `folder / its URL`, with its remote time. Files that `path` does not match are there too, but empty:
their names tell whether a log has rotations. The folder may be read only right after `refresh` has returned.
It also shows the downloads that the server has withdrawn: see downloads.py.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from threading import Event

from recon.config.source import Source
from recon.model.clock import now
from recon.model.event import spelled, split_at_zip
from recon.model.message import Message
from recon.model.reasons import SourceError, system_reason
from recon.sources.places.deadline import Deadline
from recon.sources.places.downloads import Download, Downloads
from recon.sources.places.local import EARLIER, could_match, fixed_folder, newest_first, stored_names
from recon.sources.places.remote import Absent, RemoteFile, Server
from recon.support.files import publish, publish_text

_VERSIONS, _DRAFT, _SECOND_DRAFT = "versions.json", "draft", "second-draft"
_SECOND = 10**6


def refresh(
    source: Source,
    home: Path,
    folder: Path,
    downloads: Downloads,
    stop: Event,
    *,
    seen: Mapping[str, tuple[int, int]] | None = None,
    borrow_from: Path | None = None,
    last: int = 0,
    afresh: bool = False,
) -> None:
    """`home` is the settings' folder, and `seen` has the size and time of each file as the last run read it.

    `borrow_from` is another mirror, which stays as it is. With `last`, only so many of the newest get their content.
    `afresh` trusts no earlier copy of a file that the server still has.
    """
    with closing(Server(source, home, Deadline(source.timeout, stop))) as server:
        listed = {file.name: file for pattern in source.path or () for file in _listed(server, pattern)}
        try:
            mirror, seen = _Mirror(folder, borrow_from or folder, downloads), seen or {}
            if afresh:
                mirror.forget()
            is_stored = borrow_from == folder
            read = {split_at_zip(name)[0]: own for name, own in seen.items()}
            if is_stored:
                _tidy(downloads, listed, read)
            withdrawn = _withdrawn(source, downloads, listed, read)
            mirror.lay_out(listed | {name: _as_shown(name, each) for name, each in withdrawn.items()})
            names = stored_names(source, folder)
            matched = set(names)
            wanted = newest_first(names, folder)[:last] if last else names
            try:
                for name in [*wanted, *_possible_rotations(listed, matched, read)]:
                    if name not in withdrawn:
                        mirror.fill(server, listed[name], is_log=name in matched)
                        continue
                    if is_stored:
                        withdrawn[name].note_withdrawn()
                    mirror.link(_as_shown(name, withdrawn[name]), withdrawn[name].content)
            finally:
                mirror.save()
        except OSError as error:
            raise SourceError(
                Message(
                    "the copy of its files in {folder} cannot be written: {why}",
                    folder=str(folder),
                    why=system_reason(error),
                )
            ) from None


def _tidy(downloads: Downloads, listed: Mapping[str, RemoteFile], read: Mapping[str, tuple[int, int]]) -> None:
    """A download has done its duty once a stored run has read it, or the server has a newer one in its place."""
    for each in downloads.oldest_first():
        is_read, present = _is_read(each, downloads, read), listed.get(each.file.name)
        is_replaced = present is not None and _version(present) != _version(each.file)
        if each.fetched_by == downloads.reader and not each.is_withdrawn and (is_read or is_replaced):
            each.remove()
        elif is_read and not each.was_read_by(downloads.reader):
            each.note_read_by(downloads.reader)


def _withdrawn(
    source: Source, downloads: Downloads, listed: Mapping[str, RemoteFile], read: Mapping[str, tuple[int, int]]
) -> dict[str, Download]:
    """The downloads that stand in for files, by their names in the mirror."""
    shown: dict[str, Download] = {}
    for each in reversed(downloads.oldest_first()):
        name, is_read = each.file.name, _is_read(each, downloads, read)
        if not any(could_match(split_at_zip(pattern)[0], name) for pattern in source.path or ()):
            continue
        if name not in listed and name not in shown:
            if each.is_withdrawn or not is_read:
                shown[name] = each
        elif each.is_withdrawn and not (is_read or source.snapshot):  # a snapshot replaces the earlier ones
            shown[_name_aside(each)] = each
    return shown


def _is_read(download: Download, downloads: Downloads, read: Mapping[str, tuple[int, int]]) -> bool:
    file = download.file
    as_read = (read.get(file.name), read.get(_name_aside(download)))
    return (file.size, file.written) in as_read or download.was_read_by(downloads.reader)


def _name_aside(download: Download) -> str:
    beside, _, leaf = download.file.name.rpartition("/")
    return f"{beside}/{EARLIER}{download.folder.name}/{leaf}"


def _as_shown(name: str, download: Download) -> RemoteFile:
    return replace(download.file, name=name, tag=download.folder.name)


def _listed(server: Server, pattern: str) -> Iterator[RemoteFile]:
    top = spelled(str(fixed_folder(pattern)))
    try:
        entries = server.listing(top)
    except Absent:  # only here: a folder that goes during the walk may have moved to where the walk has been
        entries = []
    return _walk(server, top, entries, pattern.removeprefix(f"{top}/").split("/"))


def _walk(server: Server, folder: str, entries: list[RemoteFile], parts: list[str]) -> Iterator[RemoteFile]:
    """All that is in the folder, and in those below it that the rest of a pattern leads into."""
    is_deep = parts[0] == "**"
    for entry in entries:
        leaf = entry.name.removeprefix(f"{folder}/")
        is_on_the_way = fnmatchcase(leaf, parts[0]) and (len(parts) > 1 or is_deep or not entry.is_folder)
        if leaf in ("", ".", "..") or "/" in leaf or "\0" in leaf:
            if is_on_the_way:
                raise SourceError(
                    Message(
                        "{name} cannot be the name of a file here. Rename it, or narrow `path`", name=repr(entry.name)
                    )
                )
            continue
        if entry.problem and is_on_the_way:  # it may be a folder of logs
            raise SourceError(entry.problem)
        yield entry
        if entry.is_folder and is_on_the_way and leaf != "lost+found":
            yield from _walk(server, entry.name, server.listing(entry.name), parts if is_deep else parts[1:])


def _possible_rotations(
    listed: Mapping[str, RemoteFile], matched: set[str], seen: Mapping[str, tuple[int, int]]
) -> Iterator[str]:
    """Unmatched files in which a log may have gone on. Their content tells whether it was rotated."""
    others = [file for name, file in listed.items() if name not in matched and not file.is_folder]
    for name, (size, written) in seen.items():
        if name in listed and (listed[name].size, listed[name].written) == (size, written):
            continue
        beside, _, leaf = name.rpartition("/")
        for file in others:
            folder, _, other = file.name.rpartition("/")
            if folder == beside and leaf.partition(".")[0] in other and file.written >= written:
                yield file.name


class _Mirror:
    def __init__(self, folder: Path, earlier: Path, downloads: Downloads) -> None:
        self._folder, self._earlier, self._downloads = folder, earlier, downloads
        self._versions: dict[str, str] = {}  # of the files that have their content
        with suppress(FileNotFoundError, ValueError):  # then all are fetched again
            self._versions = json.loads((earlier / _VERSIONS).read_text("utf-8"))

    def forget(self) -> None:
        self._versions = {}

    def save(self) -> None:
        publish_text(self._folder / _VERSIONS, json.dumps(self._versions))

    def lay_out(self, listed: Mapping[str, RemoteFile]) -> None:
        """Afterwards it has these names and no others. Each is up to date, or empty."""
        self._versions = {name: _version(file) for name, file in listed.items() if self._is_current(file)}
        self._folder.mkdir(parents=True, exist_ok=True)
        self.save()
        paths = {self._folder / name: file for name, file in listed.items()}
        folders = {path for path, file in paths.items() if file.is_folder}
        folders |= {parent for path in paths for parent in path.parents}
        for path in sorted(self._folder.rglob("*"), reverse=True):
            if path.is_dir():
                if path not in folders:
                    shutil.rmtree(path)
            elif path != self._folder / _VERSIONS and not (path in paths and paths[path].name in self._versions):
                path.unlink()
        for path, file in paths.items():
            (path if file.is_folder else path.parent).mkdir(parents=True, exist_ok=True)
            if file.name in self._versions and self._earlier != self._folder:
                path.symlink_to(self._earlier / file.name)
            elif not (file.is_folder or file.name in self._versions):
                path.touch()
                _date(path, file)

    def _is_current(self, file: RemoteFile) -> bool:
        if self._versions.get(file.name) != _version(file):
            return False
        try:
            stat = (self._earlier / file.name).stat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        return (stat.st_size, stat.st_mtime_ns // 1000) == (file.size, file.written)

    def link(self, file: RemoteFile, content: Path) -> None:
        if file.name not in self._versions:
            path = self._folder / file.name
            path.unlink()
            path.symlink_to(content.absolute())
            self._versions[file.name] = _version(file)

    def fill(self, server: Server, file: RemoteFile, *, is_log: bool) -> None:
        """`is_log`: `path` matches it."""
        if file.name in self._versions:
            return
        # SFTP's times are whole seconds, so a file of this second may still change without a sign.
        is_settled = bool(file.tag) or not 0 <= now() - file.written < _SECOND
        changed = SourceError(Message("{name} changed while it was fetched. The next run takes it", name=file.name))
        with self._downloads.draft() as draft:
            server.download(file.name, draft)
            _date(draft, file)
            size = draft.stat().st_size
            if size < file.size:
                raise changed
            kept = self._downloads.keep(draft, replace(file, size=size))
        try:
            is_whole = _version(server.look_at(file.name)) == _version(file) and size == file.size
        except Absent:
            kept.note_withdrawn()
            self.link(_as_shown(file.name, kept), kept.content)
            return
        if not (is_whole or self._has_only_grown(server, file, kept.content)):
            if not kept.is_withdrawn:
                kept.remove()
            raise changed
        draft = self._folder / _DRAFT
        shutil.copyfile(kept.content, draft)
        _date(draft, file)
        publish(draft, self._folder / file.name)
        if not (is_log or kept.is_withdrawn):
            kept.remove()
        if is_whole and is_settled:
            self._versions[file.name] = _version(file)

    def _has_only_grown(self, server: Server, file: RemoteFile, draft: Path) -> bool:
        """A busy log never stands still. Its copy is good if the log, fetched again, is longer and begins with it."""
        if file.tag or draft.stat().st_size < file.size:
            return False
        second = self._folder / _SECOND_DRAFT
        try:
            server.download(file.name, second)
            with draft.open("rb") as first, second.open("rb") as later:
                pieces = iter(lambda: first.read(2**20), b"")
                return second.stat().st_size > file.size and all(each == later.read(len(each)) for each in pieces)
        finally:
            second.unlink(missing_ok=True)


def _version(file: RemoteFile) -> str:
    # S3 gives its times with or without fractions, depending on the request.
    return f"{file.size}:{file.written // _SECOND}:{file.tag}"


def _date(path: Path, file: RemoteFile) -> None:
    os.utime(path, ns=(file.written * 1000, file.written * 1000))
