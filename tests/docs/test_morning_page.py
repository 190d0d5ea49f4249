"""The incident and the decisions that docs/morning.md shows are real."""

import re
import shlex
import tomllib

import pytest
from harness import DAY, ROOT

PAGE = (ROOT / "docs/morning.md").read_text("utf-8")


@pytest.fixture
def incident(job):
    """Every tenth order is Swiss, and none of those is booked."""
    settings = tomllib.loads(re.search("```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    job.configure(sent=settings["interface"]["sent"])
    orders = {f"SO-{n},{DAY} {8 + n // 60:02}:{n % 60:02},25": "DE" if n % 10 else "CH" for n in range(400)}
    job.sent(*(f"{order},{country}" for order, country in orders.items()), more="country")
    job.booked(*(order for order, country in orders.items() if country != "CH"))
    job.run()
    (found,) = job.rows("incidents")
    return found


def test_the_incident_reads_as_shown(incident):
    assert re.findall("^> (.*)", PAGE, re.MULTILINE) == [incident["summary"]]


def test_the_table_s_commands_work_in_their_order(job, incident):
    open_after = {}
    for command in re.findall(r"^\| .* \| `recon (.*)` \|$", PAGE.partition("## Work the queue")[0], re.MULTILINE):
        words = shlex.split(command.replace("ID", incident["id"]).replace("KEY", "SO-10"))
        result = job.recon(*words)
        assert result.status == 0, result.output
        open_after[words[0]] = len(job.rows("findings"))

    assert (open_after["ack"], open_after["close"], open_after["reopen"]) == (40, 0, 40)
