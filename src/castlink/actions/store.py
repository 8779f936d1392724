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
from castlink.result import RESULT_FILE

FORMAT = 1
INDEX_FILE = "actions.sqlite"

_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE made_from (result_size INTEGER);
    CREATE TABLE actions (id INTEGER PRIMARY KEY, action BLOB);
    CREATE VIRTUAL TABLE terms USING fts5({", ".join(Terms._fields)}, tokenize = 'ascii', columnsize = 0);
"""
decode_action = msgspec.json.Decoder(Action).decode


def write_index(folder: Path, entries: Sequence[tuple[Action, Terms]]) -> None:
    ranked = list(enumerate(sorted(entries, key=lambda entry: -entry[0].confidence)))
    with closing(sqlite3.connect(":memory:")) as index:
        index.executescript(_SCHEMA)
        index.execute("INSERT INTO made_from VALUES (?)", [_result_size(folder)])
        index.executemany("INSERT INTO actions VALUES (?, ?)", [(n, msgspec.json.encode(a)) for n, (a, _) in ranked])
        columns = ", ".join(Terms._fields)
        rows = [(number, *terms) for number, (_, terms) in ranked]
        index.executemany(f"INSERT INTO terms (rowid, {columns}) VALUES (?{', ?' * len(Terms._fields)})", rows)
        index.commit()
        write_file(folder / INDEX_FILE, index.serialize())


def open_index(folder: Path) -> sqlite3.Connection | None:
    """None if the index is missing or damaged, or was made from another `names.json`."""
    path = folder.absolute() / INDEX_FILE
    try:
        # An index is replaced whole and never changed, so it needs no locks.
        index = sqlite3.connect(f"{path.as_uri()}?immutable=1&mode=ro", uri=True)
    except sqlite3.OperationalError:
        return None
    try:
        if (version := index.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            index.close()
            raise InputError(path, f"a newer castlink wrote this index (format {version}); upgrade to open it")
        if index.execute("SELECT result_size FROM made_from").fetchone() == (_result_size(folder),):
            return index
    except sqlite3.DatabaseError:
        pass
    index.close()
    return None


def read_entries(index: sqlite3.Connection) -> list[tuple[Action, Terms]]:
    rows = index.execute("SELECT action, terms.* FROM terms JOIN actions ON id = terms.rowid ORDER BY id")
    return [(decode_action(action), Terms(*terms)) for action, *terms in rows]


def _result_size(folder: Path) -> int:
    """Unlike its time of change, this survives copying; unlike a checksum, it costs nothing."""
    return (folder / RESULT_FILE).stat().st_size
