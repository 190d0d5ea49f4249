"""Writes docs/reference.md from reference.md.jinja and the descriptions in the code: `make reference`.

A setting is described by the string below it, which only this script reads. A last sentence "Default: …" fills that
column. Nothing here uses a library's own rendering, which changes with its version and the terminal's width.
"""

import ast
import inspect
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import EnumType
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import jinja2
from typer.models import ArgumentInfo

import recon
from recon.cli import actions, browsing, running  # noqa: F401 (they register the commands)
from recon.cli.app import app
from recon.cli.overview import GROUPS
from recon.config.actions import Channel, Duty, ErrorType, Resend, Retry, Rule, Rules
from recon.config.fields import Table
from recon.config.settings import Config, Flow, Interface, Tolerance
from recon.config.source import Source
from recon.model.clock import DAY, HOUR, MINUTE, SECOND
from recon.report.fields import MEANINGS

PAGE = Path(__file__).parents[1] / "docs/reference.md"
TEMPLATE = Path(__file__).with_name("reference.md.jinja")

# These have a section of the page. Any other table is listed within the one that holds it.
SECTIONS = {
    each.__name__: each
    for each in (Config, Interface, Source, Flow, Retry, Resend, Duty, Rule, Rules, ErrorType, Channel)
}
SHARED_BY = 4  # an option of this many commands is explained only once


class Undescribed(Exception):
    """Something that users meet has no description."""


class Attribute(NamedTuple):
    owner: type
    annotation: str
    meaning: str


class Option(NamedTuple):
    usage: str
    default: str
    meaning: str


def described(name: str, text: str | None) -> str:
    if not (text and text.strip()):
        raise Undescribed(f"{name} has no description")
    return " ".join(text.split())


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headings, *rows)]
    lines.insert(1, " | ".join("---" for _ in headings))
    return "\n".join(f"| {line} |" for line in lines)


def default_and_meaning(default: str, description: str) -> tuple[str, str]:
    meaning, _, in_words = description.removesuffix(".").partition(". Default: ")
    return in_words or default, meaning


@cache
def attributes(kind: type) -> dict[str, Attribute]:
    """Those that a class declares or inherits, each with the string below it."""
    found: dict[str, Attribute] = {}
    for base in kind.__bases__:
        if base.__module__.startswith("recon."):
            found |= attributes(base)
    for node, below in pairwise([*classes(inspect.getfile(kind))[kind.__name__].body, None]):
        if isinstance(node, ast.AnnAssign) and not (name := ast.unparse(node.target)).startswith("_"):
            text = ast.literal_eval(below.value) if isinstance(below, ast.Expr) else None
            found[name] = Attribute(kind, ast.unparse(node.annotation), described(f"{kind.__name__}.{name}", text))
    return found


@cache
def classes(file: str) -> dict[str, ast.ClassDef]:
    module = ast.parse(Path(file).read_text("utf-8"))
    return {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}


def settings(*sections: str) -> str:
    rows = (row for section in sections for row in setting_rows(SECTIONS[section]))
    return table(("Setting", "Default", "Meaning"), rows)


def setting_rows(kind: type[Table], prefix: str = "") -> Iterator[tuple[str, str, str]]:
    for name, attribute in attributes(kind).items():
        if attribute.owner is not kind and attribute.owner in SECTIONS.values():
            continue
        field = kind.model_fields[name]
        path = prefix + (field.alias or name)
        default = "required" if field.is_required() else shown(field.default, "Duration" in attribute.annotation)
        yield f"`{path}`", *default_and_meaning("" if field.default_factory else default, attribute.meaning)
        for inner in tables_in(field.annotation):
            if not any(issubclass(section, inner) for section in SECTIONS.values()):
                yield from setting_rows(inner, f"{path}.NAME." if "dict[" in attribute.annotation else f"{path}.")


def tables_in(annotation: Any) -> list[type[Table]]:
    if inner := get_args(annotation):
        return [found for each in inner for found in tables_in(each)]
    return [annotation] if isinstance(annotation, type) and issubclass(annotation, Table) else []


