"""What the page's search is told of a result's actions."""

from contextlib import closing
from pathlib import Path
from typing import Any

from castlink.actions.store import open_index, read_entries


def searchable_actions(folder: Path) -> list[dict[str, Any]]:
    """Best first."""
    if not (index := open_index(folder)):
        return []
    with closing(index):
        entries = read_entries(index)
    shown = ("start", "end", "subject", "lemma", "label", "text", "confidence", "track", "location", "box")
    return [
        {name: getattr(action, name) for name in shown}
        | {"byPerson": action.by_person, "terms": terms._asdict() | {"spoken": ""}}
        for action, terms in entries
    ]
