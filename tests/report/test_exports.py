"""The exports hold what the listings hold, and an unchanged one is kept once."""

import errno
import json
import random
from datetime import UTC
from pathlib import Path

import openpyxl
import pytest
from harness import DAY
from openpyxl.utils.escape import unescape

from recon.model.listed import readable
from recon.report import exports, workbook
from recon.report.language import Language
from recon.support.text import printable

PIECES = ["A", "7", "ä", "<r>", "&", "]]>", "_x0041_", "%s", "\\", "\x01", "\uffff", "=", "|", "😀", "a b", "secret"]


@pytest.fixture
def varied(job):
    dice = random.Random(16)

    def lines():
        for _ in range(150):
            key = "".join(dice.choices(PIECES, k=dice.randrange(3)))
            time = dice.choice([f"{DAY}T10:00:00Z"] * 9 + [f"secret{key}"])
            yield f"{key},{time},{dice.choice(['1', '-0.5', '0', '1.2345', '12345678901234567.89'])}"

    job.sent(*lines())
    job.booked(*lines())
    job.configure()
    job.run()
    first, second = job.rows("findings")[:2]
    job.recon("close", first["id"], "--reason", " <b>known</b> ")
    job.recon("comment", second["id"], "--text", "asked & waiting")
    job.run()
    return job


def test_the_exports_hold_what_the_listing_holds(varied):
    listed = [row for state in ("open", "closed", "healed") for row in varied.rows("findings", "--state", state)]
    assert any(row["comments"] for row in listed)
    assert any(row["closed_at"] for row in listed)
    exported = json.loads(varied.page("index.json"))["findings"]
    assert [list((row | {"text": None}).items()) for row in exported] == [
        list((row | {"text": None}).items()) for row in listed
    ]
    head, *rows = openpyxl.load_workbook(varied.folder / "out/index.xlsx")["findings"].values
    for row, finding in zip(rows, exported, strict=True):
        for field, cell in zip(head, row, strict=True):
            wanted = readable(field, finding[field])
            if isinstance(cell, str):
                assert unescape(cell) == printable(wanted)
            elif field.endswith("day") and cell:
                assert str(cell.date()) == wanted
            else:
                assert cell == (wanted and float(wanted))


@pytest.mark.parametrize("field", ["id", "key", "sent_value", "line"])
def test_a_column_checked_as_a_whole_has_the_cells_of_one_checked_by_cell(field):
    dice, language = random.Random(3), Language("de", UTC)
    values = ["0.00", "-12.50", "123456789012.45", "1234567890123.45", "1234567890123456.78"]
    cells = [None, *{"sent_value": values, "line": [0, 7]}.get(field, [*PIECES, "", "ORD-1", "a\n", "7" * 300])]
    for _ in range(300):
        column = dice.choices(cells, k=dice.randint(1, 2))
        assert workbook._cells(field, language, column) == [workbook._cell(field, language, each) for each in column]


@pytest.fixture
def lost(job):
    job.sent(*(f"{key},{DAY}T10:00:00Z,1" for key in "ABCD"))
    job.booked(f"A,{DAY}T10:00:01Z,1")
    job.configure()
    return job


@pytest.mark.parametrize(("most", "complete"), [(2, False), (3, True)])
def test_a_limit_says_that_it_cut(lost, monkeypatch, most, complete):
    monkeypatch.setattr(exports, "MOST_IN_JSON", most)
    monkeypatch.setattr(exports, "MOST_IN_WORKBOOK", most)
    lost.run()
    content = json.loads(lost.page("index.json"))
    assert (len(content["findings"]), content["complete"]) == (most, complete)
    *_, last = openpyxl.load_workbook(lost.folder / "out/index.xlsx")["findings"].values
    assert last[0].startswith("More findings") != complete


def test_an_unchanged_export_is_kept_once(lost):
    lost.run()
    lost.run()
    lost.configure({"language": "de"})
    lost.run()
    lost.booked(f"A,{DAY}T10:00:01Z,1", f"B,{DAY}T10:00:01Z,1")
    lost.run()
    out = lost.folder / "out"
    names = {ending: [path.stat().st_nlink for path in sorted(out.rglob(f"*.{ending}"))] for ending in ("json", "xlsx")}
    assert names == {"json": [1, 3, 3, 3, 1], "xlsx": [1, 2, 2, 1, 1]}
    lost.run()
    assert json.loads(lost.page("index.json"))["run"]["id"] == 5


def test_a_share_without_hard_links_gets_whole_files(lost, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    lost.run()
    lost.run()
    assert lost.page("runs/000002.json") == lost.page("index.json")


def test_a_large_ledger_s_threads_give_the_same_exports(varied, monkeypatch):
    before = json.loads(varied.page("index.json")) | {"run": None}
    monkeypatch.setattr("recon.ledger.meanwhile.MANY_FINDINGS", 0)
    monkeypatch.setattr("recon.store.stage.MANY_ROWS", 0)
    queue = varied.rows("queue")
    varied.run("--from", DAY)
    varied.run()
    assert json.loads(varied.page("index.json")) | {"run": None} == before
    assert varied.rows("queue") == queue


def test_a_large_ledger_s_threads_give_the_same_page(varied, monkeypatch):
    varied.recon("report")
    before = varied.page("index.html")
    monkeypatch.setattr("recon.ledger.meanwhile.MANY_FINDINGS", 0)
    (varied.folder / "out/index.html").unlink()
    varied.recon("report")
    assert varied.page("index.html") == before
