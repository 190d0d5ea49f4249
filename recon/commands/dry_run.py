"""What a decision would touch: it is made, listed from its own records, and taken back."""

from collections.abc import Callable

from recon.ledger import decisions, interfaces
from recon.model.clock import rfc3339
from recon.model.decision import PAIRING, Touched
from recon.model.keys import shown_key
from recon.workspace import Workspace


def tried(workspace: Workspace, decide: Callable[[], list[str]]) -> list[str]:
    ledger = workspace.ledger
    before = decisions.newest_id(ledger)
    outcome = decide()
    labels = {each.id: f"{each.name} {each.direction}" for each in interfaces.all_states(ledger)}
    lines = [_line(workspace, each, labels[each.interface_id]) for each in decisions.touched_after(ledger, before)]
    ledger.rollback()
    return [*lines, f"Dry run: nothing was changed. Without --dry-run it would say: {outcome[-1]}"]


def _line(workspace: Workspace, touched: Touched, label: str) -> str:
    subject = shown_key(touched.subject) if touched.action in PAIRING else touched.subject
    first_attempt = rfc3339(touched.first_at, workspace.config.zone)
    return "  ".join(filter(None, (subject, label, touched.what, shown_key(touched.key), first_attempt)))
