"""`key_rule`: missing and unexpected keys are the same but for leading zeros, case, a prefix or a cut."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import log

import pyarrow as pa
import pyarrow.compute as pc

from recon.incidents.evidence import Evidence, Explanation
from recon.incidents.significance import binomial, stands
from recon.model.incident import Cause, Pattern, Picture, Share
from recon.model.message import Message
from recon.model.vocabulary import Kind, Side

_FEWEST = 3
_TRIED_KEYS = 2000  # of the smaller side, for choosing among the rules
_LONGEST_PREFIX = 16
_LETTERS = re.compile(r"\D*")


@dataclass(frozen=True)
class _Rule:
    sent_prefix: str = ""
    booked_prefix: str = ""
    length: int | None = None  # to which the receiver cuts a key
    zeros: bool = False
    case: bool = False

    def applied(self, side: Side, keys: pa.Array) -> pa.Array:
        """Null for a key of another shape."""
        if prefix := self.sent_prefix if side is Side.SENT else self.booked_prefix:
            keys = pc.if_else(pc.starts_with(keys, prefix), pc.utf8_slice_codeunits(keys, len(prefix)), None)
        if self.length and side is Side.SENT:
            keys = pc.utf8_slice_codeunits(keys, 0, self.length)
        elif self.length:
            keys = pc.if_else(pc.equal(pc.utf8_length(keys), self.length), keys, None)
        keys = pc.utf8_ltrim(keys, "0") if self.zeros else keys
        return pc.utf8_upper(keys) if self.case else keys

    @property
    def changes(self) -> int:
        return sum(map(bool, vars(self).values()))


def key_rule(evidence: Evidence) -> Iterator[Explanation]:
    sent, booked = evidence.findings(Kind.MISSING), evidence.findings(Kind.UNEXPECTED)
    totals = len(sent), len(booked)
    while min(len(sent), len(booked)) >= _FEWEST:
        sent_keys, booked_keys = (each["logged_key"].combine_chunks() for each in (sent, booked))
        if (rule := _best_rule(sent_keys, booked_keys[:_TRIED_KEYS])) is None:
            return
        partners = pc.index_in(
            rule.applied(Side.SENT, sent_keys), rule.applied(Side.BOOKED, booked_keys), skip_nulls=True
        )
        is_booked = pc.is_in(
            rule.applied(Side.BOOKED, booked_keys), rule.applied(Side.SENT, sent_keys), skip_nulls=True
        )
        lost, strays = sent.filter(partners.is_valid()), booked.filter(is_booked)
        picture = Picture(
            shares=(
                Share(Message("missing keys"), len(lost), totals[0]),
                Share(Message("unexpected keys"), len(strays), totals[1]),
            ),
            examples=evidence.examples(lost["logged_key"], booked_keys.take(partners.drop_null())),
        )
        summary = _summary(evidence, rule, *picture.shares)
        cause = Cause(pattern=Pattern.KEY_RULE, kind=Kind.MISSING, summary=summary, columns=("key",), picture=picture)
        yield Explanation(cause, pa.concat_arrays([*lost["id"].chunks, *strays["id"].chunks]))
        sent, booked = sent.filter(partners.is_null()), booked.filter(pc.invert(is_booked))


def _best_rule(sent: pa.Array, booked: pa.Array) -> _Rule | None:
    """The simplest of those that match the most."""
    rules = sorted(_rules(sent, booked), key=lambda rule: rule.changes)
    matches = {rule: _matches(rule, sent, booked, log(len(rules))) for rule in rules}
    best = max(rules, key=matches.__getitem__)
    return best if matches[best] >= _FEWEST else None


def _matches(rule: _Rule, sent: pa.Array, booked: pa.Array, log_tried: float) -> int:
    """None, where chance could give as many."""
    lost, strays = rule.applied(Side.SENT, sent).drop_null(), rule.applied(Side.BOOKED, booked).drop_null()
    hit = pc.sum(pc.is_in(strays, lost)).as_py() or 0
    if hit < _FEWEST or not (rule.sent_prefix or rule.booked_prefix or rule.length):
        return hit  # nobody writes two keys that differ only in zeros or case by chance
    # Running numbers meet by chance. Then they meet as often with their last digit changed.
    digits = "0123456789"
    stems = pc.utf8_slice_codeunits(strays, 0, -1)
    neighbours = sum(pc.sum(pc.is_in(pc.binary_join_element_wise(stems, digit, ""), lost)).as_py() for digit in digits)
    chance = max(neighbours - hit, 0.05 * len(strays)) / (9 * len(strays))
    nearly_all = hit >= 0.9 * len(strays)
    return hit if nearly_all or stands(binomial(hit, len(strays), min(chance, 0.99)), log_tried) else 0


def _rules(sent: pa.Array, booked: pa.Array) -> list[_Rule]:
    sent_keys, booked_keys = sent[:_TRIED_KEYS].to_pylist(), booked.to_pylist()
    prefixes = product(_prefixes(sent_keys, booked), _prefixes(booked_keys, sent))
    shapes = [_Rule(one, other) for one, other in prefixes if one != other or not one]
    shapes += [_Rule(length=length) for length, _ in Counter(map(len, booked_keys)).most_common(2)]
    return [
        replace(shape, zeros=zeros, case=case) for shape in shapes for zeros in (False, True) for case in (False, True)
    ]


def _prefixes(keys: list[str], others: pa.Array) -> list[str]:
    """None, the usual letters before the number, and what most often stands before one of the other side's keys."""
    letters = Counter(key[: found.end()] for key in keys if (found := _LETTERS.match(key)) and found.end() < len(key))
    cuts = [(key[:at], key[at:]) for key in keys for at in range(1, min(len(key), _LONGEST_PREFIX + 1))]
    rests = pa.array([rest for _, rest in cuts], pa.string())
    theirs = set(others.filter(pc.is_in(others, rests)).to_pylist())
    leading = Counter(prefix for prefix, rest in cuts if rest in theirs)
    return list(dict.fromkeys(["", *(prefix for each in (leading, letters) for prefix, _ in each.most_common(1))]))


