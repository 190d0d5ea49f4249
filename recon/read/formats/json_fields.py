"""Records and their fields in parsed JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from recon.read.formats.batch import DEEPEST_NESTING, TOO_DEEP, Typed, folded

ABSENT: Any = object()
T = TypeVar("T")

# Numbers stay the text that was written: a float would lose digits.
DECODER = json.JSONDecoder(parse_float=Typed, parse_int=Typed, parse_constant=str, strict=False)

fold = lru_cache(maxsize=4096)(folded)

Scope = tuple[str, Any]  # an ancestor's path with a final dot, and the ancestor


def check_nesting(value: Any, text: str) -> None:
    if text.count("{") + text.count("[") <= DEEPEST_NESTING:
        return
    level = [value]
    for _ in range(DEEPEST_NESTING + 1):
        level = [each for each in level if isinstance(each, dict | list)]
        if not level:
            return
        level = [child for each in level for child in (each.values() if isinstance(each, dict) else each)]
    raise RecursionError(TOO_DEEP)


def lookup(node: Any, path: str) -> Any:
    """Follows a dotted path. A name may itself hold dots, a number picks from a list, and `*` joins all of it."""
    if type(node) is dict:
        if path in node:
            return node[path]
        head, _, rest = path.partition(".")
        if rest and head in node and (found := lookup(node[head], rest)) is not ABSENT:
            return found
        wanted = fold(path)
        for name, child in node.items():
            if (name := fold(name)) == wanted:
                return child
            if wanted.startswith(name + ".") and (found := lookup(child, wanted[len(name) + 1 :])) is not ABSENT:
                return found
    head, _, rest = path.partition(".")
    if not is_pick(head):
        return ABSENT
    # JSON that was made from XML has a list only where the element happens to repeat.
    items = picked(node if type(node) is list else [node], head)
    values = [value for item in items if (value := lookup(item, rest) if rest else item) is not ABSENT]
    if len(values) == 1:
        return values[0]
    return joined(value if isinstance(value, str) else _text(value) for value in values) if values else ABSENT


def is_pick(step: str) -> bool:
    """Whether a step of a path chooses among repeated elements."""
    return step == "*" or (step.isascii() and step.isdigit() and len(step) < 9)


def picked(items: list[T], step: str) -> list[T]:
    return items if step == "*" else items[int(step) : int(step) + 1]


def joined(texts: Iterable[str]) -> str:
    return " ".join(text.strip() for text in texts if text.strip())


def cells(record: Any, ancestors: Sequence[Scope], columns: Sequence[str]) -> list[str | None]:
    row: list[str | None] = []
    for column in columns:
        value = lookup(record, column)
        if value is ABSENT:
            value = _inherited(ancestors, fold(column))
        row.append(value if isinstance(value, str) else None if value is ABSENT else _text(value))
    return row


def _inherited(ancestors: Sequence[Scope], column: str) -> Any:
    for path, ancestor in reversed(ancestors):
        if column.startswith(path) and (value := lookup(ancestor, column[len(path) :])) is not ABSENT:
            return value
    return ABSENT


def _text(value: Any) -> str:
    return "" if value is None else as_json(value)


def as_json(value: Any) -> str:
    if isinstance(value, Typed):
        return value
    if isinstance(value, dict):
        return "{" + ",".join(f"{as_json(name)}:{as_json(child)}" for name, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(as_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def records(node: Any, rest: str, path: str, ancestors: list[Scope]) -> Iterator[tuple[Any, list[Scope]]]:
    """The records at `rest` below a node that stands at `path`. Where `rest` leads nowhere, the record is ABSENT."""
    if isinstance(node, list):
        for item in node:
            yield from records(item, rest, path, ancestors)
    elif not rest:
        yield node, [*ancestors, (path, node)] if path else ancestors
    else:
        for name, child in node.items() if isinstance(node, dict) else ():
            if (below := remainder(rest, name)) is not None:
                if child is not None:
                    yield from records(child, below, f"{path}{fold(name)}.", [*ancestors, (path, node)])
                return
        yield ABSENT, ancestors


def remainder(path: str, name: str) -> str | None:
    """What is left of a folded path after a member's name, if it begins with that name."""
    return path[len(fold(name)) + 1 :] if (path + ".").startswith(fold(name) + ".") else None


def field_names(node: Any, path: str = "") -> list[str]:
    if not isinstance(node, dict) or not node:
        return [path[:-1]]
    return [found for name, child in node.items() for found in field_names(child, f"{path}{name}.")]
