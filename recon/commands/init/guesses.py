"""Proposes the key by how far two columns' values overlap, and the time and value by what parses."""

import re
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow.compute as pc

from recon.archive.schema import WHOLE_DAY
from recon.commands.init.sample import Sample
from recon.config.source import DEFAULT_COLUMNS, Source
from recon.model.clock import now
from recon.sources.cells.keys import parse_keys
from recon.sources.cells.times import TimeRules, parse_times
from recon.sources.cells.values import parse_values
from recon.support.duck import identifier

_MOSTLY = 0.8
_SURE = 0.5
_REPEATED_KEY = 0.405  # ranks above any amount, and below a key that is sure. No rounded share equals it
_FEWEST_ITEMS = 5
_ITEM_NAME = re.compile(r"sku|ean|gtin|arti[ck]|item|product|material|matnr", re.IGNORECASE)
_KEY_RULES: tuple[dict[str, bool], ...] = ({}, {"key_strip_zeros": True}, {"key_ignore_case": True})
_FORMATS = (
    *(
        f"{day}{clock}"
        for day in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y")
        for clock in (" %H:%M:%S", " %H:%M", " %I:%M %p", "")
    ),
    *("%Y%m%d %H%M%S", "%Y%m%d%H%M%S", "%Y%m%d", "epoch_s", "epoch_ms", "epoch_us"),
)
_TIME_NAME = re.compile(r"time|date|zeit|datum|creat|stamp|(^|[\W_])(ts|t|at|dt)$", re.IGNORECASE)
_VALUE_NAME = re.compile(r"amount|amt|value|total|sum|betrag|wert|umsatz|price|cents|gross|net", re.IGNORECASE)
_DONE = re.compile(r"ok|done|succe\w+|posted|booked|gebucht|paid|settled|complete\w*|sent|delivered", re.IGNORECASE)
_UNDER_WAY = re.compile(r"pend|wait|park|queue|open|offen", re.IGNORECASE)
_COMPACT_DATE = r"^((19|20)\d\d[01]\d[0-3]\d|0*)$"
_KEY_NAME = re.compile(r"id$|key|ref|number|nummer|no$|nr|order|beleg", re.IGNORECASE)


@dataclass(frozen=True)
class Guess:
    setting: str
    value: Any
    remark: str = ""
    sure: bool = True


def guess_time(sample: Sample, zone: ZoneInfo) -> list[Guess]:
    if sample.is_business:
        return [Guess("time", DEFAULT_COLUMNS["time"])]
    columns: dict[tuple[str, ...], Any] = {(name,): column for name, column in sample.columns.items()}
    for pair in pairwise(sample.columns):
        if re.fullmatch(r"\d{1,2}:\d\d(:\d\d)?|\d{6}", sample.columns[pair[1]][0].as_py().strip()):
            columns[pair] = pc.binary_join_element_wise(
                *(pc.utf8_trim_whitespace(sample.columns[name]) for name in pair), " "
            )
    fits = []
    for (names, column), time_format in product(columns.items(), (None, *_FORMATS)):
        named, head = bool(_TIME_NAME.search(names[0])), column[:2000]
        if not pc.any(pc.match_substring_regex(head[:20], r"\d{4}|\d[/.]\d")).as_py():
            continue
        times = parse_times(head, None, TimeRules(zone, zone, time_format, now()))
        share = times.problem.null_count / len(head)
        if share >= _MOSTLY and (named or not (time_format or "").startswith("epoch")):
            timed = pc.max(times.vagueness).as_py() < WHOLE_DAY
            local = any("no offset" in form for form in times.form.dictionary.to_pylist())
            fits.append(((timed, share, pc.count_distinct(times.instant).as_py(), named), names, time_format, local))
    if not fits:
        return [Guess("time", next(iter(sample.columns)), "no column reads as a time; set `time_format` too", False)]
    score, names, time_format, local = max(fits, key=lambda fit: fit[0])
    rivals = sorted({fit[1][0] for fit in fits if fit[1][0] not in names})
    guesses = [
        Guess(
            "time",
            list(names) if names[1:] else names[0],
            f"also times: {', '.join(rivals[:4])}" if rivals else "",
            not rivals,
        )
    ]
    if time_format:
        others = [fit[2] for fit in fits if fit[:2] == (score, names) and fit[2] != time_format]
        guesses.append(Guess("time_format", time_format, f"{others[0]} fits as well" if others else "", not others))
    return guesses + (
        [Guess("timezone", zone.key, "these times have no offset; is this their zone?", False)] if local else []
    )