def shown(default: Any, is_duration: bool = False) -> str:
    if default is None or default == ():
        return ""
    if isinstance(default, tuple):
        return f"`{json.dumps([duration(each) if is_duration else each for each in default])}`"
    if isinstance(default, Tolerance):
        return f"`{default.amount}`"
    if isinstance(default, bool):
        return f"`{json.dumps(default)}`"
    return f"`{duration(default) if is_duration and isinstance(default, int) else default}`"


def duration(length: int) -> str:
    units = {"d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}
    return next(f"{length // size}{unit}" for unit, size in units.items() if length % size == 0)


def option(command: str, parameter: inspect.Parameter) -> Option:
    """From its declaration, `Annotated[kind, typer.Option(...)]`, where Typer holds the first flag as `default`."""
    kind, declared = get_args(parameter.annotation) if get_origin(parameter.annotation) is Annotated else (None, None)
    description = described(f"{parameter.name} of `recon {command}`", declared and declared.help)
    default = "required" if parameter.default is parameter.empty else shown(parameter.default or None)
    default, meaning = default_and_meaning(default, description)
    if values := choices(kind):
        meaning += ". One of " + ", ".join(f"`{value}`" for value in values)
    if isinstance(declared, ArgumentInfo):
        return Option(f"`{declared.metavar or parameter.name.upper()}`", default, meaning)
    flags = [each for each in (declared.default, *(declared.param_decls or ())) if isinstance(each, str)]
    usage = f"{', '.join(flags) or '--' + dashed(parameter.name)} {declared.metavar or ''}"
    return Option(f"`{usage.strip()}`", default, meaning)


def choices(kind: Any) -> list[str]:
    if isinstance(kind, EnumType):
        return [each.value for each in kind]
    return [kind] if isinstance(kind, str) else [value for each in get_args(kind) for value in choices(each)]


def dashed(name: str) -> str:
    return name.replace("_", "-")


def option_table(options: Iterable[Option]) -> str:
    return table(("Option", "Default", "Meaning"), options)


def field_table(listing: str) -> str:
    rows = ((f"`{name}`", described(f"{name} of `recon {listing}`", text)) for name, text in MEANINGS[listing].items())
    return table(("Field", "Meaning"), rows)


def paragraphs(name: str, text: str | None) -> str:
    return "\n\n".join(described(name, each) for each in (text or "").strip().split("\n\n"))


def run_signature() -> str:
    signature = inspect.signature(recon.run)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return f"recon.run{inspect.Signature(bare)}"


def page() -> str:
    commands = {each.name or dashed(each.callback.__name__): each.callback for each in app.registered_commands}
    if ungrouped := commands.keys() - {name for names in GROUPS.values() for name in names}:
        raise Undescribed(f"`recon {min(ungrouped)}` is in no group of recon/cli/overview.py")
    options = {
        name: [option(name, each) for each in inspect.signature(commands[name]).parameters.values()]
        for names in GROUPS.values()
        for name in names
    }
    uses = Counter(each for own in options.values() for each in own)
    shared = [each for each, count in uses.items() if count >= SHARED_BY and each.default != "required"]
    result = [(f"`{name}`", each.meaning.removesuffix(".")) for name, each in attributes(recon.Result).items()]
    templates = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    return templates.from_string(TEMPLATE.read_text("utf-8")).render(
        settings=settings,
        groups=GROUPS,
        purposes={name: paragraphs(f"`recon {name}`", command.__doc__) for name, command in commands.items()},
        options=options,
        shared=shared,
        option_table=option_table,
        exit_table=table(("Status", "Meaning"), ((str(int(status)), text) for status, text in running.EXITS.items())),
        listings=MEANINGS,
        field_table=field_table,
        run_signature=run_signature(),
        run_purpose=paragraphs("recon.run", recon.run.__doc__),
        result_purpose=paragraphs("recon.Result", recon.Result.__doc__),
        result_table=table(("Attribute", "Meaning"), result),
        public_names=recon.__all__,
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
