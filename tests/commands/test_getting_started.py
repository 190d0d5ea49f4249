"""`recon init`, `preview` and `demo`."""

import json
import tomllib
import zipfile

import pytest
from harness import DAY, T

from recon.model.vocabulary import FINDING_VERDICTS

INIT = "init", "out-2026-06-01.csv", "in.jsonl", "--timezone", "Europe/Berlin"


@pytest.fixture
def samples(job):
    """A German export of 40 orders, and JSON lines in cents that lack the first, 4700."""
    job.remove("recon.toml")
    sent = (f"{n};{4700 + n};01.06.2026;10:{n:02}:00;1.0{n:02},50;200\n" for n in range(40))
    job.write("out-2026-06-01.csv", "Export\nZeile;Auftrag;Datum;Zeit;Betrag;HTTP\n" + "".join(sent))
    booked = (
        {"doc": 900 + n, "ref": f"{4700 + n:08}", "at": f"{DAY}T09:00:00Z", "cents": 100050 + n * 100}
        for n in range(1, 40)
    )
    job.write("in.jsonl", "\n".join(map(json.dumps, booked)))


def drafted_interface(job):
    (drafted,) = tomllib.loads((job.folder / "recon.toml").read_text())["interface"]
    return drafted


def test_init_drafts_the_settings_and_marks_what_to_check(job, samples):
    outcome = job.recon(*INIT)
    assert "39 of 40 keys match, 39 with their values." in outcome.output
    drafted = drafted_interface(job)
    assert drafted["sent"]["path"] == "out-*.csv"
    assert drafted["sent"]["key"] == "Auftrag"
    assert drafted["sent"]["time"] == ["Datum", "Zeit"]
    assert drafted["booked"]["scale"] == 2
    assert not (job.folder / "state").exists()


def test_a_run_of_the_draft_finds_the_lost_order(job, samples):
    job.recon(*INIT)
    job.run()
    assert job.findings() == [("4700", "missing")]


def test_init_does_not_overwrite_a_configuration(job, samples):
    job.configure()
    outcome = job.recon(*INIT)
    assert outcome.status == 2, outcome.output


def test_init_takes_the_amount_for_the_value_although_quantities_agree_better(job):
    job.remove("recon.toml")
    for name, column, last in (("out.csv", "amount", "30.50"), ("in.csv", "total", "3.05")):
        job.write(name, f"order,time,qty,{column}\nX1,{T},1,10.50\nX2,{T},2,20.50\nX3,{T},3,{last}\n")
    job.recon("init", "out.csv", "in.csv", "--timezone", "UTC")
    drafted = drafted_interface(job)
    assert drafted["sent"]["value"] == "amount"
    assert drafted["booked"]["value"] == "total"


ROWS = "".join(f"01.06.2026;RE-{n};{n},50\n" for n in (1, 2, 3))
TABLE = "date;ref;amount\n" + ROWS


def init(job, files):
    job.remove("recon.toml")
    for name, content in files.items():
        job.write(name, content)
    outcome = job.recon("init", *files, "--timezone", "Europe/Berlin")
    assert outcome.status == 0, outcome.output
    return outcome.output


@pytest.mark.parametrize("footer", ["Summe;;7,50", "3;;", "Total 3 rows", "End;of;list"])
def test_init_keeps_the_first_row_without_a_header_and_drops_a_footer(job, footer):
    output = init(job, {"a.csv": "01.06.2026;RE-0;9,50\n" + ROWS, "b.csv": TABLE + footer + "\n"})
    assert "trial" not in output
    job.run()
    assert job.findings() == [("RE-0", "missing")]


def test_init_marks_a_last_record_without_its_time_and_does_not_drop_it(job):
    output = init(job, {"a.csv": TABLE, "b.csv": TABLE + ";INV-4;4,50\n"})
    assert "where" not in drafted_interface(job)["booked"]
    assert "CHECK: in a trial of this draft, b.csv: 1 of 4 lines unreadable: time is empty" in output


@pytest.mark.parametrize(
    ("name", "path", "max_age"),
    [
        ("out.csv", "out.csv", "26h"),
        ("out.csv.1", "out.csv*", None),
        ("out.csv-20260601.gz", "out.csv*", None),
        ("out-20260601_0300.csv.gz", "out-*.csv*", "26h"),
    ],
)
def test_init_takes_in_other_days_and_expects_exports_daily(job, name, path, max_age):
    init(job, {name: TABLE, "b.csv": TABLE})
    sent = drafted_interface(job)["sent"]
    assert (sent["path"], sent.get("max_age")) == (path, max_age)