def guess_keys(samples: list[Sample], taken: list[set[str]]) -> list[list[Guess]]:
    records = min(len(next(iter(sample.columns.values()))) for sample in samples)
    fits = []
    for rules in _KEY_RULES:
        sent, booked = (_keys(sample, used, rules) for sample, used in zip(samples, taken, strict=True))
        for names in product(sent, booked):
            shared = sent[names[0]] & booked[names[1]]
            # Amounts overlap as well as keys do.
            is_amount = _VALUE_NAME.search(names[0]) or any(re.fullmatch(r"-?\d+[.,]\d+", key) for key in shared)
            share = round(min(len(shared) / records, 1) / (3 if is_amount else 1), 2)
            if _are_items(names, sent[names[0]], booked[names[1]]):
                share = max(share, _REPEATED_KEY)
            fits.append((share, all(_KEY_NAME.search(name) for name in names), names, rules))
    if not fits:
        return [[Guess("key", next(iter(sample.columns)), "no column is left for a key", False)] for sample in samples]
    share, _, names, rules = max(fits, key=lambda fit: fit[:2])
    contested = any(fit[2] != names and fit[0] > share * 0.9 for fit in fits)
    remark = f"{share:.0%} of the smaller sample's records share it"
    remark = "both samples have it, many times each" if share == _REPEATED_KEY else remark
    remark += "; another column does about as well" if contested else ""
    sure = share >= _SURE and not contested
    return [[Guess("key", name, remark, sure), *(Guess(rule, True) for rule in rules)] for name in names]


def _are_items(names: tuple[str, ...], sent: set[str], booked: set[str]) -> bool:
    """Whether both columns list the same articles or the like, however often each."""
    named = all(_KEY_NAME.search(name) or _ITEM_NAME.search(name) for name in names)
    return named and len(sent & booked) >= max(_FEWEST_ITEMS, _MOSTLY * min(len(sent), len(booked)))


def guess_match(samples: list[Sample], guesses: list[list[Guess]]) -> list[Guess]:
    """Only a suggestion: set wrongly, `latest` would hide every duplicate."""
    for sample, own in zip(samples, guesses, strict=True):
        column = sample.columns.get(next(guess.value for guess in own if guess.setting == "key"))
        keys = [key for key in (column.to_pylist() if column else []) if key and key.strip()]
        if len(set(keys)) >= _MOSTLY * len(keys):
            return []
    remark = "keys repeat on both sides. If each row is a new state, such as a stock level, remove the #"
    return [Guess("# match", "latest", remark, False)]


def _keys(sample: Sample, taken: set[str], rules: dict[str, Any]) -> dict[str, set[str]]:
    source = Source.model_construct(key=(), time=(), **rules)
    return {
        name: set(parse_keys([column], source).drop_null().to_pylist())
        for name, column in sample.columns.items()
        if name not in taken and (not sample.is_business or name == DEFAULT_COLUMNS["key"])
    }


def guess_values(samples: list[Sample], taken: list[set[str]]) -> list[list[Guess]]:
    sent, booked = (_amounts(sample, used) for sample, used in zip(samples, taken, strict=True))

    def shared(pair: tuple[tuple[str, str | None, int], ...], sign: int) -> int:
        return sum(sign * amount in booked[pair[1]] for amount in sent[pair[0]])

    def score(pair: tuple[tuple[str, str | None, int], ...]) -> tuple[int, int, int]:
        named = sum(bool(_VALUE_NAME.search(name)) for name, _, _ in pair)
        return max(shared(pair, 1), shared(pair, -1)), named, -sum(bool(mark) + scale for _, mark, scale in pair)

    if not (pairs := [pair for pair in product(sent, booked) if any(score(pair)[:2])]):
        return [[], []]
    # Quantities agree at least as well as amounts do, so among columns that agree at all, the name decides.
    best = max(pairs, key=lambda pair: (all(score(pair)[:2]), score(pair)))
    agree = score(best)[0] >= _SURE * min(len(sent[best[0]]), len(booked[best[1]]))
    guesses = [
        [Guess("value", name, "" if agree else "few amounts appear on both sides", agree)]
        + ([Guess("decimal", mark)] if mark else [])
        + ([Guess("scale", scale, "whole cents")] if scale else [])
        for name, mark, scale in best
    ]
    if shared(best, -1) > shared(best, 1):
        turned = guesses[1] if samples[0].is_business and not samples[1].is_business else guesses[0]
        turned.append(Guess("negative_when", "true", "the two sides write opposite signs", False))
    return guesses


