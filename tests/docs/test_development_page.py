"""The developers' page names only files that exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_path_exists():
    page = (ROOT / "docs/development.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w.]+/[\w./-]*|\w+\.py)`", page)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists() and not (ROOT / "recon" / path).exists()] == []
