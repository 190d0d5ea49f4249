"""The ways in which a file may be cut into rows and columns, found without knowing anything about it."""

import codecs
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from statistics import median
from typing import Any
from xml.etree import ElementTree

from recon.commands.init.sample import Place, Sample, Setting, mostly, read_sample, source_of
from recon.commands.init.text_logs import WHOLE_LINES
from recon.config.source import BUSINESS_FORMATS
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats import delimited, xlsx
from recon.sources.formats.batch import SEARCHED_LINES, Request, folded
from recon.sources.formats.business import COMMON_COLUMNS
from recon.sources.formats.json_records import field_names
from recon.sources.formats.lines import blocks, decoded, wrong_encoding
from recon.sources.formats.registry import business_format_of, format_by_name, own_columns, read_file
from recon.sources.places.content import Content

Row = Sequence[str]

_TIME = re.compile(
    r"\W?(\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{8}|\d{1,2}\W+[a-z]{3,9}\W+\d{2,4}|([a-z]{3,9}\W+){1,2}\d{1,2},? \d\d)",
    re.IGNORECASE,
)
# A time and a level, with no delimiter between them. The comma in `10:00:00,123` would pass for one.
_LOG_LINE = re.compile(rb"[^,;\t|\n]{0,30}\d:\d\d(?:,\d{3})?[^,;\t|\n]{0,40}[ \[](?:DEBUG|INFO|WARN|ERROR)")
_START = 2**20
_MOST_COLUMNS = 150
_MOST_LAYOUTS = 4


def file_samples(path: Path, encoding: str | None) -> list[Sample]:
    """`encoding` is for a file that is not UTF-8, so that it may be given for only one of two samples."""
    try:
        return _samples(path, None)
    except SourceError as error:
        if not encoding or "`encoding`" not in str(error):
            raise
    return _samples(path, encoding)


def _samples(path: Path, encoding: str | None) -> list[Sample]:
    settings = [Setting("encoding", encoding)] if encoding else []
    with Content(path) as content:
        with content.stream() as stream:
            start = stream.read(_START)
        file_format = _format(path.name, (start.decode(encoding, "replace").encode() if encoding else start)[: 2**14])
        if not encoding and file_format in ("text", "json", "jsonl"):
            _require_utf8(start)
        if file_format not in ("text", format_by_name(path.name)):
            settings = [Setting("format", file_format), *settings]
        layouts = list(islice(_layouts(content, file_format, settings), _MOST_LAYOUTS))
    place = Place(str(path), path)
    return [read_sample(place, [*settings, *more], _usable(names)) for more, names in layouts if _usable(names)]


