"""From an amount as it was logged to an exact decimal, and from a key as it was logged to the one that is matched."""

import random
from decimal import Decimal

import pyarrow as pa
import pytest
from harness import T
from hypothesis import given
from hypothesis import strategies as st
from reading import events

from recon.model.message import Message
from recon.sources.cells.values import AMBIGUOUS, parse_value, parse_values

AMOUNTS = st.integers(-(10**22) + 1, 10**22 - 1).map(lambda cents: Decimal(cents).scaleb(-2))
MARKS = st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", "."), ("\u202f", ",")])
MINUS = st.sampled_from(["-{}", "{}-", "({})", "−{}"])
CURRENCY = st.sampled_from(["{}", "{} €", "${}", "EUR {}", "{} chf", " {} "])


def read(*texts, mark=None, scale=0):
    values, problems = parse_values(pa.array(texts), None, mark, scale)
    return [problem or value for value, problem in zip(values.to_pylist(), problems.to_pylist(), strict=True)]


@given(AMOUNTS, MARKS, MINUS, CURRENCY)
def test_every_accepted_spelling_is_read_back_exactly(amount, marks, minus, currency):
    digits = f"{abs(amount):,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
    text = currency.format(minus.format(digits) if amount < 0 else digits)
    assert read(text) == [amount]
    assert read(text, mark=marks[1]) == [amount]
    assert read(text, scale=2) == [amount / 100]


@given(
    st.lists(st.text() | st.text("0123456789.,-", max_size=30) | st.text("0159.,-+()eE '€", max_size=9), min_size=1),
    st.sampled_from([None, ".", ","]),
    st.integers(0, 8),
)
def test_any_text_is_read_or_reported_and_a_column_reads_like_its_cells(texts, mark, scale):
    texts = [text.strip() or "0" for text in texts]
    assert read(*texts, mark=mark, scale=scale) == [parse_value(text, mark, scale) for text in texts]


@pytest.mark.parametrize(
    ("text", "value"),
    [("1.2345E+3", "1234.5"), ("0.123", "0.123"), ("0.000000005", "1e-8"), ("1,23,456.70", "123456.7")],
)
def test_a_rare_spelling_is_read_as_this_amount(text, value):
    assert read(text) == [Decimal(value)]


def test_three_decimals_are_ambiguous_without_the_mark():
    assert read("1.234", "1,234") == [AMBIGUOUS, AMBIGUOUS]


def test_the_mark_settles_three_decimals():
    assert read("1.234", "1,234", mark=",") == [1234, Decimal("1.234")]


def test_an_empty_cell_is_not_zero():
    assert read("1", "") == [1, None]


@pytest.mark.parametrize(
    "text",
    ["1_000", "NaN", "inf", "12 CR", "3 Mio", "top10", "bad1", "all 5", "--1", "1.2.3", "12%", "1e999", "1" * 21],
)
def test_what_is_no_amount_is_reported(text):
    assert isinstance(read(text)[0], str)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(("300,", "300"), ("-300. EUR", "-300"), ("1.234,", "1234"), ("1.234,56 kr", "1234.56"), ("kr. -5", "-5")),
        *(("12,50 zł", "12.5"), ("1 200 Kč", "1200"), ("Rs.500", "500"), ("Rs. 1,23,456.70", "123456.7")),
    ],
)
def test_a_final_mark_and_a_currency_word_are_read(text, value):
    assert read(text) == [Decimal(value)]


@pytest.mark.parametrize("text", ["12,-", "12,- kr", "5 tkr", "kr", ",", "1,5,", "1,e3"])
def test_a_doubtful_ending_is_reported(text):
    assert isinstance(read(text)[0], str)


def test_the_advice_for_credit_and_debit_works(job):
    negative_when, number, value = str(Message.from_text(read("12.50 Dr.")[0])).split('"')[1::2]
    file = job.write("sent.csv", f"key,time,Amount\nA,{T},12.50 Dr.\nB,{T},3.00CR\n")
    settings = {"negative_when": negative_when, "derive": {"number": number}, "value": value}
    assert events(file, settings, "value")[0] == [Decimal("-12.5"), 3]


@pytest.mark.parametrize("scale", [0, 2, 7])
def test_plain_numbers_of_any_length_read_like_their_cells(scale):
    dice = random.Random(scale)
    for _ in range(200):
        wholes = [dice.choice(["", "-"]) + "".join(dice.choices("0199", k=dice.randint(1, 13))) for _ in range(2)]
        texts = [whole + dice.choice(["", ".5", ",9"]) for whole in wholes]
        assert read(*texts, scale=scale) == [parse_value(text, None, scale) for text in texts]


# Keys.


@pytest.mark.parametrize(
    ("rule", "sent_key", "booked_key"),
    [("key_strip_zeros", "0042", "42"), ("key_strip_zeros", "000", "0"), ("key_ignore_case", "ab", "AB")],
)
def test_a_key_rule_makes_two_spellings_one_key(job, rule, sent_key, booked_key):
    assert events(job.sent(f"{sent_key},{T},1", f"{booked_key},{T},1"), {rule: True})[0] == [booked_key, booked_key]


def test_a_placeholder_is_no_key_whatever_other_rules_apply(job):
    rules = {"key_strip_zeros": True, "key_ignore_case": True, "key_placeholders": ["n/a"]}
    assert events(job.sent(f"N/A,{T},1"), rules)[0] == [None]


def test_a_key_guarded_against_spreadsheets_is_the_key(job):
    assert events(job.sent(f'="0042",{T},1', f'"=""0043""",{T},1'), {})[0] == ["0042", "0043"]
