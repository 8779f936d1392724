"""From material and corrections to a result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from castlink.corrections import Correction
from castlink.naming import rounding
from castlink.naming.beliefs import Beliefs
from castlink.naming.episode import Episode
from castlink.naming.methods import find_method, solve_episode
from castlink.pipeline.correcting import corrected, describe
from castlink.pipeline.material import Material
from castlink.result import Passage, Result, TimedScript


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    episode: Episode
    beliefs: Beliefs
    result: Result
    misfits: tuple[str, ...]  # the corrections that fit nothing, in words


def solve_material(material: Material, corrections: Sequence[Correction] = ()) -> Solution:
    episode, unplaced = corrected(material, corrections)
    misfits = tuple(f"This correction is kept, but no longer fits: {describe(misfit)}." for misfit in unplaced)
    beliefs, lines = solve_episode(episode, find_method(material.method))
    tracks = rounding.named_tracks(episode, beliefs)
    result = Result(
        title=material.title,
        cast=episode.cast.people,
        scenes=episode.dialogue.scenes,
        shots=episode.footage.shots,
        tracks=tracks,
        lines=tuple(replace(line, confidence=round(line.confidence, 4)) for line in lines),
        mentions=rounding.named_mentions(episode, beliefs, tracks),
        ambiguity=rounding.ambiguity_network(episode, tracks),
        script=_timed_script(episode),
        sources=material.sources,
        media=material.media,
        method=material.method,
        models=material.models,
        notes=material.notes + misfits,
    )
    return Solution(episode, beliefs, result, misfits)


def _timed_script(episode: Episode) -> TimedScript | None:
    if not episode.script:
        return None
    passages = []
    for index, element in enumerate(episode.script.elements):
        window, speaker = episode.window(index), episode.name_at(episode.column(element.speaker))
        start, end = (round(window.start, 3), round(window.end, 3)) if window else (None, None)
        passages.append(Passage(element.type, element.span, speaker, start, end))
    return TimedScript(episode.script.text, tuple(passages), round(episode.dialogue.matched, 4))
