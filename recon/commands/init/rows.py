"""Which rows are records, and what their statuses mean.

Leaving rows out always makes two samples agree better, so agreement alone is no reason for a `where`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from recon.commands.init.keys import Key
from recon.commands.init.layouts import is_record
from recon.commands.init.sample import Sample, Setting, mostly, sql_among, sql_name
from recon.commands.init.text_logs import FAILURE
from recon.model.vocabulary import Side

_STATUS_NAME = re.compile("status|state|result|outcome|ergebnis", re.IGNORECASE)
_HTTP = r"([1-5]\d\d|0|-)$"
_DONE = re.compile(r"(ok|done|succe\w+|posted|booked|gebucht|paid|settled|complete\w*|sent|delivered)$", re.IGNORECASE)
_UNDER_WAY = re.compile("pend|wait|park|queue|receiv|accept|offen", re.IGNORECASE)
_CANCELLED = re.compile("cancel|void|storn", re.IGNORECASE)
_MOST_MARGIN_ROWS = 10


@dataclass(frozen=True)
class Selection:
    """A reading of which rows are records."""

    rows: Sequence[int]
    where: Setting | None = None


def selections(sample: Sample, key: Key, other: Key) -> list[Selection]:
    """Several, where each record passes through stages and any of them may be the one that counts."""
    every, common = range(len(sample)), key.rows.keys() & other.rows.keys()
    shapes = {_shape(each) for each in common}
    is_alike = [bool(cell) and (len(shapes) > 5 or _shape(cell) in shapes) for cell in key.cells]
    status = status_column(sample)
    kinds = {name: rows for name, rows in sample.kinds().items() if len(rows) > 1 and name not in key.columns}
    if sample.is_business or sample.setting("select"):
        return [Selection(every)]
    for name, by_cell in sorted(kinds.items(), key=lambda each: -len(each[1])):
        covers = {cell: len({key.cells[row] for row in rows} & common) for cell, rows in by_cell.items()}
        stages = [cell for cell in by_cell if covers[cell] >= 0.8 * len(common) and cell and not cell.isdigit()]
        # Each stage has a key once. States and lines, whose keys repeat within a kind, are no stages.
        once = [cell for cell in stages if key.only(by_cell[cell]).repeats < 0.3]
        if (
            name != status
            and once
            and key.repeats > 0.5
            and (stages[1:] or (other.repeats < 0.3 and _is_event(by_cell)))
        ):
            doubt = "each key has rows of several kinds: {}. Is this the one that counts?".format(", ".join(by_cell))
            return [Selection(by_cell[cell], Setting("where", sql_among(name, [cell]), doubt)) for cell in once]
    options = []
    for name, by_cell in kinds.items():
        kept = [cell for cell, rows in by_cell.items() if any(is_alike[row] for row in rows)]
        if len(kept) < len(by_cell):
            options.append((sorted(row for cell in kept for row in by_cell[cell]), name, kept))
    margins = dict(_margins(sample, key))
    if options:
        rows, name, kept = min(options, key=lambda option: (len(option[0]), len(option[2]), -len(kinds[option[1]])))
        dropped = set(every) - set(rows)
        if not dropped <= margins.keys() and any(
            not is_record(_row(sample, row)) or dropped - {row} for row in dropped
        ):
            return [Selection(rows, _other_kinds(sample, key, name, kept, dropped))]
    if margins:
        where = Setting(
            "where", " and ".join(dict.fromkeys(margins.values())), "drops what looks like a title or a footer"
        )
        return [Selection([row for row in every if row not in margins], where)]
    if key.cells.count("") > len(sample) / 4 and not key.pattern:
        where = Setting(
            "where", f"{sql_name(key.columns[0])} <> ''", "this would also drop a record that has lost its key"
        )
        return [Selection([row for row in every if key.cells[row]], where)]
    return [Selection(every)]


def _is_event(cells: Sequence[str] | dict[str, list[int]]) -> bool:
    return all(re.search("[a-z]{3}", cell) for cell in cells if cell)


def _other_kinds(sample: Sample, key: Key, name: str, kept: list[str], dropped: set[int]) -> Setting:
    others = {sample.columns[name][row] for row in dropped}
    has_money = any(mostly(r"-?[\d.,]+[.,]\d\d$", [cells[row] for row in dropped]) for cells in sample.columns.values())
    doubt = ""
    if has_money or any(key.cells[row] for row in dropped):
        doubt = f"it drops {len(dropped):,} rows with amounts or other keys. Is none of them a record?"
    # Naming what is dropped keeps a new kind of record in sight.
    return Setting("where", sql_among(name, others, negated=True) if len(others) <= 6 else sql_among(name, kept), doubt)


def never_matched(sample: Sample, key: Key, other: Key) -> list[Setting]:
    """Rows of one kind that the other side lacks may be no business of this interface, or may all be lost."""
    for name, by_cell in sample.kinds().items():
        for cell, rows in by_cell.items():
            if len(rows) >= 5 and len(by_cell) > 1 and not any(key.cells[row] in other.rows for row in rows):
                doubt = f"the other side has none of these {len(rows):,} rows. Remove the # only if it never should"
                return [Setting("where", sql_among(name, [cell], negated=True), doubt, is_on=False)]
    return []


def _shape(key: str) -> str:
    return re.sub(r"\d+", "0", key)


def _row(sample: Sample, row: int) -> list[str]:
    return [cells[row] for cells in sample.columns.values()]


def _margins(sample: Sample, key: Key) -> Iterator[tuple[int, str]]:
    """Titles and footers, to be dropped by their own words, so that a record that lacks its time still shows."""
    for order in (range(len(sample)), range(len(sample) - 1, -1, -1)):
        rows = list(takewhile(lambda row: not is_record(_row(sample, row)), order))
        for row in rows if len(rows) <= min(_MOST_MARGIN_ROWS, len(sample) - 1) else ():
            cells = dict(zip(sample.columns, _row(sample, row), strict=True))
            name = next((name for name, cell in cells.items() if cell), key.columns[0])
            label = re.match(r"[^\W\d_]{3,}", cells[name])
            if label and sum(label[0] in cell for cell in sample.columns[name]) <= len(rows):
                if not re.fullmatch(r"\S*\d\S*", key.cells[row]) or key.cells[row].isdigit():  # INV-7 is a record
                    yield row, f"{sql_name(name)} not like '{label[0]}%'"
            elif not key.cells[row]:
                yield row, f"concat({', '.join(sql_name(name) for name, cell in cells.items() if not cell)}) <> ''"


def status_column(sample: Sample) -> str | None:
    for name, by_cell in {} if sample.is_business else sample.kinds().items():
        cells = [cell for cell in by_cell if cell]
        if _is_http(sample.columns[name]) or any(map(_DONE.match, cells)):
            return name
        if cells and _STATUS_NAME.search(name) and len(cells) <= 6:
            return name
    return None


def _is_http(cells: Sequence[str]) -> bool:
    return mostly(_HTTP, cells, 1) and mostly("20[0-4]$", cells, 0.5)


def statuses(sample: Sample, key: Key, other: Key, side: Side) -> list[Setting]:
    if not (name := status_column(sample)):
        return []
    if side is Side.SENT and _is_http(sample.columns[name]):
        return [Setting("status", name, remark="HTTP codes")]
    by_cell = sample.kinds()[name]
    commonest = max(by_cell, key=lambda cell: len(by_cell[cell]))
    done, waiting = ("ok", "accepted") if side is Side.SENT else ("booked", "waiting")
    meanings: dict[str, list[str]] = {}
    for cell, rows in sorted(by_cell.items()):
        if FAILURE.search(cell) or re.fullmatch(r"[45]\d\d", cell):
            meaning = "failed"
        elif _CANCELLED.search(cell):
            meaning = "cancelled"
        elif _UNDER_WAY.search(cell) and (cell != commonest or any(map(_DONE.match, by_cell))):
            meaning = waiting
        elif _DONE.match(cell) or cell == commonest or len(rows) >= 0.2 * len(sample):
            meaning = done
        else:  # a rare word that is taken for a failure raises a finding, and the other way round it would hide one
            meaning = done if side is Side.SENT and all(key.cells[row] in other.rows for row in rows) else "failed"
        meanings.setdefault(meaning, []).append(cell)
    return [Setting("status", name), Setting("statuses", meanings, "is this what they mean? Others will be unreadable")]
