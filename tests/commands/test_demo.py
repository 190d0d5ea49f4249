"""`recon demo`."""

from recon.model.vocabulary import FINDING_VERDICTS


def test_the_demo_plants_every_kind_of_fault_and_a_plain_run_finds_the_same(job):
    job.remove("recon.toml")
    demo = job.recon("demo", ".")
    assert demo.status == 0, demo.output
    assert demo.output.splitlines()[-1] == f"Report: {job.folder}/out/index.html"
    assert set(job.list("findings", "kind", "--state", "all")) >= set(FINDING_VERDICTS)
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

    before = job.findings()
    run = job.run(at=None)
    assert run.status == 1, run.output
    assert job.findings() == before


def test_the_demo_leaves_other_people_s_files_alone(job):
    before = (job.folder / "recon.toml").read_text()
    outcome = job.recon("demo", ".")
    assert outcome.status == 2, outcome.output
    assert (job.folder / "recon.toml").read_text() == before
