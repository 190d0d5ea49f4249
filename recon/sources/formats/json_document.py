"""JSON. The first list on the way to the records is streamed, one item at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from recon.model.message import Message
from recon.model.reasons import SourceError, broken
from recon.sources.formats.batch import LONGEST_LINE, TOO_DEEP, TOO_LONG, Batch, BatchBuilder, Request
from recon.sources.formats.json_lines import add_records
from recon.sources.formats.json_records import DECODER, Scope, check_nesting, fold, remainder, why_not_json
from recon.sources.formats.lines import HAS_NUL, decoded, wrong_encoding
from recon.sources.places.content import Content

_SPACE = re.compile(r"\s*")
_STEP = 2**20


@dataclass
class _Item:
    value: Any
    rest: str  # of the records path, below the item
    path: str
    ancestors: list[Scope]
    line: int
    text: str


def read(content: Content, request: Request) -> Iterator[Batch]:
    path = fold(request.source.records or "")
    # An ancestor's field may stand after the list, so a first pass collects those.
    outer: list[dict[str, Any]] = []
    builder = BatchBuilder(request)
    try:
        for _ in _items(content, request, path, outer) if path else ():
            pass
    except SourceError:
        pass  # the second pass meets it again, after the records before it
    try:
        for item in _items(content, request, path, outer):
            add_records(builder, request, item.value, item.rest, item.path, item.ancestors, item.line, item.text)
            if builder.full:
                yield builder.build()
                builder = BatchBuilder(request)
    except SourceError:
        yield builder.build()
        raise
    yield builder.build()


def _items(content: Content, request: Request, path: str, outer: list[dict[str, Any]]) -> Iterator[_Item]:
    with content.stream() as stream:
        scanner = _Scanner(decoded(stream, request.source.encoding), request.source.encoding, outer)
        if not scanner.peek():
            raise SourceError(Message("it is empty; an empty JSON log is `[]`"))
        while scanner.peek():
            yield from scanner.walk(path, "", [])


class _Scanner:
    def __init__(self, reader: TextIO, encoding: str | None, outer: list[dict[str, Any]]) -> None:
        self._reader, self._encoding = reader, encoding
        self._outer, self._objects = outer, 0
        self._buffer, self._at, self._line = "", 0, 1

    def walk(self, rest: str, path: str, ancestors: list[Scope]) -> Iterator[_Item]:
        if self.peek() == "[":
            for _ in self._members("]"):
                line, (value, text) = self._line, self._value()
                yield _Item(value, rest, path, ancestors, line, text)
        elif self.peek() == "{" and rest:
            yield from self._walk_object(rest, path, ancestors)
        else:
            line, (value, text) = self._line, self._value()
            if value is not None:
                yield _Item(value, rest, path, ancestors, line, text)

    def _walk_object(self, rest: str, path: str, ancestors: list[Scope]) -> Iterator[_Item]:
        if self._objects == len(self._outer):
            self._outer.append({})
        fields, found = self._outer[self._objects], False
        self._objects += 1
        for _ in self._members("}"):
            name, _text = self._value()
            if not isinstance(name, str):
                raise SourceError(Message("line {line:d} is not JSON: a name is expected", line=self._line))
            self._take(":")
            if (below := remainder(rest, name)) is None:
                fields[name] = self._value()[0]
            else:
                found = True
                yield from self.walk(below, f"{path}{fold(name)}.", [*ancestors, (path, fields)])
        if not found:
            among = ", ".join(fields)
            has_others = Message("`records` leads to nothing: no `{name}` among {names}", name=rest, names=among)
            raise SourceError(
                has_others if among else Message("`records` leads to nothing: no `{name}` among no names", name=rest)
            )

    def _members(self, closing: str) -> Iterator[None]:
        self._advance(self._at + 1)
        first = True
        while self.peek() != closing:
            if not first:
                self._take(",")
            first = False
            self.peek()
            yield
        self._advance(self._at + 1)

    def peek(self) -> str:
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._advance(space.end())
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise SourceError(
                Message("line {line:d} breaks off or is not JSON: `{mark}` is expected", line=self._line, mark=mark)
            )
        self._advance(self._at + 1)

    def _value(self) -> tuple[Any, str]:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
                text = self._buffer[self._at : end]
                # A number at the buffer's end may go on.
                if end + 3 < len(self._buffer) or not self._fill():
                    check_nesting(value, text)
                    text.encode()
                    self._advance(self._at + len(text))
                    return value, text
            except json.JSONDecodeError as error:
                line = self._line + self._buffer.count("\n", self._at, error.pos)
                cut_short = error.pos + 12 > len(self._buffer) or error.msg.startswith("Unterminated")
                if not (cut_short and self._fill()):
                    what = Message("line {line:d} breaks off or is not JSON", line=line)
                    raise SourceError(broken(what, why_not_json(error))) from None
            except RecursionError:
                raise SourceError(Message("line {line:d}: {why}", line=self._line, why=TOO_DEEP)) from None
            except UnicodeError:
                raise wrong_encoding(self._line, self._encoding) from None

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _fill(self) -> bool:
        kept = self._buffer[self._at :]
        if len(kept) > LONGEST_LINE:
            raise SourceError(
                Message(
                    "the value at line {line:d} {why}. `records` names the list inside it",
                    line=self._line,
                    why=TOO_LONG,
                )
            )
        try:
            more = self._reader.read(min(max(_STEP, len(kept)), LONGEST_LINE + 4 - len(kept)))
        except UnicodeError:
            raise wrong_encoding(self._line, self._encoding) from None
        if "\0" in more:  # a hole inside a string could stand for many records
            line = self._line + (kept + more.partition("\0")[0]).count("\n")
            raise SourceError(Message("line {line:d}: {why}", line=line, why=HAS_NUL))
        self._buffer, self._at = kept + more, 0
        return bool(more)
