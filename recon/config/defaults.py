"""`[defaults]`: what every interface has unless it says otherwise."""

from typing import Any

from recon.config.fields import unknown
from recon.config.settings import Interface
from recon.model.vocabulary import Side

_OWN = ("name", "direction", "formerly")
_TAKEN_WHOLE = ("statuses", "maintenance")  # a mix of two would mean what neither says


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
