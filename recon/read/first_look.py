"""Hashes a file before it is read. A small file that unpacks to gigabytes of nonsense is not hashed to its end."""

from collections.abc import Sequence

from recon.archive.catalog import FileEntry
from recon.errors import SourceError
from recon.model.gap import Gap
from recon.read.formats.batch import LONGEST_LINE, Request
from recon.read.formats.table import read_file
from recon.read.history.sighting import Sighting, sight
from recon.read.places.content import Content
from recon.read.source import OpenSource

_TRIAL_SIZE = 2 * LONGEST_LINE
_SUSPICIOUS_RATIO = 50  # logs shrink to about a tenth


def first_look(source: OpenSource, name: str, known: Sequence[FileEntry | Gap]) -> Sighting:
    with Content(source.folder / name) as content:
        if content.packed:
            start = sight(content, name, known, limit=_TRIAL_SIZE)
            is_suspicious = content.stored * _SUSPICIOUS_RATIO < _TRIAL_SIZE
            if start.size < _TRIAL_SIZE or (is_suspicious and _fails_early(source, content)):
                return start
        return sight(content, name, known)


def _fails_early(source: OpenSource, content: Content) -> bool:
    request = Request(source.settings, source.mapping.columns, source.task.config.chunk_size)
    try:
        for _ in read_file(content, request):
            if content.unpacked > _TRIAL_SIZE:
                break
    except SourceError:
        return True
    return False
