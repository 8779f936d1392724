"""Finding actions by a few words, in one result or in many."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from operator import itemgetter
from pathlib import Path

import msgspec

from castlink.actions.action import Action
from castlink.actions.folders import Folders, result_folders
from castlink.actions.store import build_index, decode_action, open_index, read_summary
from castlink.actions.terms import words_of
from castlink.errors import CastlinkError, InputError
from castlink.files import write_file
from castlink.result import ACTIONS_FILE

MOST_WORDS = 40
SUGGESTIONS = 5
FILLERS = frozenset({"a", "an", "the", "and", "or", "is", "are", "his", "her", "their"})
VERB_ENDINGS = ("s", "ing", "ed")

_MATCHES = """SELECT confidence, action FROM terms JOIN actions ON id = terms.rowid
    WHERE terms MATCH :match AND confidence >= :least ORDER BY terms.rowid LIMIT :most"""
_EVERYTHING = "SELECT confidence, action FROM actions WHERE confidence >= :least ORDER BY id LIMIT :most"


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
    so, they are taken for names and things. An empty query finds whatever the filters allow.
    """
    words = _query_words(query)
    wanted = {"{subject object}": person, "location": location, "{object detail}": object}
    filters = [_all_in(columns, _query_words(text)) for columns, text in wanted.items() if text]
    filters += [f'spoken : "{" ".join(words_of(says))}"'] if says else []
    folders = result_folders(results)
    if query.strip() and not words:
        return []
    as_verb = [_in_order(words), *filters] if words else filters
    as_nouns = [f"({_all_in('{subject object detail}', words)}) NOT ({_in_order(words)})", *filters] if words else []
    # A bare "drink" may be the noun as well, where "drinks" and "Ada drinks" mean the verb.
    is_bare = len(words) == 1 and not words[0].endswith(VERB_ENDINGS)
    verbs, nouns = _Best(as_verb, min_confidence, limit), _Best(as_nouns, min_confidence, limit)
    for folder in folders:
        with searchable(folder) as index:
            verbs.add(index, folder)
            if words and (is_bare or not verbs.rows):
                nouns.add(index, folder)
    return (verbs.hits() + (nouns.hits() if is_bare or not verbs.rows else []))[:limit]


def suggest(query: str, results: Folders) -> tuple[list[str], list[str]]:
    """The verbs and the names that the results hold and that are nearest in spelling to the query's words."""
    from rapidfuzz.distance import JaroWinkler

    verbs: set[str] = set()
    names: set[str] = set()
    for folder in result_folders(results):
        with searchable(folder) as index:
            for known, more in zip((verbs, names), read_summary(index), strict=True):
                known.update(more)

    def distance(known: str) -> tuple[float, str]:
        return min((JaroWinkler.distance(word, known.lower()) for word in words), default=1.0), known

    words = words_of(query)[:MOST_WORDS]
    return sorted(verbs, key=distance)[:SUGGESTIONS], sorted(names, key=distance)[:SUGGESTIONS]


@contextmanager
def searchable(folder: Path) -> Iterator[sqlite3.Connection]:
    """A result's index, made anew if it is missing or out of date."""
    if not (index := open_index(folder)):
        from castlink.actions.indexing import entries_of
        from castlink.result import load

        index = build_index(folder, entries_of(load(folder), folder))
        if os.access(folder, os.W_OK):
            write_file(folder / ACTIONS_FILE, index.serialize())
    try:
        with closing(index):
            yield index
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise _damaged(folder) from error


class _Best:
    """The surest rows that meet all conditions, over one index after another. Only those kept are decoded."""

    def __init__(self, conditions: Sequence[str], least: float, limit: int | None) -> None:
        self._match = " AND ".join(f"({condition})" for condition in conditions)
        self._least, self._limit = least, limit
        self.rows: list[tuple[float, bytes, str]] = []

    def add(self, index: sqlite3.Connection, folder: Path) -> None:
        most = -1 if self._limit is None else min(self._limit, 2**31)
        values = {"match": self._match, "least": self._least, "most": most}
        source, rows = str(folder), index.execute(_MATCHES if self._match else _EVERYTHING, values)
        self.rows += [(confidence, action, source) for confidence, action in rows]

    def hits(self) -> list[Action]:
        hits = []
        for _, action, source in sorted(self.rows, key=itemgetter(0), reverse=True)[: self._limit]:
            try:
                hits.append(hit := decode_action(action))
            except msgspec.DecodeError as error:
                raise _damaged(Path(source)) from error
            object.__setattr__(hit, "source", source)  # Copying thousands of hits would double the time of a search.
        return hits


def _damaged(folder: Path) -> InputError:
    return InputError(folder / ACTIONS_FILE, "this index is damaged; delete it and search again")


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
