"""Tells an XML file of a quiet day from an error page, or from an export whose layout has changed."""

from collections.abc import Iterable
from dataclasses import dataclass

from recon.errors import SourceError
from recon.support.safe_text import shortened

ElementPath = tuple[str, ...]  # folded names, from the root


@dataclass(frozen=True)
class Outline:
    root: str
    has_records: bool
    is_fault: bool  # a SOAP fault
    key_paths: frozenset[ElementPath]  # where a filled field has the name of the key's
    looks_like_records: bool  # some element has both the key's field and the time's


def check_quiet(own: Outline, others: Iterable[Outline]) -> None:
    """`own` has no records. `others` are those of the source's files that have, and are only read as far as needed."""
    if own.is_fault:
        raise _refusal("is a SOAP fault")
    if own.root.casefold() == "html":
        raise _refusal("is a web page")
    roots, strange = set[str](), own.key_paths
    for other in others:
        roots.add(other.root)
        strange -= other.key_paths
        if own.root in roots and not strange:
            return
    if roots and own.root not in roots:
        raise _refusal(f"begins with <{shortened(own.root, 60)}>, not <{shortened(min(roots), 60)}> as the others do")
    if strange and (roots or own.looks_like_records):
        raise _refusal(f"has the key's field at {shortened('.'.join(min(strange)), 200)}, which `records` misses")


def _refusal(finding: str) -> SourceError:
    return SourceError(
        f"it has no records, and {finding}. Fetch it again or mend `records`; if it is no log, `recon withdraw` it"
    )
