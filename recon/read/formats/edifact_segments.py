"""Cuts EDIFACT into segments that know their line. pydifact splits a segment into its elements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import IO

from recon.errors import SourceError
from recon.read.formats.batch import LONGEST_LINE, TOO_LONG
from recon.read.formats.mixed_text import mended

_USUAL_MARKS = ":+.? '"  # as in UNA: component, element, decimal, release, repetition, end of segment
_LEVEL_B_MARKS = "\x1f\x1d.  \x1c"
_PADDING = re.compile(r"[\s\x00\x1a\ufeff]*")
_UNA = re.compile(
    r"[\r\n]*".join("UNA") + r"((?:[\r\n]*[^\r\n]){5}(?:[\r\n]*[^\r\nU]|[\r\n]))"
)  # a line end may be the terminator
_LOOKAHEAD = 32
_BLOCK = 2**16
_CHARACTER_SETS = {f"UNO{level}": f"iso8859-{part}" for level, part in zip("DEFGHIJK", "25734689", strict=True)}


@dataclass(frozen=True)
class Segment:
    line: int
    text: str  # without its terminator and line breaks
    marks: str
    ended: bool = True

    @property
    def tag(self) -> str:
        """Empty for anything that is no whole segment."""
        well_formed = re.match("[A-Z0-9]{3}", self.text) and self.text[3:4] in ("", *self.marks[:2])
        return self.text[:3] if self.ended and well_formed else ""

    def element(self, number: int) -> list[str]:
        return self._elements[number] if number < len(self._elements) else []

    def at(self, element: int, component: int = 1) -> str:
        """Both count from 1, as the standard does."""
        return "".join(self.element(element)[component - 1 : component]).strip()

    @cached_property
    def _elements(self) -> list[list[str]]:
        from pydifact.control.characters import Characters
        from pydifact.parser import Parser
        from pydifact.tokenizer import Tokenizer

        characters = Characters.from_str(f"UNA{self.marks}")
        characters.escape_character = self.marks[3].strip()  # a space says that there is none
        characters.line_terminators = []
        tokens = Tokenizer().get_tokens(self.text + self.marks[5], characters)
        elements = next(Parser().convert_tokens_to_raw_segments(tokens), [])
        return [each if isinstance(each, list) else [each or ""] for each in elements]


def segments(reader: IO[str]) -> Iterator[Segment]:
    text, at, line, more = "", 0, 1, True
    marks, advised, character_set = _USUAL_MARKS, False, "cp1252"
    while True:
        padding = _PADDING.match(text, at)
        start = padding.end() if padding else at
        advice = _UNA.match(text, start)
        if text.startswith("UNB", start) and not advised:  # a UNA holds for one interchange
            marks = {"+": _USUAL_MARKS, "\x1d": _LEVEL_B_MARKS}.get(text[start + 3 : start + 4], marks)
        found = advice or _segment_pattern(marks).match(text, start)
        if more and (not found or len(text) - found.end() < _LOOKAHEAD):
            if len(text) - at > LONGEST_LINE:
                raise SourceError(f"the segment in line {line} {TOO_LONG}")
            block = reader.read(max(_BLOCK, len(text) - at))
            text, at, more = text[at:] + block, 0, bool(block)
            continue
        if start == len(text):
            return
        end = found.end() if found else len(text)
        first_line, line = line + _line_ends(text, at, start), line + _line_ends(text, at, end)
        at, advised = end, bool(advice)
        if advice:
            marks = _advised_marks(advice[1], first_line)
            continue
        body = _unwrapped(text[start : end - 1 if found else end])
        if body.startswith("UNB"):
            character_set = _CHARACTER_SETS.get(body[4:8], "cp1252")
        yield Segment(first_line, mended(body, character_set), marks, ended=bool(found))


def _advised_marks(advice: str, line: int) -> str:
    marks = _unwrapped(advice[:-1]) + advice[-1]
    separators = marks[0] + marks[1] + marks[3] + marks[5]
    if len(set(separators)) < len(separators) or not marks.isascii() or any(map(str.isalnum, separators)):
        raise SourceError(f"line {line}: UNA does not name distinct separators")
    return marks


@lru_cache(maxsize=8)
def _segment_pattern(marks: str) -> re.Pattern[str]:
    release, end = re.escape(marks[3].strip()), re.escape(marks[5])
    released = rf"|{release}[\r\n]*+." if release else ""
    return re.compile(rf"(?:[^{release}{end}]++{released})*+{end}", re.DOTALL)


def _unwrapped(text: str) -> str:
    """Line breaks mean nothing: some senders wrap at 80 characters, in the middle of a value."""
    return text.replace("\r", "").replace("\n", "")


def _line_ends(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end + 1)
