"""The action dictionary: the surest examples of each verb, as a labelled data set."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2

from castlink.actions.action import Action
from castlink.actions.clips import cut_clips, file_name, video_of
from castlink.actions.folders import Folders
from castlink.actions.search import find
from castlink.export.guard import check_target
from castlink.export.tables import to_csv
from castlink.files import write_file
from castlink.result import load
from castlink.span import Span
from castlink.video import frames
from castlink.video.picture import shrink

POSTER_WIDTH = 320
COLUMNS = "file_name label verb subject object confidence result start end track location text origin"


@dataclass(frozen=True, slots=True)
class Example:
    action: Action
    title: str  # of its result
    video: Path | None
    clip: str | None  # these two are relative to the dictionary's folder
    poster: str | None


Dictionary = Mapping[str, Sequence[Example]]


def choose_examples(results: Folders, folder: Path, *, per_verb: int, min_confidence: float, clips: bool) -> Dictionary:
    """By lemma, the commonest first. Two people who do a thing together are one example."""
    by_verb: dict[str, list[Action]] = defaultdict(list)
    counts: dict[str, int] = defaultdict(int)
    for action in find("", results, min_confidence=min_confidence):
        counts[action.lemma] += 1
        chosen = by_verb[action.lemma]
        if len(chosen) < per_verb and not any(
            a.source == action.source and a.span.overlap(action.span) for a in chosen
        ):
            chosen.append(action)
    titles, videos = {}, {}
    for source in {action.source for chosen in by_verb.values() for action in chosen}:
        result = load(source)
        check_target(folder, result, Path(source), is_folder=True)
        has_picture = clips and result.media and result.media.width
        titles[source], videos[source] = result.title, video_of(result, Path(source)) if has_picture else None
    dictionary: dict[str, list[Example]] = {}
    for lemma in sorted(by_verb, key=lambda lemma: (-counts[lemma], lemma)):
        examples = dictionary[lemma] = []
        for action in by_verb[lemma]:
            video, number = videos[action.source], sum(map(len, dictionary.values()))
            stem = f"{file_name(lemma)}/{number:05}"
            files = (f"clips/{stem}.mp4", f"posters/{stem}.jpg") if video else (None, None)
            examples.append(Example(action, titles[action.source], video, *files))
    return dictionary


def write_data_set(dictionary: Dictionary, folder: Path) -> None:
    """`metadata.csv`, with the clips in a folder for each verb."""
    examples = [example for examples in dictionary.values() for example in examples]
    cut_clips([(one.video, one.action, folder / one.clip) for one in examples if one.video and one.clip])
    for one in examples:
        if one.clip and one.poster:
            _write_poster(folder / one.clip, one.action.span.duration / 2, folder / one.poster)
    write_file(folder / "metadata.csv", to_csv(COLUMNS.split(), map(_row, examples)))


def _row(example: Example) -> tuple[object, ...]:
    action = example.action
    what = action.lemma, action.verb, action.subject, action.object, action.confidence
    where = action.source, action.start, action.end, action.track, action.location
    return example.clip, *what, *where, action.text, action.origin


def _write_poster(clip: Path, time: float, path: Path) -> None:
    with closing(frames(clip, Span(time, 2 * time))) as shown:
        if frame := next(shown, None):
            height, width, _ = frame.rgb.shape
            small = shrink(frame.rgb, (POSTER_WIDTH, max(POSTER_WIDTH * height // width, 1)))
            write_file(path, cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR))[1].tobytes())
