"""The README, the tutorial and the examples of the rules do what they show."""

import doctest
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from harness import ROOT, toml

README, TUTORIAL, RULES = (
    (ROOT / name).read_text("utf-8") for name in ("README.md", "docs/tutorial.md", "docs/rules.md")
)
INTRODUCTION, *SECTIONS = RULES.split("\n## ")
EXAMPLES = {section.partition("\n")[0]: section for section in SECTIONS}


def blocks(page, language=r"\w+"):
    return re.findall(f"```({language})\n(.*?)```", page, re.DOTALL)


def type_in(job, console):
    """A line of `...` stands for output that the page leaves out."""
    for step in re.split(r"^\$ ", console, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("recon "):
            printed = job.recon(*shlex.split(command)[1:]).output.replace(str(job.folder), "/srv/recon")
        else:
            printed = subprocess.check_output(command, shell=True, cwd=job.folder, text=True)
        agrees = doctest.OutputChecker().check_output(shown.strip(), printed.strip(), doctest.ELLIPSIS)
        assert agrees, f"$ {command}\n{printed}"


def write_sample_logs(job):
    ((_, script),) = blocks(TUTORIAL, "python")
    job.remove("recon.toml")
    subprocess.run([sys.executable, "-c", script], cwd=job.folder, check=True)


def test_the_tutorial_ends_with_every_finding_settled(job):
    write_sample_logs(job)
    for _, console in blocks(TUTORIAL, "console"):
        type_in(job, console)
    assert job.findings() == []
    assert job.day("status") == "explained"
    assert job.run(at="2026-06-02T06:00").status == 0


def test_the_readme_prints_what_it_shows(job):
    write_sample_logs(job)
    ((_, console),) = blocks(README, "console")
    for log in job.folder.glob("*.csv"):
        job.write(log.name, log.read_bytes(), written="2026-06-02T05:00")
    type_in(job, console.replace("$ recon run", "$ recon run --as-of 2026-06-02T06:00"))
    assert len(job.findings()) == 13


def test_the_readme_s_incident_is_the_tutorial_s():
    ((_, incident),) = blocks(README, "text")
    assert " ".join(incident.split()) in " ".join(TUTORIAL.split())


def settings_of(example):
    """The example's first interface adds to that of the introduction."""
    settings = tomllib.loads(blocks(INTRODUCTION, "toml")[0][1])
    for _, text in blocks(example, "toml"):
        added = tomllib.loads(text)
        interfaces = added.pop("interface")
        first, *others = interfaces if isinstance(interfaces, list) else [interfaces]
        (base,) = settings["interface"]
        sides = {side: base[side] | first.get(side, {}) for side in ("sent", "booked")}
        settings |= added | {"interface": [base | first | sides, *others]}
    return "".join(f"{name} = {toml(value)}\n" for name, value in settings.items())


def write_side_by_side(job, text):
    names, *lines = text.splitlines()
    left, right = names.split()
    column = names.index(right)
    job.write(left, "".join(f"{line[:column].strip()}\n" for line in lines if line[:column].strip()))
    job.write(right, "".join(f"{line[column:]}\n" for line in lines if line[column:]))


@pytest.mark.parametrize("title", EXAMPLES)
def test_a_rule_s_example_gives_its_verdicts(job, title):
    example = EXAMPLES[title]
    job.write("recon.toml", settings_of(example))
    for _, logs in blocks(example, "text"):
        write_side_by_side(job, logs)
    verdicts = re.findall(r"^\| (.+?) \| `?([a-z_]+)`? \|", example, re.MULTILINE)

    outcome = job.run()

    assert outcome.status == 1, outcome
    assert set(job.findings()) == {(key, kind) for key, kind in verdicts if kind not in ("matched", "pending")}
    assert sum(job.list("days", "pending")) == [kind for _, kind in verdicts].count("pending")
    for _, command in blocks(example, "sh"):
        assert all(job.list("findings", "twin"))
        assert job.recon(*shlex.split(command)[1:]).status == 0
        job.run()
        assert job.findings() == []
