"""What leaves recon as data: a row of a listing, of a JSON file or of the workbook."""

from typing import Any

# By public field name. Its cells are what JSON can hold: days, times and values are text.
Listed = dict[str, Any]

VALUE_FIELDS = ("sent_value", "booked_value", "value_difference", "value")
