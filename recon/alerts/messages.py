"""The words that people read. Partners' text reaches them only through `inert`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from recon.model.clock import rfc3339
from recon.model.vocabulary import Row
from recon.support.safe_text import counted, printable, shortened

RAISED, OVERDUE, RESOLVED = "raised", "overdue", "resolved"

_MOST_LISTED = 20
_HEADINGS = {OVERDUE: "Overdue and not acknowledged", RAISED: "New", RESOLVED: "Resolved"}
_LOOKALIKES = str.maketrans(
    {"@": "＠", "<": "‹", ">": "›", "[": "(", "]": ")", "`": "'", "*": "∗", "#": "＃", "&": "＆"}
)


@dataclass(frozen=True)
class Notice:
    """One step in the life of one alert."""

    alert: Row  # with its interface's `name` and `direction`
    step: str

    @property
    def recipient(self) -> str | None:
        person: str | None = (self.step == OVERDUE and self.alert["deputy"]) or self.alert["owner"]
        return person


def inert(text: str) -> str:
    """Text that mentions nobody and is no markup in mail, Slack, Teams or on GitHub."""
    text = printable(shortened(text, 300)).replace("->", "→").translate(_LOOKALIKES)
    return re.sub(r"(?<![^\W_])_|_(?![^\W_])", "＿", text).replace("~", "∼")


def headline(alert: Row) -> str:
    return inert(f"{alert['name']} {alert['direction']}: {alert['summary']}")


def duty(alert: Row, zone: tzinfo) -> str:
    people = [f"{role}: {printable(alert[role])}" for role in ("owner", "deputy") if alert[role]]
    due = [f"due: {rfc3339(alert['due'], zone)}"] if alert["due"] else []
    return ", ".join([f"rule: {alert['rule']}", *people, *due])


def subject(notices: Sequence[Notice]) -> str:
    steps = {step: sum(notice.step == step for notice in notices) for step in _HEADINGS}
    verdict = "OVERDUE" if steps[OVERDUE] else "Action needed" if steps[RAISED] else "Resolved"
    if len(notices) == 1:
        return shortened(f"recon: {verdict}: {headline(notices[0].alert)}", 200)
    words = {OVERDUE: "overdue alert", RAISED: "new alert", RESOLVED: "resolved alert"}
    return f"recon: {verdict}: " + ", ".join(counted(count, words[step]) for step, count in steps.items() if count)


def body(notices: Sequence[Notice], zone: tzinfo) -> str:
    lines = []
    for step, heading in _HEADINGS.items():
        alerts = [notice.alert for notice in notices if notice.step == step]
        lines += [f"{heading}:"] if alerts else []
        for alert in alerts[:_MOST_LISTED]:
            lines.append(f"- {headline(alert)}")
            lines += [f"  {duty(alert, zone)}", f"  recon ack {alert['id']}"] if step != RESOLVED else []
        if len(alerts) > _MOST_LISTED:
            lines.append(f"- and {len(alerts) - _MOST_LISTED} more: `recon alerts` lists them")
        lines += [""] if alerts else []
    return "\n".join(lines).strip()
