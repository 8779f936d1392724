"""The sources of evidence. A cue is one function from an episode to `Evidence`; list it here and it is used."""

from collections.abc import Callable, Iterator

from castlink.naming.cues import editing, gallery, references, scenes, speech
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence

Cue = Callable[[Episode], Iterator[Evidence]]
MentionCue = Callable[[Episode, Matrix], Iterator[Evidence]]  # also takes the names of the mentions

CUES: tuple[Cue, ...] = (
    speech.speakers,
    speech.mouths,
    speech.listeners,
    speech.conversations,
    scenes.scene_casts,
    scenes.scene_speakers,
    references.references,
    gallery.known_faces,
    editing.shared_frames,
    editing.cuts,
    editing.backgrounds,
)
MENTION_CUES: tuple[MentionCue, ...] = (scenes.descriptions, scenes.strangers_to_the_video, scenes.entrances_and_exits)
