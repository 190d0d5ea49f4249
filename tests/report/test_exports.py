"""The exports hold what the listings hold, and an unchanged one is kept once."""

import errno
import json
import random
from pathlib import Path

import openpyxl
import pytest
from harness import DAY
from openpyxl.utils.escape import unescape

from recon.model.listed import readable
from recon.report import exports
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
                assert unescape(cell) == unescape(printable(wanted))  # openpyxl has undone some escapes
            elif field.endswith("day") and cell:
                assert str(cell.date()) == wanted
            else:
                assert cell == (wanted and float(wanted))


def test_text_that_looks_like_a_formula_a_link_or_markup_stays_text(job):
    keys = ["007", "<r>&</r>", "<r><t>x</t></r>", "=1+1", "http://example.test/a", "{=A1}"]
    job.sent(*(f"{key},{DAY}T10:00:00Z,1.5" for key in keys), f"A,{DAY}T10:00:00Z,1")
    job.booked(f"A,{DAY}T10:00:01Z,1")
    job.configure()
    job.run()
    columns = {
        head.value: cells for head, *cells in openpyxl.load_workbook(job.folder / "out/index.xlsx")["findings"].columns
    }
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in columns["key"]] == [
        (key, "s", None) for key in keys
    ]
    assert {cell.value for cell in columns["sent_value"]} == {1.5}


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
