"""The ways to write a time that have one reading, as regular expressions for RE2."""

from recon.config.time_format import MONTH_NAME, WEEKDAY, ZONE_NAME

ISO = "ISO 8601"

# The part of ISO 8601 that pyarrow's cast reads just as the forms below do, several times faster.
QUICK = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{1,6})?"
QUICK_WITH_OFFSET = QUICK + r"(?:Z|[+-]\d\d:\d\d)$"
QUICK_LOCAL = QUICK + "$"

SLASHED = r"^\d{1,2}[/-]\d{1,2}[/-]\d{2,4}\b"
SERIAL_DAY, SERIAL_TIME = r"^[3-6]\d{4}$", r"^[3-6]\d{4}[.,]\d+$"  # spreadsheets count days from 1900

_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>\d{1,2})", r"(?P<day>\d{1,2})"
_CLOCK = r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?: ?(?P<half>[ap]m))?"
_REGION = r"(?:\[!?[a-z][\w/+-]*\])?"  # [Europe/Berlin] adds nothing to the offset before it
_OFFSET = rf"(?: ?(?:utc|gmt)??(?P<offset>z|utc|gmt|[+-]\d\d:?\d\d){_REGION})?(?: \(?{ZONE_NAME}\)?)?"
_TIME = rf"(?:(?:,? +| at |t|:){_CLOCK}{_OFFSET})?"
_ISO_DATE = _YEAR + r"-(?P<month>\d\d)-(?P<day>\d\d)"
_WEEKDAY = rf"(?:{WEEKDAY},? +)?"

FORMS = (
    (ISO, _ISO_DATE + _TIME),
    (ISO, rf"{_ISO_DATE} {_CLOCK}(?P<offset>[+-]\d\d)"),  # PostgreSQL leaves out the offset's minutes
    (ISO, rf"{_ISO_DATE}(?:z|[+-]\d\d:\d\d)"),  # an XML date
    ("day.month.year", rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}{_TIME}"),
    ("year/month/day", rf"{_YEAR}[/.]{_MONTH}[/.]{_DAY}{_TIME}"),
    ("month name", rf"{_WEEKDAY}{_DAY}(?:st|nd|rd|th|\.)?[ /-]{MONTH_NAME}[.,]?[ /-]{_YEAR}{_TIME}"),
    ("month name", rf"{_WEEKDAY}{MONTH_NAME}\.? +{_DAY}(?:st|nd|rd|th)?,? {_YEAR}{_TIME}"),
    ("month name", rf"{_WEEKDAY}{MONTH_NAME} +{_DAY} {_CLOCK}{_OFFSET} {_YEAR}"),
    ("month name without year", rf"{MONTH_NAME} +{_DAY} {_CLOCK}"),
)

_MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {"sept": 9} | {
    spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3])
}
