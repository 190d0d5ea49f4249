"""A chain of interfaces that one record passes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from recon.config.fields import Duration, Table, Text, unknown
from recon.model.clock import HOUR
from recon.model.vocabulary import Match, Side

if TYPE_CHECKING:
    from recon.config.settings import Interface


class Flow(Table):
    name: Text
    steps: tuple[Text, ...]
    grace: Duration = 2 * HOUR


def check_flows(flows: Sequence[Flow], interfaces: Mapping[str, "Interface"]) -> None:
    """`interfaces` are by label."""
    for name, times in Counter(flow.name for flow in flows).items():
        if times > 1:
            raise ValueError(f"two `flow` tables have the same `name`: {name}")
    onward: dict[str, tuple[str, int]] = {}
    for flow in flows:
        _check_steps(flow, interfaces)
        for earlier, later in pairwise(flow.steps):
            if onward.setdefault(earlier, (later, flow.grace)) != (later, flow.grace):
                raise ValueError(
                    f"flow {flow.name}: another flow continues {earlier!r} too, and its records can be stuck only"
                    " once. Give both the same next step and `grace`, or remove one"
                )
    for label, interface in interfaces.items():
        if interface.maps(Side.BOOKED, "next_key") and label not in onward:
            raise ValueError(f"{label} has `next_key`, but no `flow` has a step after it. Add one, or remove it")
        step = label
        for _ in onward:
            step = onward[step][0] if step in onward else ""
            if step == label:
                raise ValueError(f"the flows lead from {label!r} back to it. Put their `steps` in one order")


def _check_steps(flow: Flow, interfaces: Mapping[str, "Interface"]) -> None:
    if len(flow.steps) < 2:
        raise ValueError(f"flow {flow.name}: `steps` needs at least two interfaces, each by name and direction")
    for step, times in Counter(flow.steps).items():
        if step not in interfaces:
            raise ValueError(f"flow {flow.name}: {unknown('step', step, interfaces)}")
        if times > 1:
            raise ValueError(f"flow {flow.name}: `steps` names {step!r} twice, but a record passes a step once")
        if interfaces[step].match is Match.LATEST:
            raise ValueError(
                f'flow {flow.name}: {step!r} has `match = "latest"`, where a state may rightly be skipped, so no'
                " record can be followed. Take it out of `steps`"
            )
