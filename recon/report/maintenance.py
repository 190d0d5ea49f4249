"""The maintenance windows that a report's reader should know of."""

from dataclasses import dataclass

from recon.config.settings import Config, Interface
from recon.model.clock import DAY

_AHEAD = 14 * DAY


@dataclass(frozen=True)
class Window:
    interface: Interface
    since: int
    until: int
    reason: str | None


def windows(config: Config, interfaces: list[Interface], since: int, clock: int) -> list[Window]:
    """Those that lasted beyond `since`, or begin soon after `clock`. The newest first."""
    every = [Window(own, *each.span(config.zone), each.reason) for own in interfaces for each in own.maintenance]
    shown = [each for each in every if each.until > since and each.since < clock + _AHEAD]
    return sorted(shown, key=lambda each: -each.since)
