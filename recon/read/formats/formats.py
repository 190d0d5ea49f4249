"""Which files a source has, and which module reads each."""

import glob
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from recon.config.source import Format, Source
from recon.errors import SourceError
from recon.read.formats.batch import Batch, Request
from recon.read.formats.content import Content

_MODULES = {"csv": "delimited", "jsonl": "json_lines", "json": "json_document"}
_ENDINGS: dict[str, Format] = {
    **dict.fromkeys(("csv", "tsv", "tab", "txt"), "csv"),
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    **dict.fromkeys(("xlsx", "xlsm"), "xlsx"),
    "json": "json",
    "parquet": "parquet",
    "xml": "xml",
    "log": "text",
}


def matching_files(source: Source, folder: Path) -> list[str]:
    """Names as the globs spell them, in order."""
    names = {
        name
        for pattern in source.path or ()
        for name in glob.glob(str(Path(pattern).expanduser()), root_dir=folder, recursive=True)  # noqa: PTH207
        if _may_be_log(folder / name)
    }
    return sorted(names)


def _may_be_log(path: Path) -> bool:
    # A dangling link stays, so that it fails the source. `~$` begins Excel's lock files.
    return (path.is_file() or not path.exists()) and not path.name.startswith("~$")


def format_by_name(name: str) -> Format | None:
    """Looks past what rotation adds: `app.csv.2.gz`, `app.csv-20260601`."""
    endings = re.findall(r"\.([a-z]+)", Path(name).name.lower())
    return next((_ENDINGS[ending] for ending in reversed(endings) if ending in _ENDINGS), None)


def read_file(content: Content, request: Request) -> Iterator[Batch]:
    source = request.source
    file_format = source.format or ("text" if source.pattern else format_by_name(content.path.name))
    if file_format is None:
        raise SourceError("its name tells no format. Set `format`: csv, jsonl, json, text, xlsx, parquet or xml")
    if misfit := source.misfit(file_format):
        raise SourceError(misfit)
    yield from import_module(f"recon.read.formats.{_MODULES.get(file_format, file_format)}").read(content, request)
