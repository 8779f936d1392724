"""Pictures as a film: each is a scene of one frame, and its caption is that scene's description."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from castlink import video
from castlink.cast import Cast
from castlink.dialogue import Dialogue, Scene
from castlink.footage import Footage, Track
from castlink.mentions import Mentions, Traits
from castlink.photos.names import find_names
from castlink.pipeline.folder import relative_to
from castlink.script import Element, Mention, Script
from castlink.span import Span

INTERVAL = 10.0  # seconds between pictures, which is more than any margin in time reaches


def as_footage(faces: Mapping[Path, Sequence[Track]], models: video.FaceModels, out: Path | None) -> Footage:
    placed = [(number, path, face) for number, (path, own) in enumerate(faces.items()) for face in own]
    embeddings = models.embedder().embed([face.embedding for *_, face in placed])
    tracks = (
        replace(face, id=id_, times=np.array([INTERVAL * number]), embedding=embedding, picture=relative_to(out, path))
        for id_, ((number, path, face), embedding) in enumerate(zip(placed, embeddings, strict=True))
    )
    return Footage(tuple(tracks), models=models.names)


def as_script(captions: Mapping[str, str], listed: Cast | None) -> tuple[Script, Dialogue, Mentions]:
    """From each picture's name and caption, in the footage's order."""
    cast, namings = find_names(list(captions.values()), listed)
    elements, scenes, mentions, traits, end = [], [], [], [], 0
    for number, ((title, caption), names) in enumerate(zip(captions.items(), namings, strict=True)):
        begin, line = end + len(title) + 1, 3 * number + 1
        elements.append(Element("heading", (line, line), (end, begin - 1), title, number))
        elements.append(Element("description", (line + 1, line + 1), (begin, begin + len(caption)), caption, number))
        scenes.append(Scene(INTERVAL * number, INTERVAL * number + 1, title, number))
        for naming in names:
            first, last = naming.span
            span, name = (begin + first, begin + last), naming.name
            mentions.append(Mention(span, caption[first:last], "name", len(elements) - 1, name=name))
            proper = Traits(form="proper", role="other", head=name.lower(), scene=number, sentence=number, clause=-1)
            traits.append(replace(proper, label=name, fits=(name,)))
        end = begin + len(caption) + 2
    text = "".join(f"{title}\n{caption}\n\n" for title, caption in captions.items())
    windows = tuple(Span(scenes[element.scene].start, scenes[element.scene].end) for element in elements)
    return (
        Script(text, tuple(elements), cast, "captions"),
        Dialogue(cast, (), tuple(scenes), windows),
        Mentions(cast, tuple(mentions), tuple(traits)),
    )
