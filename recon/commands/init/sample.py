"""Reads a sample file's columns without knowing anything about them."""

import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from statistics import median
from typing import Any
from xml.parsers import expat

import pyarrow as pa

from recon.config.source import BUSINESS_FORMATS, Source
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats import delimited, xlsx
from recon.sources.formats.batch import LONGEST_LINE, SEARCHED_LINES, Batch, Request, folded
from recon.sources.formats.business import COMMON_COLUMNS
from recon.sources.formats.lines import blocks, decoded
from recon.sources.formats.registry import business_format_of, format_by_name, read_file
from recon.sources.places.content import Content

_TIME = re.compile(
    r"\W?(\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{8}|\d{1,2}\W+[a-z]{3,9}\W+\d{2,4}|([a-z]{3,9}\W+){1,2}\d{1,2},? \d\d)",
    re.IGNORECASE,
)
_MOST_MARGIN_ROWS = 10

Row = Sequence[str]

_RECORDS = 20_000
_MOST_COLUMNS = 300
_START = 2**14
# A time and a level, with no delimiter between them. The comma in `10:00:00,123` would pass for one.
_LOG_LINE = re.compile(rb"[^,;\t|\n]{0,30}\d:\d\d(?:,\d{3})?[^,;\t|\n]{0,40}[ \[](?:DEBUG|INFO|WARN|ERROR)")


def is_record(cells: Iterable[str]) -> bool:
    """Every record has a time, which tells it from headers, titles and footers."""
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


@dataclass
class Sample:
    path: Path
    settings: dict[str, Any] = field(default_factory=dict)  # what it took to read it
    columns: dict[str, pa.Array] = field(default_factory=dict)
    typed: dict[str, pa.Array] = field(default_factory=dict)
    margins: list[dict[str, str]] = field(default_factory=list)  # titles and footers, which `columns` leaves out

    @property
    def is_business(self) -> bool:
        return self.settings.get("format") in BUSINESS_FORMATS


def read_sample(path: Path, encoding: str | None) -> Sample:
    """`encoding` is used if the file is not UTF-8, so that one option serves both samples."""
    try:
        return _read(Sample(path))
    except SourceError as error:
        if not encoding or "`encoding`" not in str(error):
            raise
    return _read(Sample(path, {"encoding": encoding}))


def _read(sample: Sample) -> Sample:
    with Content(sample.path) as content:
        file_format = _format(content)
        if file_format != format_by_name(sample.path.name):
            sample.settings["format"] = file_format
        if file_format in ("json", "xml") and (records := _records_path(content, sample, file_format)):
            sample.settings["records"] = records
        names = _column_names(content, sample, file_format)
        counts = Counter(map(folded, names))
        wanted = [name.strip() for name in names if folded(name) and counts[folded(name)] == 1][:_MOST_COLUMNS]
        batches = list(_both_ends(read_file(content, _request(sample, wanted)))) if wanted else []
    if not batches:
        raise SourceError(Message.verbatim("it holds no records to go by. Name a file from a busier day"))
    for name in wanted:
        sample.columns[name] = pa.concat_arrays([batch.columns[name].fill_null("") for batch in batches])
        sample.typed[name] = pa.concat_arrays(
            [batch.typed.get(name, pa.repeat(False, len(batch.lines))) for batch in batches]
        )
    if file_format in ("csv", "xlsx"):
        _set_margins_aside(sample)
    return sample


def _format(content: Content) -> str:
    with content.stream() as stream:
        start = stream.read(_START)
    file_format = business_format_of(start) or format_by_name(content.path.name)
    if file_format == "csv" and _LOG_LINE.match(start):
        file_format = "text"
    if file_format and file_format != "text":
        return file_format
    if start.startswith(b'{"'):
        return "jsonl"
    raise SourceError(
        Message.verbatim(
            "a text log needs a `pattern`, which cannot be guessed. Write recon.toml by hand:"
            ' "A first text log" in docs/recipes.md is one to start from.'
            " If it is no text log, name a copy that ends in .csv, .json, .jsonl, .xml or .xlsx"
        )
    )


