"""Alerts keep the sentence with which they were stored. Each former one is shown as today's, with the same values."""

REWORDED = {
    "{count} of the queue's messages entered it within {span}, from {at}": (
        "{count} records failed or became overdue within {span}, starting at {at}"
    ),
    "The oldest message in the queue was first sent at {at}": (
        "A record that was first sent at {at} is still not booked"
    ),
    "{count} message has had all its retries|{count} messages have had all their retries": (
        "{count} record is not booked after the last retry|{count} records are not booked after the last retry"
    ),
    "Nothing has been booked since {at}; the usual cadence is {span}": (
        "Nothing has been booked since {at}; a booking is expected every {span}"
    ),
    "429 answered {count} of {attempts} attempts in the hour from {at}": (
        "The receiver turned away {count} of {attempts} attempts as too many (429) in the hour from {at}"
    ),
    "Unbooked messages with no error logged grew in each of the last {hours} hours, by {count} in all": (
        "The receiver is falling behind: for {hours} hours, ever more records wait to be booked ({count} more)"
    ),
    "The receiver's clock is about {span} behind the sender's ({seconds} s; bookings before their message: {count})": (
        "The receiver's clock is about {span} behind the sender's "
        "({seconds} s; records booked before they were sent: {count})"
    ),
    "A source failed, so nothing was judged: {sources}": ("A source failed, so nothing was checked: {sources}"),
    "Messages answered with 2xx and not yet booked grew in each of the last {hours} hours, by {count} in all": (
        "The receiver is falling behind: for {hours} hours, ever more records wait to be booked ({count} more)"
    ),
}
