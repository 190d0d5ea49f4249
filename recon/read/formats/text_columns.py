"""Reads a text log's plain lines as columns: those in ASCII that are filtered, or give exactly one record."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recon.read.formats.batch import Batch, BatchBuilder, Request
from recon.read.formats.line_columns import Rows, at_rows
from recon.read.formats.lines import Block
from recon.read.formats.patterns import Patterns
from recon.read.formats.re2_dialect import Re2, in_re2


@dataclass(frozen=True)
class _Pattern:
    re2: Re2
    groups: dict[str, int | None]  # by column


@dataclass(frozen=True)
class TextColumns:
    request: Request
    select: Re2 | None
    patterns: Sequence[_Pattern]

    def read(self, block: Block, lines: pa.Array) -> tuple[list[Batch], Rows]:
        """The batches, and the rows that are left to read one by one."""
        lines = pc.ascii_rtrim(lines.view(pa.string()), "\r\n").view(pa.binary())
        plain = _plain(block, lines)
        rows, left = np.flatnonzero(plain), [np.flatnonzero(~plain)]
        if self.select:
            rows = rows[_found(at_rows(lines, rows), self.select.test)]
        batches = [replace(BatchBuilder(self.request).build(), skipped=int(plain.sum()) - len(rows))]
        for pattern in self.patterns:
            if pattern.re2.twice and self.request.source.repeat is not False:
                twice = _found(at_rows(lines, rows), pattern.re2.twice)
                left.append(rows[twice])
                rows = rows[~twice]
            groups = pc.extract_regex(at_rows(lines, rows), pattern.re2.groups)
            fits = groups.is_valid().to_numpy(False)
            batches.append(_batch(pattern, groups.drop_null(), lines, rows[fits], block.first))
            rows = rows[~fits]
        return batches, np.sort(np.concatenate([*left, rows]))


def text_columns(request: Request, patterns: Patterns) -> TextColumns | None:
    """Nothing if a line's meaning depends on other lines, or on what only Python's expressions can do."""
    source = request.source
    select = in_re2(patterns.select) if source.select else None
    if source.entry_start or source.context or (source.select and not select):
        return None
    spelled = [_pattern(each, dict(zip(request.columns, patterns.wanted, strict=True))) for each in patterns.patterns]
    return TextColumns(request, select, list(filter(None, spelled))) if all(spelled) else None


def _pattern(pattern: re.Pattern[str], names: dict[str, str]) -> _Pattern | None:
    groups = {column: pattern.groupindex.get(name) for column, name in names.items()}
    re2 = in_re2(pattern, frozenset(filter(None, groups.values())))
    return _Pattern(re2, groups) if re2 and any(groups.values()) else None


def _plain(block: Block, lines: pa.Array) -> NDArray[np.bool_]:
    """Not blank, and ASCII without NUL."""
    all_ascii = block.data.isascii() and b"\0" not in block.data
    plain = _found(lines, r"^[\x01-\x20]*[!-\x7f]" + ("" if all_ascii else r"[\x01-\x7f]*$"))
    plain[[number - block.first for number in block.miscoded if number >= block.first]] = False
    return plain


def _found(lines: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(lines, pattern).to_numpy(False))


def _batch(pattern: _Pattern, groups: pa.Array, lines: pa.Array, rows: Rows, first: int) -> Batch:
    columns = {
        name: groups.field(f"g{group}").view(pa.string()) if group else pa.repeat("", len(rows))
        for name, group in pattern.groups.items()
    }
    return Batch(columns, pa.array(rows + first, pa.int64()), lambda row: lines[rows[row]].as_py().decode())
