"""Reasons are stored in English, and translated when they are shown."""

import re
from datetime import UTC

import pytest
from stored_sentences import HOLE, sentences

from recon.report.language import Language
from recon.report.reasons import templates

PLACEHOLDER = re.compile(r"\{[a-z]+\d?\}")
# Pieces of SQL, ids and names, and sentences that only the terminal shows. Each is given by its beginning.
NEVER_STORED = (
    *(" at", " starting", ". Set `format", "not ", "not goes", "({} or {})", "({}) and {}", "{} < {}", "{} and {}"),
    *("in {} ", "in {} {}", "more {} {}", "portion {}in", "january february", "Belegfeld 1", "fetch forward"),
    *("recon resend", "PySpark does not", "Spark failed", "Write one such as", "sees one record at a time"),
    *("date '{}'", "`several_keys` or", "by more than {} days", 'with `match = "latest"`'),
    *("{} as not materialized", "when file_index in", "with {} select"),
)
german = Language("de", UTC).reason


def is_never_stored(text):
    return any(text == each or (len(each) > 6 and text.startswith(each)) for each in NEVER_STORED)


def test_every_sentence_that_can_be_stored_has_its_german():
    known = {PLACEHOLDER.sub(HOLE, form) for key in templates("de") for form in key.split("|")}
    found = sentences()
    assert len(found) > 150
    assert {text for text in found - known if not is_never_stored(text)} == set()


def test_every_template_is_chosen_for_its_own_sentence():
    samples = {"n": "7", "line": "7", "day": "2026-06-01", "at": "2026-06-01 08:00", "span": "2h", "part": "no key"}
    shown = samples | {"day": "01.06.2026", "at": "01.06.2026 08:00", "span": "2\xa0h", "part": "ohne Schlüssel"}

    def filled(text, values):
        return PLACEHOLDER.sub(lambda hole: values.get(hole[0].strip("{}23"), hole[0][1:-1].upper()), text)

    for key, value in templates("de").items():
        for english, translation in zip(key.split("|"), value.split("|"), strict=True):
            assert sorted(PLACEHOLDER.findall(english)) == sorted(PLACEHOLDER.findall(translation))
            assert german(filled(english, samples)) == filled(translation, shown)


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("time sheet.csv: Permission denied", "time sheet.csv: Zugriff verweigert"),
        (
            'a.csv: 1,200 unreadable lines (line 1200: time "no key" does not exist).'
            ' Nothing is taken from it: `on_bad_line` is "fail"',
            'a.csv: 1.200 unlesbare Zeilen (Zeile 1200: Zeit "no key" gibt es nicht).'
            ' Aus der Datei wird nichts übernommen: `on_bad_line` steht auf "fail"',
        ),
        (
            "the newest file of 2026-06-01.csv was written at 2026-06-01T06:00:00+02:00,"
            " longer ago than `max_age` (1d 2h)",
            "die neueste Datei von 2026-06-01.csv stammt vom 01.06.2026 06:00"
            " und ist älter als `max_age` (1\xa0T 2\xa0h)",
        ),
        (
            "sftp://erp cannot be reached: [Errno 111] Connection refused."
            " Check `path`, `storage` and the user's rights there",
            "sftp://erp ist nicht erreichbar: [Fehler 111] Verbindung abgelehnt."
            " `path`, `storage` und die Rechte des Benutzers dort prüfen",
        ),
        (
            'value "1" or "2" has more than 20 digits before the decimal mark',
            'Wert "1" or "2" hat mehr als 20 Stellen vor dem Komma',
        ),
    ],
)
def test_nested_reasons_are_translated_and_other_text_stays(stored, shown):
    assert german(stored) == shown
    assert Language("en", UTC).reason(stored) == stored


@pytest.mark.parametrize("text", ["erp.db: no such table: orders", "value too long for {type}", "a: b. c; " * 900])
def test_what_recon_did_not_write_stays_as_it_is(text):
    assert german(text) == text
