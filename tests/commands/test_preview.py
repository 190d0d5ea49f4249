"""`recon preview` shows how the logs are understood."""

import pytest
from harness import DAY, T


@pytest.fixture
def preview(job):
    """Of a good, a filtered and an unreadable line, and no booking log."""
    job.configure(sent={"where": "key <> 'test'"})
    job.sent(f"A,{T},1", f"test,{T},1", f"B,{T},1.234")
    return job.recon("preview")


def test_preview_shows_a_time_as_it_was_understood(preview):
    assert f"{DAY}T10:00:00+02:00" in preview.output


def test_preview_says_why_lines_were_dropped(preview):
    assert "line 3 is filtered" in preview.output
    assert 'line 4 is unreadable: value "1.234"' in preview.output


def test_preview_names_an_absent_log_and_exits_3(preview):
    assert preview.status == 3, preview.output
    assert "no file matches" in preview.output


def test_preview_stores_nothing(job, preview):
    assert not (job.folder / "state").exists(), preview.output
