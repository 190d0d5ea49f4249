"""The days and findings as a workbook and as JSON. Kept reports share a file that has not changed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from recon.model.listed import Columns, Listed
from recon.model.run import Filter
from recon.model.vocabulary import FindingState
from recon.report import workbook
from recon.report.language import Language
from recon.report.listings import FIELDS, Listings, is_uniform, woven
from recon.support.files import published

# Beyond these, `recon findings` is the better tool, and writing the files would take longer than the run.
MOST_IN_WORKBOOK = 10_000
MOST_IN_JSON = 100_000

_LONGEST_RUN = 300  # bytes, of the JSON's first field


@dataclass(frozen=True)
class ExportRows:
    days: list[Listed]
    findings: list[Columns]  # in blocks; one more than the JSON holds, if there are more


@dataclass(frozen=True)
class Export:
    content: list[bytes]  # the JSON that follows `run`, in pieces
    sheets: dict[str, list[Columns]]
    cut: bool  # whether the workbook lacks findings
    digest: str  # of all that the workbook holds


def rows_to_export(listings: Listings, scope: Filter) -> ExportRows:
    findings: list[Columns] = []
    room = MOST_IN_JSON + 1
    # Open findings come first, so that a limit cuts off history.
    for state in (FindingState.OPEN, FindingState.CLOSED, FindingState.HEALED):
        for block in listings.finding_columns(replace(scope, state=state, limit=room)):
            findings.append(block)
            room -= len(block["id"])
    return ExportRows(list(listings.days(scope)), findings)


def exported(rows: ExportRows, with_text: bool) -> Export:
    days = rows.days
    content = [f'"days": {json.dumps(days)}, "findings": ['.encode()]
    digest = hashlib.sha256(content[0])
    in_workbook = []
    count = 0
    for found in rows.findings:
        size = len(found["id"])
        block = found if with_text else found | {"text": [None] * size}
        if count < MOST_IN_JSON:
            content.append(_as_json(_first(block, MOST_IN_JSON - count)).removeprefix(b"" if count else b", "))
        if count < MOST_IN_WORKBOOK:
            in_workbook.append(_first(block, MOST_IN_WORKBOOK - count))
            digest.update(content[-1])
        count += size
    content.append(f'], "complete": {json.dumps(count <= MOST_IN_JSON)}}}\n'.encode())
    by_field: Columns = {field: [day[field] for day in days] for field in FIELDS["days"]}
    sheets = {"days": [by_field], "findings": in_workbook}
    return Export(content, sheets, count > MOST_IN_WORKBOOK, digest.hexdigest())


def write_json(path: Path, run: Listed, export: Export, earlier: Sequence[Path] = ()) -> None:
    """If one of the `earlier` files differs only in its `run`, `path` becomes another name for it."""
    if not any(_has_content(each, export) and _linked(each, path) for each in earlier):
        with published(path) as draft, draft.open("wb") as file:
            file.writelines([f'{{"run": {json.dumps(run)}, '.encode(), *export.content])


def write_workbook(path: Path, export: Export, language: Language, earlier: Sequence[Path] = ()) -> None:
    """If one of the `earlier` files holds the same, `path` becomes another name for it."""
    mark = f"recon {version('interface-recon')} {language.code} {export.cut} {export.digest}"
    if not any(workbook.has_mark(each, mark) and _linked(each, path) for each in earlier):
        with published(path) as draft:
            workbook.write_workbook(draft, export.sheets, export.cut, language, mark)


def _first(block: Columns, count: int) -> Columns:
    return block if len(block["id"]) <= count else {field: column[:count] for field, column in block.items()}


def _as_json(block: Columns) -> bytes:
    """Each row follows a comma."""
    parts: list[str | Sequence[str]] = []
    for field in FIELDS["findings"]:
        parts += [f', "{field}": ' if parts else f', {{"{field}": ', _json_cells(block[field])]
    return woven([*parts, "}"], len(block["id"])).encode()


def _json_cells(column: Sequence[Any]) -> str | Sequence[str]:
    if is_uniform(column):
        return json.dumps(column[0])
    if isinstance(column[0], list):
        return list(map(json.dumps, column))
    # JSON has no line break within a cell.
    return json.dumps(column, separators=("\n", ":"))[1:-1].split("\n")


def _has_content(path: Path, export: Export) -> bool:
    try:
        start = path.stat().st_size - sum(map(len, export.content))
        if not 0 < start < _LONGEST_RUN:
            return False
        with path.open("rb") as file:
            file.seek(start)
            return all(file.read(len(piece)) == piece for piece in export.content)
    except OSError:
        return False


def _linked(original: Path, path: Path) -> bool:
    """Not by way of a draft: the next writer would write through one that a crash left."""
    try:
        path.hardlink_to(original)
    except OSError:
        return False  # some shares have no hard links, and all limit their number
    return True
