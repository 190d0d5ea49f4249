"""Reconcile two systems' logs. The names in `__all__` are the public API; every other module is private."""

from typing import TYPE_CHECKING

from recon.errors import ReconError, UsageError

if TYPE_CHECKING:
    from recon.api import Result, run

__all__ = ["ReconError", "Result", "UsageError", "run"]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command can say why an installation does not start."""
    if name not in __all__:
        raise AttributeError(f"module 'recon' has no attribute {name!r}")
    from recon import api

    return getattr(api, name)
