"""What to make of quotes in a CSV that does not keep to RFC 4180."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

_WITHOUT = 'If the file does not quote its cells, set `quote = ""`'
MISQUOTED = f"a quote is not closed, or stands inside a cell. {_WITHOUT}"
SWALLOWS = f"a quoted cell swallows lines that look like whole records. {_WITHOUT}"
_QUOTED = r' *"(?:[^"]|"")*+" *'


def rows(lines: Iterable[str], delimiter: str, quote: str = '"', strict: bool = False) -> Any:
    """A `csv.reader`, whose type has no name."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting, strict=strict)


def despite_stray_quotes(text: str, delimiter: str, width: int) -> list[str] | None:
    """The cells of a line that the strict reader refuses, if there is no doubt where they end."""
    cells: list[str] = next(rows([text + "\n"], delimiter))
    mark = re.escape(delimiter)
    if re.fullmatch(rf'(?:(?:{_QUOTED}|[^"{mark}]*+)(?:{mark}|$))*+', text):
        return cells  # only spaces after a closing quote
    if len(cells) != width or cells[-1].endswith("\n"):  # a quote that stays open may be a row cut short
        return None
    written = text.split(delimiter)
    if len(written) != width:
        return cells
    # A stray quote stays in its cell, so that `"1"2` is not 12.
    return [cell if re.fullmatch(_QUOTED, own) else own for cell, own in zip(cells, written, strict=True)]


def swallows_records(lines: Sequence[str], delimiter: str, widths: range, times: Sequence[int]) -> bool:
    """`lines` were read as one row. `times` are the positions at which every record has a digit."""

    def is_record(line: str) -> bool:
        splits = (line.split(delimiter), next(rows([line], delimiter)))
        return any(len(cells) in widths and all(re.search(r"\d", cells[at]) for at in times) for cells in splits)

    # The last line has a whole row's cells anyway if the line break is in the first cell.
    return any(map(is_record, lines[1:-1])) or (is_record(lines[0]) and is_record(lines[-1]))
