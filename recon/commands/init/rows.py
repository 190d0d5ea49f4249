"""Which rows are records, and what their statuses mean.

Leaving rows out always makes two samples agree better, so agreement alone is no reason for a `where`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from recon.commands.init.keys import NO_KEY, Key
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
_FEWEST_OF_A_KIND = 2

Kinds = dict[str, dict[str, list[int]]]


@dataclass(frozen=True)
class Selection:
    """A reading of which rows are records."""

    rows: Sequence[int]
    where: Setting | None = None


def selections(sample: Sample, key: Key, other: Key) -> list[Selection]:
    """Several, where each record passes through stages and any of them may be the one that counts."""
    every = Selection(range(len(sample)))
    if sample.is_business or sample.setting("select"):
        return [every]
    common = key.rows.keys() & other.rows.keys()
    kinds = {name: rows for name, rows in sample.kinds().items() if len(rows) > 1 and name not in key.columns}
    kinds = {name: rows for name, rows in kinds.items() if not mostly(NO_KEY, list(rows))}
    return _stages(sample, key, common, kinds) or [_without_others(sample, key, kinds) or every]


def _stages(sample: Sample, key: Key, common: set[str], kinds: Kinds) -> list[Selection]:
    """Kinds of row that each have nearly every key once, where other rows name those keys again."""
    status = status_column(sample)
    for name, by_cell in sorted(kinds.items(), key=lambda each: -len(each[1])):
        own = {cell: key.only(rows) for cell, rows in by_cell.items() if re.search("[A-Za-z]{3}", cell)}
        stages = [cell for cell, each in own.items() if len(each.rows.keys() & common) >= 0.8 * len(common)]
        stages = [cell for cell in stages if own[cell].repeats < min(0.3, key.repeats)]
        if name == status or not stages:
            continue
        # A duplicate has all that its original has, so only rows that lack something are surely of another kind.
        others = [row for cell, rows in by_cell.items() if cell != stages[0] for row in rows if key.cells[row]]
        if stages[1:] or _filled(sample, by_cell[stages[0]], 0.9) - _filled(sample, others, 0):
            doubt = f"keys have rows of several kinds: {', '.join(by_cell)}. Is this the one that counts?"
            return [Selection(by_cell[cell], Setting("where", sql_among(name, [cell]), doubt)) for cell in stages]
    return []


def _filled(sample: Sample, rows: Sequence[int], share: float) -> set[str]:
    """The columns that more than that share of the rows have."""
    return {name for name, cells in sample.columns.items() if sum(bool(cells[row]) for row in rows) > share * len(rows)}


def _without_others(sample: Sample, key: Key, kinds: Kinds) -> Selection | None:
    """Drops kinds of row that never have a key, or else titles and footers."""
    every, margins = range(len(sample)), dict(_margins(sample, key))
    keyless = {
        name: {cell: rows for cell, rows in by_cell.items() if not any(key.cells[row] for row in rows)}
        for name, by_cell in kinds.items()
    }
    # Of equals, a column that names the kinds is better than one that is merely empty there.
    name = max(keyless, key=lambda name: (sum(map(len, keyless[name].values())), "" not in keyless[name]), default="")
    dropped = {row for rows in keyless.get(name, {}).values() for row in rows}
    if len(dropped - margins.keys()) >= _FEWEST_OF_A_KIND:
        doubt = f"it drops {len(dropped):,} rows without a key. Is none of them a record?"
        # Naming what is dropped keeps a new kind of record in sight.
        where = Setting("where", sql_among(name, keyless[name], negated=True), doubt)
        return Selection([row for row in every if row not in dropped], where)
    if margins:
        sql = " and ".join(dict.fromkeys(margins.values()))
        where = Setting("where", sql, "drops what looks like a title or a footer")
        return Selection([row for row in every if row not in margins], where)
    if key.cells.count("") > len(sample) / 4 and not key.pattern:
        where = Setting("where", f"{sql_name(key.columns[0])} <> ''", "also drops a record that has lost its key")
        return Selection([row for row in every if key.cells[row]], where)
    return None


def never_matched(sample: Sample, key: Key, other: Key) -> list[Setting]:
    """Rows of one kind that the other side lacks may be no business of this interface, or may all be lost."""
    for name, by_cell in sample.kinds().items():
        for cell, rows in by_cell.items():
            if len(rows) >= 5 and len(by_cell) > 1 and not any(key.cells[row] in other.rows for row in rows):
                doubt = f"the other side has none of these {len(rows):,} rows. Remove the # only if it never should"
                return [Setting("where", sql_among(name, [cell], negated=True), doubt, is_on=False)]
    return []


def _row(sample: Sample, row: int) -> list[str]:
    return [cells[row] for cells in sample.columns.values()]


def _margins(sample: Sample, key: Key) -> Iterator[tuple[int, str]]:
    """Titles and footers, to be dropped by their own words, so that a record that lacks its time still shows."""
    if sum(is_record(_row(sample, row)) for row in range(len(sample))) <= len(sample) / 2:
        return
    for order in (range(len(sample)), range(len(sample) - 1, -1, -1)):
        rows = list(takewhile(lambda row: not is_record(_row(sample, row)), order))
        for row in rows if len(rows) <= _MOST_MARGIN_ROWS else ():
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