def _require_utf8(start: bytes) -> None:
    """Or else its lines would only be missing from the sample."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError as error:
        raise wrong_encoding(start.count(b"\n", 0, error.start) + 1, None) from None


def with_json_opened(sample: Sample) -> Sample:
    """Reaches into a column that holds JSON."""
    for name, cells in sample.columns.items():
        if mostly(r'\{\s*"', cells) and not sample.setting("pattern"):
            inner = [each for value in _parsed(cells) for each in field_names(value, f"{name}.")]
            names = [*(other for other in sample.columns if other != name), *dict.fromkeys(inner)]
            return read_sample(sample.place, [*sample.settings, Setting("json", name)], _usable(names))
    return sample


def _usable(names: Row) -> list[str]:
    counts = Counter(map(folded, names))
    return [name.strip() for name in names if folded(name) and counts[folded(name)] == 1][:_MOST_COLUMNS]


def _format(name: str, start: bytes) -> str:
    named, first = format_by_name(name), start.removeprefix(b"\xef\xbb\xbf").lstrip()
    if business := business_format_of(start):
        return business
    if re.match(rb'\{.*\}\s*\n\s*\{"', first) or (named in (None, "text") and first.startswith(b'{"')):
        return "jsonl"
    if named == "csv" and _LOG_LINE.match(first):
        return "text"
    if named in (None, "text") and re.match(rb"([A-Za-z_][\w ]*[,;\t|]){2,}[A-Za-z_][\w ]*\r?\n", first):
        return "csv"
    return named or ("xml" if first.startswith(b"<?xml") else "text")


def _layouts(content: Content, file_format: str, settings: list[Setting]) -> Iterator[tuple[list[Setting], Row]]:
    request = Request(source_of(settings), [], SEARCHED_LINES)
    if file_format in BUSINESS_FORMATS:
        yield [], [*COMMON_COLUMNS, *own_columns(file_format)]
    elif file_format == "text":
        yield [WHOLE_LINES], ["line", "time"]
    elif file_format == "parquet":
        yield from (([], batch.found) for batch in islice(read_file(content, request), 1))
    elif file_format == "xlsx":
        yield _header([row for sheet in xlsx.sheets(content, None) for row in islice(xlsx.rows(sheet), SEARCHED_LINES)])
    elif file_format == "csv":
        head = list(islice((line for block in blocks(content, request) for line in block.lines()), SEARCHED_LINES))
        splits = {mark: [cells for cells, _ in delimited.candidates(head, mark)] for mark in delimited.DELIMITERS}
        # A comma comes last, since amounts and names hold commas.
        mark = next((mark for mark in "\t;|" if _width(splits[mark]) > 1), ",")
        more, names = _header(splits[mark] if _width(splits[mark]) else [*chain(*splits.values())])
        yield [*more, Setting("delimiter", mark)] if more else [], names
    else:
        yield from _nested(content, file_format, request.source.encoding)


# Tables.


def is_record(cells: Iterable[str]) -> bool:
    """A time tells a record from headers, titles and footers."""
    return any(_TIME.match(cell.strip()) for cell in cells)


def _width(rows: Sequence[Row]) -> float:
    return median([len(row) for row in rows if is_record(row)] or [0])


def _header(rows: Sequence[Row]) -> tuple[list[Setting], Row]:
    """Of the rows that can head the records, the first with the most names. Without one, names are made up."""

    def names(row: Row) -> int:
        return sum(cell.strip()[:1].isalpha() or cell[:1] in tuple("_@") for cell in row)

    records = [at for at, row in enumerate(rows) if is_record(row)]
    if len(records) * 4 < len(rows) - 20 or not records:
        return [], max(rows, key=names, default=[])
    filled = median(sum(bool(cell.strip()) for cell in rows[at]) for at in records)
    if headers := [row for row in rows[: records[-1]] if not is_record(row) and names(row) > max(filled / 2, 1)]:
        return [], max(headers, key=names)
    made_up = [f"column_{number + 1}" for number in range(int(_width(rows)))]
    return [Setting("columns", made_up, remark="the file has no header")], made_up


# JSON and XML. Every list of objects may be the records.


def _nested(content: Content, file_format: str, encoding: str | None) -> Iterator[tuple[list[Setting], Row]]:
    with content.stream() as stream:
        start = stream.read(_START) if file_format == "xml" and not encoding else decoded(stream, encoding).read(_START)
    if isinstance(start, bytes) or file_format == "xml":
        tree: Any = _xml_tree(start)
    else:
        tree = list(_parsed(start.splitlines() if file_format == "jsonl" else [_closed(start)]))
        tree = tree[0] if tree and file_format == "json" else tree
    found: dict[str, dict[str, None]] = defaultdict(dict)
    _collect(tree if isinstance(tree, list) else [tree], "", [], found)
    if len(found) > 1 and not isinstance(tree, list):
        del found[""]
    for path, names in found.items():
        if file_format != "xml":
            yield [Setting("records", path)] if path else [], list(names)
        elif path:
            yield [Setting("records", path.partition(".")[2] or path)], list(names)


def _collect(records: list[Any], path: str, inherited: list[str], found: dict[str, dict[str, None]]) -> None:
    for record in (each for each in records if isinstance(each, dict)):
        members = dict(_members(record, ""))
        lists = {name: items for name, items in members.items() if isinstance(items, list)}
        lists = {name: items for name, items in lists.items() if all(isinstance(item, dict) for item in items)}
        own = [f"{name}.*" if isinstance(value, list) else name for name, value in members.items() if name not in lists]
        found[path] |= dict.fromkeys([*own, *inherited])
        prefix = f"{path}." if path else ""
        for name, items in lists.items():
            _collect(items, prefix + name, [*inherited, *(prefix + each for each in own)], found)


def _members(node: dict[str, Any], path: str) -> Iterator[tuple[str, Any]]:
    for name, child in node.items():
        if isinstance(child, dict):
            yield from _members(child, f"{path}{name}.")
        else:
            yield (path + name).removesuffix("."), child


def _parsed(texts: Iterable[str]) -> Iterator[Any]:
    for text in texts:
        with suppress(ValueError, RecursionError):  # the trial says what is unreadable
            yield json.loads(text)


def _closed(start: str) -> str:
    """The start of a JSON document, up to its last whole object."""
    closers, end, needed = "", 0, ""
    for found in re.finditer(r'"(?:\\.|[^"\\])*"?|[][{}]', start):
        if found[0] in ("[", "{"):
            closers = {"[": "]", "{": "}"}[found[0]] + closers
        elif found[0] in ("]", "}"):
            closers = closers[1:]
            end, needed = found.end(), closers
    return start[:end] + needed


def _xml_tree(start: str | bytes) -> dict[str, Any]:
    """As if it were JSON. An element is a list if it repeats anywhere; without any, the root's last child is."""
    if "<!ENTITY" in (start if isinstance(start, str) else start.decode("latin-1").replace("\0", "")):
        raise SourceError(Message.verbatim("XML entity declarations are refused. Remove the DOCTYPE"))
    parser: Any = ElementTree.XMLPullParser(["start"])
    try:
        parser.feed(start)
        elements = [element for _, element in parser.read_events()]
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise SourceError(Message.verbatim(f"it is not XML: {error}")) from None
    if not elements:
        return {}
    repeated = {tag for each in elements for tag, count in Counter(child.tag for child in each).items() if count > 1}
    repeated = repeated or {next((child.tag for child in reversed(elements[0]) if len(child)), elements[0].tag)}

    def tree(children: Iterable[ElementTree.Element]) -> dict[str, Any]:
        node: dict[str, Any] = {}
        for child in children:
            value: Any = {f"@{name.rpartition('}')[2]}": "" for name in child.attrib} | tree(child)
            if value and (child.text or "").strip():
                value[""] = ""
            name = child.tag.rpartition("}")[2]
            if child.tag in repeated:
                node.setdefault(name, []).append(value or "")
            else:
                node[name] = value or ""
        return node

    return tree(elements[:1])
