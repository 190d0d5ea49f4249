"""The life of an alert: it is raised, stays open while its rule fires, and is resolved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo

from recon.config.actions import Rule
from recon.model.alert import Alert, Wording
from recon.model.clock import day_of, duration_text, rfc3339, whole_seconds
from recon.model.ids import stable_id
from recon.model.vocabulary import AlertRule, AlertState
from recon.support.plural import plural_form


@dataclass(frozen=True)
class Firing:
    """A rule has found something."""

    rule: AlertRule
    subject: str  # as in Alert
    settings: Rule
    wording: Wording


def raised(firing: Firing, interface_id: str, earlier: Sequence[Alert], clock: int, zone: tzinfo) -> Alert:
    """`earlier` are the stored alerts of the same rule and subject. One that is still open carries on."""
    still_open = next((alert for alert in earlier if alert.state is AlertState.OPEN), None)
    # The day keeps a new ledger's alerts apart from those that an old one has delivered.
    new_id = stable_id(interface_id, firing.rule, firing.subject, len(earlier), day_of(clock, zone))
    raised_at = still_open.raised_at if still_open else whole_seconds(clock)
    deadline = firing.settings.deadline
    return Alert(
        id=still_open.id if still_open else new_id,
        interface_id=interface_id,
        rule=firing.rule,
        subject=firing.subject,
        summary=in_english(firing.wording, zone),
        wording=firing.wording,
        owner=firing.settings.owner,
        deputy=firing.settings.deputy,
        raised_at=raised_at,
        due=None if deadline is None else raised_at + deadline,
        acknowledged_by=still_open.acknowledged_by if still_open else None,
        acknowledged_at=still_open.acknowledged_at if still_open else None,
    )


def resolved(alert: Alert, clock: int) -> Alert:
    return replace(alert, state=AlertState.RESOLVED, resolved_at=whole_seconds(clock))


def in_english(wording: Wording, zone: tzinfo) -> str:
    values: dict[str, object] = dict(wording.values)
    if "at" in values:
        values["at"] = rfc3339(whole_seconds(int(wording.values["at"])), zone)
    if "span" in values:
        values["span"] = duration_text(int(wording.values["span"]))
    sentence = plural_form(wording.text, int(wording.values.get("count", 0))).format(**values)
    return f"{sentence} ({values['error_type']})" if "error_type" in values else sentence
