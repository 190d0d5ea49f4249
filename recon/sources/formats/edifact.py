"""UN/EDIFACT: one record for each message, from UNH to UNT."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain
from typing import IO

from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.sources.formats.batch import LONGEST_LINE, TOO_LONG, Request
from recon.sources.formats.business import Record, Unreadable, mended, text_of
from recon.sources.places.content import Content

_USUAL_MARKS = ":+.? '"  # as in UNA: component, element, decimal, release, repetition, end of segment
_LEVEL_B_MARKS = "\x1f\x1d.  \x1c"
_PADDING = re.compile(r"[\s\x00\x1a\ufeff]*")
_UNA = re.compile(
    r"[\r\n]*".join("UNA") + r"((?:[\r\n]*[^\r\n]){5}(?:[\r\n]*[^\r\nU]|[\r\n]))"
)  # a line end may be the terminator
_LOOKAHEAD = 32
_BLOCK = 2**16
_CHARACTER_SETS = {f"UNO{level}": f"iso8859-{part}" for level, part in zip("DEFGHIJK", "25734689", strict=True)}

COLUMNS = ("type", "document_code", "function", "message", "interchange", "sender", "recipient", "order_number")

# Qualifiers of MOA, best first: invoice amount, invoice total, message total, total, due, remitted, sum of the items.
_TOTALS = ("77", "39", "86", "128", "9", "12", "79")
_TIME_FORMATS = {"101": 6, "102": 8, "201": 10, "202": 12, "203": 12, "204": 14, "205": 12, "303": 12, "304": 14}
_SHORT_YEARS = ("101", "201", "202")
_AMOUNT = re.compile(r"-?[0-9]{0,18}[.,]?[0-9]{1,17}")  # either decimal mark, and none for thousands
_CANCELLATION = "1"
_LONGEST_TEXT = 4000
_BREAKS_OFF = Message("the message breaks off: it has no UNT")


def recognises(start: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*(?:UNA\W{6}\s*UN[BH]|UNB[+\x1d]|UNH\+)", start))


def records(content: Content, request: Request) -> Iterator[Record | Unreadable]:
    with text_of(content, request.source.encoding) as reader:
        remaining = _segments(reader)
        first = next(remaining, None)
        if not first or first.tag not in ("UNB", "UNH"):
            raise SourceError(
                Message("it is not EDIFACT: it does not begin with a UNB or UNH. Check `format` and `encoding`")
            )
        yield from _messages(chain([first], remaining))


# Segments that know their line. pydifact splits one into its elements.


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


def _segments(reader: IO[str]) -> Iterator[Segment]:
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
                raise SourceError(Message("the segment in line {line:d} {why}", line=line, why=TOO_LONG))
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
        raise SourceError(Message("line {line:d}: UNA does not name distinct separators", line=line))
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


# Messages.


@dataclass
class _Message:
    """Keeps only what becomes a column, so that a message may have any length."""

    header: Segment
    interchange: Segment | None
    count: int = 0
    text: str = ""
    remarks: str = ""
    section: str = "heading"
    damaged: bool = False
    first: dict[str, Segment] = field(default_factory=dict)  # by tag, or tag and qualifier

    def add(self, segment: Segment) -> None:
        self.count += 1
        if len(self.text) < _LONGEST_TEXT:
            self.text += segment.text + (segment.marks[5] if segment.ended else "")
        tag = segment.tag
        if not tag:
            self.damaged = True
        elif tag in ("LIN", "DOC") and self.section == "heading":
            self.section = "items"
        elif tag == "UNS":
            self.section = "summary" if segment.at(1) == "S" else "items"
        elif self.section == "summary" and tag in ("TAX", "ALC") and any(name in self.first for name in _TOTALS):
            self.section = "breakdown"  # its amounts are parts of the total
        elif self.section == "summary" and tag == "MOA" and segment.at(1) in _TOTALS:
            self.first.setdefault(segment.at(1), segment)
        elif tag in ("BGM", "CUX"):
            self.first.setdefault(tag, segment)
        elif tag in ("DTM", "RFF") and segment.at(1) in ("137", "ON") and (self.section == "heading" or tag == "RFF"):
            self.first.setdefault(f"{tag}+{segment.at(1)}", segment)
        elif self.section == "heading" and tag == "FTX" and len(self.remarks) < _LONGEST_TEXT:
            self.remarks = " ".join([self.remarks, *segment.element(4)]).strip()

    def unreadable(self, reason: Message) -> Unreadable:
        return Unreadable(self.header.line, reason, self.text)

    def record(self, trailer: Segment) -> Record | Unreadable:
        if fault := self._fault(trailer):
            return self.unreadable(fault)
        absent = Segment(0, "", self.header.marks)
        beginning, envelope = self.first.get("BGM", absent), self.interchange or absent
        total = next((self.first[name] for name in _TOTALS if name in self.first), absent)
        if total is not absent and not _AMOUNT.fullmatch(total.at(1, 2)):
            return self.unreadable(Message("the total in MOA is no amount"))
        try:
            dated = self.first.get("DTM+137")
            date = _document_time(dated) if dated else _interchange_time(envelope)
        except ValueError:
            return self.unreadable(Message("the date in DTM+137, or else in UNB, is missing or is no date"))
        return Record(
            line=self.header.line,
            reference=beginning.at(2),
            date=date,
            amount=None if total is absent else Decimal(total.at(1, 2).replace(",", ".")),
            currency=total.at(1, 3) or self.first.get("CUX", absent).at(1, 2),
            state="reversal" if beginning.at(3) == _CANCELLATION else "booked",
            text=self.remarks,
            own={
                "type": self.header.at(2),
                "document_code": beginning.at(1),
                "function": beginning.at(3),
                "message": self.header.at(1),
                "interchange": envelope.at(5),
                "sender": envelope.at(2),
                "recipient": envelope.at(3),
                "order_number": self.first.get("RFF+ON", absent).at(1, 2),
            },
            written=self.text,
        )

    def _fault(self, trailer: Segment) -> Message | None:
        if self.damaged:
            return Message("the message holds something that is no segment")
        if trailer.at(2) != self.header.at(1):
            return Message("the message's UNT belongs to another UNH")
        if not _counts(trailer, self.count):
            return Message("the message has another number of segments than its UNT says")
        return None


def _messages(remaining: Iterator[Segment]) -> Iterator[Record | Unreadable]:
    message, interchange, astray = None, None, False
    messages = groups = 0
    for segment in remaining:
        tag = segment.tag
        if message and tag in ("UNB", "UNG", "UNH", "UNE", "UNZ"):
            yield message.unreadable(_BREAKS_OFF)
            message = None
        if tag == "UNH":
            message, messages, astray = _Message(segment, interchange), messages + 1, False
        if message:
            message.add(segment)
            if tag == "UNT":
                yield message.record(segment)
                message = None
        elif tag == "UNB":
            interchange, messages, groups = segment, 0, 0
        elif tag == "UNZ":
            if not _counts(segment, groups or messages):
                problem = Message("the interchange has another number of messages than its UNZ says")
                yield Unreadable(segment.line, problem, segment.text)
            interchange = None
        elif tag in ("UNG", "UNE"):
            groups += tag == "UNG"
        else:
            if not astray:  # one entry for all that is left of a message
                yield Unreadable(segment.line, Message("this stands outside a message: it has no UNH"), segment.text)
            astray = tag != "UNT"
    if message:
        yield message.unreadable(_BREAKS_OFF)
    elif interchange and not messages:
        yield Unreadable(
            interchange.line, Message("the interchange breaks off: it has no message and no UNZ"), interchange.text
        )


def _counts(trailer: Segment, count: int) -> bool:
    return trailer.at(1).lstrip("0") == str(count).lstrip("0")


def _document_time(segment: Segment) -> str:
    value, code = segment.at(1, 2), segment.at(1, 3) or "102"
    found = re.fullmatch(r"([0-9]+)(?:([+-][0-9]{2})([0-9]{2})?|(Z|UTC|GMT))?", value)
    if not found or code not in _TIME_FORMATS or len(found[1]) < _TIME_FORMATS[code]:
        raise ValueError(value)
    # Senders add a time of day to a format that has none.
    digits = found[1][: _TIME_FORMATS[code]]
    offset = f"{found[2]}:{found[3] or '00'}" if found[2] else "Z" if found[4] else ""
    if len(found[1]) > len(digits) and code in _SHORT_YEARS:
        raise ValueError(value)
    return _iso(digits, short_year=code in _SHORT_YEARS, offset=offset)


def _interchange_time(envelope: Segment) -> str:
    day = envelope.at(4)
    return _iso(day + envelope.at(4, 2), short_year=len(day) == 6, offset="")


def _iso(digits: str, short_year: bool, offset: str) -> str:
    if short_year:
        digits = ("19" if digits[:2] >= "70" else "20") + digits
    if len(digits) not in (8, 12, 14):
        raise ValueError(digits)
    moment = datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    return moment.date().isoformat() if len(digits) == 8 else moment.isoformat() + offset
