"""Which files of sql/ lead from an interface's events to its verdicts.

The way ends in two tables. `verdicts` has a row per subject, and gives findings and the queue. `counted_keys` has the
rows that the days add up. They differ only where there are groups.
"""

from dataclasses import dataclass

from recon.errors import UsageError
from recon.match.engine import Engine
from recon.match.sql import sql_file
from recon.match.statements import Parameters
from recon.model.vocabulary import Match


@dataclass(frozen=True)
class Rules:
    """What matching must provide for. Events outlive the settings that they were read with."""

    match: Match
    fields: bool
    groups: bool
    reuse: bool

    @property
    def results(self) -> str:
        """The folder of sql/ that turns verdicts into findings, the queue and the days' sums."""
        return "latest" if self.match is Match.LATEST else "results"

    def require_duckdb(self) -> None:
        """For Spark, which runs the plain rule."""
        used = {
            f'`match = "{self.match}"`': self.match is not Match.ONCE,
            "`fields`": self.fields,
            "`several_keys` or `recon pair`": self.groups,
            "`key_reuse_after`": self.reuse,
        }
        for name in filter(used.get, used):
            raise UsageError(f'Spark cannot match with {name}. Set `engine = "duckdb"`')


@dataclass(frozen=True)
class Step:
    """Names the result of a query. One that is used more than once, or has parameters, is computed once and kept."""

    name: str
    query: str
    keep: bool = False

    def take(self, engine: Engine, parameters: Parameters) -> None:
        if self.keep:
            engine.keep(self.name, self.query, parameters)
        else:
            engine.view(self.name, self.query)


_NO_LONE_ATTEMPTS = Step(
    "lone_attempts",
    "select cast(null as date) as day, 0 as instant, '' as type, '' as currency, 0 as value, 0 as code where false",
)


def view(file: str) -> Step:
    return Step(file.partition("/")[2], sql_file(file))


def kept(file: str, name: str = "") -> Step:
    return Step(name or file.partition("/")[2], sql_file(file), keep=True)


def alias(name: str, table: str) -> Step:
    return Step(name, f"select * from {table}")


def to_subjects(rules: Rules, narrow: bool) -> list[Step]:
    """From `archive` to `events`. `narrow` first picks out the keys of the wanted days, which pays for few."""
    if rules.match is Match.LATEST:
        narrowed = [kept("latest/keys_on_days"), view("latest/key_events")]
        return narrowed if narrow else [alias("key_events", "archive")]
    name = "logged_events" if rules.reuse else "events"
    scope = kept("prepare/events_in_scope", name) if narrow else alias(name, "archive")
    if not rules.reuse:
        return [scope, Step("reused_keys", "select '' as key where false")]
    return [
        scope,
        kept("reuse/key_uses"),
        kept("reuse/events"),
        kept("reuse/given_verdicts"),
        view("reuse/reused_keys"),
    ]


def to_verdicts(rules: Rules, by_key: bool) -> list[Step]:
    """From `events` and `members`. `by_key` says that of some days only the `changed_keys` are under review."""
    if rules.match is Match.LATEST:
        return [
            kept("latest/heads"),
            kept("latest/irregular_keys"),
            *to_agreement(),
            kept("latest/messages"),
            view("latest/ends"),
            kept("latest/verdicts"),
            kept("latest/attempts"),
            kept("latest/counted_keys"),
            alias("events", "key_events"),
        ]
    own = "sum" if rules.match is Match.SUM else "prepare"
    short_way = [
        kept(f"{own}/irregular_keys"),
        view(f"{own}/plain_bookings"),
        kept("prepare/plain_pairs"),
        view("prepare/matched_pairs"),
        *([kept("review/lone_attempts"), kept("review/irregular_keys")] if by_key else [_NO_LONE_ATTEMPTS]),
        view("prepare/examined_keys"),
    ]
    records = [
        view("prepare/distinct_events"),
        kept("prepare/records"),
        kept("match/messages") if rules.groups else view("match/messages"),
        kept("match/documents"),
    ]
    return [*short_way, *records, *_bookings(rules), *_differing_fields(rules), *_verdicts(rules)]


def to_agreement() -> list[Step]:
    """For `latest`: from `key_events`, `heads` and `irregular_keys` to whether the two sides' states agree."""
    return [
        kept("latest/key_times"),
        kept("latest/examined_events"),
        alias("events", "examined_events"),
        Step("examined_keys", "select key, 2 as events from irregular_keys"),
        view("prepare/distinct_events"),
        kept("prepare/records"),
        view("latest/sent_states"),
        view("latest/booked_states"),
        view("latest/covered_pairs"),
        kept("latest/state_pairs"),
        view("latest/compared_sides"),
        kept("fields/side_fields"),
        view("fields/differing_fields"),
        kept("latest/agreement"),
    ]


def _bookings(rules: Rules) -> list[Step]:
    if rules.match is Match.SUM:
        return [kept("sum/net_bookings"), alias("bookings", "net_bookings"), view("match/receipts")]
    for_groups = [view("sum/net_bookings")] if rules.groups else []
    return [*for_groups, kept("match/bookings") if rules.fields else view("match/bookings"), view("match/receipts")]


def _differing_fields(rules: Rules) -> list[Step]:
    if not rules.fields:
        return [Step("differing_fields", "select '' as key, '' as differences where false")]
    return [view("fields/compared_sides"), kept("fields/side_fields"), view("fields/differing_fields")]


def _verdicts(rules: Rules) -> list[Step]:
    if not rules.groups:
        return [kept("match/verdicts"), alias("counted_keys", "verdicts")]
    return [
        kept("match/verdicts", "key_verdicts"),
        kept("groups/group_sums"),
        kept("groups/group_verdicts"),
        kept("groups/verdicts"),
        kept("groups/counted_keys"),
    ]
