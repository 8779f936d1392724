"""A result whose script tells a few actions, laid over the sample's video of eight seconds or a longer one."""

import re
from dataclasses import replace

from sample_result import sample_result

from castlink.cast import Person
from castlink.dialogue import Line, Scene
from castlink.footage import Media, Shot
from castlink.result import NamedMention, NamedTrack, Passage, Result, TimedScript

PEOPLE = {"Ada": "Ada", "She": "Ada", "her": "Ada", "Ben": "Ben", "He": "Ben", "him": "Ben", "Zoë": "Zoë"}


def face(number, name, start, end, shift=0.0, confidence=0.95):
    return NamedTrack(number, name, confidence, [start, end], [(0.1, 0.2, 0.2, 0.4), (0.1 + shift, 0.2, 0.2, 0.4)])


def scripted(passages, tracks=(), **more):
    """`passages` are (type, text, start, end), with the speaker after them where there is one."""
    text, timed, lines, headings = "", [], [], []
    for kind, words, start, end, *speaker in passages:
        timed.append(Passage(kind, (len(text), len(text) + len(words)), *speaker or [None], start, end))
        text += f"{words}\n"
        if kind == "speech":
            lines.append(Line(start, end, words, *speaker, element=len(timed) - 1))
        if kind == "heading":
            headings.append(Scene(start, end, words))
    mentions = [
        NamedMention(
            found.span(), found[0], "name" if found[0] == PEOPLE[found[0]] else "pronoun", PEOPLE[found[0]], 1.0
        )
        for found in re.finditer(rf"\b(?:{'|'.join(PEOPLE)})\b", text)
    ]
    result = Result(
        cast=(Person("Ada", ("Dr. Byron",)), Person("Ben"), Person("Zoë")),
        scenes=tuple(headings),
        tracks=tuple(tracks),
        lines=tuple(lines),
        mentions=tuple(mentions),
        script=TimedScript(text, tuple(timed), 1.0),
    )
    return replace(result, **more)


def mill():
    """A minute in two places."""
    return scripted(
        [
            ("heading", "INT. MILL - NIGHT", 0.0, 30.0),
            ("description", "Ada walks in. She grabs a bottle and drinks.", 0.0, 10.0),
            ("speech", "Is the wheel turning?", 10.0, 14.0, "Ada"),
            ("description", "Ben follows her. The door opens. He does not smile.", 14.0, 24.0),
            ("speech", "Not since Monday.", 24.0, 30.0, "Ben"),
            ("heading", "EXT. RIVER - DAY", 30.0, 60.0),
            ("description", "Ben is walking up. Ada follows him. Zoë pours a drink.", 30.0, 42.0),
            ("parenthetical", "(sits down)", 42.0, 46.0, "Ben"),
            ("speech", "The water is low.", 42.0, 46.0, "Ben"),
            ("description", "Ben grabs Ada.", 46.0, 50.0),
        ],
        [face(0, "Ada", 0.0, 14.0), face(1, "Ben", 15.0, 50.0, confidence=0.8), face(2, "Ada", 35.0, 40.0)],
        media=Media(60.0),
    )


def filmed():
    """For `sample_result.write_sample`, whose video it fits."""
    sample = sample_result()
    return scripted(
        [
            ("heading", "INT. MILL - NIGHT", 0.0, 8.0),
            ("description", "Ada nods at the </script><b> sign.", 0.0, 2.0),
            ("speech", "Is it on?", 2.0, 4.0, "Ada"),
            ("description", "=Ben lifts the bottle.", 4.0, 8.0),
        ],
        [face(0, "Ada", 0.0, 2.0), face(1, "Ben", 3.5, 8.0, confidence=0.9)],
        title=sample.title,
        shots=(Shot(0.0, 3.5, 0), Shot(3.5, 8.0, 1)),
        sources=sample.sources,
        media=sample.media,
    )
