"""A result's `actions.sqlite`: its actions, best first, under a full-text index."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from castlink.actions.action import Action
from castlink.actions.terms import Terms
from castlink.errors import InputError
from castlink.files import write_file
from castlink.result import ACTIONS_FILE, RESULT_FILE

FORMAT = 1

Entry = tuple[Action, Terms]

_COLUMNS = ", ".join(Terms._fields)
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE summary (result_size INTEGER, verbs TEXT, names TEXT);
    CREATE TABLE actions (id INTEGER PRIMARY KEY, confidence REAL, action BLOB);
    CREATE VIRTUAL TABLE terms USING fts5({_COLUMNS}, tokenize = 'ascii', columnsize = 0);
"""
decode_action = msgspec.json.Decoder(Action).decode


def build_index(folder: Path, entries: Sequence[Entry]) -> sqlite3.Connection:
    """In memory."""
    ranked = list(enumerate(sorted(entries, key=lambda entry: -entry[0].confidence)))
    verbs = sorted({action.lemma for action, _ in entries})
    names = sorted({action.subject for action, _ in entries if action.by_person and action.subject})
    index = sqlite3.connect(":memory:")
    index.executescript(_SCHEMA)
    index.execute(
        "INSERT INTO summary VALUES (?, ?, ?)", [_result_size(folder), *map(msgspec.json.encode, (verbs, names))]
    )
    actions = [(number, action.confidence, msgspec.json.encode(action)) for number, (action, _) in ranked]
    index.executemany("INSERT INTO actions VALUES (?, ?, ?)", actions)
    terms = [(number, *terms) for number, (_, terms) in ranked]
    index.executemany(f"INSERT INTO terms (rowid, {_COLUMNS}) VALUES (?{', ?' * len(Terms._fields)})", terms)
    index.commit()
    return index


def write_index(folder: Path, entries: Sequence[Entry]) -> None:
    with closing(build_index(folder, entries)) as index:
        write_file(folder / ACTIONS_FILE, index.serialize())


def open_index(folder: Path) -> sqlite3.Connection | None:
    """None if the index is missing or damaged, or was made from another `names.json`."""
    try:
        # An index is replaced whole and never changed, so it needs no locks.
        index = sqlite3.connect(f"{folder.absolute().as_uri()}/{ACTIONS_FILE}?immutable=1&mode=ro", uri=True)
    except sqlite3.OperationalError:
        return None
    try:
        if (version := index.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            index.close()
            cause = f"a newer castlink wrote this index (format {version}); upgrade to open it"
            raise InputError(folder / ACTIONS_FILE, cause)
        if index.execute("SELECT result_size FROM summary").fetchone() == (_result_size(folder),):
            return index
    except sqlite3.DatabaseError:
        pass
    index.close()
    return None


def read_entries(index: sqlite3.Connection) -> list[Entry]:
    rows = index.execute("SELECT action, terms.* FROM terms JOIN actions ON id = terms.rowid ORDER BY id")
    return [(decode_action(action), Terms(*terms)) for action, *terms in rows]


def read_summary(index: sqlite3.Connection) -> tuple[list[str], list[str]]:
    """The lemmas of its verbs, and the people who act."""
    verbs, names = map(msgspec.json.decode, index.execute("SELECT verbs, names FROM summary").fetchone())
    return verbs, names


def _result_size(folder: Path) -> int:
    """Unlike its time of change, this survives copying; unlike a checksum, it costs nothing."""
    return (folder / RESULT_FILE).stat().st_size
