"""`fields` and `compare`."""

import pytest
from harness import T

FIELDS = {"fields": {"x": "x"}}


def differences(job):
    return [(each["sent"], each["booked"]) for row in job.rows("findings") for each in row["differences"]]


@pytest.mark.parametrize(
    ("compare", "same", "different"),
    [
        ({}, [("Ulm", " Ulm "), ("Köln", "Ko\u0308ln"), ("", "")], [("Ulm", "ULM"), ("2", "2.0"), ("Ulm", "")]),
        ({"ignore_case": True}, [("Ulm", "ULM"), ("Straße", "STRASSE")], [("Ulm", "Ulm."), ("a", "")]),
        ({"as": "number"}, [("2", "2.00"), ("-0", "0"), ("", "")], [("2", "2.01"), ("0", "")]),
        ({"as": "number", "tolerance": "0.5"}, [("2", "2.5")], [("2", "2.51")]),
        ({"as": "number", "tolerance": "2%"}, [("-100", "-98")], [("98", "100")]),
        (
            {"as": "date"},
            [
                ("2026-06-01", "1.6.2026 10:00"),
                ("19650301", "1965-03-01"),
                ("9999-12-31", "99991231"),
                ("", "00000000"),
            ],
            [("2026-06-01", "02.06.2026")],
        ),
    ],
)
def test_what_counts_as_the_same(job, compare, same, different):
    job.configure(sent=FIELDS, booked=FIELDS, compare={"x": compare})
    job.sent(*(f"K{n},{T},1,{sent}" for n, (sent, _) in enumerate(same + different)), more="x")
    job.booked(*(f"K{n},{T},1,{booked}" for n, (_, booked) in enumerate(same + different)), more="x")
    job.run()
    assert differences(job) == different
    assert job.day("field_mismatch status") == (len(different), "difference")


def test_a_date_may_be_written_like_the_first_part_of_the_time(job):
    job.configure(sent=FIELDS | {"time_format": "%d/%m/%Y %H:%M"}, booked=FIELDS, compare={"x": {"as": "date"}})
    job.sent("A,01/06/2026 10:00,1,03/07/2026", more="x")
    job.booked(f"A,{T},1,2026-07-03", more="x")
    assert job.run().status == 0


def test_a_field_that_is_no_number_makes_its_line_unreadable(job):
    job.configure(sent=FIELDS, booked=FIELDS, compare={"x": {"as": "number"}})
    job.sent(f"A,{T},1,two", more="x")
    job.booked(f"A,{T},1,two", more="x")
    assert job.run().status == 3
    assert 'field `x` "two" is no number' in job.list("findings", "reason")[0]


def test_the_lines_of_a_record_add_up_their_numbers(job):
    both = {"fields": {"n": "n", "city": "city"}}
    job.configure(sent=both, booked=both | {"parts": True}, compare={"n": {"as": "number"}})
    job.sent(f"A,{T},3,5,Ulm", f"B,{T},3,5,Ulm", more="n,city")
    job.booked(f"A,{T},1,2,Ulm", f"A,{T}:01,2,3,Bonn", f"B,{T},1,5,Ulm", f"B,{T}:01,2,5,Ulm", more="n,city")
    job.run()
    assert job.findings() == [("B", "field_mismatch")]
    assert differences(job) == [("5", "10")]


def test_a_corrected_booking_heals_and_another_difference_reopens(job):
    statuses = {"status": "status", "statuses": {"booked": "B", "reversal": "R"}}
    job.configure(sent=FIELDS, booked=FIELDS | statuses)
    job.sent(f"A,{T},1,Ulm", more="x")
    job.booked(f"A,{T},1,Bonn,B", more="x,status")
    job.run()
    job.recon("close", "--kind", "field_mismatch", "--reason", "agreed")
    job.append("booked.csv", f"A,{T}:01,1,Bonn,R", f"A,{T}:02,1,Jena,B")
    job.run()
    assert differences(job) == [("Ulm", "Jena")]
    job.append("booked.csv", f"A,{T}:03,1,Jena,R", f"A,{T}:04,1,Ulm,B")
    assert job.run().status == 0


def test_a_further_field_doubles_no_event_whose_log_is_gone(job):
    job.configure(sent=FIELDS, booked=FIELDS)
    job.sent(f"A,{T},1,Ulm,5", more="x,y")
    job.booked(f"A,{T},1,Ulm,6", more="x,y")
    assert job.run().status == 0
    job.remove("booked.csv")
    job.booked(f"A,{T},1,Ulm,6", f"B,{T},1,Ulm,6", more="x,y", file="booked2.csv")
    job.append("sent.csv", f"B,{T},1,Ulm,6")
    job.configure(sent={"fields": {"x": "x", "y": "y"}}, booked={"fields": {"x": "x", "y": "y"}})
    job.run()
    assert job.day("sent booked") == (2, 2)
    assert differences(job) == [("5", "6")]


def test_removing_the_setting_heals_nothing_whose_log_is_gone(job):
    job.configure(sent=FIELDS, booked=FIELDS)
    job.sent(f"A,{T},1,Ulm", more="x")
    job.booked(f"A,{T},1,Bonn", more="x")
    job.run()
    job.remove("*.csv")
    job.sent(f"B,{T},1", file="sent2.csv")
    job.booked(f"B,{T},1", file="booked2.csv")
    job.configure()
    job.run()
    assert job.findings() == [("A", "field_mismatch")]


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"compare": {"x": {}}, "sent": FIELDS}, "on both sides"),
        ({"compare": {"x": {"tolerance": 1}}}, "is for numbers"),
        ({"compare": {"x": {"as": "date", "ignore_case": True}}}, "is for text"),
        ({"tolerance": "100%"}, "such as"),
        ({"tolerance": "nan"}, "such as"),
        ({"match": "sum", "sent": {"value": None}}, "needs `value`"),
        ({"match": "latest", "key_reuse_after": "300d"}, "cannot apply"),
        ({"key_reuse_after": "1d"}, 'at least "2d"'),
        ({"booked": {"several_keys": True}}, "needs `key_pattern`"),
        ({"sent": {"next_key": "x"}}, "belongs to the booked side"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(job, settings, why):
    job.configure(**settings)
    outcome = job.run()
    assert outcome.status == 2
    assert why in outcome.output
