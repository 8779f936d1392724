"""Common first names and their usual gender."""

from functools import cache
from pathlib import Path

from castlink.cast import Gender

TABLE = Path(__file__).with_suffix(".txt")
_GROUPS: dict[str, Gender | None] = {"female": "female", "male": "male", "either": None}


@cache
def first_names() -> dict[str, Gender | None]:
    """Names in lower case without accents; None marks those that both women and men bear."""
    rows = (row.split() for row in TABLE.read_text(encoding="utf-8").splitlines() if not row.startswith("#"))
    return {name: _GROUPS[group] for group, *names in rows for name in names}
