"""What the script's scenes and descriptions say of who is there."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from castlink.naming.cues.speech import speaker_rows
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence
from castlink.span import Span

DESCRIPTION_MARGIN = 1.0  # seconds by which a description's window may be off
_ADVERB = r"\s+(?:\w+ly\s+|then\s+)?"
ENTRANCE = re.compile(_ADVERB + r"(?:enters?|arrives?|appears?|(?:come|walk|run|burst|rush|step)e?s?\s+in\b)", re.I)
EXIT = re.compile(_ADVERB + r"(?:exits?|leaves?|(?:goe|walk|run|storm|hurrie|head)s?\s+(?:out|off|away)\b)", re.I)


def scene_casts(episode: Episode) -> Iterator[Evidence]:
    """Eq. 5: someone whom a scene does not name is on none of its tracks."""
    named = _speakers_by_scene(episode) + _mentions_by_scene(episode, _proper_names(episode)) > 0
    named[:, episode.null] = True
    shares = episode.shares(episode.dialogue.scenes)
    offered = shares.T @ named.astype(float) > 0
    yield Evidence.by_track("not in the scene", (~offered & offered.any(axis=1, keepdims=True)) * 1.0, absent=True)


def scene_speakers(episode: Episode) -> Iterator[Evidence]:
    """Those who speak in a scene share its screen time."""
    yield Evidence("speaks in the scene", episode.shares(episode.dialogue.scenes), _heard_by_scene(episode))


def descriptions(episode: Episode, people: Matrix) -> Iterator[Evidence]:
    """People are on screen when the script describes them. `people` is Z, the names of the mentions."""
    people = people * (np.arange(episode.null + 1) != episode.null)
    timed, windows = timed_mentions(episode)
    weights = np.array([1.0 if episode.mentions[index].is_subject else 0.5 for index in timed])
    count = episode.shares(windows, DESCRIPTION_MARGIN).T @ (people[timed] * weights[:, None])
    yield Evidence.by_track("described", np.log1p(count))
    held = people * np.isin(np.arange(len(people)), timed)[:, None]
    in_scene = np.minimum(_mentions_by_scene(episode, held), 1) * (_heard_by_scene(episode) < 0.5)
    yield Evidence("described in the scene", episode.shares(episode.dialogue.scenes), in_scene)


def strangers_to_the_video(episode: Episode, people: Matrix) -> Iterator[Evidence]:
    """Someone who is neither heard nor described in any part that the video holds is not in it."""
    if not episode.scripted:
        return
    known = speaker_rows(episode).sum(axis=0) + people[timed_mentions(episode)[0]].sum(axis=0)
    unknown = np.exp(-3 * known) * (np.arange(episode.null + 1) != episode.null)
    yield Evidence("not in this part", sparse.csr_array(np.ones((1, len(episode.tracks)))), unknown[None], absent=True)


def entrances_and_exits(episode: Episode, people: Matrix) -> Iterator[Evidence]:
    """Nobody is in a scene before they enter it or after they leave."""
    if not episode.script:
        return
    scenes = {scene.number: scene for scene in episode.dialogue.scenes}
    events: dict[tuple[int, int], list[tuple[Span, int | None]]] = defaultdict(list)
    for line in episode.dialogue.lines:
        if line.speaker and line.element is not None and not line.off_screen:
            events[episode.script.elements[line.element].scene, episode.column(line.speaker)].append(
                (Span(line.start, line.end), None)
            )
    for index, window in zip(*timed_mentions(episode), strict=True):
        mention = episode.mentions[index]
        if (column := people[index].argmax()) != episode.null:
            scene = episode.script.elements[mention.element].scene
            events[scene, column].append((window, mention.span[1]))

    absences: list[tuple[Span, int]] = []
    for (number, column), seen in events.items():
        if number not in scenes:
            continue
        (first, after_first), (last, after_last) = (
            min(seen, key=lambda e: e[0].start),
            max(seen, key=lambda e: e[0].end),
        )
        if after_first and ENTRANCE.match(episode.script.text, after_first):
            absences.append((Span(scenes[number].start, first.start), column))
        if after_last and EXIT.match(episode.script.text, after_last):
            absences.append((Span(last.end, scenes[number].end), column))
    names = np.eye(episode.null + 1)[[column for _, column in absences]]
    yield Evidence("not there yet, or gone", episode.shares([span for span, _ in absences]), names, absent=True)


def timed_mentions(episode: Episode, *, subjects_only: bool = False) -> tuple[list[int], list[Span]]:
    """The mentions that the video holds, by index, and their windows, in the video's order."""
    timed = sorted(
        (window.start, index, window)
        for index, mention in enumerate(episode.mentions)
        if (window := episode.window(mention.element)) and (mention.is_subject or not subjects_only)
    )
    return [index for _, index, _ in timed], [window for _, _, window in timed]


def _proper_names(episode: Episode) -> Matrix:
    return episode.name_rows([mention.name for mention in episode.mentions])


def _heard_by_scene(episode: Episode) -> Matrix:
    """How surely each person is heard in each scene, in the part of it that the video holds."""
    scenes, lines = episode.dialogue.scenes, episode.dialogue.lines
    during = np.searchsorted([scene.start for scene in scenes], [line.start for line in lines], side="right")
    heard = np.zeros((len(scenes) + 1, episode.null + 1))
    np.maximum.at(heard, during, speaker_rows(episode))
    return heard[1:]


def _speakers_by_scene(episode: Episode) -> Matrix:
    """How often each person speaks on screen in each scene."""
    elements = episode.script.elements if episode.script else ()
    spoken = [
        (element.scene, name)
        for element in elements
        if element.type == "speech" and not element.off_screen
        for name in element.speakers
    ]
    return _by_scene(episode, [scene for scene, _ in spoken], episode.name_rows([name for _, name in spoken]))


def _mentions_by_scene(episode: Episode, people: Matrix) -> Matrix:
    elements = episode.script.elements if episode.script else ()
    return _by_scene(episode, [elements[mention.element].scene for mention in episode.mentions], people)


def _by_scene(episode: Episode, numbers: list[int], rows: Matrix) -> Matrix:
    """Sum the rows by their scene's number, for the scenes that the video holds."""
    held = [scene.number for scene in episode.dialogue.scenes]
    totals = np.zeros((max(numbers + held, default=0) + 1, episode.null + 1))
    np.add.at(totals, numbers, rows)
    return totals[held]
