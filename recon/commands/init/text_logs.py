"""Finds the kinds of line in a text log that hold the other side's keys, and writes their `select` and `pattern`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from recon.commands.init.sample import Sample, Setting
from recon.model.vocabulary import Side

FAILURE = re.compile(r"fail|err|reject|refus|den[iy]|declin|invalid|time[d_ ]*out|fehl|abgel|abort|skip", re.IGNORECASE)
_TROUBLE = f"(?i:warn|{FAILURE.pattern})"
_CLOCK = r"\d\d:\d\d:\d\d"
_STAMPS = (
    rf"\d{{4}}-\d\d-\d\d[T ]{_CLOCK}(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?",
    rf"\d+/\w{{3}}/\d{{4}}:{_CLOCK} [+-]\d{{4}}",
    rf"\d+[-./]\w+[-./]\d+ {_CLOCK}(?:[.,]\d+)?(?: [AP]M)?",
    rf"\w{{3}} +\d+,? (?:\d{{4}} )?\d?{_CLOCK[2:]}(?: [AP]M| \d{{4}}(?= ))?",
    r"\d+[-./]\d+[-./]\d+[T ]\d\d:\d\d",
    r"\b1\d{9}(?:\d{3}|\.\d+)?\b",
)
_STAMP = "|".join(_STAMPS)
_TOKEN = re.compile(
    rf"{'|'.join(_STAMPS[:-1])}|(?<!\w)-?\d+(?:[.,']\d+)+(?![\w-])|(?<!\w)-?\w+(?:[-.]\w+|(?<=[A-Z\d])/\w+)*"
)
WHOLE_LINES = Setting("pattern", (rf"^(?=(?P<line>.{{0,2000}}))(?:.{{0,200}}?(?P<time>{_STAMP}))?",))
_WITH_DIGIT = r"[\w/-]*\d"
_MOST_LABELS = 3
_MOST_KINDS = 4


@dataclass(frozen=True)
class _Line:
    text: str
    tokens: list[re.Match[str]]
    cells: dict[str, str]  # the tokens with a digit, by the text that leads up to them
    words: frozenset[str]


@dataclass(frozen=True)
class _Token:
    """One of a typical line."""

    gap: str  # what stands before it
    pattern: str
    name: str | None  # None for a word that every line has, and "" for one that is of no use


@dataclass(frozen=True)
class LogSample(Sample):
    tokens: Sequence[_Token] = ()
    selects_failures: bool = False  # besides the lines that its columns come from

    def pattern(self, names: Collection[str]) -> str:
        return _pattern(self.tokens, names)


def is_text_log(sample: Sample) -> bool:
    return WHOLE_LINES in sample.settings


def vocabulary(samples: Sequence[Sample]) -> set[str]:
    cells = {cell for sample in samples for cells in sample.columns.values() for cell in cells}
    return {_core(token) for cell in cells for token in _TOKEN.findall(cell) if ":" not in token} - {""}


def _core(token: str) -> str:
    """What is left of a key under any prefix and padding."""
    return re.sub(r"^[\D0]*", "", token).upper()


def kinds_of_line(log: Sample, others: set[str], side: Side) -> list[Sample]:
    lines = [_line(text) for text in log.columns["line"]]
    hits = defaultdict(set)
    for line in lines:
        for label, cell in line.cells.items():
            if _core(cell) in others and not re.fullmatch(r"-?[\d.,']+[.,]\d\d", cell):
                hits[label].add(cell)
    kinds: dict[tuple[int, ...], tuple[str, str]] = {}
    for label in sorted(hits, key=lambda label: -len(hits[label]))[:_MOST_LABELS]:
        for select, rows in _selections(lines, label, hits[label]):
            kinds.setdefault(rows, (select, label))
    samples = (_sample(log, lines, rows, select, label, side) for rows, (select, label) in kinds.items())
    return [sample for sample in samples if len(sample)]


def _line(text: str) -> _Line:
    tokens, words, start, label = list(_TOKEN.finditer(text)), set(), 0, "^"
    cells: dict[str, str] = {}
    for token in tokens:
        label += _escaped(text[start : token.start()])
        start = token.end()
        if re.search(r"\d", token[0]):
            if ":" not in token[0]:
                cells.setdefault(label, token[0])
            label += ".+?" if ":" in token[0] else r"\S+"
        else:
            label = token[0].replace(".", r"\.")
            words.add(token[0])
    return _Line(text, tokens, cells, frozenset(words))


def _escaped(text: str) -> str:
    return re.sub("  +", " +", re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", text))


def _selections(lines: Sequence[_Line], label: str, hits: set[str]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The lines with that label, told apart by a word where they are of several kinds."""
    rows = [row for row, line in enumerate(lines) if label in line.cells]
    sound = {lines[row].cells[label] for row in rows if not FAILURE.search(lines[row].text)} & hits
    counts = Counter(word for row in rows for word in sorted(lines[row].words, key=lines[row].text.find))
    found: dict[tuple[int, ...], str] = {}
    for word, count in counts.most_common(60):
        own = tuple(row for row in rows if word in lines[row].words)
        covered = {lines[row].cells[label] for row in own} & hits
        if (
            count < len(rows)
            and len(covered) >= 0.9 * len(sound or hits)
            and (not word.isupper() or count < 0.7 * len(rows))
        ):
            text = lines[own[0]].text
            if re.search(both := f"{_escaped(word)} {label}", text):
                found[own] = both
            elif re.search(before := rf"\b{_escaped(word)}\b.*{label}", text):
                found.setdefault(own, before)
            else:
                found.setdefault(own, rf"{label}.*\b{_escaped(word)}\b")
    narrowest = [own for own in found if not any(set(other) < set(own) for other in found)]
    for select in [found[own] for own in narrowest[:_MOST_KINDS]] or [label]:
        chosen = re.compile(select)
        # A label such as "order " also stands in "order queue is empty".
        if any(chosen.search(line.text) and label not in line.cells for line in lines):
            select = select.replace(label, label + _WITH_DIGIT)
            chosen = re.compile(select)
        yield select, tuple(row for row, line in enumerate(lines) if chosen.search(line.text))


