"""Finds and reads recon.toml, and words what is wrong with it."""

import hashlib
import os
import tomllib
from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from recon.config.fields import unknown
from recon.config.settings import Config, Interface
from recon.config.source import Source
from recon.errors import UsageError
from recon.model.vocabulary import Side
from recon.support.files import closed_on_the_way, matches

_OWN = ("name", "direction", "formerly")  # never taken from `[defaults]`
_TAKEN_WHOLE = ("statuses", "maintenance")  # a mix of two would mean what neither says

_Location = tuple[str, int, *tuple[str | int, ...]]  # of a setting within an interface, as pydantic gives it


def fault_in(defaults: Any) -> str | None:
    if not isinstance(defaults, dict):
        return "must be a table: [defaults]"
    shared = [name for name in Interface.setting_names() if name not in _OWN]
    for name, value in defaults.items():
        if name in _OWN:
            return f"`{name}` tells interfaces apart, so it belongs in each [[interface]]"
        if name not in shared:
            return unknown("setting", name, shared)
        if name in list(Side) and not isinstance(value, dict):
            return f"`{name}` must be one table, [defaults.{name}]. It applies to every such source"
        if name in list(Side) and "use" in value:
            return f"`use` belongs in each interface's own `{name}`"
    return None


def with_defaults(own: Any, defaults: Any) -> Any:
    """Tables are merged, setting by setting. A side's defaults go to each of its sources."""
    if isinstance(own, list) and isinstance(defaults, dict):
        return [with_defaults(each, defaults) for each in own]
    if not (isinstance(own, dict) and isinstance(defaults, dict)):
        return own
    return defaults | {
        name: value if name in _TAKEN_WHOLE else with_defaults(value, defaults.get(name)) for name, value in own.items()
    }


def _fault_in_sources(sources: Any) -> str | None:
    if not isinstance(sources, dict) or not all(isinstance(each, dict) for each in sources.values()):
        return "source: each must be a table with a name, such as [source.shop]"
    for name, source in sources.items():
        if "use" in source:
            return f"source.{name}: `use` belongs in an interface's `sent` or `booked`. Write the settings out here"
        if others := source.keys() - set(Source.setting_names()):
            return f"source.{name}: {unknown('setting', min(others), Source.setting_names())}"
    return None


def _sources_of(interfaces: list[Any]) -> Iterator[tuple[_Location, dict[str, Any]]]:
    for number, interface in enumerate(interfaces):
        for side in Side if isinstance(interface, dict) else ():
            for position, source in enumerate(_tables(interface.get(side))):
                if isinstance(source, dict):
                    yield ("interface", number, side.value, position), source


def _with_sources(
    settings: dict[str, Any], file: str, origins: Sequence[str]
) -> tuple[list[Any], dict[_Location, str]]:
    """The interfaces as if each `use` were written out, and the name of the source that gave each setting."""
    sources, interfaces = settings.get("source", {}), deepcopy(_tables(settings.get("interface")))
    if fault := _fault_in_sources(sources):
        raise UsageError(f"{file}: {fault}")
    unused = set(sources)
    givers: dict[_Location, str] = {}
    for location, own in _sources_of(interfaces):
        if (name := own.pop("use", None)) is None:
            continue
        place = f"{origins[location[1]]}: {_place(location, {'interface': interfaces})}.use"
        if not isinstance(name, str):
            raise UsageError(f'{place}: must be one name in quotes. For example: use = "shop"')
        if name not in sources:
            hint = unknown("source", name, sources) if sources else f"there is no [source.{name}]. Add it to {file}"
            raise UsageError(f"{place}: {hint}")
        unused.discard(name)
        givers |= {(*location, setting): name for setting in sources[name].keys() - own.keys()}
        own |= with_defaults(own, sources[name])
    if unused:  # its log would look watched, and go unread
        name = min(unused)
        raise UsageError(f'{file}: source.{name}: no interface uses it. Write use = "{name}" in one, or remove it')
    return interfaces, givers


_WORDING = {
    "missing": "is required",
    **dict.fromkeys(("model_type", "dict_type"), "must be a table"),
    "tuple_type": 'must be a list, such as ["a", "b"]',
    "string_type": "must be text in quotes",
    "string_too_short": "is empty; fill it in or remove it",
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false, without quotes"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number, without quotes"),
}
_EXAMPLES = {"memory_limit": '"500MB" or "4GB"', "github": '"owner/repo"'}
# For a setting that is absent, or of the wrong kind.
_LINES = {
    "timezone": 'timezone = "Europe/Berlin"',
    "interface": "[[interface]]",
    "name": 'name = "orders"',
    "direction": 'direction = "shop->erp"',
    "sent": "[interface.sent]",
    "booked": "[interface.booked]",
    "key": 'key = "order_id"',
    "time": 'time = "created_at"',
    "delimiter": 'delimiter = ";"',
    "columns": 'columns = ["date", "order", "amount"]',
    "fetch": 'fetch = ["python3", "fetch.py"]',
    "derive": 'derive = { order = "upper(ref)" }',
    "statuses": 'statuses = { failed = ["E", "X"] }',
}
_TOML_HINTS = {
    "Unescaped '\\'": "Put a pattern or a Windows path in single quotes: 'id=(\\d+)'",
    "Invalid hex value": "Put a Windows path in single quotes: 'C:\\Users\\logs'",
    "Invalid value": 'Text needs straight quotes, as in key = "order_id", and true and false are lower case',
    "Expected newline": 'Text needs quotes, as in grace = "2h". Write a quote inside it as \\"',
    "Cannot overwrite": "A setting is given twice: remove one",
    "Cannot mutate": "A table in braces takes no settings from outside them. Move this one in",
    "Cannot declare": "A table is given twice. Several of a kind take double brackets: [[interface.sent]]",
}


