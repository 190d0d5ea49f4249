"""Which old events can go without changing a verdict."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date

import pyarrow as pa

from recon.match.answers import has_answers
from recon.match.criteria import criteria_for
from recon.match.matcher import Matcher
from recon.match.sql import sql_file
from recon.match.steps import Step, alias, kept
from recon.model.clock import FOREVER
from recon.model.keys import logged_key, members_of
from recon.model.vocabulary import Match, Side
from recon.read.pruned import ANSWER

_MEMBERS = pa.schema({"subject": pa.string(), "member": pa.string(), "key": pa.string()})
_NO_USES = "select '' as key, '' as subject, '' as side, 0::bigint as since, 0::bigint as until where false"


@dataclass(frozen=True)
class Prunable:
    cuts: pa.Table  # sql/prune/cuts.sql
    subjects: list[str]  # of the stored ones, those that go


def prunable(matcher: Matcher, before: date, clock: int, needed: Iterable[str], stored: Iterable[str]) -> Prunable:
    """`needed` and `stored` are subjects. The matcher must see the whole archive."""
    engine, archive, steps = matcher.engine, matcher.archive, _steps(matcher)
    event_sets, files = archive.catalog.counted(), archive.catalog.files
    matcher.offer_archive(event_sets)
    sides = {side: archive.select(each for each in event_sets if files[each.file_id].side is side) for side in Side}
    readable = "outcome <> 'unreadable'"
    engine.files("as_logged", [(f"'{side}' as side, *", events.where(readable)) for side, events in sides.items()])
    engine.table("needed", _members(needed))
    engine.table("stored", _members(stored))
    matcher.offer_earlier_findings()
    parameters = asdict(criteria_for(matcher.config, matcher.interface, clock)) | {"before": before, "forever": FOREVER}
    for step in steps:
        step.take(engine, parameters)
    if matcher.rules.match is Match.LATEST:  # no key goes whole
        return Prunable(engine.fetch(sql_file("prune/superseded"), parameters), [])
    gone = engine.fetch(sql_file("prune/gone"), parameters)
    return Prunable(engine.fetch("from cuts", {}), gone["subject"].to_pylist())


def _steps(matcher: Matcher) -> list[Step]:
    rules = matcher.rules
    uses = [alias("logged_events", "archive"), kept("reuse/key_uses"), kept("reuse/events")]
    answers = f"select {ANSWER} as answer, day, key from ({sql_file('answers/answers_of_keys')})"
    if not has_answers(matcher.archive.catalog.counted()):
        answers = "select '' as answer, null::date as day, '' as key where false"
    if rules.match is Match.LATEST:
        return [Step("answers_given", answers, keep=True)]
    return [
        *(uses if rules.reuse else [Step("key_uses", _NO_USES)]),
        kept("reuse/links" if rules.reuse else "groups/links"),
        Step("answers_given", answers, keep=True),
        kept("prune/subjects"),
        kept("prune/staying"),
        kept("prune/cuts"),
    ]


def _members(subjects: Iterable[str]) -> pa.Table:
    rows = [
        {"subject": subject, "member": member, "key": logged_key(member)}
        for subject in subjects
        for member in members_of(subject)
    ]
    return pa.Table.from_pylist(rows, _MEMBERS)
