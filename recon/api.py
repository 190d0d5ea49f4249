"""The nightly job as a function."""

import os
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from recon.model.listed import VALUE_FIELDS, Listed

if TYPE_CHECKING:  # `import recon` stays quick, and so does the command's start
    import pandas

    from recon.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Result:
    """A `Result` holds pandas DataFrames with the listings' fields. Amounts are `Decimal`; days and times are text."""

    exit_status: int
    """As `recon run` would exit."""
    summary: str
    """What it would print."""
    report: Path | None
    """The report's path, or `None` after a dry run."""
    days: "pandas.DataFrame"
    """The daily rows."""
    findings: "pandas.DataFrame"
    """The open findings."""
    queue: "pandas.DataFrame"
    """The unbooked messages."""
    flows: "pandas.DataFrame" = field(default_factory=lambda: _frame("flows", []))
    """How far each day's records got in each flow."""
    incidents: "pandas.DataFrame" = field(default_factory=lambda: _frame("incidents", []))
    """The open incidents."""


def run(
    config: str | os.PathLike[str] | None = None,
    *,
    from_day: date | str | None = None,
    to_day: date | str | None = None,
    interface: str | None = None,
    as_of: datetime | str | None = None,
    reread: bool = False,
    dry_run: bool = False,
) -> Result:
    """Does what `recon run` does. `config` is the path of a recon.toml.

    Raises `UsageError` for a wrong setting or argument, and `ReconError` if the run could not be carried out.
    A failed source raises nothing: it gives exit status 3 and `incomplete` days.
    """
    from recon.commands import run as nightly
    from recon.config.load import load
    from recon.model.clock import parse_day, parse_instant
    from recon.model.run import Filter
    from recon.report.listings import Listings

    settings = load(config)
    first = parse_day(from_day, "from_day")
    last = parse_day(to_day, "to_day")
    tables: dict[str, list[Listed]] = {}

    def collect(workspace: "Workspace") -> None:
        listings = Listings(settings, workspace.ledger)
        covered = Filter(interface, first_day=first, last_day=last)
        tables["days"] = list(listings.days(covered))
        tables["flows"] = list(listings.flows(covered))
        tables["queue"] = list(listings.queue(covered))
        tables["findings"] = list(listings.findings(replace(covered, state="open")))
        tables["incidents"] = list(listings.incidents(replace(covered, state="open")))

    clock = parse_instant(as_of, settings.zone, "as_of")
    options = nightly.Options(
        first_day=first,
        last_day=last,
        interface=interface,
        as_of=clock,
        reread=reread,
        dry_run=dry_run,
        inspect=collect,
    )
    result = nightly.run(settings, options)
    frames = {name: _frame(name, rows) for name, rows in tables.items()}
    return Result(int(result.status), "\n".join(result.lines), result.report, **frames)


def _frame(name: str, rows: list[Listed]) -> "pandas.DataFrame":
    import pandas

    from recon.report.fields import FIELDS

    exact = [row | {each: Decimal(row[each]) for each in VALUE_FIELDS if row.get(each)} for row in rows]
    frame = pandas.DataFrame(exact, columns=list(FIELDS[name]))
    return frame.astype({"line": "Int64"}) if "line" in frame else frame
