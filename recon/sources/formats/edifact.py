"""UN/EDIFACT: one record for each message, from UNH to UNT."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain
from typing import IO

from recon.config.source import State
from recon.model.control import Check, Proof, compared, lacks_end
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

COLUMNS = (
    *("type", "document_code", "function", "order_number"),
    *("message", "interchange", "sender", "recipient", "transmission"),
)

# Qualifiers of MOA, best first: invoice amount, total with VAT, invoice total, message total, total, due, remitted, sum
# of the items.
_TOTALS = ("77", "388", "39", "86", "128", "9", "12", "79")
_TIME_FORMATS = {"101": 6, "102": 8, "201": 10, "202": 12, "203": 12, "204": 14, "205": 12, "303": 12, "304": 14}
_SHORT_YEARS = ("101", "201", "202")
_AMOUNT = re.compile(r"-?[0-9]{0,18}[.,]?[0-9]{1,17}")  # either decimal mark, and none for thousands
# Code list 1225: cancellation; cancel, to be reissued; test.
_FUNCTIONS: dict[str, State] = {"1": "reversal", "17": "reversal", "53": "ignored"}
_TEST_INDICATORS = ("1", "2", "3", "4", "5")  # code list 0035. Some senders write 0 for no test
_LONGEST_TEXT = 4000
_BREAKS_OFF = Message("the message breaks off: it has no UNT")


def recognises(start: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*(?:UNA\W{6}\s*UN[BH]|UNB[+\x1d]|UNH\+)", start))


def records(content: Content, request: Request) -> Iterator[Record | Unreadable | Check]:
    with text_of(content, request.source.encoding) as reader:
        remaining = _segments(reader)
        first = next(remaining, None)
        if not first or first.tag not in ("UNB", "UNH"):
            raise SourceError(
                Message("it is not EDIFACT: it does not begin with a UNB or UNH. Check `format` and `encoding`")
            )
        needs_unz = request.source.trailer is not False
        for each in _entries(chain([first], remaining), needs_unz):
            # Where UNZ may lack, figures that agree do not prove a file whole.
            if needs_unz or not isinstance(each, Check) or each.fault:
                yield each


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
    turn: int  # among the interchange's messages of its number, since each group may count from 1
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
        elif self.section == "heading" and tag == "DTM" and segment.at(1) == "137" and segment.at(1, 2):
            self.first.setdefault("DTM+137", segment)
        elif tag == "RFF" and segment.at(1) == "ON":
            self.first.setdefault("RFF+ON", segment)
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
            state="ignored" if envelope.at(11) in _TEST_INDICATORS else _FUNCTIONS.get(beginning.at(3), "booked"),
            text=self.remarks,
            own={
                "type": self.header.at(2),
                "document_code": beginning.at(1),
                "function": beginning.at(3),
                "message": self.header.at(1),
                "interchange": envelope.at(5),
                "sender": envelope.at(2),
                "recipient": envelope.at(3),
                "transmission": self._transmission(envelope),
                "order_number": self.first.get("RFF+ON", absent).at(1, 2),
            },
            written=self.text,
        )

    def _transmission(self, envelope: Segment) -> str:
        """Empty without an interchange's reference: a message's number alone tells nothing."""
        number = self.header.at(1) + (f"#{self.turn}" if self.turn > 1 else "")
        return "/".join([envelope.at(2), envelope.at(5), number]) if envelope.at(5) else ""

    def _fault(self, trailer: Segment) -> Message | None:
        if self.damaged:
            return Message("the message holds something that is no segment")
        checks = _checks(trailer, self.header.at(1), Message("the number of segments in UNT"), self.count)
        return next((check.fault for check in checks if check.fault), None)


# Envelopes: an interchange holds messages, or groups of them.


@dataclass
class _Envelope:
    header: Segment  # UNB or UNG
    part: str  # its name in a gap
    messages: Counter[str] = field(default_factory=Counter)  # by their numbers
    groups: int = 0

    def closed_by(self, trailer: Segment) -> Iterator[Check]:
        if self.groups:
            what, count = Message("the number of groups in UNZ"), self.groups
        else:
            what, count = Message("the number of messages in {tag}", tag=trailer.tag), self.messages.total()
        return _checks(trailer, self.header.at(5), what, count, self.part)

    def lacks(self, tag: str) -> Check:
        if tag == "UNZ" and self.messages:
            end = Message("UNZ (if this partner never writes one, set `trailer = false`)")
        else:
            end = Message.verbatim(tag)
        return lacks_end(Proof.CONTROL_FIGURES, end, self.part)


@dataclass
class _Envelopes:
    """Those that are open."""

    needs_unz: bool
    interchange: _Envelope | None = None
    group: _Envelope | None = None

    def begin_message(self, header: Segment) -> _Message:
        number = header.at(1)
        for envelope in filter(None, (self.interchange, self.group)):
            envelope.messages[number] += 1
        if not self.interchange:
            return _Message(header, None, turn=1)
        return _Message(header, self.interchange.header, turn=self.interchange.messages[number])

    def take(self, segment: Segment) -> Iterator[Check]:
        if segment.tag == "UNB":
            yield from self.break_off()
            self.interchange = _Envelope(segment, f"UNB {segment.at(5)}")
        elif segment.tag == "UNG":
            yield from self._break_off_group()
            self.group = _Envelope(segment, f"UNG {segment.at(5)}")
            if self.interchange:
                self.interchange.groups += 1
                self.group.part = f"{self.interchange.part}, {self.group.part}"
        elif segment.tag == "UNE":
            yield from self.group.closed_by(segment) if self.group else [_never_begun(segment, "UNG")]
            self.group = None
        else:
            yield from self._break_off_group()
            yield from self.interchange.closed_by(segment) if self.interchange else [_never_begun(segment, "UNB")]
            self.interchange = None

    def break_off(self) -> Iterator[Check]:
        yield from self._break_off_group()
        if self.interchange and (self.needs_unz or not self.interchange.messages):
            yield self.interchange.lacks("UNZ")

    def _break_off_group(self) -> Iterator[Check]:
        if self.group:
            yield self.group.lacks("UNE")
        self.group = None


def _entries(remaining: Iterator[Segment], needs_unz: bool) -> Iterator[Record | Unreadable | Check]:
    message, envelopes, astray = None, _Envelopes(needs_unz), False
    for segment in remaining:
        tag = segment.tag
        if message and tag in ("UNB", "UNG", "UNH", "UNE", "UNZ"):
            yield message.unreadable(_BREAKS_OFF)
            message = None
        if tag == "UNH":
            message, astray = envelopes.begin_message(segment), False
        if message:
            message.add(segment)
            if tag == "UNT":
                yield message.record(segment)
                message = None
        elif tag in ("UNB", "UNG", "UNE", "UNZ"):
            yield from envelopes.take(segment)
        else:
            if not astray:  # one entry for all that is left of a message
                yield Unreadable(segment.line, Message("this stands outside a message: it has no UNH"), segment.text)
            astray = tag != "UNT"
    if message:
        yield message.unreadable(_BREAKS_OFF)
    yield from envelopes.break_off()


def _checks(trailer: Segment, reference: str, what: Message, count: int, part: str = "") -> Iterator[Check]:
    """UNT, UNE and UNZ each have a count, and then the reference of what they end."""
    stated, named = trailer.at(1), trailer.at(2)
    if named != reference:
        fault = Message(
            "{tag} has the reference '{named}', but what it ends began as '{reference}'",
            tag=trailer.tag,
            named=named,
            reference=reference,
        )
        yield Check(Proof.CONTROL_FIGURES, part, fault, figures=named)
    if re.fullmatch("[0-9]{1,30}", stated):
        yield compared(Proof.CONTROL_FIGURES, what, int(stated), count, part)
    else:
        fault = Message(
            "{what} is stated as {stated}, but the records give {found}",
            what=what,
            stated=f"'{stated}'",
            found=str(count),
        )
        yield Check(Proof.CONTROL_FIGURES, part, fault, figures=f"{stated} {count}")


def _never_begun(trailer: Segment, header: str) -> Check:
    fault = Message("the {header} before it is missing", header=header)
    return Check(Proof.CONTROL_FIGURES, f"{trailer.tag} {trailer.at(2)}", fault)


# Times.


def _document_time(segment: Segment) -> str:
    value, code = segment.at(1, 2), segment.at(1, 3) or "102"
    found = re.fullmatch(r"([0-9]+)(?:([+-][0-9]{2})([0-9]{2})?|(Z|UTC|GMT))?", value)
    if not found or code not in _TIME_FORMATS:
        raise ValueError(value)
    # Senders add a time of day to a format that has none.
    digits, short_year = found[1][: _TIME_FORMATS[code]], code in _SHORT_YEARS
    if len(found[1]) > len(digits) and short_year:
        raise ValueError(value)
    # They also leave out the time, its end, or the century.
    if len(digits) < _TIME_FORMATS[code]:
        short_year = len(digits) == 6 or not digits.startswith(("19", "20"))
    offset = f"{found[2]}:{found[3] or '00'}" if found[2] else "Z" if found[4] else ""
    return _iso(digits, short_year, offset)


def _interchange_time(envelope: Segment) -> str:
    day = envelope.at(4)
    return _iso(day + envelope.at(4, 2), short_year=len(day) == 6, offset="")


def _iso(digits: str, short_year: bool, offset: str) -> str:
    if short_year:
        digits = ("19" if digits[:2] >= "70" else "20") + digits
    if len(digits) not in (8, 10, 12, 14):
        raise ValueError(digits)
    moment = datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    return moment.date().isoformat() if len(digits) == 8 else moment.isoformat() + offset
