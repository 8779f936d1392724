"""Finding actions by a few words, in one result or in many."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from castlink.actions.action import Action
from castlink.actions.folders import Folders, result_folders
from castlink.actions.store import INDEX_FILE, decode_action, open_index, read_entries
from castlink.actions.terms import words_of
from castlink.errors import CastlinkError, InputError

MOST_WORDS = 40
SUGGESTIONS = 5
FILLERS = frozenset({"a", "an", "the", "and", "or", "is", "are", "his", "her", "their"})

_MATCHES = (
    "SELECT id, action FROM terms JOIN actions ON id = terms.rowid WHERE terms MATCH ? ORDER BY terms.rowid LIMIT ?"
)
_EVERYTHING = "SELECT id, action FROM actions ORDER BY id LIMIT ?"


def find(
    query: str,
    results: Folders,
    *,
    person: str | None = None,
    location: str | None = None,
    object: str | None = None,
    says: str | None = None,
    min_confidence: float = 0.0,
    limit: int | None = None,
) -> list[Action]:
    """The actions that have all the words of `query`, best first. `results` is a folder of one or many, or several.

    Words are read as subject, verb, object, so "Ada follows" leaves out "Ben follows Ada". Where no action reads
    so, they may stand anywhere in it. An empty query finds whatever the filters allow.
    """
    words = _query_words(query)
    wanted = {"{subject object}": person, "location": location, "{object detail}": object}
    filters = [_all_in(columns, _query_words(text)) for columns, text in wanted.items() if text]
    filters += [f'spoken : "{" ".join(words_of(says))}"'] if says else []
    folders = result_folders(results)
    if query.strip() and not words:
        return []
    ordered: list[Action] = []
    scattered: list[Action] = []
    for folder in folders:
        with searchable(folder) as index:
            rows = _rows(index, [_in_order(words), *filters] if words else filters, limit)
            ordered += _hits(rows, folder)
            # A bare "drink" may be the noun as well, where "drinks" and "Ada drinks" mean the verb.
            if words and (not ordered or [ordered[0].lemma] == words):
                loose = _rows(index, [_all_in("{subject verb object detail}", words), *filters], limit and 2 * limit)
                scattered += _hits({number: row for number, row in loose.items() if number not in rows}, folder)
    if ordered and [ordered[0].lemma] != words:
        scattered = []
    hits = sorted(ordered, key=lambda hit: -hit.confidence) + sorted(scattered, key=lambda hit: -hit.confidence)
    return [hit for hit in hits if hit.confidence >= min_confidence][:limit]


def suggest(query: str, results: Folders) -> tuple[list[str], list[str]]:
    """The verbs and the names that the results hold and that are nearest in spelling to the query's words."""
    from rapidfuzz.distance import JaroWinkler

    verbs: set[str] = set()
    names: set[str] = set()
    for folder in result_folders(results):
        with searchable(folder) as index:
            for action, _ in read_entries(index):
                verbs.add(action.lemma)
                names.update([action.subject] if action.by_person and action.subject else [])

    def distance(known: str) -> tuple[float, str]:
        return min((JaroWinkler.distance(word, known.lower()) for word in words), default=1.0), known

    words = _query_words(query)
    return sorted(verbs, key=distance)[:SUGGESTIONS], sorted(names, key=distance)[:SUGGESTIONS]


@contextmanager
def searchable(folder: Path) -> Iterator[sqlite3.Connection]:
    """A result's index, made anew if it is missing or out of date."""
    if not (index := open_index(folder)):
        from castlink.actions.indexing import index_actions
        from castlink.result import load

        index_actions(load(folder), folder)
        index = open_index(folder)
    if not index:
        raise InputError(folder / INDEX_FILE, "the result is changing; search again when castlink has finished")
    try:
        with closing(index):
            yield index
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise InputError(folder / INDEX_FILE, "this index is damaged; delete it and search again") from error


def _query_words(text: str) -> list[str]:
    """Only letters and digits are kept, and each word is quoted, so nothing typed is ever syntax."""
    words = words_of(text)
    if len(words) > MOST_WORDS:
        raise CastlinkError(f"a search has at most {MOST_WORDS} words")
    return [word for word in words if word not in FILLERS] or words


def _all_in(columns: str, words: Sequence[str]) -> str:
    return " AND ".join(f'{columns} : "{word}"' for word in words or [""])


def _in_order(words: Sequence[str]) -> str:
    """Any one word is the verb, with the subject before it and the rest after it."""
    readings = (
        (("subject", words[:place]), ("verb", [verb]), ("{verb object detail}", words[place + 1 :]))
        for place, verb in enumerate(words)
    )
    return " OR ".join(f"({' AND '.join(_all_in(*part) for part in parts if part[1])})" for parts in readings)


def _rows(index: sqlite3.Connection, conditions: Sequence[str], limit: int | None) -> dict[int, bytes]:
    most = -1 if limit is None else limit
    if not conditions:
        return dict(index.execute(_EVERYTHING, [most]))
    return dict(index.execute(_MATCHES, [" AND ".join(f"({condition})" for condition in conditions), most]))


def _hits(rows: dict[int, bytes], folder: Path) -> list[Action]:
    source, hits = str(folder), list(map(decode_action, rows.values()))
    for hit in hits:
        object.__setattr__(hit, "source", source)  # Copying thousands of hits would double the time of a search.
    return hits