def _sample(log: Sample, lines: Sequence[_Line], rows: Sequence[int], select: str, label: str, side: Side) -> LogSample:
    own = [lines[row] for row in rows]
    tokens = _typical(own) if own else []
    names = [token.name for token in tokens if token.name]
    found = {name: re.compile(_pattern(tokens, [name])) for name in names}
    columns = {
        name: [match[name] if (match := pattern.search(line.text)) else "" for line in own]
        for name, pattern in found.items()
    }
    columns = {name: cells for name, cells in columns.items() if cells.count("") <= len(cells) / 4}
    shapes = {re.sub(r"\d", "0", line.cells.get(label, "")) for line in own}
    # A message whose attempts all failed is lost, and would be on no selected line. The sample need not show one.
    selects_failures = side is Side.SENT and select.removesuffix(_WITH_DIGIT) != label
    if selects_failures:
        select += f"|{_TROUBLE}.*{label}{_WITH_DIGIT}|{label}{_WITH_DIGIT}.*{_TROUBLE}"
    left_out = [line for line in lines if not re.search(select, line.text)]
    alike = [line for line in left_out if any(re.sub(r"\d", "0", cell) in shapes for cell in line.cells.values())]
    doubt = f"it leaves out {len(alike):,} lines that may be records, such as: {alike[0].text}" if alike else ""
    if selects_failures and not doubt:
        doubt = "does it take in every kind of failed attempt?"
    settings = (*(each for each in log.settings if each != WHOLE_LINES), Setting("select", select, doubt))
    return LogSample(log.place, settings, columns, log.is_whole, tokens, selects_failures)


def _typical(lines: Sequence[_Line]) -> list[_Token]:
    ((length, _),) = Counter(len(line.tokens) for line in lines).most_common(1)
    line = next(line for line in lines if len(line.tokens) == length)
    counts = Counter(word for each in lines for word in each.words)
    tokens: list[_Token] = []
    start, word = 0, "field"
    for token in line.tokens:
        gap, start = line.text[start : token.start()], token.end()
        stamp = next((each for each in _STAMPS if re.fullmatch(each, token[0])), None)
        if stamp and (":" in token[0] or not any(each.name == "time" for each in tokens)):
            name, pattern = "time", stamp
        elif counts[token[0]] == len(lines) and not gap.endswith("=") and not re.fullmatch("[A-Z]{3,5}", token[0]):
            tokens.append(_Token(gap, _escaped(token[0]), None))
            word = re.sub(r"\W|^(?=\d)", "_", token[0].lower())
            continue
        else:
            after = line.text[start : start + 1].strip()
            is_number = re.fullmatch(r"-?\d+([.,']\d+)+", token[0])
            pattern = (
                r"-?\d(?:[\d.,']*\d)?" if is_number and after else rf"[^\s{re.escape(after)}]+" if after else r"\S+"
            )
            name = word if re.search(r"\d|^[A-Z]{3}$", token[0]) or "=" in gap or ":" in gap else ""
        taken = [each.name for each in tokens]
        tokens.append(_Token(gap, pattern, f"{name}_{len(taken)}" if name and name in taken else name))
    # The end of a token is the first character of the next gap, so a space in that gap must not be insisted on.
    return [replace(token, gap=re.sub(" +", " ", token.gap)) for token in tokens]


def _pattern(tokens: Sequence[_Token], names: Collection[str]) -> str:
    """Each group with what leads up to it from the last fixed word."""
    pattern, lead, skips = "", "^", False
    for token in tokens:
        lead += _escaped(token.gap).replace(" ", " +" if token.name is not None and lead[-1:] in "+?" else " ")
        if token.name is None:
            lead, skips = rf"\b{token.pattern}", True
        elif token.name in names:
            if token.name == "time" and not lead.startswith("^") and ":" in token.pattern:
                lead, skips = r"\b", True
            pattern += f"{'.*?' if skips and pattern else ''}{lead}(?P<{token.name}>{token.pattern})"
            lead, skips = "", False
        else:
            lead += token.pattern
    return pattern
