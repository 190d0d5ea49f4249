import ast
import re
from pathlib import Path

from recon.model.vocabulary import VERDICTS, Action, Cause, DayStatus, Kind, Outcome, SourceState
from recon.report.language import catalogue
from recon.report.records import ADVICE
from recon.report.todo import HEADLINES
from recon.retry.rules import DOUBTS, SAFE, STEPS

ROOT = Path(__file__).parents[2]
AUDIT_HEADINGS = """
    interface direction days day offset_seconds early_bookings time run was now side source lines first last
    time_formats remark file read bytes sha256 key value runs first_run last_run action subject kind user reason"""


def english_texts():
    texts = {*VERDICTS.values(), *ADVICE.values(), *HEADLINES.values(), *DOUBTS.values(), *SAFE.values()}
    texts |= {advice for _, advice in STEPS.values()}
    texts |= {
        word.replace("_", " ") for names in (Action, Cause, DayStatus, Kind, Outcome, SourceState) for word in names
    }
    texts |= {"sent", "new", "still open", "healed", "closed", "done", "running", "not found"}
    texts |= {"difference", "attempts", "sent value", "booked value", "value difference", "currency"}
    texts |= {field.replace("_", " ") for field in AUDIT_HEADINGS.split()}
    for template in (ROOT / "reports").glob("*.html"):
        source = template.read_text("utf-8")
        texts |= {found[1] for found in re.findall(r"""\bt\((["'])(.+?)\1[,)]""", source)}
        for headings in re.findall(r"p\.table\(.*?, (\[.*?\])", source):
            texts |= {heading.lstrip("#") for heading in ast.literal_eval(headings)}
    for module in [*(ROOT / "recon/report").glob("*.py"), ROOT / "recon/alerts/rules.py"]:
        for call in (node for node in ast.walk(ast.parse(module.read_text("utf-8"))) if isinstance(node, ast.Call)):
            if ast.unparse(call.func).endswith(("say", "Wording")) and isinstance(call.args[0], ast.Constant):
                texts.add(call.args[0].value)
    return texts


def test_the_german_catalogue_has_every_text_and_no_other():
    assert set(catalogue("de")) == english_texts()


def test_a_translation_uses_the_same_values():
    for english, german in catalogue("de").items():
        assert set(re.findall(r"\{\w+\}", german)) == set(re.findall(r"\{\w+\}", english)), english
