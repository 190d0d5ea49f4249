"""`defaults`, `include`, variables in `path`, and `maintenance`."""

import pytest
from harness import RECON, UNPRIVILEGED, T, interface, toml

from recon.config.load import load

UPGRADE = {"from": "2026-06-01T11:00:00", "to": "2026-06-03T05:30:00", "reason": "ERP <upgrade>"}


def include(job, **settings):
    job.write("conf.d/returns.toml", f"interface = [{toml(interface(name='returns', **settings))}]")


def test_defaults_are_merged_and_an_interface_s_own_setting_wins(job):
    defaults = {"grace": "5d", "retry": {"idempotent": True}, "sent": {"timezone": "UTC", "key": "other"}}
    job.configure({"defaults": defaults, "include": ["conf.d/*.toml", "*/returns.toml"]})
    include(job, grace="1h")
    orders, returns = load(job.folder / "recon.toml").interface
    assert orders.grace == 120 * returns.grace
    assert returns.retry.idempotent
    assert (returns.sent[0].timezone, returns.sent[0].key) == ("UTC", ("key",))


@pytest.mark.parametrize(
    ("top", "included", "message"),
    [
        ({"defaults": {"grase": "1h"}}, {}, "defaults: unknown setting `grase`. Did you mean `grace`?"),
        ({"defaults": {"grace": "soon"}}, {}, "recon.toml: defaults.grace"),
        ({"defaults": {"name": "x"}}, {}, "tells interfaces apart"),
        ({"include": ["absent/*.toml"]}, {}, "no file matches absent/*.toml"),
        ({"include": ["conf.d/*"]}, {"grace": "soon"}, "conf.d/returns.toml: interface[returns].grace"),
        ({"include": ["conf.d/*"]}, {"maintenance": [UPGRADE | {"to": "2026-05-01"}]}, "later than `from`"),
    ],
)
def test_a_fault_is_named_with_its_place(job, top, included, message):
    job.configure(top)
    include(job, **included)
    outcome = job.run()
    assert outcome.status == 2
    assert message in outcome.output


def test_an_emptied_file_does_not_drop_its_interfaces_in_silence(job):
    job.configure({"include": ["conf.d/*.toml"]})
    job.write("conf.d/returns.toml", "")
    outcome = job.run()
    assert outcome.status == 2, outcome.output
    assert "conf.d/returns.toml holds no [[interface]]" in outcome.output


def test_a_folder_that_cannot_be_listed_does_not_hide_its_interfaces(job):
    job.configure({"include": ["conf.d/**/*.toml"]})
    include(job)
    closed = job.write("conf.d/stock/more.toml", f"interface = [{toml(interface(name='stock'))}]").parent
    closed.chmod(0)
    outcome = job.process("run", command=[*UNPRIVILEGED, *RECON])
    closed.chmod(0o700)
    assert outcome.status == 2, outcome.output
    assert "conf.d/stock cannot be listed" in outcome.output


def test_a_path_takes_variables_and_only_reading_needs_them(job, monkeypatch):
    job.configure(sent={"path": ["${SHOP_LOGS}/*.csv", "sent.csv"]})
    job.sent(f"A,{T},1", file="shop/out.csv")
    job.booked(f"A,{T},1")
    monkeypatch.setenv("SHOP_LOGS", "shop")
    assert job.run().status == 0
    monkeypatch.setenv("SHOP_LOGS", "")
    assert job.day("status") == "ok"
    refused = job.run()
    assert refused.status == 2
    assert "export SHOP_LOGS=" in refused.output


def test_maintenance_stops_the_grace_spares_a_whole_day_its_gap_and_is_shown(job):
    job.configure(maintenance=[UPGRADE])
    rows = [f"K{day}-{n},{day} 09:{n:02},1" for day in ("2026-05-30", "2026-05-31", "2026-06-01") for n in range(11)]
    job.sent(*rows, f"A,{T},1")
    job.booked(*rows)
    assert job.run().status == 0
    assert job.day("pending") == 1
    assert "ERP &lt;upgrade&gt;" in job.page()
    job.run(at="2026-06-03T06:31")
    assert job.findings() == [("A", "missing")]
