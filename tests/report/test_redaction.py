"""`redact` and `report_payloads` keep private text out of what is published."""

import pytest
from harness import T


def publish_account_numbers(job, report_payloads):
    """One is in a payload and one in an unreadable line. Gives the page and its JSON."""
    job.configure({"report_payloads": report_payloads}, sent={"payload": "body", "redact": r"DE\d+"})
    job.sent(f"A,{T},1,payee DE8937", f"B,{T},much,sender DE8937", more="body")
    job.booked()
    job.run()
    return job.page() + job.page("index.json")


def test_payloads_and_raw_lines_are_not_published_without_the_setting(job):
    published = publish_account_numbers(job, report_payloads=False)
    assert "payee ***" not in published
    assert "sender ***" not in published
    assert "DE8937" not in published


def test_published_payloads_and_raw_lines_are_redacted(job):
    published = publish_account_numbers(job, report_payloads=True)
    assert "payee ***" in published
    assert "sender ***" in published
    assert "DE8937" not in published


@pytest.mark.parametrize("report_payloads", [False, True])
def test_listings_are_redacted(job, report_payloads):
    publish_account_numbers(job, report_payloads)
    for command in ("queue", "findings", "trace A"):
        outcome = job.recon(*command.split(), "--format", "json")
        assert "DE8937" not in outcome.output


def test_redaction_reaches_a_source_error_and_escaped_json(job):
    redact = [r"DE\d+", "Müller", r"cust/\d+"]
    job.configure(sent={"status": "http", "error": "error", "redact": redact}, booked={"redact": redact})
    job.sent(rf'A,{T},1,422,"{{""detail"": ""M\u00fcller cust\/4711 blocked""}}"', more="http,error")
    job.booked()
    job.run()
    job.write("booked-2.csv", f"A,{T},1,DE8937\n")
    shown = job.run().output + job.page() + job.recon("preview").output + job.recon("queue").output
    assert "*** *** blocked" in job.page()
    assert "DE8937" not in shown
    assert "Müller" not in shown
    assert "cust/4711" not in shown
