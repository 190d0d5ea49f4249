"""Renders the templates in reports/."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup, escape

from recon.flows.stuck import next_key
from recon.model.control import PROOFS
from recon.model.day import Figures
from recon.model.message import Message, Parameter, filled
from recon.model.vocabulary import COUNTED_VERDICTS
from recon.report.language import Language
from recon.report.pictures import drawing
from recon.retry.rules import error_in_words
from recon.support.text import printable, shortened

_LONGEST_TEXT = 400
_LONGEST_MESSAGE = 1500  # recon's own messages end with what to do


def _resource(name: str) -> str:
    return files("recon.reports").joinpath(name).read_text("utf-8")


def _plain(value: Any) -> Any:
    """Applied to everything that a template prints, before it is escaped."""
    if value is None:
        return ""
    return (
        printable(shortened(value, _LONGEST_TEXT))
        if isinstance(value, str) and not isinstance(value, Markup)
        else value
    )


def _coded(text: str | None) -> Markup:
    """Messages name settings and commands in backticks. One that quotes anything needs `_marked`."""
    message = printable(shortened(text or "", _LONGEST_MESSAGE))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _marked(
    language: Language, show: Callable[[Parameter, str], str], value: "Parameter | None", spec: str = ""
) -> Markup:
    """Like `_coded`, but only recon's own backticks count: those of a quoted cell stay what they are."""
    part = partial(_marked, language, show)
    match value:
        case None:
            return Markup()
        case Message():
            form = str(_coded(language.form(value)))
            # As plain strings: adding markup to the form would escape it a second time.
            return Markup(filled(form, value.parameters, lambda each, spec: str(part(each, spec))))
        case tuple():
            return Markup(spec or ", ").join(map(part, value))
    return escape(printable(shortened(show(value, spec), _LONGEST_MESSAGE)))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_resource),
        autoescape=True,
        undefined=jinja2.StrictUndefined,  # a misspelt field must not pass for an empty one
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_plain,
        optimized=False,
    )
    environment.filters["cut"] = lambda text, length=80: shortened(text or "", length)
    environment.filters |= {"in_words": error_in_words, "coded": _coded}
    environment.filters["whole"] = lambda text: escape(printable(text or ""))
    environment.filters["next_key"] = next_key
    return environment


def render(template: str, language: Language, **values: Any) -> str:
    assets = {name: Markup(_resource(f"report.{name}")) for name in ("css", "js")}
    assets["findings_js"] = Markup(_resource("findings.js"))
    helpers = {
        "lang": language,
        "t": language.say,
        "plural": language.plural,
        "number": language.number,
        "amount": language.amount,
        "marked": partial(_marked, language, language.shown),
        "marked_reason": partial(_marked, language, language.shown_in_reason),
        "drawing": partial(drawing, language),
    }
    names = {"verdicts": COUNTED_VERDICTS, "figure_names": [field.name for field in fields(Figures)]}
    return _environment().get_template(template).render(**assets, **helpers, **names, proof_names=PROOFS, **values)
