"""Ids are stored, and people write them down. The same thing must get the same id in every release."""

import hashlib

from recon.model.vocabulary import Kind

SEPARATOR = "\x00"
LENGTH = 16


def stable_id(*parts: object) -> str:
    return hashlib.sha256(SEPARATOR.join(map(str, parts)).encode()).hexdigest()[:LENGTH]


def finding_id(interface_id: str, kind: Kind, subject: str) -> str:
    """`subject` is what the finding is about: a key, or a line. A queued message has the id of its `missing`."""
    return stable_id(interface_id, kind, subject)
