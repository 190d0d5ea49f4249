"""`recon demo`, `init` and `preview`."""

import json
import tomllib

from harness import DAY, T

from recon.model.vocabulary import FINDING_VERDICTS


def test_the_demo_plants_every_kind_of_fault_and_is_an_ordinary_job(job):
    job.remove("recon.toml")
    demo = job.recon("demo", ".")
    assert (demo.status, demo.output.splitlines()[-1]) == (0, f"Report: {job.folder}/out/index.html")
    assert set(job.list("findings", "kind", "--state", "all")) >= set(FINDING_VERDICTS)
    before = job.findings()
    assert job.run(at=None).status == 1
    assert job.findings() == before


def test_the_demo_leaves_other_people_s_files_alone(job):
    before = (job.folder / "recon.toml").read_text()
    assert job.recon("demo", ".").status == 2
    assert (job.folder / "recon.toml").read_text() == before


def test_init_drafts_a_configuration_that_matches_the_samples(job):
    job.remove("recon.toml")
    sent = (f"{n};{4700 + n};01.06.2026;10:{n:02}:00;1.0{n:02},50;200\n" for n in range(40))
    job.write("out-2026-06-01.csv", "Export\nZeile;Auftrag;Datum;Zeit;Betrag;HTTP\n" + "".join(sent))
    booked = (
        {"doc": 900 + n, "ref": f"{4700 + n:08}", "at": f"{DAY}T09:00:00Z", "cents": 100050 + n * 100}
        for n in range(1, 40)
    )
    job.write("in.jsonl", "\n".join(map(json.dumps, booked)))
    draft = job.recon("init", "out-2026-06-01.csv", "in.jsonl", "--timezone", "Europe/Berlin")
    (drafted,) = tomllib.loads((job.folder / "recon.toml").read_text())["interface"]
    assert [drafted["sent"][name] for name in ("path", "key", "time")] == ["out-*.csv", "Auftrag", ["Datum", "Zeit"]]
    assert (drafted["booked"]["scale"], "CHECK: these times have no offset" in draft) == (2, True)
    assert not (job.folder / "state").exists()
    job.run()
    assert job.findings() == [("4700", "missing")]
    assert job.recon("init", "out-2026-06-01.csv", "in.jsonl").status == 2


def test_preview_says_why_lines_were_dropped_and_stores_nothing(job):
    job.configure(sent={"where": "key <> 'test'"})
    job.sent(f"A,{T},1", f"test,{T},1", f"B,{T},1.234")
    preview = job.recon("preview")
    for words in (
        f"{DAY}T10:00:00+02:00",
        "line 3 is filtered",
        'line 4 is unreadable: value "1.234"',
        "no file matches",
    ):
        assert words in preview
    assert (preview.status, (job.folder / "state").exists()) == (3, False)


def test_init_takes_the_amount_for_the_value_although_quantities_agree_better(job):
    job.remove("recon.toml")
    for name, column, last in (("out.csv", "amount", "30.50"), ("in.csv", "total", "3.05")):
        job.write(name, f"order,time,qty,{column}\nX1,{T},1,10.50\nX2,{T},2,20.50\nX3,{T},3,{last}\n")
    job.recon("init", "out.csv", "in.csv", "--timezone", "UTC")
    (drafted,) = tomllib.loads((job.folder / "recon.toml").read_text())["interface"]
    assert (drafted["sent"]["value"], drafted["booked"]["value"]) == ("amount", "total")
