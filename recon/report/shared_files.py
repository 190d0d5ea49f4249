"""Which interfaces get their gaps or unreadable lines from one file. A person mends that file once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from recon.config.settings import Interface
from recon.ledger import catalog, search
from recon.model.run import Filter
from recon.model.vocabulary import Kind


@dataclass(frozen=True)
class _Fault:
    """The same for every interface that meets it."""

    file: str  # or the path of a source whose file is absent
    where: object
    count: int


@dataclass(frozen=True)
class Sharing:
    interface_ids: frozenset[str]
    faults: frozenset[_Fault]

    @property
    def count(self) -> int:
        return sum(fault.count for fault in self.faults)

    @property
    def files(self) -> set[str]:
        return {fault.file for fault in self.faults}


def sharings(ledger: Connection, interfaces: Sequence[Interface], wanted: Filter, kind: Kind) -> list[Sharing]:
    """Each has two interfaces or more, and no interface is in two."""
    if len(interfaces) < 2:
        return []
    found: list[Sharing] = []
    for interface in interfaces:
        own = Sharing(frozenset([interface.id]), frozenset(_faults(ledger, interface, replace(wanted, kind=kind))))
        for other in [each for each in found if each.files & own.files]:
            found.remove(other)
            own = Sharing(own.interface_ids | other.interface_ids, own.faults | other.faults)
        found.append(own)
    return [each for each in found if len(each.interface_ids) > 1]


def _faults(ledger: Connection, interface: Interface, wanted: Filter) -> Iterator[_Fault]:
    known = catalog.load(ledger, interface.id)
    names = catalog.file_names(ledger, interface.id)
    paths = {(side, source.name or ""): source.path for side, source in interface.all_sources()}
    for finding in search.oldest_first(ledger, interface.id, wanted):
        gap = known.gaps.get(finding.id)
        path = paths.get((gap.side, gap.source)) if gap else names.get(finding.file_id)
        file = str(path or finding.id)  # a query is its interface's own
        if gap:
            yield _Fault(file, (gap.cause, names.get(gap.file_id), gap.first_day, gap.last_day, gap.since), 1)
        else:
            yield _Fault(file, finding.line, finding.lines or 1)
