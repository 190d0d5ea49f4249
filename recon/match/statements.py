"""What DuckEngine has been told, and has yet to do."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from recon.archive.archive import Selection

Parameters = dict[str, Any]


@dataclass(frozen=True)
class Files:
    name: str
    parts: list[tuple[str, Selection]]  # each with its select list
    size: int  # bytes


@dataclass(frozen=True)
class Rows:
    name: str
    rows: pa.Table


@dataclass(frozen=True)
class View:
    name: str
    query: str


@dataclass(frozen=True)
class Kept:
    name: str
    query: str
    parameters: Parameters


@dataclass
class Question:
    query: str
    parameters: Parameters
    answer: pa.Table | None = None


Statement = Files | Rows | View | Kept | Question
