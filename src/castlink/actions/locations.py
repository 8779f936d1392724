"""Where each shot takes place: from the scene headings, corrected by how the shots look."""

import re
import string
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from castlink.result import Result
from castlink.span import Span

SAME_PLACE = 0.9  # the likeness from which a shot with no heading takes another's location
CLEAR_LEAD = 0.05  # by which it must be less like any other location
SCRIPT_PULL = 0.02  # likeness given up for each shot by which a scene's boundary moves

_SLUG = re.compile(r"\W*(?:\w{0,2}\d+\w{0,2}\W+)?(?:(?:INT|EXT|I/E|EST)(?:ERIOR)?\b[\s./:-]*)+", re.IGNORECASE)
_LABEL = re.compile(
    r"\W*(?:scene|setting|location|cut(?: back)? to|fade in(?: on)?)\b\s*\d*\s*[:.-]?\s*", re.IGNORECASE
)
_NO_PLACE = re.compile(r"(?:(?:act|part|chapter|scene|episode)\b.{0,8}|teaser|prologue|epilogue|tag|cold open)$", re.I)
_TIME = re.compile(
    r"(?:(?:early|late|next|that|the|same|moments?|minutes|a|few)\s+)*"
    r"(?:day|night|morning|evening|afternoon|dawn|dusk|noon|sunset|sunrise|later|continuous|same|time|\d+\w?)",
    re.IGNORECASE,
)
_LEAD = re.compile(r"(?:(?:back|exterior|interior|establishing|shot|of|in|inside|at|on|an?|the)\s+)+", re.IGNORECASE)
_PLACE = re.compile(r"\b(?:in|inside|at|outside|into|through|exterior(?: shot)? of|interior of)\s+(.+)", re.IGNORECASE)
_DASH = re.compile(r"\s*-+\s+|\s+-+\s*|--+|[–—,]|\s{2,}")
_STOP = re.compile(r"(?<!\b[A-Z][rst])(?<!\bMrs)[.;](?:\s|$)")
_DOING = re.compile(r"\b(?:is|are)\b|\w+ing\s+(?:the|an?|his|her|at|to|on|in|with)\b(?<!\bbuilding at)")
_NOT_PLACES = frozenset(
    {"mirror", "room", "door", "doorway", "window", "camera", "background", "foreground", "distance"}
)
_PLACE_END = re.compile(r"\s+(?:with|as|where|and|while|which|is|are|\w+ing\s+(?:the|an?|his|her|at|to|on))\b.*")


@dataclass(frozen=True, slots=True)
class Stay:
    """A shot, or a scene of a result that has no shots, and its location."""

    start: float
    end: float
    location: str | None


def is_slug(heading: str) -> bool:
    """Whether a heading only names a place, where a transcript's goes on to tell who does what."""
    return heading.isupper() or (bool(_SLUG.match(heading)) and len(heading.split()) < 12 and "," not in heading)


def location_of(heading: str) -> str | None:
    """ "INT. MILL - LOFT - NIGHT" is "Mill - Loft", and "[Scene: The mill, Ada waits.]" is "Mill"."""
    text = re.sub(r"\([^)]*\)", "", heading).strip(" []*") or heading.strip("() ")
    if _NO_PLACE.match(text.rstrip(".: ")):
        return None
    if is_slug(text):
        parts = (part.strip(" .,:*") for part in _DASH.split(_without(_SLUG, _without(_LABEL, text))))
        place = " - ".join(part for part in parts if part and not _TIME.fullmatch(part))
    else:
        sentence = _STOP.split(_without(_SLUG, _without(_LABEL, text)))[0]
        opening = sentence.partition(",")[0]
        is_place = not _DOING.search(opening) and ("'" in opening or " and " not in opening or "," not in sentence)
        place = _without(_LEAD, opening) if is_place else _place_in(sentence) or ""
    place = place.strip(" .,:")
    return (string.capwords(place) if place.isupper() else place[:1].upper() + place[1:]) or None


