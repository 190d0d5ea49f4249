import ast
import re
from dataclasses import fields
from datetime import UTC
from pathlib import Path

import pytest

from recon.alerts.messages import COUNTS, HEADINGS, SUBJECTS
from recon.commands.audit import page as audit
from recon.model.day import Figures
from recon.model.finding import Change
from recon.model.vocabulary import VERDICTS, Action, AlertRule, Cause, DayStatus, Kind, Outcome, SourceState
from recon.report.finding_views import ADVICE, UNCONFIGURED_ADVICE
from recon.report.language import Language, catalogue
from recon.report.todo import HEADLINES
from recon.retry.queue import NO_STATUS_ADVICE
from recon.retry.rules import DOUBTS, SAFE, STEPS

ROOT = Path(__file__).parents[2]
WORDED_ALERTS = ("rules", "messages", "outbox", "github_channel")
AUDIT_HEADINGS = " ".join(audit.COLUMNS.values()).replace("sha256", "")


def words_of_the_model():
    """The texts that reach a template as values."""
    texts = {*VERDICTS.values(), *ADVICE.values(), *HEADLINES.values(), *DOUBTS.values(), *SAFE.values()}
    texts |= {*COUNTS.values(), *HEADINGS.values(), *SUBJECTS.values()}
    texts |= {advice for _, advice in STEPS.values()}
    texts |= {"sent", "done", "running", "not found", NO_STATUS_ADVICE, UNCONFIGURED_ADVICE}
    texts |= {*audit.LIMITS.values(), *audit.ACTIONS.values(), *audit.TIME_FORMS}
    names = [*Action, *AlertRule, *Cause, *Change, *DayStatus, *Kind, *Outcome, *SourceState, *AUDIT_HEADINGS.split()]
    names += [field.name for field in fields(Figures)]
    return texts | {name.replace("_", " ") for name in names}


def texts_in_templates():
    texts = set()
    for template in (ROOT / "reports").glob("*.html"):
        source = template.read_text("utf-8")
        texts |= {found[1] for found in re.findall(r"""\bt\((["'])(.+?)\1[,)]""", source)}
        for headings in re.findall(r"p\.table\(.*?, (\[.*?\])", source):
            texts |= {heading.lstrip("#") for heading in ast.literal_eval(headings)}
    return texts


def texts_in_modules():
    texts = set()
    for module in [
        *(ROOT / "recon/report").glob("*.py"),
        *(ROOT / "recon/web").glob("*.py"),
        *(ROOT / f"recon/alerts/{name}.py" for name in WORDED_ALERTS),
    ]:
        calls = [node for node in ast.walk(ast.parse(module.read_text("utf-8"))) if isinstance(node, ast.Call)]
        for call in calls:
            if ast.unparse(call.func).endswith(("say", "Wording")) and isinstance(call.args[0], ast.Constant):
                texts.add(call.args[0].value)
    return texts


def english_texts():
    return words_of_the_model() | texts_in_templates() | texts_in_modules()


def placeholders(text):
    return set(re.findall(r"\{\w+\}", text))


def test_every_text_is_translated():
    assert english_texts() - set(catalogue("de")) == set()


def test_german_says_vorgang():
    assert [text for text in catalogue("de").values() if re.search("Nachricht|Verkehr", text)] == []


def test_a_translation_uses_the_same_values():
    for english, german in catalogue("de").items():
        assert placeholders(german) == placeholders(english), english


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
    assert Language(code, UTC).say("{count} alert is open|{count} alerts are open", count=count) == said
