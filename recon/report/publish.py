"""Puts the report, its workbook and its JSON in place, each by a rename."""

import shutil
from itertools import count
from pathlib import Path

from markupsafe import Markup

from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import runs
from recon.model.run import Run, scope_of
from recon.report import exports
from recon.report.language import Language
from recon.report.listings import Listings
from recon.report.pages import render
from recon.report.verdict import Verdict, kept_verdict
from recon.report.view import report_view
from recon.support.files import publish_text, published, remove_drafts
from recon.workspace import Workspace

_EXPORTS = (".xlsx", ".json")  # put in place before their page, so that its links never lead nowhere
_MOST_IN_HISTORY = 3000
_MOST_COMPARED = 5  # earlier reports; some may be of a range


def publish(workspace: Workspace, run_id: int) -> Path:
    """Keeps the run's report. Unless the run was of a range, it also becomes the morning's."""
    folder = _folder(workspace.config)
    run = runs.by_id(workspace.ledger, run_id)
    remove_drafts(folder / "runs")
    name = _unused_name(folder, run_id)
    kept = folder / name
    index = folder / "index.html"
    leads = not run.ranged or not index.exists()
    verdict = _write(workspace, run, [kept, index] if leads else [kept])
    runs.set_report(workspace.ledger, run_id, name, verdict.value)
    write_history(workspace)
    return index if leads else kept


def publish_again(workspace: Workspace) -> Path:
    """The morning's report, with the decisions made since. Kept reports stay as they were."""
    run = runs.shown_run(workspace.ledger)
    if run is None:
        raise UsageError("there is nothing to report yet: `recon run` comes first")
    index = _folder(workspace.config) / "index.html"
    _write(workspace, run, [index])
    write_history(workspace)
    return index


def remove_report(config: Config, name: str) -> None:
    for ending in (*_EXPORTS, ".html"):
        (_folder(config) / name).with_suffix(ending).unlink(missing_ok=True)


def write_history(workspace: Workspace) -> None:
    config = workspace.config
    reported = runs.latest(workspace.ledger, _MOST_IN_HISTORY, with_report=True)
    page = render("history.html", Language(config.language, config.zone), runs=reported, verdict_of=kept_verdict)
    publish_text(_folder(config) / "history.html", page)


def _unused_name(folder: Path, run_id: int) -> str:
    """Run ids repeat after a restore."""
    names = (f"runs/{run_id:06}{f'-{number}' if number > 1 else ''}.html" for number in count(1))
    return next(name for name in names if not (folder / name).exists())


def _folder(config: Config) -> Path:
    return config.resolve(config.report_dir)


def _write(workspace: Workspace, run: Run, pages: list[Path]) -> Verdict:
    """Everything is made once, however many places it is put in."""
    config = workspace.config
    language = Language(config.language, config.zone)
    _write_exports(workspace, run, language, pages)
    # A page's links differ by where it lies, and no escaped text can hold these marks.
    links = {"stem": Markup("<stem>"), "root": Markup("<root>"), "unless_kept": Markup("<unless-kept>")}
    view = report_view(workspace, run, language)
    text = render("report.html", language, **vars(view), **links, in_workbook=exports.MOST_IN_WORKBOOK)
    for page in pages:
        is_kept = page.parent != _folder(config)
        linked = text.replace("<stem>", page.stem).replace("<root>", "../" if is_kept else "")
        publish_text(page, linked.replace("<unless-kept>", "" if is_kept else "hidden"))
    return view.verdict


def _write_exports(workspace: Workspace, run: Run, language: Language, pages: list[Path]) -> None:
    """The morning's files are never shared: people open them, and may save them."""
    config, folder = workspace.config, _folder(workspace.config)
    reported = runs.latest(workspace.ledger, _MOST_COMPARED, with_report=True)
    export = exports.export_of(Listings(config, workspace.ledger), scope_of(run), config.report_payloads)
    about = {"id": run.id, "clock": language.stamp(run.clock), "timezone": config.timezone}
    for page in pages:
        earlier = [folder / each.report for each in reported if each.report and page.parent != folder]
        exports.write_json(page.with_suffix(".json"), about, export, [each.with_suffix(".json") for each in earlier])
        if page == pages[0]:
            workbooks = [each.with_suffix(".xlsx") for each in earlier]
            exports.write_workbook(page.with_suffix(".xlsx"), export, language, workbooks)
        else:
            with published(page.with_suffix(".xlsx")) as draft:
                shutil.copyfile(pages[0].with_suffix(".xlsx"), draft)
