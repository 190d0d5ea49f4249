"""Keys are text, never numbers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial, reduce
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from recon.config.settings import Interface
from recon.config.source import Source
from recon.model.keys import AND, BAR_IN_PART
from recon.sources.cells.columns import is_ascii, null_if_empty, text_bytes, trimmed
from recon.support.arrays import each_distinct

_INVISIBLE = "\ufeff\u200b"


def parse_keys(columns: Sequence[pa.Array], source: Source) -> pa.Array:
    """Null where every part is empty."""
    parts = [_part(column, source) for column in columns]
    if len(parts) == 1:
        return null_if_empty(parts[0])
    joined = pc.binary_join_element_wise(*(pc.replace_substring(part, "|", BAR_IN_PART) for part in parts), "|")
    return pc.if_else(reduce(pc.and_, (pc.equal(part, "") for part in parts)), None, joined)


def parse_several_keys(column: pa.Array, source: Source) -> tuple[pa.Array, pa.Array]:
    """The first key that each cell names, and the others, joined."""
    pattern, cells = re.compile(source.key_pattern or ""), pc.dictionary_encode(bare(column))
    matches = [[found[1] or "" for found in pattern.finditer(_composed(cell))] for cell in cells.dictionary.to_pylist()]
    written = pa.array([text for own in matches for text in own], pa.string())
    keys = iter(_part(written, source.model_copy(update={"key_pattern": None})).to_pylist())
    named = [list(dict.fromkeys(filter(None, islice(keys, len(own))))) for own in matches]
    first = pa.array([own[0] if own else None for own in named], pa.string())
    others = pa.array([AND.join(own[1:]) or None for own in named], pa.string())
    return first.take(cells.indices), others.take(cells.indices)


def bare(column: pa.Array) -> pa.Array:
    """Without outer spaces, and without the `="0042"` that keeps a spreadsheet from dropping zeros."""
    column = trimmed(column)
    if (text_bytes(column) == ord('"')).any() and pc.any(pc.starts_with(column, '="')).as_py():
        return trimmed(pc.replace_substring_regex(column, '^="([^"]*)"$', r"\1"))
    return column


def _part(column: pa.Array, source: Source) -> pa.Array:
    column = bare(column)
    if not is_ascii(column):
        column = each_distinct(column, _composed, pa.string())
    if source.key_pattern:
        column = each_distinct(_known(column, source), partial(_extracted, re.compile(source.key_pattern)), pa.string())
    column = _known(pc.utf8_upper(column) if source.key_ignore_case else column, source)
    if source.key_strip_zeros:
        stripped = pc.utf8_ltrim(column, "0")
        column = _known(pc.if_else(pc.and_(pc.equal(stripped, ""), pc.not_equal(column, "")), "0", stripped), source)
    return column


def _known(column: pa.Array, source: Source) -> pa.Array:
    if not source.placeholders:
        return column
    placeholders = pa.array([_composed(text) for text in source.placeholders])
    if source.key_ignore_case:
        return pc.if_else(pc.is_in(pc.utf8_upper(column), pc.utf8_upper(placeholders)), "", column)
    return pc.if_else(pc.is_in(column, placeholders), "", column)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip(_INVISIBLE).strip()


def _extracted(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return (found[1] or "").strip() if found else ""


def spellings(key: str, interface: Interface) -> set[str]:
    """The key as recon shows it, and as any source's key rules would read it."""
    first, *rest = key.split("|", 6)
    found = {first}
    for part in rest:
        found = {start + bar + part for start in found for bar in ("|", BAR_IN_PART)}
    for _, source in interface.all_sources():
        parts = key.split("|") if len(source.key) > 1 else [key]
        for rules in (source, source.model_copy(update={"key_pattern": None})):
            found.add(parse_keys([pa.array([part]) for part in parts], rules)[0].as_py() or key)
    return found
