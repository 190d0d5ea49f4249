"""Control figures: what a file says about itself, so that a loss shows without the other side.

A reader hands over `Check`s and `Link`s with its batches. They are kept with the file, and read/proofs.py makes gaps of
those that do not hold.
"""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from recon.model.message import Message
from recon.model.values import decimal_text

Days = tuple[date, date]


class Proof(StrEnum):
    SEQUENCE = "sequence"
    TRAILER = "trailer"
    TOTAL_ROW = "total_row"
    BALANCES = "balances"
    CONTROL_FIGURES = "control_figures"  # the counts and sums of a business format


PROOFS = {
    Proof.SEQUENCE: Message("running numbers"),
    Proof.TRAILER: Message("each file's trailer"),
    Proof.TOTAL_ROW: Message("each file's total row"),
    Proof.BALANCES: Message("opening and closing balances"),
    Proof.CONTROL_FIGURES: Message("each file's control figures"),
}


@dataclass(frozen=True)
class Check:
    """Whether a part of a file is as it says. `compared` and `lacks_end` make the usual ones."""

    by: Proof
    part: str  # such as a statement's id, or '' for the whole file. It is in the gap's id
    fault: Message | None = None
    days: Days | None = None  # by default, those of the file's records
    broken_off: bool = False
    figures: str = ""  # that disagree. They are in the gap's id, so a closing covers no others


def compared(
    by: Proof, what: Message, stated: Decimal | int, found: Decimal | int, part: str = "", days: Days | None = None
) -> Check:
    """`what` names the figure, such as "the sum"."""
    if stated == found:
        return Check(by, part)
    said, given = (str(each if isinstance(each, int) else decimal_text(each)) for each in (stated, found))
    fault = Message("{what} is stated as {stated}, but the records give {found}", what=what, stated=said, found=given)
    return Check(by, part, fault, days, figures=f"{said} {given}")


def lacks_end(by: Proof, what: Message, part: str = "", days: Days | None = None) -> Check:
    """`what` names the end, such as "UNZ"."""
    return Check(by, part, Message("it breaks off without {what}", what=what), days, broken_off=True)


@dataclass(frozen=True)
class Link:
    """A link of a chain across files: it must open with the figure that the one before has closed with."""

    by: Proof
    chain: str  # such as an account with its currency. It is in the gap's id
    opening: Decimal
    closing: Decimal
    first_day: date
    last_day: date
    entries: int = 0  # the booked ones between its two figures
    goes_on: bool = False  # it is a page that announces another


@dataclass(frozen=True, order=True)
class Numbers:
    """The link of running numbers: all from `first` to `last`, logged on one day."""

    since: int
    first: int
    last: int
    until: int
    day: date | None  # None where the lines tell no time: such numbers only fill holes
    unfinished: bool = False  # from a last line that may be half written


@dataclass(frozen=True)
class Fault:
    """A check that failed, with the times of the reading that it was made on."""

    check: Check
    days: Days
    span: tuple[int, int] | None


@dataclass(frozen=True, kw_only=True)
class Controls:
    """What is kept of a file's control figures."""

    proved_by: tuple[Proof, ...] = ()  # what its last reading has offered
    faults: tuple[Fault, ...] = ()
    links: tuple[Link, ...] = ()
    sequence: str = ""  # the column of `numbers`
    numbers: tuple[Numbers, ...] = ()
    has_grown: bool = False  # between its last two readings


Control = Check | Link
