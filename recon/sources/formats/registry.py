"""Which module reads which format."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from recon.config.source import BusinessFormat, Format
from recon.errors import SourceError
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
from recon.sources.formats.batch import Batch, Request
from recon.sources.formats.business import BusinessReader
from recon.sources.formats.json_records import with_json_column
from recon.sources.places.content import Content

_BUSINESS: dict[BusinessFormat, BusinessReader] = {
    "camt": BusinessReader(camt.records, camt.recognises, camt.COLUMNS),
    "pain": BusinessReader(pain.records, pain.recognises, pain.COLUMNS),
    "mt940": BusinessReader(mt940.records, mt940.recognises, mt940.COLUMNS),
    "datev": BusinessReader(datev.records, datev.recognises, None),
    "edifact": BusinessReader(edifact.records, edifact.recognises, edifact.COLUMNS),
}
_READERS: dict[Format, Callable[[Content, Request], Iterator[Batch]]] = {
    "csv": delimited.read,
    "jsonl": json_lines.read,
    "json": json_document.read,
    "text": text.read,
    "xlsx": xlsx.read,
    "parquet": parquet.read,
    "xml": xml.read,
    **{name: reader.read for name, reader in _BUSINESS.items()},
}
_ENDINGS: dict[str, Format] = {
    **dict.fromkeys(("csv", "tsv", "tab", "txt"), "csv"),
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    **dict.fromkeys(("xlsx", "xlsm"), "xlsx"),
    "json": "json",
    "parquet": "parquet",
    "xml": "xml",
    "log": "text",
}


def format_by_name(name: str) -> Format | None:
    """Looks past what rotation adds: `app.csv.2.gz`, `app.csv-20260601`."""
    endings = re.findall(r"\.([a-z]+)", Path(name).name.lower())
    return next((_ENDINGS[ending] for ending in reversed(endings) if ending in _ENDINGS), None)


def business_format_of(start: bytes) -> BusinessFormat | None:
    """By the first few KiB of a file, unpacked."""
    return next((name for name, reader in _BUSINESS.items() if reader.recognises(start)), None)


def read_file(content: Content, request: Request) -> Iterator[Batch]:
    source = request.source
    file_format = source.format or ("text" if source.pattern else format_by_name(content.path.name))
    if file_format is None:
        raise SourceError(f"its name tells no format. Set `format` to one of: {', '.join(_READERS)}")
    if misfit := source.misfit(file_format):
        raise SourceError(misfit)
    yield from with_json_column(partial(_READERS[file_format], content), request)
