"""Tells a table's records from its header, titles and footers: every record has a time."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

_TIME = re.compile(
    r"\W?(\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{8}|\d{1,2}\W+[a-z]{3,9}\W+\d{2,4}|([a-z]{3,9}\W+){1,2}\d{1,2},? \d\d)",
    re.IGNORECASE,
)
_MOST_MARGIN_ROWS = 10

Row = Sequence[str]


def is_record(cells: Iterable[str]) -> bool:
    return any(_TIME.match(cell.strip()) for cell in cells)


def likely_header(rows: Sequence[Row]) -> Row | None:
    """Of the rows that can head the records, the first with the most names. None if there are only records."""
    records = [at for at, row in enumerate(rows) if is_record(row)]
    if not records:
        return max(rows, key=_names, default=[])
    filled = median(sum(bool(cell.strip()) for cell in rows[at]) for at in records)
    headers = [row for row in rows[: records[-1]] if not is_record(row) and _names(row) > max(filled / 2, 1)]
    return max(headers, key=_names, default=None)


def _names(row: Row) -> int:
    return sum(cell.strip()[:1].isalpha() or cell[:1] in tuple("_@") for cell in row)


def made_up_names(rows: Sequence[Row]) -> list[str]:
    ((width, _),) = Counter(len(row) for row in rows if is_record(row)).most_common(1)
    return [f"column_{number}" for number in range(1, width + 1)]


def likely_delimiter(rows: dict[str, list[Row]]) -> str:
    """Given the rows as each delimiter splits them. A comma comes last, since amounts and names hold commas."""

    def splits_records(delimiter: str) -> bool:
        records = [row for row in rows[delimiter] if is_record(row)]
        return bool(records) and median(map(len, records)) > 1

    return next(filter(splits_records, "\t;|"), ",")


def margin(rows: Iterable[Row]) -> int:
    """How many rows come before the first record, if they are few enough to be titles or footers."""
    return next((at for at, row in zip(range(_MOST_MARGIN_ROWS + 1), rows, strict=False) if is_record(row)), 0)
