"""The days and findings as a workbook and as JSON. Kept reports share a file that has not changed."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from recon.model.listed import Listed
from recon.model.run import Filter
from recon.model.vocabulary import FindingState
from recon.report.language import Language
from recon.report.listings import Listings
from recon.report.workbook import workbook
from recon.support.files import published

# Beyond these, `recon findings` is the better tool, and writing the files would take longer than the run.
MOST_IN_WORKBOOK = 10_000
MOST_IN_JSON = 100_000

_LONGEST_RUN = 300  # bytes, of the JSON's first field


@dataclass(frozen=True)
class Export:
    content: bytes  # the JSON that follows `run`
    sheets: dict[str, list[Listed]]  # of the workbook
    cut: bool  # whether the workbook lacks findings


def export_of(listings: Listings, scope: Filter, with_text: bool) -> Export:
    days = list(listings.days(scope))
    findings = (row if with_text else row | {"text": None} for row in _findings(listings, scope, MOST_IN_JSON + 1))
    in_workbook = list(islice(findings, MOST_IN_WORKBOOK + 1))
    encoded = [json.dumps(row) for row in chain(in_workbook, findings)]  # as text, they take far less memory
    listed, complete = ", ".join(encoded[:MOST_IN_JSON]), json.dumps(len(encoded) <= MOST_IN_JSON)
    return Export(
        content=f'"days": {json.dumps(days)}, "findings": [{listed}], "complete": {complete}}}\n'.encode(),
        sheets={"days": days, "findings": in_workbook[:MOST_IN_WORKBOOK]},
        cut=len(in_workbook) > MOST_IN_WORKBOOK,
    )


def _findings(listings: Listings, scope: Filter, room: int) -> Iterator[Listed]:
    """Open findings come first, so that a limit cuts off history."""
    for state in (FindingState.OPEN, FindingState.CLOSED, FindingState.HEALED):
        for row in islice(listings.findings(replace(scope, state=state, limit=room)), room):
            room -= 1
            yield row


def write_json(path: Path, run: Listed, export: Export, earlier: Sequence[Path] = ()) -> None:
    """If one of the `earlier` files differs only in its `run`, `path` becomes another name for it."""
    if not any(_has_content(each, export.content) and _linked(each, path) for each in earlier):
        with published(path) as draft, draft.open("wb") as file:
            file.writelines([f'{{"run": {json.dumps(run)}, '.encode(), export.content])


def write_workbook(path: Path, export: Export, language: Language, earlier: Sequence[Path] = ()) -> None:
    """If one of the `earlier` files holds the same, `path` becomes another name for it."""
    digest = hashlib.sha256(json.dumps(export.sheets).encode()).hexdigest()
    mark = f"recon {version('interface-recon')} {language.code} {export.cut} {digest}".encode()
    if not any(_has_mark(each, mark) and _linked(each, path) for each in earlier):
        with published(path) as draft:
            draft.write_bytes(workbook(export.sheets, export.cut, language))
            with ZipFile(draft, "a") as written:
                written.comment = mark


def _has_content(path: Path, content: bytes) -> bool:
    try:
        return 0 < path.stat().st_size - len(content) < _LONGEST_RUN and path.read_bytes().endswith(content)
    except OSError:
        return False


def _has_mark(path: Path, mark: bytes) -> bool:
    """A spreadsheet program drops the mark when it saves the file."""
    try:
        with ZipFile(path) as stored:
            return stored.comment == mark
    except (OSError, BadZipFile):
        return False


def _linked(original: Path, path: Path) -> bool:
    """Not by way of a draft: the next writer would write through one that a crash left."""
    try:
        path.hardlink_to(original)
    except OSError:
        return False  # some shares have no hard links, and all limit their number
    return True
