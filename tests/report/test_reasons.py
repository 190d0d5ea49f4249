"""Reasons are stored as messages, and worded when they are shown."""

import re
from datetime import UTC
from xml.parsers import expat

import pytest

from recon.model.message import Message
from recon.model.reasons import about, outside_words, reason_of, system_reason
from recon.report.language import Language
from recon.support.text import redacted_message

german = Language("de", UTC).reason
IN_A_LINE = Message("line {line:d}: {why}", line=1200, why=about("DE02 1203", outside_words("Extra data")))


def test_an_english_page_says_what_the_listings_say():
    assert Language("en", UTC).reason(IN_A_LINE) == "line 1200: DE02 1203: Extra data"
    assert german(IN_A_LINE) == "Zeile 1200: DE02 1203: überzählige Zeichen am Ende"


def test_common_words_of_the_system_are_translated():
    error = PermissionError(13, "Permission denied")
    assert german(about("Extra data", system_reason(error))) == "Extra data: Zugriff verweigert"
    assert german(reason_of(error)) == "[Fehler 13] Zugriff verweigert"


def test_an_xml_error_keeps_its_english():
    with pytest.raises(expat.ExpatError) as raised:
        expat.ParserCreate().Parse("<a></b>", True)
    assert str(reason_of(raised.value)) == str(raised.value)
    assert german(reason_of(raised.value)).endswith("nicht zusammen: Zeile 1, Spalte 5")


@pytest.mark.parametrize("text", ["no such table: orders", "value too long for {type}"])
def test_what_recon_did_not_write_stays_as_it_is(text):
    assert german(outside_words(text)) == text


@pytest.mark.parametrize(
    ("pattern", "shown"),
    [
        (r"DE\d\d \d+", "Zeile 1200: ***: überzählige Zeichen am Ende"),
        (r"(?<=line 1200: )DE02 1203", "line 1200: ***: Extra data"),
    ],
)
def test_a_pattern_masks_also_what_it_finds_by_the_words_around_a_parameter(pattern, shown):
    masked = redacted_message(IN_A_LINE, [pattern])
    assert german(masked) == shown
    assert "DE02" not in masked.as_text()


@pytest.mark.parametrize(
    ("name", "settings", "ours"),
    [
        ("sent.csv.gz", {}, "ihre gepackten Daten sind beschädigt"),
        ("sent.parquet", {}, "keine vollständige Parquet-Datei"),
        ("sent.xml", {"records": "Order"}, "bricht in Zeile 1 ab"),
        ("sent.json", {"format": "json"}, "bricht ab oder ist kein JSON"),
    ],
)
def test_a_broken_file_is_described_in_german_before_the_library_is_quoted(job, name, settings, ours):
    job.configure({"language": "de"}, sent=settings)
    (job.folder / name).write_bytes(b'[{"key": "A')
    job.booked()
    job.run()
    assert re.search(f"{ours}[^„]*Die Programmbibliothek meldet dazu: „[^“]+“", job.page())
    assert "Zuständige, Vertretung, Frist" in job.page()
