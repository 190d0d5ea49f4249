"""Which old events can go without changing a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from recon.match.engine import Session, Sql
from recon.match.matcher import Matcher
from recon.model.clock import FOREVER
from recon.model.keys import logged_key, members_of
from recon.read.pruned import ANSWER

_MEMBERS = pa.schema({"subject": pa.string(), "member": pa.string(), "key": pa.string()})
_NO_ANSWERS = pa.schema({"answer": pa.string(), "day": pa.date32(), "key": pa.string()}).empty_table()


@dataclass(frozen=True)
class Prunable:
    cuts: pa.Table  # sql/prune/cuts.sql
    subjects: list[str]  # of the stored ones, those that go


def prunable(matcher: Matcher, before: date, needed: Iterable[str], stored: Iterable[str]) -> Prunable:
    """`needed` and `stored` are subjects. The matcher must see the whole archive."""
    with matcher.session(matcher.events(), before=before, forever=FOREVER) as session:
        readable = [(f"'{side}' as side, *", own.where("outcome <> 'unreadable'")) for side, own in matcher.logged()]
        session.bind_files("as_logged", readable)
        answers = matcher.with_exchanges(_answers_given, before=before, answer=Sql(ANSWER))
        session.bind_rows("answers_given", pa.concat_tables([_NO_ANSWERS, *answers]))
        if matcher.has_states:  # no key goes whole
            session.run("prune/superseded")
            return Prunable(session.rows("cuts"), [])
        session.bind_rows("needed", _members(needed))
        session.bind_rows("stored", _members(stored))
        session.bind_query("chosen_events", "select * from archive")
        matcher.bind_uses(session)
        session.run("events/links", "prune/cuts")
        return Prunable(session.rows("cuts"), session.rows("gone")["subject"].to_pylist())


def _answers_given(session: Session) -> pa.Table:
    session.run("prune/answers")
    return session.rows("answers_given")


def _members(subjects: Iterable[str]) -> pa.Table:
    rows = [
        {"subject": subject, "member": member, "key": logged_key(member)}
        for subject in subjects
        for member in members_of(subject)
    ]
    return pa.Table.from_pylist(rows, _MEMBERS)
