"""Names a source's database for people, without its credentials."""

import re
from collections.abc import Iterable

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.model.vocabulary import Side

DatabaseNames = dict[tuple[str, Side, str], str]  # by interface id, side and source name


def database_names(interfaces: Iterable[Interface]) -> DatabaseNames:
    return {
        (interface.id, side, source.name or ""): _name(source.url)
        for interface in interfaces
        for side, source in interface.all_sources()
        if source.url
    }


def _name(template: str) -> str:
    """Variables stay as they are written, since any of them may be a secret."""
    try:
        url = sa.make_url(template)
    except (sa.exc.ArgumentError, ValueError):
        return template if re.fullmatch(r"\$\{\w+\}", template) else "query"
    name = f"{url.get_backend_name()}://{url.host or ''}{f':{url.port}' if url.port else ''}/{url.database or ''}"
    return "query" if "@" in name else name  # a stray @ would put part of the password into the host
