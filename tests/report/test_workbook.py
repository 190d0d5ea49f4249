"""The workbook, as LibreOffice shows it."""

import csv
import re
import subprocess
from datetime import date

import pytest
from harness import DAY
from servers import program

from recon.report.fields import FIELDS

pytestmark = pytest.mark.slow

# Commas, double quotes, UTF-8, cells as they are shown, and one file for each sheet.
AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"


def opened(workbook, folder):
    """The rows of each sheet."""
    command = [program("soffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", AS_SHOWN, "--outdir", folder, workbook], check=True, capture_output=True)
    return {
        path.stem.removeprefix("index-"): list(csv.DictReader(path.read_text("utf-8").splitlines()))
        for path in folder.glob("*.csv")
    }


@pytest.fixture
def faulty(job):
    job.sent(f"=1+1,{DAY}T10:00:00Z,1234.5", f"007,{DAY}T10:00:00Z,1")
    job.booked(f"007,{DAY}T10:00:01Z,1", "B,soon,1")
    return job


def test_the_workbook_opens_in_libreoffice(faulty, tmp_path):
    faulty.configure()
    faulty.run()
    sheets = opened(faulty.folder / "out/index.xlsx", tmp_path / "opened")
    assert {name: tuple(rows[0]) for name, rows in sheets.items()} == {
        name: FIELDS[name] for name in ("days", "findings")
    }
    (missing,) = [row for row in sheets["findings"] if row["kind"] == "missing"]
    assert (missing["key"], missing["day"]) == ("=1+1", str(DAY))
    assert re.fullmatch(r"1.234.50", missing["sent_value"])


def test_a_german_workbook_and_report_have_no_english_and_no_iso_date(faulty, tmp_path):
    faulty.configure({"language": "de"})
    faulty.run()
    sheets = opened(faulty.folder / "out/index.xlsx", tmp_path / "opened")
    assert set(sheets) == {"Tage", "Befunde"}
    findings = {row["Art"]: row for row in sheets["Befunde"]}
    assert findings["fehlend"]["Tag"] == f"{date.fromisoformat(str(DAY)):%d.%m.%Y}"
    assert findings["unlesbar"]["Grund"].startswith('Zeit "soon" hat keine bekannte Form')
    assert not re.search(r"\d{4}-\d\d-\d\d", str(sheets))
    assert "hat keine bekannte Form" in faulty.page()
    assert "no known form" not in faulty.page()
    assert any("no known form" in (row["reason"] or "") for row in faulty.rows("findings"))