def _summary(evidence: Evidence, rule: _Rule, lost: Share, strays: Share) -> Message:
    differences, settings = [], []
    for side, prefix in zip(Side, (rule.sent_prefix, rule.booked_prefix), strict=True):
        if prefix:
            differences.append(Message("the prefix {cell}", cell=evidence.quoted(prefix)))
            pattern = f"^(?:{re.escape(evidence.quoted(prefix))})?(.+)".replace("\\-", "-")
            settings.append(_on(side, f"key_pattern = '{pattern}'"))
    if rule.length:
        differences.append(Message("a cut after {count} characters", count=rule.length))
        settings.append(_on(Side.SENT, f"key_pattern = '^(.{{1,{rule.length}}})'"))
    if rule.zeros:
        differences.append(Message("leading zeros"))
        settings.append(Message("`{setting}` on both sides", setting="key_strip_zeros = true"))
    if rule.case:
        differences.append(Message("upper and lower case"))
        settings.append(Message("`{setting}` on both sides", setting="key_ignore_case = true"))
    return Message(
        "Likely the same records under other keys: {hit:,} of the {total:,} missing keys and {others:,} of the {rest:,}"
        " unexpected ones are equal but for {differences: and }. To match them, set {settings: and }.",
        hit=lost.hit,
        total=lost.total,
        others=strays.hit,
        rest=strays.total,
        differences=tuple(differences),
        settings=tuple(settings),
    )


def _on(side: Side, setting: str) -> Message:
    wording = (
        Message("`{setting}` on the sent side") if side is Side.SENT else Message("`{setting}` on the booked side")
    )
    return wording.given(setting=setting)
