"""A decision is kept with its reason."""

import pytest

from recon.commands.decide import signed
from recon.errors import UsageError


@pytest.mark.parametrize("placeholder", ["...", "…", " "])
def test_the_placeholder_of_a_pasted_command_is_no_reason(placeholder):
    with pytest.raises(UsageError, match="must say something"):
        signed("operator", placeholder)


def test_a_reason_keeps_its_dots():
    assert signed("operator", "Closed that day.").reason == "Closed that day."