def locate(result: Result, looks: Sequence[Sequence[float]] = ()) -> list[Stay]:
    """`looks` are the shots' colour histograms. Without them, shots look alike only within one camera set-up."""
    places = _scene_locations(result)
    if not (result.shots and result.scenes):
        return [Stay(scene.start, scene.end, place) for scene, place in zip(result.scenes, places, strict=True)]
    likeness = _Likeness(result, looks)
    scenes = _move_boundaries(result, likeness)
    found = [None if scene < 0 else places[scene] for scene in scenes]
    named = np.flatnonzero([place is not None for place in found])
    names = np.array([found[shot] for shot in named])
    for shot in np.flatnonzero([place is None for place in found]) if named.size else ():
        alike = likeness.between(np.array([shot]), named)[0]
        best = alike.argmax()
        if alike[best] >= max(SAME_PLACE, alike[names != names[best]].max(initial=0) + CLEAR_LEAD):
            found[shot] = str(names[best])
    return [Stay(shot.start, shot.end, place) for shot, place in zip(result.shots, found, strict=True)]


def location_at(stays: Sequence[Stay], window: Span) -> str | None:
    middle = (window.start + window.end) / 2
    place = bisect_right(stays, middle, key=lambda stay: stay.start) - 1
    return stays[place].location if place >= 0 and middle <= stays[place].end else None


def _scene_locations(result: Result) -> list[str | None]:
    """A transcript's scene with no heading often opens by naming the place: "Cut to Ada waiting in the mill"."""
    passages = result.script.passages if result.script else ()
    openings = sorted((one.start, one.span) for one in passages if one.type == "description" and one.start is not None)
    places = []
    for scene in result.scenes:
        place = location_of(scene.heading)
        first = bisect_right(openings, (scene.start - 1.0,))
        for start, (begin, end) in openings[first : first + 3] if result.script and not place else ():
            assert result.script
            text = " ".join(result.script.text[begin:end].split())
            if start < min(scene.end, scene.start + 5) and _LABEL.match(text) and not place:
                place = _place_in(_STOP.split(_without(_LABEL, text))[0])
        places.append(place)
    return places


def _without(opening: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := opening.match(text)) else text


def _place_in(sentence: str) -> str | None:
    if not (found := _PLACE.search(sentence)):
        return None
    place = _PLACE_END.sub("", found[1].partition(",")[0])
    is_thing = re.match(r"(?:the|an?|his|her|their)\s|\w+'s?\s", place)
    place = re.sub(r"^(?:the|an?|his|her|their)\s+", "", place)
    is_place = is_thing and len(place.split()) <= 4 and place not in _NOT_PLACES
    return place[:1].upper() + place[1:] if is_place else None


class _Likeness:
    """1 for shots of one camera set-up, and else the Bhattacharyya coefficient of their colours."""

    def __init__(self, result: Result, looks: Sequence[Sequence[float]]) -> None:
        self._threads = np.array([shot.thread for shot in result.shots])
        self._roots = np.sqrt(looks) if len(looks) == len(result.shots) else np.zeros((len(result.shots), 1))

    def between(self, shots: NDArray[np.int_], others: NDArray[np.int_]) -> NDArray[np.float64]:
        same_set_up = self._threads[shots, None] == self._threads[others]
        return np.maximum(same_set_up, self._roots[shots] @ self._roots[others].T)


def _move_boundaries(result: Result, likeness: _Likeness) -> NDArray[np.int_]:
    """Each shot's scene, or -1. The script only guesses where a scene ends in a silence, so the look decides there."""
    edges = np.array([(shot.start, shot.end) for shot in result.shots])
    middles = edges.mean(axis=1)
    starts, ends = np.array([(scene.start, scene.end) for scene in result.scenes]).T
    scenes = np.searchsorted(starts, middles, side="right") - 1
    scenes[middles > ends[scenes]] = -1
    heard = np.array([(line.start + line.end) / 2 for line in result.lines if line.element is not None])
    spoken = np.isin(np.arange(len(edges)), np.searchsorted(edges[:, 0], heard, side="right") - 1)
    sure = []  # for each scene that has shots, those that are surely its own
    for scene in np.unique(scenes[scenes >= 0]):
        own = np.flatnonzero(scenes == scene)
        sure.append(own[spoken[own]] if spoken[own].any() else own[len(own) // 2 :][:1])
    for earlier, later in pairwise(sure):
        free = np.arange(earlier[-1] + 1, later[0])
        if not free.size or (scenes[free] < 0).any():
            continue
        gain = likeness.between(free, earlier).max(axis=1) - likeness.between(free, later).max(axis=1)
        scripted = np.sum(scenes[free] == scenes[earlier[-1]])
        cut = np.argmax(np.cumsum([0, *gain]) - SCRIPT_PULL * np.abs(np.arange(free.size + 1) - scripted))
        scenes[free[:cut]], scenes[free[cut:]] = scenes[earlier[-1]], scenes[later[0]]
    return scenes
