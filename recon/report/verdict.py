"""The one line at the top of a report, which the history repeats."""

from collections.abc import Collection
from enum import StrEnum

from recon.model.message import Message
from recon.model.run import Run
from recon.model.vocabulary import VERDICTS, DayStatus, Exit
from recon.report.todo import Rank


class Verdict(StrEnum):
    """Each is a class of report.css."""

    INCOMPLETE = "incomplete"
    DIFFERENCE = "difference"
    UNCERTAIN = "uncertain"
    PENDING = "pending"
    IDLE = "idle"
    OK = "ok"

    @property
    def headline(self) -> Message:
        return _HEADLINES[self]


_HEADLINES = {
    Verdict.INCOMPLETE: VERDICTS[Exit.INCOMPLETE],
    Verdict.DIFFERENCE: VERDICTS[Exit.FINDINGS],
    Verdict.UNCERTAIN: Message("No fault seen, but data may be absent"),
    Verdict.PENDING: Message("Nothing needs a person yet"),
    Verdict.IDLE: Message("There were no records on this day"),
    Verdict.OK: VERDICTS[Exit.CLEAN],
}


def verdict_of(ranks: Collection[Rank], statuses: Collection[DayStatus], has_doubts: bool) -> Verdict:
    """`ranks` are those of the to-do list, and `statuses` those of the day that the report is about."""
    if ranks:
        return Verdict.INCOMPLETE if Rank.UNCHECKED in ranks else Verdict.DIFFERENCE
    if has_doubts:
        return Verdict.UNCERTAIN
    if all(status is DayStatus.IDLE for status in statuses):
        return Verdict.IDLE
    return Verdict.PENDING if DayStatus.PENDING in statuses else Verdict.OK


def kept_verdict(run: Run) -> Verdict:
    """Older releases kept only the exit status, which speaks for fewer interfaces than the report may show."""
    if run.verdict:
        return Verdict(run.verdict)
    if run.exit_status is Exit.CLEAN:
        return Verdict.UNCERTAIN if run.interface else Verdict.OK
    return Verdict.DIFFERENCE if run.exit_status is Exit.FINDINGS else Verdict.INCOMPLETE
