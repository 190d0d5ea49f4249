"""The `:86:` field of MT940. SWIFT leaves it free; banks agree on a structure by country."""

import re
from dataclasses import dataclass

_NUMBERED = re.compile(r"(?:\d{3})?([?~^<>])\d\d")  # `166?00Gutschrift?20EREF+…`
_PURPOSE = {*range(20, 30), *range(60, 64)}
_NAME = {32, 33}
_GERMAN = "EREF|KREF|MREF|CRED|DEBT|COAM|OAMT|SVWZ|ABWA|ABWE|IBAN|BIC|PURP|MTLG|ANAM|BNAM|TAN"
_DUTCH = (
    "EREF|KREF|MARF|MREF|PREF|IREF|CSID|CNTP|REMI|PURP|RTRN|TRTP|IBAN|BBAN|BIC|NAME|ADDR|"
    "ORDP|BENM|ULTC|ULTD|ULTB|ISDT|ACCW|CDTRREF|CHGS|EXCH|OCMT|SVCL|SWOC|SWOD|ID"
)
_LABEL = re.compile(rf"({_GERMAN})(?:\+|(?<!TAN):|: )")
_SLASHED_LABEL = re.compile(rf"/({_DUTCH})/")


@dataclass(frozen=True)
class Details:
    text: str
    name: str  # of the other party
    labelled: dict[str, str]  # such as EREF


def read_details(lines: list[str]) -> Details:
    # Banks break lines and subfields wherever the width runs out, also inside a reference.
    joined = "".join(lines)
    if numbered := _NUMBERED.match(joined):
        _, *parts = re.split(rf"{re.escape(numbered[1])}(\d\d)", joined)
        subfields = list(zip(map(int, parts[::2]), parts[1::2], strict=True))
        purpose = "".join(text for number, text in subfields if number in _PURPOSE)
        name = "".join(text for number, text in subfields if number in _NAME)
        return Details(purpose.strip(), name.strip(), _labelled(_LABEL, purpose))
    if _SLASHED_LABEL.search(joined):
        labelled = {label: text.strip("/ ") for label, text in _labelled(_SLASHED_LABEL, joined).items()}
        return Details(joined.strip(), labelled.get("NAME", ""), labelled)
    return Details(" ".join(line.strip() for line in lines).strip(), "", _labelled(_LABEL, joined))


def _labelled(label: re.Pattern[str], text: str) -> dict[str, str]:
    """Each label's text runs up to the next label. The first of two equal labels counts."""
    _, *parts = label.split(text)
    pairs = list(zip(parts[::2], parts[1::2], strict=True))
    return {name: value.strip() for name, value in reversed(pairs)}