def _column_names(content: Content, sample: Sample, file_format: str) -> Row:
    if sample.is_business:
        return COMMON_COLUMNS
    rows: list[Row]
    if file_format == "csv":
        lines = (line for block in blocks(content, _request(sample, [])) for line in block.lines())
        head = list(islice(lines, SEARCHED_LINES))
        splits: dict[str, list[Row]] = {
            mark: [cells for cells, _ in delimited.candidates(head, mark)] for mark in delimited.DELIMITERS
        }
        delimiter = likely_delimiter(splits)
        rows = splits[delimiter] if any(map(is_record, splits[delimiter])) else [*chain(*splits.values())]
    elif file_format == "xlsx":
        rows = [row for sheet in xlsx.sheets(content, None) for row in islice(xlsx.rows(sheet), SEARCHED_LINES)]
    else:
        first = next(read_file(content, _request(sample, [])), None)
        return first.found if first else []
    if (header := likely_header(rows)) is not None:
        return header
    sample.settings |= {"columns": made_up_names(rows)} | ({"delimiter": delimiter} if file_format == "csv" else {})
    return made_up_names(rows)


def _set_margins_aside(sample: Sample) -> None:
    size = len(next(iter(sample.columns.values())))

    def row(at: int) -> dict[str, str]:
        return {name: column[at].as_py().strip() for name, column in sample.columns.items()}

    first = margin([*row(at).values()] for at in range(size))
    end = size - margin([*row(at).values()] for at in reversed(range(size)))
    sample.margins = [row(at) for at in (*range(first), *range(end, size))]
    sample.columns = {name: column[first:end] for name, column in sample.columns.items()}
    sample.typed = {name: column[first:end] for name, column in sample.typed.items()}


def _request(sample: Sample, columns: list[str]) -> Request:
    return Request(Source.model_construct(key=(), time=(), **sample.settings), columns, _RECORDS)


def _both_ends(batches: Iterator[Batch]) -> Iterator[Batch]:
    """The first records, and the last, where a footer would be."""
    filled, records = (batch for batch in batches if len(batch.lines)), 0
    for batch in filled:
        yield batch
        if (records := records + len(batch.lines)) >= _RECORDS:
            break
    yield from deque(filled, maxlen=2)


def _records_path(content: Content, sample: Sample, file_format: str) -> str | None:
    with content.stream() as stream:
        if file_format == "xml":
            return _repeated_element(stream.read(LONGEST_LINE))
        try:
            return _longest_list(
                json.loads(decoded(stream, sample.settings.get("encoding")).read(4 * LONGEST_LINE)), ""
            )[1]
        except (ValueError, RecursionError):
            return None  # reading it says why


def _longest_list(node: Any, path: str) -> tuple[int, str]:
    if isinstance(node, dict):
        return max((_longest_list(child, f"{path}.{name}") for name, child in node.items()), default=(0, ""))
    return (len(node), path[1:]) if isinstance(node, list) and any(isinstance(item, dict) for item in node) else (0, "")


def _repeated_element(data: bytes) -> str | None:
    """The element that most often follows one of its own name, and has fields."""
    parser, repeats = expat.ParserCreate(), Counter[str]()
    last_child, parents = [""], set[str]()

    def start(name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        repeats[name] += (last_child[-1] == name) * 1_000_000 - len(last_child)  # without repeats, the outermost
        parents.update([name] if attributes else [], last_child[-2:-1])
        last_child[-1] = name
        last_child.append("")

    def refuse(*_: object) -> None:
        raise SourceError(Message.verbatim("XML entity declarations are refused"))

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = (
        start,
        lambda _: last_child.pop(),
        refuse,
    )
    try:
        parser.Parse(data)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise SourceError(Message.verbatim(f"it is not XML: {error}")) from None
    return "Ntry" if "Ntry" in repeats else next((name for name, _ in repeats.most_common() if name in parents), None)
