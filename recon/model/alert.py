"""Something that a responsible person is told."""

from dataclasses import dataclass

from recon.model.vocabulary import AlertRule, AlertState


@dataclass(frozen=True)
class Wording:
    """A sentence and its values, kept apart so that it can be translated. `a|b` is singular and plural, by `count`."""

    text: str
    values: dict[str, int | str]  # `day` is a day in ISO form, `at` an instant, `span` a duration


@dataclass(frozen=True, kw_only=True)
class Alert:
    id: str
    interface_id: str
    rule: AlertRule
    subject: str  # tells a rule's alerts apart: a day, an error type, `lines`, or nothing
    state: AlertState = AlertState.OPEN
    summary: str  # the wording in English
    wording: Wording
    owner: str | None = None
    deputy: str | None = None  # is told when it is `due` and not acknowledged
    raised_at: int
    due: int | None = None
    resolved_at: int | None = None
    acknowledged_by: str | None = None
    acknowledged_at: int | None = None
