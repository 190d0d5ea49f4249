"""Which module reads which format.

A new format is a module, its line in one of the two lists here, and its name in `recon.config.source`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from recon.config.source import BusinessFormat, Format
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats import (
    camt,
    datev,
    delimited,
    edifact,
    json_document,
    json_lines,
    mt940,
    pain,
    parquet,
    text,
    xlsx,
    xml,
)
from recon.sources.formats.batch import Batch, Request, check_copied
from recon.sources.formats.business import BusinessReader
from recon.sources.formats.ends import with_last_row_marked, with_trailer
from recon.sources.formats.json_records import with_json_column
from recon.sources.places.content import Content


@dataclass(frozen=True)
class _GeneralFormat:
    read: Callable[[Content, Request], Iterator[Batch]]
    endings: tuple[str, ...]  # of the file names that tell it


_GENERAL: dict[Format, _GeneralFormat] = {
    "csv": _GeneralFormat(delimited.read, ("csv", "tsv", "tab", "txt")),
    "jsonl": _GeneralFormat(json_lines.read, ("jsonl", "ndjson")),
    "json": _GeneralFormat(json_document.read, ("json",)),
    "text": _GeneralFormat(text.read, ("log",)),
    "xlsx": _GeneralFormat(xlsx.read, ("xlsx", "xlsm", "xls", "ods")),
    "parquet": _GeneralFormat(parquet.read, ("parquet",)),
    "xml": _GeneralFormat(xml.read, ("xml",)),
}
_BUSINESS: dict[BusinessFormat, BusinessReader] = {
    "camt": BusinessReader(camt.records, camt.recognises, camt.COLUMNS),
    "pain": BusinessReader(pain.records, pain.recognises, pain.COLUMNS),
    "mt940": BusinessReader(mt940.records, mt940.recognises, mt940.COLUMNS),
    "datev": BusinessReader(datev.records, datev.recognises, None),
    "edifact": BusinessReader(edifact.records, edifact.recognises, edifact.COLUMNS),
}

_USUAL_GROWTH = 200  # well above what Parquet saves on a log
_READERS = {name: each.read for name, each in _GENERAL.items()} | {name: each.read for name, each in _BUSINESS.items()}
_OWN_COLUMNS: dict[Format, Sequence[str] | None] = {name: each.own_columns for name, each in _BUSINESS.items()}
_ENDINGS = {ending: name for name, each in _GENERAL.items() for ending in each.endings}


def format_by_name(name: str) -> Format | None:
    """Looks past what rotation adds: `app.csv.2.gz`, `app.csv-20260601`."""
    endings = re.findall(r"\.([a-z]+)", Path(name).name.lower())
    return next((_ENDINGS[ending] for ending in reversed(endings) if ending in _ENDINGS), None)


def business_format_of(start: bytes) -> BusinessFormat | None:
    """By the first few KiB of a file, unpacked."""
    return next((name for name, reader in _BUSINESS.items() if reader.recognises(start)), None)


def own_columns(file_format: Format) -> Sequence[str]:
    """Those that a business format has beside the common ones."""
    return _OWN_COLUMNS.get(file_format) or ()


def read_file(content: Content, request: Request) -> Iterator[Batch]:
    source = request.source
    file_format = source.format or ("text" if source.pattern else format_by_name(content.path.name))
    if file_format is None:
        raise SourceError(
            Message("its name tells no format. Set `format` to one of: {names}", names=", ".join(_READERS))
        )
    if misfit := source.misfit(file_format):
        raise SourceError(misfit)
    read = partial(with_json_column, partial(_READERS[file_format], content))
    yield from with_last_row_marked(_in_proportion(with_trailer(read, content, request), content))


def _in_proportion(batches: Iterator[Batch], content: Content) -> Iterator[Batch]:
    """Ends a file whose cells hold far more than it does itself, however its format repeats them."""
    size = 0
    for batch in batches:
        size += sum(cells.nbytes for cells in batch.columns.values())
        check_copied(size - _USUAL_GROWTH * max(content.unpacked, content.stat.st_size))
        yield batch
