"""The configuration's own SQL: `derive`, `where` and `negative_when`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from recon.config.source import Source
from recon.errors import UsageError
from recon.model.message import Message
from recon.sources.cells.columns import trimmed
from recon.sources.formats.batch import MOST_COPIED, Expands, folded
from recon.support.duck import Duck, DuckError, identifier
from recon.support.text import first_line

_ROWS_AT_ONCE = 2048
_TEXT_TYPES = ("VARCHAR", "JSON")
_EXAMPLE = """Write one such as "state <> 'test'", with text in single quotes"""
_ONE_RECORD = (
    "sees one record at a time, so it can hold no subquery, window or sum over records. Write a list as"
    """ "state in ('A', 'B')", and a lookup as "case state when 'A' then 'open' else 'done' end" instead"""
)


@dataclass(frozen=True)
class Expression:
    setting: str
    sql: str
    inputs: list[str]  # the columns it names
    typed: bool  # whether it gives numbers or times


class Expressions:
    def __init__(self, source: Source) -> None:
        self._duck = Duck.sealed() if source.derive or source.where or source.negative_when else None
        self.derived = {folded(name): self._checked(f"derive.{name}", sql) for name, sql in source.derive.items()}
        self.where = self._checked("where", source.where) if source.where else None
        self.negative = self._checked("negative_when", source.negative_when) if source.negative_when else None

    def evaluate(self, expression: Expression, columns: dict[str, pa.Array], rows: int, kind: str) -> list[pa.Array]:
        """The results as the SQL type `kind`, and whether each row's evaluation failed."""
        assert self._duck
        cells = {name: trimmed(columns[folded(name)].fill_null("")) for name in expression.inputs}
        self._duck.register("cells", pa.table({"#": pa.nulls(rows, pa.int8()), **cells}))
        # The struct tells a failure from a null.
        query = f"select try(struct_pack(result := cast(({expression.sql}\n) as {kind}))) as outcome from cells"
        too_much = Expands(Message("`{name}` makes text past the limit of 256 MiB", name=expression.setting))
        pieces, size = [], 0
        try:
            for piece in self._duck.batches(query, rows=_ROWS_AT_ONCE):
                size += piece.nbytes
                if size > MOST_COPIED:
                    raise too_much
                pieces.append(piece["outcome"])
        except (DuckError, OSError) as error:  # pyarrow's, once the rows flow
            if "Out of Memory" in str(error):
                raise too_much from None
            raise UsageError(f"`{expression.setting}` cannot be evaluated: {first_line(error)}") from None
        outcome = pa.concat_arrays(pieces)
        return [outcome.flatten()[0], pc.is_null(outcome)]

    def _checked(self, setting: str, sql: str) -> Expression:
        assert self._duck
        tree = json.loads(self._duck.one("select json_serialize_sql($query::varchar)", {"query": f"select ({sql}\n)"}))
        if tree["error"]:
            raise UsageError(f"`{setting}` is no SQL expression: {tree['error_message']}. {_EXAMPLE}")
        if _spans_records(tree["statements"]):
            raise UsageError(f"`{setting}` {_ONE_RECORD}")
        paths = list(_references(tree["statements"], frozenset()))
        if dotted := next((path for path in paths if len(path) > 1), None):
            raise UsageError(f'`{setting}`: write a dotted name in double quotes: "{".".join(dotted)}"')
        # DuckDB ignores the case of ASCII letters only.
        inputs = list({name.encode().lower(): name for (name,) in paths}.values())
        empty = ", ".join(['1 as "#"', *(f"''::varchar as {identifier(name)}" for name in inputs)])
        try:
            kind = self._duck.run(f"describe select try(({sql}\n)) from (select {empty})")[0][1]
        except DuckError as error:
            if "aggregate" in first_line(error):
                raise UsageError(f"`{setting}` {_ONE_RECORD}") from None
            if "volatile" in first_line(error):
                raise UsageError(
                    f"`{setting}` must give the same on every run. Remove functions such as random()"
                ) from None
            hint = "Columns are text: cast them to compute, as in amount::double > 0, and put text in single quotes"
            raise UsageError(f"`{setting}` cannot be evaluated: {first_line(error)}. {hint}") from None
        return Expression(setting, sql, inputs, kind not in _TEXT_TYPES)


def _spans_records(node: Any) -> bool:
    if isinstance(node, dict):
        return node.get("class") in ("SUBQUERY", "WINDOW") or _spans_records(list(node.values()))
    return isinstance(node, list) and any(map(_spans_records, node))


def _references(node: Any, bound: frozenset[str]) -> Iterator[list[str]]:
    if isinstance(node, list):
        for child in node:
            yield from _references(child, bound)
    elif isinstance(node, dict):
        if node.get("class") == "COLUMN_REF" and node["column_names"][0] not in bound:
            yield node["column_names"]
        if node.get("syntax_type") == "LAMBDA_KEYWORD":
            bound |= {path[0] for path in _references(node["lhs"], frozenset())}
        yield from _references(list(node.values()), bound)