def test_a_booking_with_a_failed_status_does_not_count(job):
    booked = "date;ref;amount;status\n" + ROWS.replace("\n", ";done\n").replace("3,50;done", "3,50;error")
    init(job, {"a.csv": TABLE, "b.csv": booked})
    job.run()
    assert [key for key, _ in job.findings()] == ["RE-3"]


def test_init_recognises_a_business_format_and_the_other_sides_sign(job):
    payments = "".join(
        f'<CdtTrfTxInf><PmtId><EndToEndId>RE-{n}</EndToEndId></PmtId><Amt><InstdAmt Ccy="EUR">{n}.50</InstdAmt></Amt>'
        "</CdtTrfTxInf>"
        for n in (1, 2, 3, 4)
    )
    order = (
        '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.03"><CstmrCdtTrfInitn>'
        f"<GrpHdr><CreDtTm>{T}</CreDtTm></GrpHdr><PmtInf>{payments}</PmtInf></CstmrCdtTrfInitn></Document>"
    )
    init(job, {"a.xml": order, "b.csv": TABLE})
    assert drafted_interface(job)["sent"] == {
        "path": "a.xml",
        "format": "pain",
        "max_age": "26h",
        "timezone": "Europe/Berlin",
    }
    job.run()
    assert job.findings() == [("RE-4", "missing")]


def test_init_reads_a_file_inside_a_zip(job):
    job.remove("recon.toml")
    job.write("b.csv", TABLE)
    with zipfile.ZipFile(job.folder / "out-2026-06-01.zip", "w") as packed:
        packed.writestr("a.csv", TABLE)
    outcome = job.recon("init", "out-2026-06-01.zip/a.csv", "b.csv", "--timezone", "UTC")
    assert "trial" not in outcome.output
    assert drafted_interface(job)["sent"]["path"] == "out-*.zip/a.csv"


def test_init_does_not_take_a_text_log_for_a_table(job, samples):
    job.write("app.txt", f"{DAY} 10:00:00,123 INFO [main] sending order=4701\n")
    job.recon("init", "app.txt", "in.jsonl")
    assert drafted_interface(job)["sent"]["select"] == "order="


def test_preview_shows_what_it_understood_and_dropped_and_stores_nothing(job):
    job.configure(sent={"where": "key <> 'test'"})
    job.sent(f"A,{T},1", f"test,{T},1", f"B,{T},1.234")
    preview = job.recon("preview")
    assert f"{DAY} 10:00:00 " in preview.output
    assert "Times are shown in Europe/Berlin" in preview.output
    assert "line 3 is filtered" in preview.output
    assert 'line 4 is unreadable: value "1.234"' in preview.output
    assert "no file matches" in preview.output  # of the booked side
    assert preview.status == 3
    assert not (job.folder / "state").exists()


@pytest.mark.slow
def test_the_demo_plants_faults_and_their_causes_and_a_plain_run_finds_the_same(job):
    job.remove("recon.toml")
    demo = job.recon("demo", ".")
    assert demo.status == 0, demo.output
    assert demo.output.splitlines()[-1] == f"Report: {job.folder}/out/index.html"
    assert set(job.list("findings", "kind", "--state", "all")) >= set(FINDING_VERDICTS) - {"vanished", "not_cancelled"}
    assert job.list("findings", "key kind", "--interface", "stock") == [("ART-119", "outdated")]
    payments = {row["key"]: row for row in job.rows("findings", "--interface", "payments")}
    assert {key: row["kind"] for key, row in payments.items()} == {
        "RE-70367 + RE-70368": "value_mismatch",
        "RE-70389": "missing",
        "RE-07389": "unexpected",
    }
    assert payments["RE-70389"]["twin"] == payments["RE-07389"]["id"]
    ((difference,),) = job.list("findings", "differences", "--kind", "field_mismatch")
    assert int(difference["booked"]) == int(difference["sent"]) + 10
    assert job.list("findings", "direction", "--kind", "stuck") == ["shop->erp"]
    incidents = job.list("incidents", "pattern interface kind columns")
    assert sorted(each for each in incidents if each[0] != "none") == [
        ("key_rule", "orders", "missing", ["key"]),
        ("outage", "deliveries", "missing", []),
        ("retry", "orders", "duplicate", []),
        ("segment", "orders", "missing", ["country"]),
    ]
    assert len(incidents) <= 14  # a list that a newcomer reads to its end

    before = job.findings()
    run = job.run(at=None)
    assert run.status == 1, run.output
    assert job.findings() == before


def test_the_demo_leaves_other_people_s_files_alone(job):
    before = (job.folder / "recon.toml").read_text()
    outcome = job.recon("demo", ".")
    assert outcome.status == 2, outcome.output
    assert (job.folder / "recon.toml").read_text() == before
