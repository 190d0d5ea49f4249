"""docs/reference.md says what the code says, and the code describes everything."""

import inspect
import re
from typing import Annotated

import pytest
import reference
import typer

from recon.cli.overview import GROUPS
from recon.config.fields import Table


class Undocumented(Table):
    told: int = 1
    """This one is described."""
    untold: int = 2


def with_subclasses(kind):
    return [kind, *(each for child in kind.__subclasses__() for each in with_subclasses(child))]


def test_the_page_is_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run `make reference`"


def test_no_table_of_settings_is_left_off_the_page():
    page = reference.PAGE.read_text("utf-8")
    tables = [each for each in with_subclasses(Table) if each.__module__.startswith("recon.")]
    meanings = [each.meaning for table in tables for each in reference.attributes(table).values()]
    assert len(meanings) > 100
    assert [each for each in meanings if reference.default_and_meaning("", each)[1] not in page] == []


def test_a_setting_without_a_description_is_refused():
    with pytest.raises(reference.Undescribed, match=r"Undocumented\.untold"):
        reference.attributes(Undocumented)


def test_an_option_without_a_description_is_refused():
    def bare(plain: bool, declared: Annotated[bool, typer.Option("--declared")]):
        pass

    for name, parameter in inspect.signature(bare).parameters.items():
        with pytest.raises(reference.Undescribed, match=name):
            reference.option("bare", parameter)


def test_a_field_without_a_description_is_refused(monkeypatch):
    monkeypatch.setitem(reference.MEANINGS["runs"], "untold", "")
    with pytest.raises(reference.Undescribed, match="untold"):
        reference.field_table("runs")


@pytest.mark.parametrize("columns", ["50", "200"])
def test_the_overview_has_every_command_with_its_whole_purpose(job, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    overview = re.sub(r"\s", "", job.recon("--help").output)
    for title in GROUPS:
        assert f"{title}:".replace(" ", "") in overview
    for name, command in typer.main.get_command(reference.app).commands.items():
        assert re.sub(r"\s", "", name + command.help.partition("\n\n")[0]) in overview
