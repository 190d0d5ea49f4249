"""The examples in docs/sources.md give what the page says."""

import re

import pytest
from harness import DAY, ROOT

PAGE = (ROOT / "docs/sources.md").read_text("utf-8")
FILE = r"`([\w.-]+)`\n```text\n([^`]*)```\n\n"
EXAMPLE = rf"(?P<files>(?:{FILE})+)```toml\n(?P<settings>[^`]*)```\n\nGives (?P<result>.*)"
EXAMPLES = {each["files"].split("`")[1]: each for each in re.finditer(EXAMPLE, PAGE)}


def run_example(job, example, settings):
    """The day's figures, after a run for each file that arrives."""
    other = "booked" if "interface.sent" in settings else "sent"
    head = 'timezone = "Europe/Berlin"\n[[interface]]\nname = "a"\ndirection = "b"\n'
    job.write("recon.toml", head + other + ' = { path = "none.csv", key = "key", time = "time" }\n' + settings)
    job.sent(file="none.csv")
    for name, text in re.findall(FILE, example["files"]):
        job.write(name, text)
        job.run()
    (row,) = job.rows("days", "--day", DAY)
    return {name: str(figure) for name, figure in row.items()}


def test_no_example_is_passed_over():
    assert len(EXAMPLES) == PAGE.count("\nGives ") > 0


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(job, name):
    example = EXAMPLES[name]
    promised = dict(re.findall(r"`(\w+) = ([\d.]+)`", example["result"]))

    figures = run_example(job, example, example["settings"])

    kinds = {each["kind"] for each in job.rows("findings")}
    assert promised
    assert {name: figures[name] for name in promised} == promised
    assert ("gap" in kinds) == ("a gap" in example["result"])
    assert not kinds & {"unreadable", "vanished"}


def test_with_overlap_the_repeated_row_counts_once(job):
    example = EXAMPLES["batch-1.csv"]
    figures = run_example(job, example, example["settings"].replace("overlap = false", "overlap = true"))
    assert f"it is {figures['booked_value']}." in example["result"]


def test_without_snapshot_the_deleted_row_has_vanished(job):
    example = EXAMPLES["orders.csv"]
    figures = run_example(job, example, example["settings"].replace("snapshot = true", ""))
    (key,) = [each["key"] for each in job.rows("findings") if each["kind"] == "vanished"]
    assert f"it is {figures['booked']}, and {key} is `vanished`" in example["result"]
