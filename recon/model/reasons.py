"""Why a source cannot be read, as a Message: from recon's own errors, and from those of the system and libraries."""

from xml.parsers.expat import ErrorString, ExpatError

from recon.errors import ReconError
from recon.model.message import Message

# What the system and the parsers commonly say. Anything else that they say is shown as it is.
_COMMON = (
    Message("Permission denied"),
    Message("Operation not permitted"),
    Message("No such file or directory"),
    Message("Is a directory"),
    Message("Not a directory"),
    Message("Input/output error"),
    Message("No space left on device"),
    Message("Disk quota exceeded"),
    Message("Read-only file system"),
    Message("Stale file handle"),
    Message("Too many open files"),
    Message("Too many levels of symbolic links"),
    Message("File name too long"),
    Message("Exec format error"),
    Message("Connection refused"),
    Message("Connection reset by peer"),
    Message("Connection timed out"),
    Message("No route to host"),
    Message("Network is unreachable"),
    Message("Name or service not known"),
    Message("Temporary failure in name resolution"),
    Message("File is not a zip file"),
    Message("Expecting value"),
    Message("Expecting property name enclosed in double quotes"),
    Message("Unterminated string"),
    Message("Invalid control character"),
    Message("Extra data"),
    Message("no element found"),
    Message("syntax error"),
    Message("unclosed token"),
    Message("mismatched tag"),
    Message("not well-formed (invalid token)"),
    Message("junk after document element"),
    Message("Expecting ',' delimiter"),
    Message("Expecting ':' delimiter"),
)
_BY_TEXT = {each.id: each for each in _COMMON}


class SourceError(ReconError):
    """A file or database cannot be read any further. It fails its source, not the run."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def about(subject: str | Message, why: Message) -> Message:
    return Message("{subject}: {why}", subject=subject, why=why)


def broken(what: Message, why: Message) -> Message:
    """What is wrong with a file in our words, and then `why` in those of the library that read it."""
    return Message("{what}. Deliver a whole copy. The library that read it says: “{why}”", what=what, why=why)


def broken_xml(error: ExpatError) -> Message:
    what = Message("it breaks off in line {line:d}, is not XML, or needs another `encoding`", line=error.lineno)
    return broken(what, reason_of(error))


def reason_of(error: BaseException) -> Message:
    """It reads like `str(error)` in English."""
    if len(error.args) == 1 and isinstance(error.args[0], Message):
        return error.args[0]
    if isinstance(error, ExpatError):
        why = outside_words(ErrorString(error.code))
        return Message("{why}: line {line:d}, column {column:d}", why=why, line=error.lineno, column=error.offset)
    return outside_words(str(error))


def system_reason(error: OSError) -> Message:
    """Without the error's number and the file's name."""
    own = (each for each in error.args if isinstance(each, Message))
    return next(own, outside_words(str(error.strerror)))


def outside_words(text: str) -> Message:
    start, _, rest = text.partition("] ")
    if start.startswith("[Errno ") and rest in _BY_TEXT:
        return Message("[Errno {code}] {why}", code=start.removeprefix("[Errno "), why=_BY_TEXT[rest])
    return _BY_TEXT.get(text) or Message.verbatim(text)
