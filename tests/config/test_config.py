"""Mistakes in recon.toml, the advice that they get, and where the file is found."""

import pytest
from harness import T, interface

from recon.config.fields import unknown
from recon.config.load import load
from recon.config.settings import Interface
from recon.config.source import Source
from recon.errors import UsageError
from recon.sources.cells.expressions import Expressions


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"top": {"timezone": None}}, "timezone: is required"),
        ({"top": {"timezone": "Berlin"}}, "IANA name"),
        ({"top": {"lookbak": "3d"}}, "Did you mean `lookback`?"),
        ({"top": {"engine": "polars"}}, "'duckdb' or 'spark'"),
        ({"top": {"chunk_size": 0}}, "chunk_size"),
        ({"top": {"memory_limit": "lots"}}, '"500MB"'),
        ({"top": {"database": "mysql://host/db"}}, "SQLite or PostgreSQL"),
        ({"top": {"interface": [interface(), interface()]}}, "same `name` and `direction`"),
        ({"top": {"notify": [{"github": "a/b"}]}}, "needs `token`"),
        ({"top": {"alerts": {"queue_grows": {}}}}, "queue_growth"),
        ({"grace": 2}, "interface[orders].grace"),
        ({"tolerance": "-1"}, "tolerance"),
        ({"hours": "9 to 5"}, "Mon-Fri 06:00-20:00"),
        ({"holidays": "Bavaria"}, "DE-BY"),
        ({"retry": {"waits": ["soon"]}}, "retry.waits"),
        ({"sent": {"key": None}}, "sent.key: is required"),
        ({"sent": {"encoding": "ansi-ish"}}, "sent.encoding"),
        ({"sent": {"time_format": "%Q"}}, "%Q"),
        ({"sent": {"where": "value >"}}, "`where`"),
        ({"sent": {"derive": {"x": "nonsense(key)"}}}, "`derive.x`"),
        ({"sent": {"key_pattern": "("}}, "key_pattern"),
        ({"sent": {"format": "csv", "sheet": "One"}}, "`sheet`"),
        ({"sent": {"url": "sqlite:///x.db"}}, "`query`"),
        ({"sent": {"url": "postgresql://u:${UNSET_PASSWORD}@127.0.0.1/db", "query": "select"}}, "UNSET_PASSWORD"),
        ({"booked": {"status": "state"}}, "`statuses`"),
        ({"booked": {"status": "state", "statuses": {"done": "53"}}}, "unknown meaning `done`"),
        ({"booked": {"id": "key"}}, "never the key"),
    ],
)
def test_a_wrong_setting_exits_2_and_is_named(job, settings, named):
    job.configure(**settings)
    run = job.run()
    assert run.status == 2, run.output
    assert named in run.output
    assert not (job.folder / "state").exists()


def test_broken_toml_names_its_line(job):
    job.write("recon.toml", 'timezone = "UTC"\nlookback = 30d\n')
    run = job.run()
    assert run.status == 2, run.output
    assert "line 2" in run.output


def test_paths_start_at_the_configuration_that_the_flag_names(job, twin):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    run = twin.run("--config", job.folder / "recon.toml")
    assert run.status == 0, run.output
    assert [path.name for path in twin.folder.iterdir()] == ["recon.toml"]


def test_paths_start_at_the_configuration_that_the_environment_names(job, twin, monkeypatch):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    monkeypatch.setenv("RECON_CONFIG", str(job.folder / "recon.toml"))
    assert twin.day("status") == "ok"
    assert [path.name for path in twin.folder.iterdir()] == ["recon.toml"]


def test_sql_in_the_configuration_cannot_read_files(job):
    job.configure(sent={"derive": {"x": "(select content from read_text('recon.toml'))"}})
    run = job.run()
    assert run.status == 2, run.output


@pytest.mark.parametrize(("typed", "meant"), [("tolerence", "tolerance"), ("grace_period", "grace"), ("Name", "name")])
def test_a_slip_gets_a_guess(typed, meant):
    assert f"Did you mean `{meant}`?" in unknown("setting", typed, Interface.model_fields)


@pytest.mark.parametrize("typed", ["balance", "reference", "colour"])
def test_another_word_gets_no_guess(typed):
    assert "Did you mean" not in unknown("setting", typed, Interface.model_fields)


@pytest.mark.parametrize("sql", ["(select 1)", "a in (select b from t)", "lag(a) over ()", "max(a)"])
def test_an_expression_over_several_records_is_refused_in_plain_words(sql):
    with pytest.raises(UsageError, match=r"`derive\.x` sees one record at a time"):
        Expressions(Source(path="a.csv", key="a", time="t", derive={"x": sql}))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('pattern = "\\d+"', "single quotes"),
        ("grace = 2h", 'grace = "2h"'),
        ("key = order", "straight quotes"),
        ('sent = { key = "a" }\nsent.time = "b"', "in braces"),
        ('[[interface]]\nname = "orders"', 'direction = "shop->erp"'),
    ],
)
def test_a_wrong_settings_file_gets_an_example(tmp_path, text, advice):
    (tmp_path / "recon.toml").write_text(text)
    with pytest.raises(UsageError, match=advice):
        load(tmp_path / "recon.toml")
