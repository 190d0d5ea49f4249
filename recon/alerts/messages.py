"""The words that people read. Partners' text reaches them only through `inert`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Any, Protocol

from recon.model.alert import Alert, News, Notice, Outline
from recon.model.clock import rfc3339
from recon.model.incident import HEADLINES, LIKELY_CAUSES, Pattern
from recon.model.message import Message
from recon.support.text import printable, shortened

_MOST_LISTED = 20
HEADINGS = {
    News.OVERDUE: Message("Overdue and not acknowledged"),
    News.RAISED: Message("New"),
    News.RESOLVED: Message("Resolved"),
}
SUBJECTS = {News.OVERDUE: Message("OVERDUE"), News.RAISED: Message("Action needed"), News.RESOLVED: Message("Resolved")}
COUNTS = {
    News.OVERDUE: Message.plural("{count} overdue alert", "{count} overdue alerts"),
    News.RAISED: Message.plural("{count} new alert", "{count} new alerts"),
    News.RESOLVED: Message.plural("{count} resolved alert", "{count} resolved alerts"),
}
_LOOKALIKES = str.maketrans(
    {"@": "＠", "<": "‹", ">": "›", "[": "(", "]": ")", "`": "'", "*": "∗", "#": "＃", "&": "＆"}
)


def inert(text: str) -> str:
    """Text that mentions nobody and is no markup in mail, Slack, Teams or on GitHub."""
    text = printable(shortened(text, 300)).replace("->", "→").translate(_LOOKALIKES)
    return re.sub(r"(?<![^\W_])_|_(?![^\W_])", "＿", text).replace("~", "∼")


def with_error_type(sentence: str, wording: Message) -> str:
    error_type = wording.parameters.get("error_type")
    return sentence if error_type is None else f"{sentence} ({error_type})"


class Translator(Protocol):
    code: str

    def say(self, text: str | Message, /, **values: Any) -> str: ...

    @property
    def day(self) -> Callable[[date], str]: ...

    def time(self, instant: int) -> str: ...


@dataclass(frozen=True)
class Messages:
    """English ones have days and times as the listings do, since mail rules and webhooks go by them."""

    language: Translator
    zone: tzinfo

    def say(self, text: str | Message, **values: Any) -> str:
        return self.language.say(text, **values)

    def day(self, day: date) -> str:
        return str(day) if self._is_english else self.language.day(day)

    def headline(self, notice: Notice) -> str:
        return inert(f"{notice.interface_label}: {self._sentence(notice.alert)}")

    def duty(self, alert: Alert) -> str:
        rule = alert.rule if self._is_english else self.say(alert.rule.replace("_", " "))
        parts = [self.say("rule: {name}", name=rule)]
        if alert.owner:
            parts.append(self.say("owner: {name}", name=printable(alert.owner)))
        if alert.deputy:
            parts.append(self.say("deputy: {name}", name=printable(alert.deputy)))
        if alert.due:
            due = rfc3339(alert.due, self.zone) if self._is_english else self.language.time(alert.due)
            parts.append(self.say("due: {time}", time=due))
        return ", ".join(parts)

    def subject(self, notices: Sequence[Notice]) -> str:
        by_step = _by_step(notices)
        verdict = self.say(SUBJECTS[next(iter(by_step))])
        if len(notices) == 1:
            return shortened(f"recon: {verdict}: {self.headline(notices[0])}", 200)
        first, *others = _grouped(notices)
        if first.incidents and not others:
            about = inert(f"{notices[0].interface_label}: {self._what(first.incidents[0])}")
            return shortened(f"recon: {verdict}: {about}", 200)
        counts = (self.say(COUNTS[step], count=len(own)) for step, own in by_step.items())
        return f"recon: {verdict}: {', '.join(counts)}"

    def body(self, notices: Sequence[Notice]) -> str:
        return "\n\n".join(self._section(step, own) for step, own in _by_step(notices).items())

    def summary(self, still_open: Sequence[Notice]) -> str:
        count = Message.plural("{count} alert open.", "{count} alerts open.", count=len(still_open))
        return "\n".join([self.say(count), *self._listed(still_open, with_duties=False)])

    def incidents(self, outlines: Sequence[Outline]) -> list[str]:
        """A line for each."""
        lines = [self._incident(each) for each in outlines[:_MOST_LISTED]]
        if (more := len(outlines) - _MOST_LISTED) > 0:
            lines.append(self.say("and {count} more: `recon incidents` lists them", count=more))
        return lines

    @property
    def _is_english(self) -> bool:
        return self.language.code == "en"

    def _sentence(self, alert: Alert) -> str:
        if self._is_english:
            return alert.summary
        return with_error_type(self.say(alert.wording), alert.wording)

    def _what(self, incident: Outline) -> str:
        headline = self.say(HEADLINES[incident.kind], count=incident.records)
        cause = LIKELY_CAUSES.get(incident.pattern)
        return f"{headline}, {self.say(cause)}" if cause else headline

    def _incident(self, incident: Outline) -> str:
        sentences = [self.say("Incident {id}: {what}.", id=incident.id, what=self._what(incident))]
        if columns := incident.columns:
            wording = Message.plural("Look at the column {names}.", "Look at the columns {names}.")
            sentences.append(self.say(wording, count=len(columns), names=inert(", ".join(columns))))
        if incident.ongoing:
            sentences.append(self.say("It may still be going on."))
        elif incident.pattern is Pattern.OUTAGE:
            sentences.append(self.say("It has ended."))
        return " ".join(sentences)

    def _section(self, step: News, notices: Sequence[Notice]) -> str:
        listed = self._listed(notices, with_duties=step is not News.RESOLVED)
        return "\n".join([f"{self.say(HEADINGS[step])}:", *listed])

    def _listed(self, notices: Sequence[Notice], with_duties: bool) -> list[str]:
        """A group with many alerts leaves room for one of each later group."""
        groups = _grouped(notices)
        lines, shown = [], 0
        for number, group in enumerate(groups[:_MOST_LISTED], 1):
            room = _MOST_LISTED - shown - len(groups[number:_MOST_LISTED])
            lines += ["", *self.incidents(group.incidents)]
            for notice in group.notices[:room]:
                shown += 1
                lines.append(f"- {self.headline(notice)}")
                if with_duties:
                    lines += [f"  {self.duty(notice.alert)}", f"  recon ack {notice.alert.id}"]
        if (more := len(notices) - shown) > 0:
            lines.append("- " + self.say("and {count} more: `recon alerts` lists them", count=more))
        return lines


@dataclass(frozen=True)
class _Group:
    """Notices of one interface that are mainly about the first of `incidents`. Without any, a notice stands alone."""

    incidents: Sequence[Outline]
    notices: Sequence[Notice]


def _grouped(notices: Sequence[Notice]) -> list[_Group]:
    """Each notice and each incident comes once."""
    by_lead = defaultdict(list)
    for notice in notices:
        by_lead[notice.incidents[0] if notice.incidents else notice.alert.id].append(notice)
    groups, named = [], set(by_lead)
    for own in by_lead.values():
        others = dict.fromkeys(each for notice in own for each in notice.incidents if each not in named)
        named.update(others)
        groups.append(_Group([*own[0].incidents[:1], *others], own))
    return groups


def _by_step(notices: Sequence[Notice]) -> dict[News, list[Notice]]:
    """The most urgent first."""
    by_step = {step: [notice for notice in notices if notice.step is step] for step in HEADINGS}
    return {step: own for step, own in by_step.items() if own}
