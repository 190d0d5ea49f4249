"""Which zips are as the last run left them, so that not even their index is read."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from recon.archive.catalog import FileEntry
from recon.model.file_names import split_at_zip
from recon.read.history.sighting import signature
from recon.read.places.zips import MemberStat


@dataclass(frozen=True)
class KnownZips:
    members: dict[str, list[str]]  # by the zip's name
    stats: dict[str, MemberStat]  # by the member's whole name


def unchanged_zips(files: Iterable[FileEntry], folder: Path) -> KnownZips:
    """The signature holds the number of members, so a zip is opened if even one of them is not remembered."""
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    for file in files:
        for place, last_seen in file.places.items():
            name, member = split_at_zip(place)
            if member:
                seen[name][member] = last_seen
    members: dict[str, list[str]] = {}
    stats: dict[str, MemberStat] = {}
    for name, signatures in seen.items():
        with suppress(OSError):  # listing meets it again
            stat = MemberStat.of((folder / name).stat(), len(signatures))
            if set(signatures.values()) == {signature(stat)}:
                members[name] = list(signatures)
                stats |= {f"{name}/{member}": stat for member in signatures}
    return KnownZips(members, stats)
