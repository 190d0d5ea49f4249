"""Printing. A closed pipe ends the output, never the command."""

import csv
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TextIO

from recon.model.listed import TIME_FIELDS, VALUE_FIELDS, Listed, flat, readable
from recon.support.text import printable, shortened, spreadsheet_text

_WIDEST_CELL = 160
_WIDEST_LAST_CELL = 600  # it pushes no column aside, and may end with what to do
_JSON = json.JSONEncoder(check_circular=False)  # rows are flat, and there may be a million


def write(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    try:
        stream.write(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(*lines: str) -> None:
    write("".join(printable(line) + "\n" for line in lines))


def complain(message: str) -> None:
    write("".join(f"recon: {printable(line)}\n" for line in message.split("\n")), sys.stderr)


def show(rows: Iterable[Listed], fields: Sequence[str], main_fields: Sequence[str], style: str) -> None:
    if style == "table":
        _table([{name: _table_cell(name, row[name]) for name in main_fields} for row in rows], main_fields)
        return
    buffer = _Buffer()
    if style == "json":
        opening = "["
        for row in rows:
            buffer.write(f"{opening}\n{_JSON.encode(row)}")
            opening = ","
        buffer.write("[]\n" if opening == "[" else "\n]\n")
    else:
        writer = csv.writer(buffer, lineterminator="\n")
        writer.writerow(fields)
        writer.writerows([_csv_cell(name, flat(row[name])) for name in fields] for row in rows)
    buffer.flush()


class _Buffer:
    def __init__(self) -> None:
        self._pieces: list[str] = []

    def write(self, text: str) -> None:
        self._pieces.append(text)
        if len(self._pieces) >= 1000:
            self.flush()

    def flush(self) -> None:
        write("".join(self._pieces))
        self._pieces.clear()


def _is_number(name: str, cell: object) -> bool:
    return isinstance(cell, int) or name in VALUE_FIELDS


def _csv_cell(name: str, cell: object) -> object:
    return spreadsheet_text(cell) if isinstance(cell, str) and not _is_number(name, cell) else cell


def _table_cell(name: str, cell: object) -> object:
    if name in TIME_FIELDS and isinstance(cell, str):
        return f"{datetime.fromisoformat(cell):%Y-%m-%d %H:%M:%S}"
    return readable(name, cell)


def _table(rows: list[Listed], fields: Sequence[str]) -> None:
    """Columns that are empty throughout are left out."""
    if not rows:
        say("(none)")
        return
    columns = []
    for name in fields:
        widest = _WIDEST_LAST_CELL if name == fields[-1] else _WIDEST_CELL
        cells = [printable(shortened("" if row[name] is None else str(row[name]), widest)) for row in rows]
        if any(cells):
            width = max(len(name), *map(len, cells))
            pad = str.rjust if any(_is_number(name, row[name]) for row in rows) else str.ljust
            columns.append([pad(cell, width) for cell in (name, *cells)])
    write("".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True)))


@contextmanager
def progress_bars(wanted: bool) -> Iterator[Callable[[str, int], Callable[[int], None]] | None]:
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:

        def start(name: str, size: int) -> Callable[[int], None]:
            for task in bars.tasks:
                bars.update(task.id, visible=not task.finished)
            task_id = bars.add_task(printable(name), total=size or None)
            return lambda count: bars.advance(task_id, count)

        yield start
