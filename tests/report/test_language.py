"""Every message has its German, and a stored message is the same message when it is read."""

import re
from dataclasses import fields
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from babel.messages.extract import extract_from_file

from recon.commands.audit import page as audit
from recon.commands.audit.balance import BALANCE
from recon.model.day import Figures
from recon.model.finding import Change
from recon.model.message import Message
from recon.model.vocabulary import Action, AlertRule, Cause, DayStatus, Kind, Outcome, Side, SourceState
from recon.report.fields import FIELDS
from recon.report.language import Language, catalogue

ROOT = Path(__file__).parents[2]
GERMAN = [entry for entry in catalogue("de") if entry.id]
MESSAGES = {"Message": (1,), "plural": (1, 2)}
TRANSLATING = ("report", "web", "alerts", "audit")  # the packages in which `say` is that of a Language


def extracted():
    """What Babel finds in the source and in the templates."""
    found = []
    for module in (ROOT / "recon").rglob("*.py"):
        keywords = MESSAGES | ({"say": (1,)} if module.parent.name in TRANSLATING else {})
        if re.search(rf"\b({'|'.join(keywords)})\(", module.read_text("utf-8")):
            found += extract_from_file("python", module, keywords)
    for template in (ROOT / "reports").glob("*.html"):
        found += extract_from_file(
            "jinja2.ext:babel_extract", template, MESSAGES | {"t": (1,)}, options={"silent": "no"}
        )
    return {text for _line, text, _comments, _context in found}


def vocabulary():
    """The stored values and the names of fields that a page shows as words."""
    texts = {"done", "running", "not found", *audit.TIME_FORMS}
    names = [*Action, *AlertRule, *Cause, *Change, *DayStatus, *Kind, *Outcome, *Side, *SourceState]
    names += " ".join(audit.COLUMNS.values()).replace("sha256", "").split()
    names += BALANCE
    names += [field.name for field in fields(Figures)]
    return texts | {name.replace("_", " ") for name in names}


@cache
def english():
    """Each id with its context."""
    headings = {"days", "findings", *FIELDS["days"], *FIELDS["findings"]}
    return {(None, text) for text in extracted() | vocabulary()} | {("workbook", field) for field in headings}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    """Less the word between a list's items, which is translated."""
    return [set(re.findall(r"\{[^}]*\}", re.sub(r": \w+ \}", "}", form))) for form in forms(text)]


def test_every_message_has_its_german():
    translated = {(entry.context, entry.id) for entry in GERMAN if all(forms(entry.string)) and not entry.fuzzy}
    assert english() - translated == set(), "add these to reports/de.po"


def test_no_entry_is_stale():
    assert {(entry.context, entry.id) for entry in GERMAN} - english() == set(), "remove these from reports/de.po"


def test_a_translation_has_the_same_placeholders():
    assert [entry.id for entry in GERMAN if placeholders(entry.string) != placeholders(entry.id)] == []


def test_german_says_vorgang():
    assert [entry.string for entry in GERMAN if re.search("Nachricht|Verkehr", str(entry.string))] == []


@pytest.mark.parametrize(
    ("code", "count", "said"),
    [
        ("en", 0, "0 alerts are open"),
        ("en", 1, "1 alert is open"),
        ("de", 1, "1 Alarm ist offen"),
        ("de", 1001, "1.001 Alarme sind offen"),
    ],
)
def test_the_count_chooses_singular_or_plural(code, count, said):
    assert Language(code, UTC).plural("{count} alert is open", "{count} alerts are open", count=count) == said


EVERY_KIND = Message(
    "{name}:{line:d} {rows:,} {amount} {day} {at} {span} {why}",
    name="{a}.csv",
    line=1234,
    rows=5678,
    amount=Decimal("1000.50"),
    day=date(2026, 6, 1),
    at=datetime(2026, 6, 1, 12, tzinfo=ZoneInfo("Europe/Berlin")),
    span=timedelta(minutes=90),
    why=(Message("sent"), Message.plural("{count} line is unreadable", "{count} lines are unreadable", count=2)),
)


def test_a_stored_message_is_worded_when_it_is_shown():
    read = Message.from_text(EVERY_KIND.as_text())
    assert read == EVERY_KIND
    assert str(read) == "{a}.csv:1234 5,678 1000.50 2026-06-01 2026-06-01 12:00 1h 30m sent, 2 lines are unreadable"
    assert Language("de", UTC).say(read) == (
        "{a}.csv:1234 5.678 1.000,50 01.06.2026 01.06.2026 10:00 1\xa0h 30\xa0min gesendet, 2 Zeilen sind unlesbar"
    )


@pytest.mark.parametrize("stored", ["sent", "", "no {such} column", '{"id": 7}', '{"id": '])
def test_a_sentence_that_a_release_stored_is_shown_as_it_is(stored):
    message = Message.from_text(stored)
    assert str(message) == Language("de", UTC).say(message) == stored
