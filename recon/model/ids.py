"""Ids are stored, and people write them down. The same thing must get the same id in every release."""

import hashlib


def stable_id(*parts: object) -> str:
    return hashlib.sha256("\x00".join(map(str, parts)).encode()).hexdigest()[:16]


def finding_id(interface_id: str, kind: str, subject: str) -> str:
    """`subject` is what the finding is about: a key, or a line. A queued message has the id of its `missing`.

    store/many_rows.py has the same in SQL.
    """
    return stable_id(interface_id, kind, subject)
