"""The words that people read. Partners' text reaches them only through `inert`."""

import re
from collections.abc import Sequence
from datetime import tzinfo

from recon.model.alert import Alert, News, Notice
from recon.model.clock import rfc3339
from recon.support.safe_text import counted, printable, shortened

_MOST_LISTED = 20
_HEADINGS = {News.OVERDUE: "Overdue and not acknowledged", News.RAISED: "New", News.RESOLVED: "Resolved"}
_VERDICTS = {News.OVERDUE: "OVERDUE", News.RAISED: "Action needed", News.RESOLVED: "Resolved"}
_NOUNS = {News.OVERDUE: "overdue alert", News.RAISED: "new alert", News.RESOLVED: "resolved alert"}
_LOOKALIKES = str.maketrans(
    {"@": "＠", "<": "‹", ">": "›", "[": "(", "]": ")", "`": "'", "*": "∗", "#": "＃", "&": "＆"}
)


def inert(text: str) -> str:
    """Text that mentions nobody and is no markup in mail, Slack, Teams or on GitHub."""
    text = printable(shortened(text, 300)).replace("->", "→").translate(_LOOKALIKES)
    return re.sub(r"(?<![^\W_])_|_(?![^\W_])", "＿", text).replace("~", "∼")


def headline(notice: Notice) -> str:
    return inert(f"{notice.interface_label}: {notice.alert.summary}")


def duty(alert: Alert, zone: tzinfo) -> str:
    parts = [f"rule: {alert.rule}"]
    if alert.owner:
        parts.append(f"owner: {printable(alert.owner)}")
    if alert.deputy:
        parts.append(f"deputy: {printable(alert.deputy)}")
    if alert.due:
        parts.append(f"due: {rfc3339(alert.due, zone)}")
    return ", ".join(parts)


def subject(notices: Sequence[Notice]) -> str:
    by_step = _by_step(notices)
    verdict = _VERDICTS[next(iter(by_step))]
    if len(notices) == 1:
        return shortened(f"recon: {verdict}: {headline(notices[0])}", 200)
    return f"recon: {verdict}: " + ", ".join(counted(len(own), _NOUNS[step]) for step, own in by_step.items())


def body(notices: Sequence[Notice], zone: tzinfo) -> str:
    return "\n\n".join(_section(step, own, zone) for step, own in _by_step(notices).items())


def summary(still_open: Sequence[Notice]) -> str:
    listed = [f"- {headline(notice)}" for notice in still_open[:_MOST_LISTED]]
    return "\n".join([f"{counted(len(still_open), 'alert')} open.", *listed])


def _by_step(notices: Sequence[Notice]) -> dict[News, list[Notice]]:
    """The most urgent first."""
    by_step = {step: [notice for notice in notices if notice.step is step] for step in _HEADINGS}
    return {step: own for step, own in by_step.items() if own}


def _section(step: News, notices: Sequence[Notice], zone: tzinfo) -> str:
    lines = [f"{_HEADINGS[step]}:"]
    for notice in notices[:_MOST_LISTED]:
        lines.append(f"- {headline(notice)}")
        if step is not News.RESOLVED:
            lines += [f"  {duty(notice.alert, zone)}", f"  recon ack {notice.alert.id}"]
    if len(notices) > _MOST_LISTED:
        lines.append(f"- and {len(notices) - _MOST_LISTED} more: `recon alerts` lists them")
    return "\n".join(lines)
