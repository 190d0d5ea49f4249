"""Reconcile two systems' logs. The names in `__all__` are the public API; every other module is private."""

from recon.api import Result, run
from recon.errors import ReconError, UsageError

__all__ = ["ReconError", "Result", "UsageError", "run"]
