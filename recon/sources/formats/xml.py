"""XML, streamed: only the element that begins the `records` path is held whole."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from xml.parsers import expat

from recon.model.message import Message
from recon.model.reasons import SourceError, broken_xml
from recon.sources.formats.batch import DEEPEST_NESTING, LONGEST_LINE, TOO_DEEP, TOO_LONG, Batch, BatchBuilder, Request
from recon.sources.formats.json_records import fold, is_pick, joined, picked
from recon.sources.formats.lines import decoded, wrong_encoding
from recon.sources.places.content import Content
from recon.sources.places.local import matching_files
from recon.support.text import shortened

ElementPath = tuple[str, ...]  # folded names, from the root

_STEP = 2**14  # small, since each record in it may copy a long field of an ancestor
_FILES_COMPARED = 20
_PATHS_KEPT = 1000


def read(content: Content, request: Request) -> Iterator[Batch]:
    if not request.source.records:
        raise SourceError(
            Message(
                'XML needs `records`, the path to the repeated element, such as "Order". For a bank statement or a'
                ' payment order, set `format` to "camt" or "pain" instead'
            )
        )
    document = _Document(request)
    yield from _batches(content, document, request.source.encoding)
    if not document.outline.has_records:
        _check_quiet(document.outline, islice(_others(request), _FILES_COMPARED))


def _batches(content: Content, document: "_Document", encoding: str | None) -> Iterator[Batch]:
    with content.stream() as stream:
        reader = decoded(stream, encoding) if encoding else stream
        try:
            while data := reader.read(_STEP):
                document.feed(data)
                if document.builder.full:
                    yield document.take()
            document.parser.Parse(b"", True)
        except (expat.ExpatError, SourceError, ValueError, LookupError) as error:
            yield document.take()
            line = document.parser.CurrentLineNumber
            if isinstance(error, SourceError):
                raise
            if isinstance(error, expat.ExpatError):
                raise SourceError(broken_xml(error)) from None
            raise wrong_encoding(line, encoding) from None
    yield document.take()


@dataclass(slots=True)
class Element:
    name: str
    line: int
    text: str = ""
    children: list["Element"] = field(default_factory=list)  # attributes too, as `@name`

    def named(self, name: str) -> Iterator["Element"]:
        return (child for child in self.children if fold(child.name) == name)

    def find(self, path: Sequence[str]) -> str | None:
        if not path:
            return self.text.strip()
        if path[1:] and is_pick(path[1]):
            children = picked(list(self.named(path[0])), path[1])
            texts = [text for child in children if (text := child.find(path[2:])) is not None]
            return joined(texts) if texts else None
        return next((text for child in self.named(path[0]) if (text := child.find(path[1:])) is not None), None)

    def fields(self, path: str = "") -> Iterator[tuple[str, str]]:
        for child in self.children:
            if child.text.strip() or not child.children:
                yield path + child.name, child.text.strip()
            yield from child.fields(f"{path}{child.name}.")


@dataclass(frozen=True)
class _Outline:
    root: str
    has_records: bool
    is_fault: bool  # a SOAP fault
    key_paths: frozenset[ElementPath]  # where a filled field has the name of the key's
    looks_like_records: bool  # some element has both the key's field and the time's


class _Document:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._path = fold(request.source.records or "").split(".")
        self._columns = [fold(column).split(".") for column in request.columns]
        self._steps = {step for column in self._columns for step in column}
        self._repeated = {step for column in self._columns for step, after in pairwise(column) if is_pick(after)}
        self._open: list[Element] = []
        self._top: int | None = None  # where in `_open` the records path begins
        self._pieces: list[str] = []
        self._quiet = 0  # input since the last tag
        self._root, self._has_records, self._is_fault = "", False, False
        self._key_fields = [_element_path(name) for name in request.source.key]
        self._time_fields = [_element_path(name) for name in request.source.time]
        self._telling = {steps[-1] for steps in (*self._key_fields, *self._time_fields)}
        self._paths: set[ElementPath] = set()  # of such fields outside the records
        self.builder = BatchBuilder(request)
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._pieces.append
        self.parser.EntityDeclHandler = self._refuse_entity

    @property
    def outline(self) -> _Outline:
        key_names = {steps[-1] for steps in self._key_fields}
        return _Outline(
            root=self._root,
            has_records=self._has_records,
            is_fault=self._is_fault,
            key_paths=frozenset(path for path in self._paths if path[-1] in key_names),
            looks_like_records=bool(self._holders(self._key_fields) & self._holders(self._time_fields)),
        )

    def _holders(self, fields: Sequence[ElementPath]) -> set[ElementPath]:
        return {path[: -len(steps)] for path in self._paths for steps in fields if path[-len(steps) :] == steps}

    def _note_outside_records(self, element: Element) -> None:
        path = tuple(fold(each.name) for each in (*self._open, element))
        self._is_fault |= path == ("envelope", "body", "fault")
        attributes = [((*path, fold(child.name)), child.text) for child in element.children if child.name[0] == "@"]
        for place, text in [(path, element.text), *attributes]:
            if place[-1] in self._telling and text.strip() and len(self._paths) < _PATHS_KEPT:
                self._paths.add(place)

    def feed(self, data: str | bytes) -> None:
        self._quiet += len(data)
        self.parser.Parse(data)
        if self._quiet > LONGEST_LINE:
            raise SourceError(
                Message("the field at line {line:d} {why}", line=self.parser.CurrentLineNumber, why=TOO_LONG)
            )

    def take(self) -> Batch:
        batch, self.builder = self.builder.build(), BatchBuilder(self._request)
        return batch

    def _refuse_entity(self, *_: object) -> None:
        raise SourceError(
            Message(
                "line {line:d}: XML entity declarations are refused. Remove the DOCTYPE",
                line=self.parser.CurrentLineNumber,
            )
        )

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        line, self._quiet = self.parser.CurrentLineNumber, 0
        if len(self._open) >= DEEPEST_NESTING:
            raise SourceError(Message("line {line:d}: {why}", line=line, why=TOO_DEEP))
        element = Element(name.rpartition(" ")[2], line)
        element.children = [Element("@" + key.rpartition(" ")[2], line, text) for key, text in attributes.items()]
        if self._top is None and fold(element.name) == self._path[0]:
            self._top = len(self._open)
        self._root = self._root or element.name
        self._open.append(element)
        self._pieces.clear()

    def _end(self, _name: str) -> None:
        element, self._quiet = self._open.pop(), 0
        element.text = "".join(self._pieces)
        self._pieces.clear()
        if self._top is None:
            self._note_outside_records(element)
        if self._top == len(self._open):
            self._top, self._has_records = None, True
            for lineage in _records([element], self._path[1:]):
                self._add([*self._open, *lineage])
        elif self._top is not None or (self._open and self._is_needed(fold(element.name))):
            self._open[-1].children.append(element)

    def _is_needed(self, name: str) -> bool:
        """Outside the records only what a column can reach is kept."""
        return name in self._repeated or (name in self._steps and not any(self._open[-1].named(name)))

    def _add(self, lineage: list[Element]) -> None:
        record = lineage[-1]
        if not self.builder.found:
            self.builder.found = list(dict(record.fields()))
        cells = [_cell(lineage, column) for column in self._columns]
        text = " ".join(f"{name}={cell}" for name, cell in zip(self._request.columns, cells, strict=True) if cell)
        self.builder.add_one_of_many(cells, record.line, text)


def _element_path(column: str) -> ElementPath:
    return tuple(step for step in fold(column).split(".") if not is_pick(step)) or (column,)


def _records(lineage: list[Element], rest: Sequence[str]) -> list[list[Element]]:
    """An element without such descendants is itself one record, so that no entry vanishes."""
    if not rest or lineage[-1].find(rest) is None:
        return [lineage]
    return [found for child in lineage[-1].named(rest[0]) for found in _records([*lineage, child], rest[1:])]


def _cell(lineage: list[Element], column: list[str]) -> str | None:
    if (text := lineage[-1].find(column)) is not None:
        return text
    for depth in reversed(range(len(lineage))):
        if fold(lineage[depth].name) == column[0]:
            # Follow the record's own ancestors as far as the path does, not their first siblings.
            step = 1
            while depth + step < len(lineage) and column[step : step + 1] == [fold(lineage[depth + step].name)]:
                step += 1
            if step > 1 and column[step:] and is_pick(column[step]):
                step -= 1  # a pick is among all siblings
            return lineage[depth + step - 1].find(column[step:])
    return None


# A file without records: a quiet day, or else an error page or an export whose layout has changed.


def _check_quiet(own: _Outline, others: Iterable[_Outline]) -> None:
    """`own` has no records. `others` are those of the source's files that have, and are only read as far as needed."""
    if own.is_fault:
        raise _refusal(Message("is a SOAP fault"))
    if own.root.casefold() == "html":
        raise _refusal(Message("is a web page"))
    roots, strange = set[str](), own.key_paths
    for other in others:
        roots.add(other.root)
        strange -= other.key_paths
        if own.root in roots and not strange:
            return
    if roots and own.root not in roots:
        raise _refusal(
            Message(
                "begins with <{name}>, not <{other_name}> as the others do",
                name=shortened(own.root, 60),
                other_name=shortened(min(roots), 60),
            )
        )
    if strange and (roots or own.looks_like_records):
        raise _refusal(
            Message(
                "has the key's field at {name}, which `records` misses", name=shortened(".".join(min(strange)), 200)
            )
        )


def _others(request: Request) -> Iterator[_Outline]:
    """Of the source's files that have records."""
    if not request.folder:
        return
    for name in reversed(matching_files(request.source, request.folder)):
        try:
            with Content(request.folder / name) as content:
                document = _Document(request)
                deque(_batches(content, document, request.source.encoding), maxlen=0)
        except (OSError, SourceError):
            continue  # it fails the source by itself
        if document.outline.has_records:
            yield document.outline


def _refusal(finding: Message) -> SourceError:
    return SourceError(
        Message(
            "it has no records, and {why}. Fetch it again or mend `records`; if it is no log, `recon withdraw` it",
            why=finding,
        )
    )