def _amounts(sample: Sample, taken: set[str]) -> dict[tuple[str, str | None, int], set[Any]]:
    """Each way in which a column reads as amounts."""
    found = {}
    for name in (name for name in sample.columns if name not in taken and not _is_http_status(sample, name)):
        if sample.is_business and name != DEFAULT_COLUMNS["value"]:
            continue
        column = sample.columns[name]
        if pc.all(pc.match_substring_regex(column, _COMPACT_DATE)).as_py():
            continue
        plain = parse_values(column, sample.typed[name], None, 0)[1].null_count
        whole = not pc.any(pc.match_substring_regex(column, "[.,]")).as_py()
        for mark, scale in ((None, 0), (".", 0), (",", 0), *([(None, 2)] if whole else [])):
            values, problems = parse_values(column, sample.typed[name], mark, scale)
            if len(values) - values.null_count >= _MOSTLY * len(column) and (not mark or problems.null_count > plain):
                found[name, mark, scale] = set(values.drop_null().to_pylist())
    return found


def guess_others(sample: Sample, is_sent: bool) -> list[Guess]:
    if sample.is_business:
        return []
    guesses: dict[str, Guess] = {}
    for name, column in sample.columns.items():
        values = set(pc.unique(column).to_pylist()) - {""}
        if (
            re.search("curr|ccy|w(ä|ae)hr|waers|wkz", name, re.IGNORECASE)
            and values
            and all(len(value) == 3 for value in values)
        ):
            guesses.setdefault("currency", Guess("currency", name))
        elif is_sent and _is_http_status(sample, name):
            guesses.setdefault("status", Guess("status", name, "HTTP codes"))
        elif re.search("status|state", name, re.IGNORECASE) and 0 < len(values) <= 12:
            remark = f"unless `statuses` says what {', '.join(sorted(values))} mean, every row counts as a success"
            guesses.setdefault("status", Guess("# status", name, remark, False))
    if not is_sent:
        guesses.setdefault("status", Guess("# status", "state", "if some rows are no bookings, name their column"))
    return [*guesses.values(), *_statuses_example(sample, guesses.get("status"), is_sent)]


def _statuses_example(sample: Sample, status: Guess | None, is_sent: bool) -> list[Guess]:
    if not status or status.setting == "status":
        return []
    cells = sample.columns[status.value].to_pylist() if not status.sure else ["posted", "error"]
    meanings = ("ok", "accepted") if is_sent else ("booked", "waiting")
    example: dict[str, list[str]] = {}
    for value in sorted({cell.strip() for cell in cells}):
        meaning = meanings[0] if _DONE.fullmatch(value) else meanings[1] if _UNDER_WAY.search(value) else "failed"
        example.setdefault(meaning, []).append(value)
    every = "ok, accepted, failed, ignored" if is_sent else "booked, waiting, failed, cancelled, reversal, ignored"
    return [Guess("# statuses", example, f"an example: sort the values into {every}")]


def guess_where(sample: Sample, key: str) -> list[Guess]:
    """Drops titles and footers by their own words, so that a record that lacks its time still shows."""
    conditions: dict[str, None] = {}
    for row in sample.margins:
        name, cell = next(((name, cell) for name, cell in row.items() if cell), (key, ""))
        label = re.match(r"[^\W\d_]{3,}", cell)
        if label and not pc.any(pc.match_substring(sample.columns[name], label[0])).as_py():
            if not re.fullmatch(r"\S*\d\S*", row[key]):  # a row with a key such as INV-7 is a record
                conditions[f"{identifier(name)} not like '{label[0]}%'"] = None
        elif not row[key]:
            empty = [name for name, cell in row.items() if not cell]
            conditions[f"concat({', '.join(map(identifier, empty))}) <> ''"] = None
    remark = "drops what looks like a title or a footer"
    return [Guess("where", " and ".join(conditions), remark, False)] if conditions else []


def _is_http_status(sample: Sample, name: str) -> bool:
    codes = pc.match_substring_regex(sample.columns[name], r"^ *([1-5]\d\d|0|) *$")
    return bool(re.search("status|code|http", name, re.IGNORECASE) and pc.all(codes).as_py())
