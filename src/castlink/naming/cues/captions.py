"""What a still picture's caption says of its faces."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence

# In nats, against a stranger.
NAMED, UNNAMED, PLACED, IN_ORDER = 2.5, 2.0, 3.0, 0.2
SMALLER = 3.0  # for each e-fold of a face's height
_SIDES = {"l": 0.0, "c": 0.5, "m": 0.5, "r": 1.0}  # from the leftmost face to the rightmost
_PLACE = re.compile(
    r"\s*[,(]\s*(?:(?:on|at|in)\s+(?:the\s+)?)?(?:far\s+)?(?:(\d|second|third)(?:nd|rd|th)?\s*(?:from\s+)?(?:the\s+)?)?"
    r"(left|right|cent(?:er|re)|middle|[lrc])\s*(?:[,).;]|$)|\s+(?:on|at|in)\s+the\s+(left|right|middle|cent(?:er|re))\b",
    re.I,
)
_ROW = re.compile(r"\b(?:(l(?:eft)?)(?:\s*[-–]\s*|[ -]to[ -])r(?:ight)?|r(?:ight)?(?:-|[ -]to[ -])l(?:eft)?)\b", re.I)
_FROM_SIDE = re.compile(r"(?:^|[(.]\s*|,\s*(?=from \w+:))from (?:the )?(?:(l)eft|right)\b", re.I)
_ABSENT = re.compile(r"\s*[,(]\s*(?:not (?:pictured|seen|shown|in (?:the )?(?:picture|photo|frame))|unseen)", re.I)


def captions(episode: Episode) -> Iterator[Evidence]:
    """The names are shared out to the faces, the large ones first; a caption may also say who stands where."""
    named, placed = np.zeros((2, len(episode.tracks), episode.null + 1))
    sizes = episode.boxes[:, 3] + 1e-3
    for faces, caption, places in _pictures(episode):
        columns, count = list(places), len(faces)
        least = np.sort(sizes[faces])[-np.clip(len(columns), 1, count)]  # of the faces that there are names enough for
        named[faces, :-1] = -UNNAMED if caption else 0
        named[np.ix_(faces, columns)] = NAMED + SMALLER * np.log(np.minimum(sizes[faces] / least, 1))[:, None]
        row = _ROW.search(caption) or _FROM_SIDE.search(caption)
        for rank, (column, after) in enumerate(places.items() if count > 1 else ()):
            place, strength = _place(after, count), PLACED
            if place is None and len(columns) == count:
                place, strength = rank if not row or row[1] else count - 1 - rank, PLACED if row else IN_ORDER
            if place is not None and 0 <= place < count:
                there = np.abs(np.arange(count) - place) <= 0.5
                placed[np.ix_(np.array(faces)[there], columns)] -= strength / there.sum()
                placed[faces, column] += np.where(there, 2 * strength / there.sum(), -strength)
    yield Evidence.by_track("in the caption", named)
    yield Evidence.by_track("place in the caption", placed)


def captioned(episode: Episode) -> Matrix:
    """1 for each name in the caption of each face's picture."""
    names = np.zeros((len(episode.tracks), episode.null + 1))
    for faces, _, places in _pictures(episode):
        names[np.ix_(faces, list(places))] = 1
    return names


def _pictures(episode: Episode) -> Iterator[tuple[list[int], str, dict[int, str]]]:
    """Each picture's faces from left to right, its caption, and the words that follow each person's name."""
    if not (episode.script and episode.script.form == "captions"):
        return
    mentions = defaultdict(list)
    for index, mention in enumerate(episode.mentions):
        mentions[mention.element].append((mention.span[1], episode.pinned_mentions.get(index, mention.name)))
    described = [index for index, element in enumerate(episode.script.elements) if element.type == "description"]
    seen = episode.overlaps(episode.dialogue.scenes)
    for number, index in enumerate(described):
        element, places = episode.script.elements[index], dict[int, str]()
        for end, name in mentions[index]:
            after = episode.script.text[end : element.span[1]]
            if (column := episode.column(name)) != episode.null and not _ABSENT.match(after):
                places.setdefault(column, after)
        if faces := seen.indices[seen.indptr[number] : seen.indptr[number + 1]].tolist():
            yield sorted(faces, key=lambda face: episode.boxes[face, 0]), element.text, places


def _place(after: str, count: int) -> float | None:
    """Which of `count` faces the words after a name point to, from the left."""
    if not (found := _PLACE.match(after)):
        return None
    side = _SIDES[(found[2] or found[3])[0].lower()]
    inward = int({"second": "2", "third": "3"}.get(step := (found[1] or "1").lower(), step)) - 1
    return side * (count - 1) + (1 - 2 * side) * inward
