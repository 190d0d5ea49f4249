"""Under which key does a record travel on, and from which did it come?"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from itertools import chain, pairwise

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.archive import Archive
from recon.config.settings import Config, Interface
from recon.config.source import Source
from recon.match.engine import Session
from recon.match.matcher import Matcher
from recon.match.subjects import bind_members, joined
from recon.match.verdicts import RECORDS, bookings
from recon.model.clock import FOREVER
from recon.model.keys import AND, BAR_IN_PART
from recon.model.vocabulary import Side
from recon.sources.cells.keys import parse_keys
from recon.support.duck import Duck
from recon.workspace import Workspace

EACH_KEY = f"unnest(string_split(concat_ws('{AND}', key, other_keys), '{AND}'))"  # that an event names
_PAIRED = pa.schema({"key": pa.string(), "pair": pa.int64()})
_PAIRED_HANDOVERS = "select distinct key, written from carried inner join handovers on holder = handovers.subject"
KeysByInterface = Mapping[str, Collection[str]]  # by its id


def as_read_by(later: Interface, written: pa.Array) -> Iterator[pa.Array]:
    """The keys that each sent source would make of these cells. One that `key_pattern` misses may be the bare key."""
    for source in later.sent:
        bare = source.model_copy(update={"key_pattern": None})
        parts = _parts(written, source)
        yield pc.coalesce(parse_keys(parts, source), parse_keys(parts, bare))
    yield written


def _parts(written: pa.Array, source: Source) -> list[pa.Array]:
    """The parts of a composite key are joined by `|`."""
    count = len(source.key)
    if count == 1:
        return [pc.replace_substring(written, BAR_IN_PART, "|")]
    padded = pc.split_pattern(pc.binary_join_element_wise(written, "|" * (count - 1), ""), "|")
    fits = pc.equal(pc.count_substring(written, "|"), count - 1)
    parts = (pc.if_else(fits, pc.list_element(padded, place), "") for place in range(count))
    return [pc.replace_substring(part, BAR_IN_PART, "|") for part in parts]


def neighbours(config: Config) -> list[tuple[Interface, Interface]]:
    """Each step that is continued, with the next."""
    pairs = {earlier.id: (earlier, later) for flow in config.flow for earlier, later in pairwise(config.steps(flow))}
    return list(pairs.values())


def paired_handovers(workspace: Workspace, step: Interface, archive: Archive) -> pa.Table:
    """Each `key` of a pair, with what is `written` on any of that pair's bookings."""
    matcher = workspace.matcher(step, archive, FOREVER)
    if not matcher.pairs:
        return pa.table({})
    with matcher.session(matcher.events(), first_day=date.min, last_day=date.min) as session:
        bind_step(session, matcher, (), pa.array([], pa.string()))
        return session.fetch(_PAIRED_HANDOVERS)


def bind_step(session: Session, matcher: Matcher, days: Collection[date], wanted: pa.Array) -> None:
    """The tables of flows/step.sql, for the keys of these days, the `wanted` ones and the paired ones."""
    with_next_key = [source.name or "" for source in matcher.interface.booked if source.next_key]
    session.bind_rows("sources_with_next_key", pa.table({"source": pa.array(with_next_key, pa.string())}))
    session.bind_rows("sought_keys", pa.table({"key": wanted.drop_null()}))
    session.bind_days("days", days)
    groups = joined(pair.members for pair in matcher.pairs)
    paired = [{"key": key, "pair": number} for number, group in enumerate(groups) for key in group]
    session.bind_rows("paired", pa.Table.from_pylist(paired, _PAIRED))
    session.run("flows/chosen")
    matcher.bind_uses(session)
    bind_members(session, has_groups=False, pairs=())  # each member of a group travels on alone
    session.run("flows/examined", *RECORDS, "keys/messages", *bookings(matcher), "flows/step")


def followed(
    config: Config,
    duck: Duck,
    archives: Mapping[str, Archive],
    start: KeysByInterface,
    paired: Mapping[str, pa.Table],
    *,
    forward: bool,
) -> dict[str, set[str]]:
    """These keys, and all that they have become or have come from. `paired` has each step's `paired_handovers`."""
    found = defaultdict(set, {id_: set(keys) for id_, keys in start.items()})
    fresh = [id_ for id_, keys in start.items() if keys]
    while fresh:
        id_ = fresh.pop()
        for earlier, later in neighbours(config):
            here, there = (earlier, later) if forward else (later, earlier)
            if here.id == id_:
                reached = _across(duck, archives[earlier.id], paired[earlier.id], later, found[id_], forward=forward)
                fresh += [there.id] if reached - found[there.id] else []
                found[there.id] |= reached
    return dict(found)


def _across(
    duck: Duck, archive: Archive, paired: pa.Table, later: Interface, keys: set[str], *, forward: bool
) -> set[str]:
    wanted, reached = pa.array(keys, pa.string()), set[str]()
    events = archive.select(archive.catalog.counted(Side.BOOKED)).where("key is not null")
    named = f"select {EACH_KEY} as key, next_key, outcome"
    written = "coalesce(next_key, key) as written"
    logged = duck.batches(f"select key, {written} from ({named} from {events.sql}) where outcome = 'booked'")
    for batch in chain(logged, paired.to_batches()):
        rows = batch.filter(pc.is_in(batch["key"], wanted)) if forward else batch
        for later_keys in as_read_by(later, rows["written"].cast(pa.string())):
            own = later_keys.drop_null() if forward else rows["key"].filter(pc.is_in(later_keys, wanted))
            reached.update(own.to_pylist())
    return reached
