"""The settings that say which spellings are one key."""

import pytest
from harness import T


@pytest.mark.parametrize(
    ("rule", "sent_key", "booked_key"),
    [("key_strip_zeros", "0042", "42"), ("key_strip_zeros", "000", "0"), ("key_ignore_case", "ab", "AB")],
)
def test_a_key_rule_makes_two_spellings_one_key(job, rule, sent_key, booked_key):
    job.configure(sent={rule: True}, booked={rule: True})
    job.sent(f"{sent_key},{T},1")
    job.booked(f"{booked_key},{T},1")
    run = job.run()
    assert run.status == 0, run.output
    assert job.findings() == []


def test_a_placeholder_is_no_key_whatever_other_rules_apply(job):
    rules = {"key_strip_zeros": True, "key_ignore_case": True, "key_placeholders": ["n/a"]}
    job.configure(sent=rules, booked=rules)
    job.sent(f"N/A,{T},1")
    job.booked()
    job.run()
    assert job.findings() == [(None, "no_key")]


def test_a_key_guarded_against_spreadsheets_is_the_key(job):
    job.configure()
    job.sent(f'="0042",{T},1', f'"=""0043""",{T},1')
    job.booked(f"0042,{T},1")
    job.run()
    assert job.findings() == [("0043", "missing")]
