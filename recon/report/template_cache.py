"""Keeps compiled templates between runs, in Jinja's folder under the temporary one, which only this user can open."""

import hashlib
from contextlib import suppress

import jinja2
from jinja2.bccache import Bucket


class _Cache(jinja2.FileSystemBytecodeCache):
    """Neither a damaged entry nor a full disk may cost the report."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except Exception:
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(options: bytes) -> jinja2.BytecodeCache | None:
    """Jinja notices a changed template, but not changed `options`, nor its own upgrade."""
    mark = hashlib.sha256(jinja2.__version__.encode() + options).hexdigest()[:16]
    try:
        return _Cache(pattern=f"recon-{mark}-%s.cache")
    except (OSError, RuntimeError):
        return None  # there is no safe folder
