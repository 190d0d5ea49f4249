"""The names that users' scripts depend on, one a line, as a running recon shows them."""

import json
import re

import openpyxl

LISTINGS = (
    *("days", "days --by type", "days --by currency", "findings", "sources", "queue", "alerts", "runs"),
    *("flows", "trace MATCHED"),
)

# These count by a status or a time format, so their keys are data and no fields.
_TALLIES = ("audit totals days", "audit logs time_formats")

_API = """
import inspect, recon
for name in recon.__all__:
    getattr(recon, name)
    print(f"recon.{name}")
for position, parameter in enumerate(inspect.signature(recon.run).parameters.values(), 1):
    print(f"recon.run({parameter.name}={parameter.default!r})")
    if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
        print(f"recon.run argument {position} is {parameter.name}")
result = recon.run("recon.toml", dry_run=True)
for name in dir(result):
    if not name.startswith("_"):
        print(f"Result.{name}")
        for column in getattr(getattr(result, name), "columns", []):
            print(f"Result.{name}.{column}")
"""


def command_line(job):
    """Commands, their flags, and the flags' choices."""
    overview = _output(job, "--help")
    names = _flags("recon", overview)
    for command in re.findall(r"^  (\w[\w-]*)", overview.partition("Options:")[2], re.MULTILINE):
        names.add(f"recon {command}")
        names |= _flags(f"recon {command}", _output(job, command, "--help"))
    return names


def _flags(command, help_text):
    names = set()
    for spellings, choices in re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: [\[<](\S+\|\S+)[\]>])?", help_text, re.M):
        for flag in spellings.split(", "):
            names.add(f"{command} {flag}")
            names |= {f"{command} {flag} {choice}" for choice in choices.split("|") if choice}
    return names


def output_fields(job):
    """The job must hold the stored state, which has a row for every listing and section."""
    run = job.run(at=None)  # only a run by the real clock writes metrics
    assert run.status == 3, run.output
    names = _json_fields("audit", json.loads(_output(job, "audit", "--month", "2026-06", "--format", "json")))
    names |= _json_fields("index.json", json.loads(job.page("index.json")))
    for listing in LISTINGS:
        names |= _json_fields(f"{listing} (json)", job.rows(*listing.split()))
        header = _output(job, *listing.split(), "--format", "csv").splitlines()[0]
        names |= {f"{listing} (csv) {column}" for column in header.split(",")}
    for sheet in openpyxl.load_workbook(job.folder / "out" / "index.xlsx"):
        names |= {f"index.xlsx {sheet.title} {cell.value}" for cell in sheet[1]}
    for metric, labels in re.findall(r"^(\w+)(\{.*\})?", (job.folder / "metrics.prom").read_text(), re.MULTILINE):
        names.add(f"metric {metric}")
        names |= {f"metric {metric} {label}" for label in re.findall(r'(\w+)="', labels)}
    return names


def _json_fields(place, content):
    names = set()
    if isinstance(content, list):
        for item in content:
            names |= _json_fields(place, item)
    if isinstance(content, dict) and place not in _TALLIES:
        for field, value in content.items():
            names.add(f"{place} {field}")
            names |= _json_fields(f"{place} {field}", value)
    return names


def python_api(job, python):
    script = job.process("-c", _API, command=[python])
    assert script.status == 0, script.output
    return set(script.output.splitlines())


def _output(job, *arguments):
    command = job.recon(*arguments)
    assert command.status == 0, command.output
    return command.output
