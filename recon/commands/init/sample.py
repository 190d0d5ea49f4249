"""Reads a sample file's columns without knowing anything about them."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers import expat

import pyarrow as pa

from recon.config.source import Source
from recon.errors import SourceError
from recon.read.formats import delimited, xlsx
from recon.read.formats.batch import LONGEST_LINE, Batch, Request, folded
from recon.read.formats.header import SEARCHED_LINES
from recon.read.formats.lines import blocks, decoded
from recon.read.formats.table import format_by_name, read_file
from recon.read.places.content import Content

_RECORDS = 20_000
_MOST_COLUMNS = 300


@dataclass
class Sample:
    path: Path
    settings: dict[str, Any] = field(default_factory=dict)  # what it took to read it
    columns: dict[str, pa.Array] = field(default_factory=dict)
    typed: dict[str, pa.Array] = field(default_factory=dict)


def read_sample(path: Path, encoding: str | None) -> Sample:
    """`encoding` is used if the file is not UTF-8, so that one option serves both samples."""
    try:
        return _read(Sample(path))
    except SourceError as error:
        if not encoding or "`encoding`" not in str(error):
            raise
    return _read(Sample(path, {"encoding": encoding}))


def _read(sample: Sample) -> Sample:
    file_format = format_by_name(sample.path.name)
    if file_format in (None, "text"):
        raise SourceError("a text log needs a `pattern`, which cannot be guessed. docs/recipes.md has examples")
    with Content(sample.path) as content:
        if file_format in ("json", "xml") and (records := _records_path(content, sample, file_format)):
            sample.settings["records"] = records
        if file_format == "csv":
            lines = (line for block in blocks(content, _request(sample, [])) for line in block.lines())
            names = _likely_header(
                [cells for cells, _ in delimited.candidates(list(islice(lines, SEARCHED_LINES)), delimited.DELIMITERS)]
            )
        elif file_format == "xlsx":
            names = _likely_header(
                [row for sheet in xlsx.sheets(content, None) for row in islice(xlsx.rows(sheet), SEARCHED_LINES)]
            )
        else:
            first = next(read_file(content, _request(sample, [])), None)
            names = list(first.found) if first else []
        counts = Counter(map(folded, names))
        wanted = [name.strip() for name in names if folded(name) and counts[folded(name)] == 1][:_MOST_COLUMNS]
        batches = list(_first_batches(read_file(content, _request(sample, wanted)))) if wanted else []
    if not batches:
        raise SourceError("it holds no records to go by")
    for name in wanted:
        sample.columns[name] = pa.concat_arrays([batch.columns[name].fill_null("") for batch in batches])
        sample.typed[name] = pa.concat_arrays(
            [batch.typed.get(name, pa.repeat(False, len(batch.lines))) for batch in batches]
        )
    return sample


def _request(sample: Sample, columns: list[str]) -> Request:
    return Request(Source.model_construct(key=(), time=(), **sample.settings), columns, _RECORDS)


def _first_batches(batches: Iterator[Batch]) -> Iterator[Batch]:
    records = 0
    for batch in batches:
        if len(batch.lines):
            yield batch
        if (records := records + len(batch.lines)) >= _RECORDS:
            return


def _likely_header(rows: list[list[str]]) -> list[str]:
    """The first row with the most cells that look like names."""
    return max(
        rows, key=lambda cells: sum(cell.strip()[:1].isalpha() or cell[:1] in tuple("_@") for cell in cells), default=[]
    )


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
        raise SourceError("XML entity declarations are refused")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = (
        start,
        lambda _: last_child.pop(),
        refuse,
    )
    try:
        parser.Parse(data)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise SourceError(f"it is not XML: {error}") from None
    return "Ntry" if "Ntry" in repeats else next((name for name, _ in repeats.most_common() if name in parents), None)
