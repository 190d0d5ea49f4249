"""Puts the report, its workbook and its JSON in place, each by a rename."""

import shutil
from pathlib import Path

import sqlalchemy as sa
from markupsafe import Markup

from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import runs, tables
from recon.ledger.rows import fetch
from recon.model.vocabulary import VERDICTS, Row
from recon.report import exports
from recon.report.language import Language
from recon.report.listings import Listings
from recon.report.pages import render
from recon.report.view import scope_of, view
from recon.support.files import publish_text, published
from recon.workspace import Workspace

_ENDINGS = (".xlsx", ".json", ".html")  # the page last, so that its links never lead nowhere
_MOST_IN_HISTORY = 3000


def publish(workspace: Workspace, run_id: int) -> Path:
    """Keeps the run's report. Unless the run was of a range, it also becomes the morning's."""
    folder = _folder(workspace.config)
    run = fetch(workspace.ledger, sa.select(tables.runs).where(tables.runs.c.id == run_id))[0]
    name = f"runs/{run_id:06}.html"
    kept, index = folder / name, folder / "index.html"
    leads = not (run["first_day"] or run["last_day"]) or not index.exists()
    _write(workspace, run, [kept, index] if leads else [kept])
    runs.update(workspace.ledger, run_id, report=name)
    write_history(workspace)
    return index if leads else kept


def publish_again(workspace: Workspace) -> Path:
    """The morning's report, with the decisions made since. Kept reports stay as they were."""
    if not (run := runs.newest(workspace.ledger, *runs.UNRANGED) or runs.newest(workspace.ledger)):
        raise UsageError("there is nothing to report yet: `recon run` comes first")
    index = _folder(workspace.config) / "index.html"
    _write(workspace, run, [index])
    write_history(workspace)
    return index


def remove_report(config: Config, name: str) -> None:
    for ending in _ENDINGS:
        (_folder(config) / name).with_suffix(ending).unlink(missing_ok=True)


def write_history(workspace: Workspace) -> None:
    config, table = workspace.config, tables.runs
    columns = [column for column in table.c if column.name != "output"]
    query = sa.select(*columns).where(table.c.report.is_not(None)).order_by(table.c.id.desc()).limit(_MOST_IN_HISTORY)
    page = render(
        "history.html", Language(config.language, config.zone), runs=fetch(workspace.ledger, query), words=VERDICTS
    )
    publish_text(_folder(config) / "history.html", page)


def _folder(config: Config) -> Path:
    return config.resolve(config.report_dir)


def _write(workspace: Workspace, run: Row, pages: list[Path]) -> None:
    config, first = workspace.config, pages[0]
    language = Language(config.language, config.zone)
    rows = exports.exported(Listings(config, workspace.ledger), scope_of(run), config.report_payloads)
    overflow = language.say("More findings are stored. `recon findings --state all --format csv` lists them all.")
    with published(first.with_suffix(".xlsx")) as draft:
        exports.write_workbook(draft, workspace.scratch, rows, overflow)
    with published(first.with_suffix(".json")) as draft:
        exports.write_json(
            draft, {"id": run["id"], "clock": language.stamp(run["clock"]), "timezone": config.timezone}, rows
        )
    # Rendered once. A page's links differ by where it lies, and no escaped text can hold these marks.
    links = {"stem": Markup("<stem>"), "root": Markup("<root>"), "in_workbook": exports.MOST_IN_WORKBOOK}
    text = render("report.html", language, **view(workspace, run, language), **links)
    for page in pages:
        for ending in _ENDINGS[:-1] if page != first else ():
            with published(page.with_suffix(ending)) as draft:
                shutil.copyfile(first.with_suffix(ending), draft)
        publish_text(
            page, text.replace("<stem>", page.stem).replace("<root>", "" if page.parent == _folder(config) else "../")
        )
