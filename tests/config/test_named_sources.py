"""`[source.NAME]` and `use`."""

import pytest
from harness import T, interface, source, toml

from recon.config.load import load

SHOP = source("sent")
USE = {"use": "shop"}


def configure(job, sent, sources, **top):
    job.configure({"source": sources, "interface": [interface() | {"sent": sent}]} | top)


def test_one_source_serves_an_interface_and_an_included_one(job):
    configure(job, USE | {"where": "kind = 'order'"}, {"shop": SHOP}, include=["refunds.toml"])
    refunds = interface(name="refunds", booked={"path": "psp.csv"}) | {"sent": USE | {"where": "kind = 'refund'"}}
    job.write("refunds.toml", f"interface = [{toml(refunds)}]")
    job.sent(f"A,{T},5,order", f"B,{T},5,refund", f"C,{T},5,refund", more="kind")
    job.booked(f"A,{T},5")
    job.booked(f"C,{T},5", file="psp.csv")
    job.run()
    assert job.list("findings", "interface key kind") == [("refunds", "B", "missing")]


def test_own_settings_override_the_source_which_overrides_the_defaults(job):
    shop = SHOP | {"scale": 2, "derive": {"a": "1"}, "status": "s", "statuses": {"ok": ["Y"], "failed": ["N"]}}
    first = USE | {"name": "first", "scale": 3, "derive": {"b": "a"}, "statuses": {"ok": ["J"]}}
    second = USE | {"name": "second", "path": "other.csv"}
    configure(job, [first, second], {"shop": shop}, defaults={"sent": {"scale": 1, "timezone": "UTC"}})
    used = load(job.folder / "recon.toml").interface
    first = shop | first | {"use": None, "timezone": "UTC", "derive": {"a": "1", "b": "a"}}
    configure(job, [first, shop | second | {"use": None, "timezone": "UTC"}], None)
    assert used == load(job.folder / "recon.toml").interface
    assert list(used[0].sent[0].derive) == ["a", "b"]


def test_moving_settings_into_a_source_reads_nothing_again(job, monkeypatch):
    job.sent(f"A,{T},5", f"B,{T},5")
    job.booked(f"A,{T},5")
    job.run()
    before = job.figures(), sorted(job.folder.rglob("*.parquet"))
    configure(job, USE, {"shop": SHOP})
    with monkeypatch.context() as patch:
        patch.delattr("recon.sources.cells.events.EventParser.events")
        assert job.run().status == 1
    assert (job.figures(), sorted(job.folder.rglob("*.parquet"))) == before


@pytest.mark.parametrize(
    ("sent", "sources", "message"),
    [
        ({"use": "shopp"}, {"shop": SHOP}, "interface[orders].sent.use: unknown source `shopp`. Did you mean `shop`?"),
        (USE, None, "there is no [source.shop]"),
        ({"use": ["shop"]}, {"shop": SHOP}, "must be one name in quotes"),
        (SHOP, {"shop": SHOP}, "source.shop: no interface uses it"),
        (USE, SHOP, "such as [source.shop]"),
        (USE, {"shop": SHOP | {"use": "other"}}, "source.shop: `use` belongs in an interface"),
        (USE, {"shop": SHOP | {"pathh": "x"}}, "source.shop: unknown setting `pathh`"),
        (USE, {"shop": SHOP | {"max_age": "soon"}}, "recon.toml: source.shop.max_age"),
        (USE | {"max_age": "soon"}, {"shop": SHOP | {"max_age": "1d"}}, "interface[orders].sent.max_age"),
        (USE, {"shop": SHOP | {"key": None}}, "interface[orders].sent.key: is required"),
    ],
)
def test_a_fault_is_named_with_its_place(job, sent, sources, message):
    configure(job, sent, sources)
    outcome = job.run()
    assert outcome.status == 2
    assert message in outcome.output


def test_use_is_no_default(job):
    configure(job, USE, {"shop": SHOP}, defaults={"sent": USE})
    assert "defaults: `use` belongs in each interface's own `sent`" in job.run().output
