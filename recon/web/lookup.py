"""What became of a key, on each interface that has it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from recon.config.settings import Interface
from recon.ledger import findings, search
from recon.model.event import Event
from recon.model.finding import Finding
from recon.model.keys import shown_key
from recon.model.queue import AdvisedMessage, MessageFilter
from recon.model.run import Filter
from recon.model.vocabulary import Kind, Outcome, Side
from recon.report.todo import is_unchecked
from recon.retry.queue import advised_messages
from recon.sources.cells.keys import spellings
from recon.support.text import redacted
from recon.workspace import Workspace


@dataclass(frozen=True)
class Verdict:
    interface: Interface
    findings: list[Finding]
    queued: list[AdvisedMessage]
    is_settled: bool  # both sides have it, and everything was checked


def verdicts(workspace: Workspace, text: str, events: Sequence[tuple[Interface, Event]]) -> list[Verdict]:
    logged = defaultdict(list)
    for interface, event in events:
        logged[interface.id].append(event)
    every = (_verdict(workspace, each, text, logged[each.id]) for each in workspace.config.interface)
    return [each for each in every if each.findings or each.queued or logged[each.interface.id]]


def _verdict(workspace: Workspace, interface: Interface, text: str, events: Sequence[Event]) -> Verdict:
    ledger = workspace.ledger
    keys = spellings(text, interface) | {event.key for event in events if shown_key(event.key)}
    found = [
        *search.oldest_first(ledger, interface.id, Filter(key=text), keys),
        *_lines_with(workspace, interface, text),
    ]
    queued = list(advised_messages(ledger, interface, MessageFilter(shown_key=text, keys=keys)))
    is_judged = interface.start is None or all(event.day >= interface.start for event in events)
    outcomes = [event.outcome for event in events if event.side is Side.BOOKED]
    has_both = outcomes[-1:] == [Outcome.BOOKED] and any(event.side is Side.SENT for event in events)
    is_settled = has_both and is_judged and not is_unchecked(ledger, interface)
    return Verdict(interface, list({each.id: each for each in found}.values()), queued, is_settled)


def _lines_with(workspace: Workspace, interface: Interface, text: str) -> list[Finding]:
    """Unreadable lines, whose key may not have been made out. What is redacted is not searched."""
    word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
    lines = (each for each in findings.source_findings(workspace.ledger, interface.id) if each.kind is Kind.UNREADABLE)
    return [each for each in lines if word.search(redacted(each.text, interface.redact) or "")]
