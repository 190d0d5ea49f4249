"""A query's rows as release 0.1.0 spelled them, so that those it archived are recognised and do not count twice."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from recon.sources.formats import database
from recon.sources.formats.batch import Batch, Request, StoredJson, cell_text, json_text


def read_as_first_release(request: Request, folder: Path, since: datetime, until: datetime) -> Iterator[Batch]:
    return database.read(request, folder, since, until, spelling=_cell_text)


def _cell_text(cell: object) -> str:
    if isinstance(cell, bytes | memoryview):
        return bytes(cell).decode(errors="backslashreplace")
    return cell_text(json.loads(json_text(cell)) if isinstance(cell, StoredJson | list) else cell)