def load(path: str | os.PathLike[str] | None = None) -> Config:
    file = Path(path or os.environ.get("RECON_CONFIG") or "recon.toml").absolute()
    content, settings = _read(file)
    origins = [file.name] * len(_tables(settings.get("interface")))
    for name in _included(file, settings.get("include", [])):
        more_content, more = _read(file.parent / name)
        if others := more.keys() - {"interface"}:
            raise UsageError(
                f"{name}: an included file holds only [[interface]] tables. Move `{min(others)}` to {file.name}"
            )
        if not more.get("interface"):  # as after a copy that failed
            raise UsageError(f"{name} holds no [[interface]]. Put its content back, or take it out of `include`")
        content += more_content
        settings["interface"] = _tables(settings.get("interface")) + _tables(more.get("interface"))
        origins += [name] * len(_tables(more.get("interface")))
    return validated(settings, file, hashlib.sha256(content).hexdigest(), origins)


def _read(file: Path) -> tuple[bytes, dict[str, Any]]:
    try:
        content = file.read_bytes()
        return content, tomllib.loads(content.decode("utf-8-sig"))
    except FileNotFoundError:
        raise UsageError(f"{file} does not exist. Name one with --config, or draft one with `recon init`") from None
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} must be saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        hint = next((f". {hint}" for start, hint in _TOML_HINTS.items() if str(error).startswith(start)), "")
        raise UsageError(f"{file} is not valid TOML: {error}{hint}") from None


def _tables(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [] if given is None else [given]


def _included(file: Path, patterns: Any) -> list[str]:
    """Each file once. A pattern without one is refused: its interfaces would go unchecked in silence."""
    names = {file.resolve(): file.name}
    for pattern in _tables(patterns):
        if not isinstance(pattern, str):
            raise UsageError(f'{file.name}: include: must be a list of files, such as ["conf.d/*.toml"]')
        expanded = os.path.expanduser(pattern)  # noqa: PTH111
        if closed := min(closed_on_the_way(expanded, file.parent), default=None):
            folder, why = closed
            raise UsageError(f"{file.name}: include: {folder} cannot be listed: {why}. Let recon's user read it")
        found = sorted(matches(expanded, file.parent))
        if not found:
            raise UsageError(
                f"{file.name}: include: no file matches {pattern}. Put the files back, or remove that entry"
            )
        for name in found:
            names.setdefault((file.parent / name).resolve(), name)
    return list(names.values())[1:]


def validated(settings: dict[str, Any], file: Path, sha256: str = "", origins: Sequence[str] = ()) -> Config:
    """`origins` names the file of each interface."""
    if fault := fault_in(settings.get("defaults", {})):
        raise UsageError(f"{file.name}: defaults: {fault}")
    origins = origins or [file.name] * len(_tables(settings.get("interface")))
    own, givers = _with_sources(settings, file.name, origins)
    if own:
        settings = settings | {"interface": with_defaults(own, settings.get("defaults", {}))}

    def problem(detail: Any) -> str:
        section, number, name = [*detail["loc"], None, None, None][:3]
        if section != "interface" or not isinstance(number, int):
            return f"{file.name}: {_problem(detail, settings)}"
        if giver := givers.get(detail["loc"][:5]):
            return f"{file.name}: {_problem(detail | {'loc': ('source', giver, *detail['loc'][4:])}, settings)}"
        if name in settings.get("defaults", ()) and name not in own[number]:
            return f"{file.name}: {_problem(detail | {'loc': ('defaults', *detail['loc'][2:])}, settings)}"
        return f"{origins[number]}: {_problem(detail, settings)}"

    try:
        return Config.model_validate(settings).located(file, sha256)
    except ValidationError as error:
        # The error itself would quote the input, passwords and all.
        raise UsageError("\n".join(dict.fromkeys(map(problem, error.errors())))) from None


def _problem(detail: Any, settings: Any) -> str:
    place = _place(detail["loc"], settings)
    message = _WORDING.get(detail["type"], detail["msg"].removeprefix("Value error, ").replace("Input should", "must"))
    if detail["type"] == "string_pattern_mismatch" and detail["loc"][-1] in _EXAMPLES:
        message = f"must be written like {_EXAMPLES[detail['loc'][-1]]}"
    if detail["type"] != "value_error" and detail["loc"] and detail["loc"][-1] in _LINES:
        message += f". For example: {_LINES[detail['loc'][-1]]}"
    return f"{place}: {message}" if place else message


def _place(location: tuple[str | int, ...], settings: Any) -> str:
    """Such as `interface[orders].sent.key`."""
    place = ""
    for step in location:
        if isinstance(step, int) and isinstance(settings, list):
            settings = settings[step]
            place += f"[{settings.get('name', step + 1) if isinstance(settings, dict) else step + 1}]"
        elif isinstance(step, str) and isinstance(settings, dict):
            settings = settings.get(step)
            place += f".{step}"
    return place.lstrip(".")
