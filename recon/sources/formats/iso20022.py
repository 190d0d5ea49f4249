"""What camt and pain share: a document as a stream of its repeated parts, and ISO 20022's amounts."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from xml.etree.ElementTree import Element
from xml.parsers import expat

from recon.model.control import Check, Proof, compared
from recon.model.message import Message
from recon.model.reasons import SourceError, broken_xml
from recon.sources.formats.batch import DEEPEST_NESTING, LONGEST_LINE, TOO_DEEP, TOO_LONG
from recon.sources.formats.business import Unreadable
from recon.sources.formats.lines import decoded, wrong_encoding
from recon.sources.places.content import Content
from recon.support.text import shortened

_IS_DEBIT = {"DBIT": True, "CRDT": False}
_FIGURE = re.compile(r"[+-]?(?:[0-9]{1,18}(?:\.[0-9]{0,17})?|\.[0-9]{1,17})")
_STEP = 2**16
_ELEMENT_WEIGHT = 32  # what an element counts towards the limit, besides its text
_AMOUNT = re.compile(r"\+?(?:[0-9]{1,18}(?:\.[0-9]{0,8})?|\.[0-9]{1,8})")


class Malformed(Exception):
    """Why one payment cannot be read."""


@dataclass(frozen=True)
class Kind:
    name: Message  # for messages
    messages: Collection[str]  # the elements below `Document` that it may have
    parts: Collection[str]  # the repeated elements. A message is a part too

    def recognises(self, start: bytes) -> bool:
        text = start.replace(b"\0", b"").decode("latin-1")  # also right for the tags of UTF-16
        is_xml = text.lstrip("\xef\xbb\xbf\xff\xfe \t\r\n").startswith("<")
        return is_xml and bool(re.search(rf"<(?:[\w.-]+:)?(?:{'|'.join(self.messages)})[\s>]", text))


@dataclass(frozen=True)
class Part:
    element: Element  # whole, but for the parts within it, which came before
    line: int
    above: dict[str, Element]  # its ancestors by name, with what they hold so far


@dataclass(frozen=True)
class Money:
    amount: Decimal
    currency: str


def text_at(element: Element, *paths: str) -> str:
    """The first text that any of the paths has."""
    return next((text for path in paths if (text := element.findtext(path))), "")


def money_at(element: Element, path: str) -> Money | None:
    found = element.find(path)
    if found is None:
        return None
    if not _AMOUNT.fullmatch(found.text or ""):
        raise Malformed(Message('{name} "{cell}" is no amount', name=str(path), cell=shortened(found.text or "", 40)))
    return Money(Decimal(found.text or ""), found.get("Ccy", "").strip().upper())


def is_debit(element: Element) -> bool | None:
    sign = text_at(element, "CdtDbtInd")
    if sign and sign not in _IS_DEBIT:
        raise Malformed(Message('CdtDbtInd "{cell}" is neither CRDT nor DBIT', cell=shortened(sign, 40)))
    return _IS_DEBIT.get(sign)


def date_at(element: Element, name: str) -> str:
    day = text_at(element, f"{name}/Dt", name)
    has_zone = day[10:11] in ("Z", "+", "-")  # XML allows one after a date
    return text_at(element, f"{name}/DtTm") or (day[:10] if has_zone else day)


def checked(part: Part, path: str, name: str, *found: Decimal | int) -> Iterator[Check | Unreadable]:
    """The count or sum at `path`, if the part states one. It may be any of `found`, of which the first is usual."""
    text = text_at(part.element, path)
    if _FIGURE.fullmatch(text):
        stated = Decimal(text).copy_abs()
        figure = int(stated) if isinstance(found[0], int) and stated == int(stated) else stated
        yield compared(
            Proof.CONTROL_FIGURES, Message.verbatim(path), figure, figure if figure in found else found[0], name
        )
    elif text:
        reason = Message('{name} "{cell}" is no number', name=str(path), cell=shortened(text, 40))
        yield Unreadable(part.line, reason, f"{path}={text}")


def remittance(payment: Element) -> str:
    paths = ("RmtInf/Ustrd", "RmtInf/Strd/RfrdDocInf/Nb", "RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Strd/AddtlRmtInf")
    return " ".join(each.text for path in paths for each in payment.iterfind(path) if each.text)


def written(element: Element) -> str:
    return " ".join(f"{each.tag}={each.text}" for each in element.iter() if each.text)


def parts(content: Content, encoding: str | None, kind: Kind) -> Iterator[Part]:
    """Each as it ends. None is kept, so that a batch may be of any size."""
    document = _Document(kind)
    with content.stream() as stream:
        reader = decoded(stream, encoding) if encoding else stream
        try:
            while data := reader.read(_STEP):
                document.feed(data)
                yield from document.take()
            document.parser.Parse(b"", True)
        except (expat.ExpatError, SourceError, ValueError, LookupError) as error:
            yield from document.take()
            if isinstance(error, SourceError):
                raise
            if isinstance(error, expat.ExpatError):
                raise SourceError(broken_xml(error)) from None
            raise wrong_encoding(document.parser.CurrentLineNumber, encoding) from None
    yield from document.take()
    if not document.has_message:
        raise SourceError(
            Message(
                "it is no {why}, but {name}. Narrow `path`, or set another `format`", why=kind.name, name=document.title
            )
        )


class _Document:
    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._open: list[tuple[Element, int, int]] = []  # each with its line, and what was held before it
        self._pieces: list[str] = []
        self._ended: list[Part] = []
        self._messages_open = 0
        self._held = 0  # the size of the open elements
        self._quiet = 0  # input since the last tag
        self.title = ""
        self.has_message = False
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._pieces.append
        self.parser.EntityDeclHandler = self._refuse_entity

    def feed(self, data: str | bytes) -> None:
        self._quiet += len(data)
        self.parser.Parse(data)
        if max(self._quiet, self._held) > LONGEST_LINE:
            raise SourceError(
                Message("the element at line {line:d} {why}", line=self.parser.CurrentLineNumber, why=TOO_LONG)
            )

    def take(self) -> list[Part]:
        ended, self._ended = self._ended, []
        return ended

    def _refuse_entity(self, *_: object) -> None:
        raise SourceError(
            Message("line {line:d}: XML entity declarations are refused", line=self.parser.CurrentLineNumber)
        )

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        line, self._quiet = self.parser.CurrentLineNumber, 0
        if len(self._open) >= DEEPEST_NESTING:
            raise SourceError(Message("line {line:d}: {why}", line=line, why=TOO_DEEP))
        element = Element(name.rpartition(" ")[2], {"Ccy": attributes["Ccy"]} if "Ccy" in attributes else {})
        if element.tag in self._kind.messages:
            self._messages_open += 1
            self.has_message = True
        if not self._open or self._open[-1][0].tag == "Document":
            self.title = f"<{shortened(element.tag, 60)}>"
        self._open.append((element, line, self._held))
        self._pieces.clear()

    def _end(self, _name: str) -> None:
        (element, line, held_before), self._quiet = self._open.pop(), 0
        element.text = "".join(self._pieces).strip()
        self._pieces.clear()
        if self._messages_open and element.tag not in self._kind.parts and element.tag not in self._kind.messages:
            self._held += _ELEMENT_WEIGHT + len(element.tag) + len(element.text) + len(element.get("Ccy", ""))
            self._open[-1][0].append(element)
        elif self._messages_open:
            self._messages_open -= element.tag in self._kind.messages
            self._held = held_before
            self._ended.append(Part(element, line, {each.tag: each for each, _, _ in self._open}))
