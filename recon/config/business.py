"""The formats that need only `path` and `format`, and what they settle for a source."""

from typing import Literal, get_args

from recon.model.vocabulary import Side

BusinessFormat = Literal["camt", "pain", "mt940", "datev", "edifact"]
BUSINESS_FORMATS: tuple[BusinessFormat, ...] = get_args(BusinessFormat)

State = Literal["booked", "waiting", "reversal", "ignored"]

DEFAULT_COLUMNS = {"key": "reference", "time": "date", "value": "amount", "currency": "currency", "status": "state"}
# The default of `id`, where a format can tell that two files show the same booking.
DEFAULT_IDS = {"camt": "booking"}
NO_KEYS = ("NOTPROVIDED", "NONREF")

# A sender cannot take a message back. Its reversal is one more attempt, with another amount, so that it shows.
STATE_MEANINGS: dict[Side, dict[str, str]] = {
    Side.SENT: {"booked": "ok", "waiting": "accepted", "reversal": "ok", "ignored": "ignored"},
    Side.BOOKED: {state: state for state in get_args(State)},
}
