"""The small tables that sql/ needs about the archive and the settings."""

from collections import defaultdict
from collections.abc import Sequence

import pyarrow as pa

from recon.archive.catalog import Catalog, EventSet, LogFile, Presence, instant_span
from recon.archive.schema import VALUE
from recon.config.settings import Config, Interface
from recon.retry.rules import refusals

RESENT = 0  # the id of the set, reading and file of recon's own attempts, which no run gives out

_EVENT_SETS = pa.schema(
    {
        "id": pa.int64(),
        "file_id": pa.int64(),
        "reading": pa.int64(),
        "generation": pa.int64(),  # 1 if it was read under today's settings
        "rules": pa.string(),  # the hash of the settings under which it was read
        "vanished": pa.int64(),  # 1 if its lines are no longer in their file
        "source": pa.string(),
        "scope": pa.string(),  # within it, equal rows are one event
        "begins": pa.int64(),  # with `ends`: the times of its file
        "ends": pa.int64(),
    }
)
_COMPARISONS = pa.schema(
    {"field": pa.string(), "ignore_case": pa.bool_(), "amount": VALUE, "share": pa.decimal128(9, 8)}
)


def stands_apart(file: LogFile, interface: Interface) -> bool:
    """Whether no other file repeats its lines."""
    return any(
        source.overlap is False and (source.name or "") == file.source for source in interface.sources(file.side)
    )


def current_rules(config: Config, interface: Interface) -> set[str]:
    return {config.rules_hash(interface, source) for _, source in interface.all_sources()}


def described(event_sets: Sequence[EventSet], catalog: Catalog, config: Config, interface: Interface) -> pa.Table:
    current = current_rules(config, interface)
    rows = [{**dict.fromkeys(_EVENT_SETS.names, RESENT), "rules": "", "source": "", "scope": ""}]
    by_file = defaultdict(list)
    for each in event_sets:
        by_file[each.file_id].append(each)
    spans = {file_id: instant_span(own) or (0, 0) for file_id, own in by_file.items()}
    for each in event_sets:
        file = catalog.files[each.file_id]
        rows.append(
            {
                "id": each.id,
                "file_id": file.id,
                "reading": each.reading,
                "generation": int(each.rules_hash in current),
                "rules": each.rules_hash,
                "vanished": int(each.presence is Presence.VANISHED),
                "source": file.source,
                "begins": spans[file.id][0],
                "ends": spans[file.id][1],
                "scope": str(file.id) if stands_apart(file, interface) else f"{file.side} {file.source}",
            }
        )
    return pa.Table.from_pylist(rows, _EVENT_SETS)


def refusal_codes(interface: Interface) -> pa.Table:
    return pa.table({"code": pa.array(refusals(interface.retry), pa.int16())})


def comparisons(interface: Interface) -> pa.Table:
    rows = [
        {"field": name, "ignore_case": each.ignore_case, "amount": each.tolerance.amount, "share": each.tolerance.share}
        for name, each in interface.compare.items()
    ]
    return pa.Table.from_pylist(rows, _COMPARISONS)
