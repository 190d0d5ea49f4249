"""A message about a wrong setting says what to type."""

import pytest

from recon.config.fields import unknown
from recon.config.load import load
from recon.config.settings import Interface
from recon.config.source import Source
from recon.errors import UsageError
from recon.sources.cells.expressions import Expressions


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
