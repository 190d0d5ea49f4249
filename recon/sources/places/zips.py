"""A zip is a folder: its member `b.csv` has the name `a.zip/b.csv`."""

import os
import zipfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from recon.model.event import is_zip
from recon.model.message import Message
from recon.model.reasons import reason_of

_NO_MEMBER = Message("the zip has no such file")
_ENCRYPTED = 0x1
_MEMBER_MARK, _INDEX_MARK = b"PK\x03\x04", b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, NotImplementedError, ValueError, EOFError)


class ZipError(OSError):
    """It fails a file as any other reason does for which that cannot be opened."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.strerror = str(reason)


@dataclass(frozen=True)
class MemberStat:
    """The zip's own, since a member's time has no zone."""

    st_ino: int
    st_size: int
    st_mtime_ns: int
    st_ctime_ns: int
    members: int  # of the whole zip, which is part of stored signatures

    @classmethod
    def of(cls, stat: os.stat_result, members: int) -> "MemberStat":
        return cls(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, members)


Stat = os.stat_result | MemberStat


@dataclass(frozen=True)
class Zip:
    archive: zipfile.ZipFile
    members: dict[str, zipfile.ZipInfo]
    stat: MemberStat

    def member(self, name: str) -> zipfile.ZipInfo:
        if not (member := self.members.get(name)):
            raise FileNotFoundError(2, _NO_MEMBER)
        if member.flag_bits & _ENCRYPTED:
            raise ZipError(Message("it is encrypted. Unpack the zip with its password, and name the files in `path`"))
        # The other methods are rare, and `zipfile` unpacks them without a bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ZipError(
                Message("it is packed by another method than Deflate. Unpack the zip, and name the files in `path`")
            )
        if is_zip(name):
            raise ZipError(Message("it is a zip inside a zip. Unpack the outer one"))
        return member

    def open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return self.archive.open(member)
        except _DAMAGE as error:
            raise _damaged(error) from None


def stored_file(path: Path) -> Path:
    """The zip that it lies in, or else itself."""
    if ".zip/" not in str(path).lower():
        return path
    return next((parent for parent in reversed(path.parents) if is_zip(parent.name) and parent.is_file()), path)


def stat_of(path: Path) -> Stat:
    stored = stored_file(path)
    return path.stat() if stored == path else opened_zip(stored).stat


def opened_zip(path: Path) -> Zip:
    return _opened(path.absolute(), MemberStat.of(path.stat(), 0))


@lru_cache(maxsize=4)  # or the index would be read again for each member
def _opened(path: Path, stat: MemberStat) -> Zip:
    try:
        archive = zipfile.ZipFile(path)
    except _DAMAGE as error:
        raise _damaged(error) from None
    members = {}
    for member in archive.infolist():
        spelled = member.filename.replace("\\", "/")
        name = PurePosixPath(spelled.lstrip("/"))
        if spelled.endswith("/") or _is_litter(name):
            continue
        if str(name) in members or not name.name:
            raise ZipError(Message("the zip has no single file for the name {name}. Pack it again", name=repr(spelled)))
        members[str(name)] = member
    if not members:
        raise ZipError(Message("the zip holds no file. Fetch it again"))
    if _hides_members(path, archive.infolist()):
        raise ZipError(
            Message("the zip's index leaves out some of its files: it is damaged, or two in a row. Fetch it again")
        )
    return Zip(archive, members, replace(stat, members=len(members)))


def _hides_members(path: Path, index: list[zipfile.ZipInfo]) -> bool:
    """`zipfile` reads only the last of two zips in a row, and lets a wrong length swallow the rest of the index."""
    with path.open("rb") as file:
        begins_with_member = file.read(len(_MEMBER_MARK)) == _MEMBER_MARK
    first_is_unlisted = begins_with_member and all(member.header_offset for member in index)
    return first_is_unlisted or any(_INDEX_MARK in member.comment for member in index)


def _is_litter(name: PurePosixPath) -> bool:
    """What macOS, Windows and Excel leave beside files."""
    return "__MACOSX" in name.parts or name.name in (".DS_Store", "Thumbs.db") or name.name.startswith(("._", "~$"))


def _damaged(error: Exception) -> ZipError:
    return ZipError(Message("the zip is damaged or not yet complete ({why}). Fetch it again", why=reason_of(error)))
