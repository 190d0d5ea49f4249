"""Who decided what: in the month, or later about its records and files."""

from collections.abc import Iterator
from datetime import date

from recon.archive.catalog import Catalog
from recon.commands.audit.month import Month
from recon.config.settings import Config
from recon.ledger import catalog, readings, trail
from recon.model.alert import Wording
from recon.model.decision import PAIRING, DecisionKind
from recon.model.keys import shown_key
from recon.model.listed import Listed
from recon.report.language import Language
from recon.report.listed_rows import day_text
from recon.workspace import Workspace


def decisions_about(workspace: Workspace, month: Month) -> Iterator[Listed]:
    """One row for each subject. The rows of one command share their `entry`."""
    later = _changing_the_events(workspace, month)
    entries: dict[tuple[object, ...], int] = {}
    for decision in trail.decisions_of(
        workspace.ledger, month.start, month.end, month.first_day, month.last_day, later
    ):
        group = shown_key(decision.subject) if decision.action in PAIRING else None
        command = decision.at, decision.user, decision.action, decision.reason, decision.interface_id
        yield {
            "time": month.time(decision.at),
            "interface": decision.interface,
            "key": group or shown_key(decision.key),
            "direction": decision.direction,
            "action": decision.action,
            "subject": group or decision.subject,
            "kind": decision.kind.value if decision.kind else None,
            "day": day_text(decision.day),
            "user": decision.user,
            "reason": decision.reason,
            "entry": entries.setdefault(command, len(entries) + 1),
            "alert": _in_words(decision.wording, workspace.config),
        }


def pruned_before(subject: str | None) -> date:
    return date.fromisoformat((subject or "").removeprefix("before "))


def file_and_hash(subject: str | None) -> tuple[str, str]:
    """Of a withdrawal or a readmission."""
    name, _, sha256 = (subject or "").removesuffix(")").rpartition(" (sha256 ")
    return name, sha256


def _in_words(wording: Wording | None, config: Config) -> str | None:
    return Language(config.language, config.zone).say(wording.text, **wording.values) if wording else None


def _changing_the_events(workspace: Workspace, month: Month) -> list[int]:
    """The ids of the prunings, withdrawals and readmissions that concern the month."""
    ledger = workspace.ledger
    prunings, reached = [], month.first_day
    for pruning in trail.with_action(ledger, DecisionKind.PRUNE):
        if reached <= month.last_day and reached < pruned_before(pruning.subject):
            reached = pruned_before(pruning.subject)
            prunings.append(pruning)
    # Pruning forgets which days a withdrawn file had, so any withdrawal before it may have changed the month.
    forgotten_until = prunings[-1].at if prunings else 0
    of_files = trail.with_action(ledger, DecisionKind.WITHDRAW, DecisionKind.READMIT)
    owners = {each.interface_id or "" for each in of_files}
    contents = {own: _contents(workspace, catalog.load(ledger, own), month) for own in owners}
    concerning = [
        each
        for each in of_files
        if file_and_hash(each.subject)[1] in contents[each.interface_id or ""]
        or month.start <= each.at <= forgotten_until
    ]
    return [each.id for each in prunings + concerning]


def _contents(workspace: Workspace, own: Catalog, month: Month) -> set[str]:
    """Every hash that a file with lines of the month has had."""
    files = {each.file_id for each in own.event_sets.values() if each.touches(month.first_day, month.last_day)}
    hashes = {own.files[file].sha256 for file in files}
    hashes |= {each.sha256 for each in readings.since(workspace.ledger, own.interface_id, 0) if each.file_id in files}
    return hashes | {
        each.sha256
        for each in own.failed_files.values()
        if each.first_instant <= month.end and month.start <= each.last_instant
    }
