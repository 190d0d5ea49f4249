"""No command, flag, setting, output field or API name of release 0.1.0 disappears. New ones may be added."""

import sys

import public_surface
import pytest
from stored_state import RELEASE, restore


def released(file):
    return set((RELEASE / file).read_text("utf-8").splitlines())


def test_every_command_flag_and_choice_is_still_there(job):
    gone = released("command-line.txt") - public_surface.command_line(job)
    assert sorted(gone) == []


def test_every_setting_is_still_accepted(job):
    job.write("recon.toml", (RELEASE / "every-setting.toml").read_bytes())
    days = job.recon("days")
    assert days.status == 0, days.output


@pytest.mark.report
def test_every_output_field_is_still_there(job):
    restore(job)
    gone = released("output-fields.txt") - public_surface.output_fields(job)
    assert sorted(gone) == []


def test_every_name_and_argument_of_the_python_api_is_still_there(job):
    restore(job)
    gone = released("python-api.txt") - public_surface.python_api(job, sys.executable)
    assert sorted(gone) == []
