"""Finds the sentences that reading and matching can store, by walking their source."""

import ast
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "recon"
WALKED = ("read/**/*.py", "sources/**/*.py", "gaps.py", "match/*.py", "archive/archive.py")
HOLE = "{}"
_PROSE = re.compile(r"(^| )[A-Za-z][a-z]+[,:]? |^\{\} [a-z]{2,}| [a-z]{2,}$")
_SQL = re.compile(
    r"^\(*(select|create|copy|describe|delete|insert|set|pragma|case|from|exists|coalesce|cast|union|not exists)\b"
    r"|\b(old|new|lost)\.|\bis (not )?null\b|::|(^|[ (])(instant|outcome|day|line|key|side) (=|<|>|in \(|between)"
    r"|coalesce\(|count\(\*\)|chr\(|\(\?:| as side|^1 as |^(\w+, ){3}|limit 1$"
)


def sentences():
    """Each with `{}` for what is filled in. Those of a UsageError stop the command, and are never stored."""
    paths = sorted(path for pattern in WALKED for path in PACKAGE.glob(pattern))
    texts = (text for path in paths for text in _texts(ast.parse(path.read_text("utf-8"))))
    return {re.sub(r"(\{\})+", HOLE, text) for text in texts if _PROSE.search(text) and not _SQL.search(text.strip())}


def _texts(node):
    called = ast.unparse(node.func) if isinstance(node, ast.Call) else None
    if called == "UsageError" or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    if called == "counted" and len(node.args) > 1:
        yield f"{HOLE} {node.args[1].value}"
    elif isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else HOLE for part in node.values)
        for part in node.values:
            if not isinstance(part, ast.Constant):
                yield from _texts(part.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from _texts(child)
