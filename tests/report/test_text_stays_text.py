"""Text from a log is never taken for markup, a formula or a control code."""

import csv
import json

import openpyxl
import pytest
from harness import Job, T

HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", "\x1b[2Jwipe", "007"]


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """A job whose lost messages have keys that could be taken for markup, a formula, a control code or a number."""
    job = Job(tmp_path_factory.mktemp("hostile"))
    job.sent(*(f"{key},{T},-1.5" for key in HOSTILE))
    job.booked()
    job.run()
    return job


def test_a_message_names_its_setting_as_code_and_keeps_a_cell_as_text(job):
    job.sent(f"A,{T},1", "B,`<i>soon</i>`,1")
    job.booked(f"A,{T},1")
    job.run()
    assert "<code>time_format</code>" in job.page()
    assert "<i>soon" not in job.page()


def test_a_key_stays_text_in_a_run_s_summary(job):
    job.sent(*(f"{key},{T},-1.5" for key in HOSTILE))
    job.booked()
    run = job.run()
    assert "\x1b" not in run.output


@pytest.mark.parametrize("command", ["findings", "queue", "log"])
def test_a_key_stays_text_on_the_terminal(hostile, command):
    outcome = hostile.recon(command)
    assert "\x1b" not in outcome.output


def test_a_key_stays_text_on_the_page(hostile):
    page = hostile.page()
    assert "\x1b" not in page
    assert "<img" not in page
    assert "&lt;img src=x" in page


def test_a_key_stays_text_in_csv_and_an_amount_stays_a_number(hostile):
    listed = csv.DictReader(hostile.recon("findings", "--format", "csv").output.splitlines())
    assert ("'=1+1", "-1.50") in [(row["key"], row["sent_value"]) for row in listed]


def test_a_key_stays_text_in_the_workbook_and_an_amount_stays_a_number(hostile):
    head, *rows = openpyxl.load_workbook(hostile.folder / "out/index.xlsx")["findings"].rows
    columns = [cell.value for cell in head]
    keys = [row[columns.index("key")] for row in rows]
    amounts = [row[columns.index("sent_value")] for row in rows]
    assert {cell.data_type for cell in keys} == {"s"}
    assert {"007", "=1+1"} < {cell.value for cell in keys}
    assert {cell.value for cell in amounts} == {-1.5}


def test_a_key_is_unchanged_in_json(hostile):
    findings = json.loads(hostile.page("index.json"))["findings"]
    assert sorted(row["key"] for row in findings) == sorted(HOSTILE)
