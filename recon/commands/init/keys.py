"""Readings of a side's key, and the pairs of them that share most keys."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from recon.commands.init.sample import Sample, Setting, mostly, rows_by
from recon.config.source import NO_KEYS

# Times and amounts overlap as well as keys do.
NO_KEY = re.compile(r"\d{1,4}([-./])\d\d?\1\d{2,4}(?![\w-])|\d{4}-\d\d-\d\dT|.*\d:\d\d|-?[\d.,' ]*\d[.,]\d{1,2}-?$")
_WORD = re.compile(r"[^\W_]+(?:[-/_][^\W_]+)*")
_MOST_PATTERNS = 6
_MOST_PAIRS = 8


@dataclass(frozen=True)
class Key:
    columns: tuple[str, ...]
    written: Sequence[str]  # for each row
    pattern: str | None = None

    @cached_property
    def cells(self) -> list[str]:
        """Under the widest rules. `settings` then names those that are needed."""
        return [_ruled(cell, True, True) for cell in self.written]

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        return {key: rows for key, rows in rows_by(self.cells).items() if key}

    @property
    def repeats(self) -> float:
        """The share of keys that have several rows."""
        return sum(len(rows) > 1 for rows in self.rows.values()) / max(len(self.rows), 1)

    @property
    def is_counter_or_quantity(self) -> bool:
        """Such numbers overlap by chance."""
        return mostly(r"-?\d+$", self.cells) and (
            len({len(key) for key in self.rows}) > 2 or min(map(len, self.rows)) < 3
        )

    def only(self, rows: Sequence[int]) -> "Key":
        return Key(self.columns, [self.written[row] for row in rows], self.pattern)


Keys = tuple[Key, Key]


def shared(keys: Keys) -> list[str]:
    return [key for key in keys[0].rows if key in keys[1].rows]


def readings(sample: Sample) -> Iterator[Key]:
    for name, cells in sample.columns.items():
        cells = ["" if cell in NO_KEYS else re.sub('^="(.*)"$', r"\1", cell) for cell in cells]
        if mostly(NO_KEY, cells, 0.5) and not mostly(".*[a-z]{4}", cells):
            continue
        if mostly(r".*\d", cells, 0.3) or len(set(cells)) > 4:
            yield Key((name,), cells)
        for pattern in _patterns(cells):
            search = re.compile(pattern).search
            yield Key((name,), [found[1] if (found := search(cell)) else "" for cell in cells], pattern)


def _patterns(cells: Sequence[str]) -> list[str]:
    """For what often stands inside the cells: a word with a digit, or a number after a fixed text."""
    some = [cell[:500] for cell in cells if cell]
    some = some[:: len(some) // 200 + 1]
    counts: Counter[str] = Counter()
    for cell in some:
        own = []
        for word in _WORD.finditer(cell):
            if word[0] != cell and re.search(r"\d", word[0]):
                own.append(_shape(word[0]))
        for number in re.finditer(r"([^\W\d]+[^\w\n]{0,3}_?)(\d{3,})(?![^\W_])", cell):
            own.append(re.escape(number[1]).replace("\\ ", " ").replace("\\-", "-") + r"(\d+)")
        own += [
            rf"(?<!\d)(\d{{{len(run)},}})"
            for run in re.findall(r"\d{4,}", cell)
            if not _WORD.fullmatch(run) or run != cell
        ]
        counts.update(list(dict.fromkeys(own)))
    return [pattern for pattern, count in counts.most_common(_MOST_PATTERNS) if count >= 0.2 * len(some)]


def _shape(word: str) -> str:
    if word.isdigit():
        return rf"\b(\d{{{len(word)},}})\b"
    if len(re.findall(r"\d+", word)) > 3 or re.search(r"\d[^\W\d_]+\d", word):  # a random id
        prefix = re.match("[A-Za-z]{2,5}[_-]|", word)[0]  # type: ignore[index]
        return rf"\b({prefix}[\w-]{{{len(word) - len(prefix)}}})\b"
    return "(?i)(" + re.sub(r"\d+", r"\\d+", word.upper()) + ")"


def best_pairs(sent: Sequence[Key], booked: Sequence[Key]) -> list[Keys]:
    """For each two columns, the plainest reading that shares most."""
    best: dict[tuple[tuple[str, ...], ...], tuple[float, Keys]] = {}
    holders = defaultdict(list)
    for at, key in enumerate(booked):
        for cell in key.rows:
            holders[cell].append(at)
    for key in sent:
        for at, count in sorted(Counter(at for cell in key.rows for at in holders.get(cell, ())).items()):
            score = count * 0.999 ** (bool(key.pattern) + bool(booked[at].pattern))
            names = key.columns, booked[at].columns
            if score > best.get(names, (0,))[0]:
                best[names] = score, (key, booked[at])
    return [keys for _, keys in sorted(best.values(), key=lambda each: -each[0])[:_MOST_PAIRS]]


def with_second_part(samples: Sequence[Sample], keys: Keys, taken: Sequence[Sequence[str]]) -> Keys:
    """Where keys repeat on both sides, a further column may tell their rows apart: a line, or a warehouse."""
    if min(key.repeats for key in keys) < 0.2 or any(key.pattern for key in keys):
        return keys

    def longer(side: int) -> Iterator[Key]:
        key = keys[side]
        for name, cells in samples[side].columns.items():
            if name not in (*key.columns, *taken[side]) and not mostly(NO_KEY, cells):
                parts = zip(key.written, cells, strict=True)
                yield Key((*key.columns, name), [first and f"{first}|{second}" for first, second in parts])

    for pair in best_pairs(list(longer(0)), list(longer(1))):
        if len(shared(pair)) >= max(1.2 * len(shared(keys)), 0.8 * min(len(key.rows) for key in pair)):
            return pair
    return keys


def settings(keys: Keys, doubt: str) -> list[list[Setting]]:
    def count(rule: tuple[bool, bool]) -> int:
        sent, booked = ({_ruled(cell, *rule) for cell in key.written} for key in keys)
        return len(sent & booked)

    # One key in another spelling is a fault to report, and no rule.
    rules = [(False, False), (True, False), (False, True), (True, True)]
    zeros, case = next(rule for rule in rules if count(rule) >= 0.98 * count(rules[-1]) - (count(rule) > 3))
    return [
        [Setting("key", list(key.columns) if key.columns[1:] else key.columns[0], doubt)]
        + ([Setting("key_pattern", key.pattern)] if key.pattern else [])
        + ([Setting("key_strip_zeros", True)] if zeros else [])
        + ([Setting("key_ignore_case", True)] if case else [])
        for key in keys
    ]


def _ruled(cell: str, strip_zeros: bool, ignore_case: bool) -> str:
    if strip_zeros and (cell.startswith("0") or "|0" in cell):
        cell = "|".join(part.lstrip("0") or part[:1] for part in cell.split("|"))
    return cell.upper() if ignore_case else cell
