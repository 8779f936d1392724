"""The actions that a result's script tells, with cast names for its pronouns."""

import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from castlink.actions.action import TrackId
from castlink.actions.places import is_slug
from castlink.result import NamedMention, Result, TimedScript
from castlink.text.frames import Phrase, VerbFrame, find_frames
from castlink.text.frames import vocabulary as v
from castlink.text.frames.inflection import is_plural

PRONOUNS = v.SINGULAR_SUBJECTS | v.PLURAL_SUBJECTS | v.OBJECT_PRONOUNS | v.QUANTIFIERS
LIGHT_VERBS = v.words("take give make do get")
GROUP_CONFIDENCE = 0.8  # that "they" are the last who were named together
PAIR_CONFIDENCE = 0.6  # that they are the only two people around
TALK = 16  # passages in which to look for those two
LONGEST_SENTENCE = 300  # characters shown

# A correction changes names, never the grammar, so the review parses a script once.
cached_frames = lru_cache(maxsize=2)(find_frames)


@dataclass(frozen=True, slots=True)
class Party:
    """A subject or an object."""

    label: str | None  # a cast name or a noun; None for somebody unknown
    noun: str = ""  # as written, unless it is a pronoun
    person: str | None = None  # whose face shows it: Ada's, for both "Ada" and "Ada's eyes"
    confidence: float = 1.0
    track: TrackId | None = None  # that the joint model aligned to the mention

    @property
    def is_person(self) -> bool:
        return self.label is not None and self.label == self.person

    @property
    def is_many(self) -> bool:
        return self.label == self.noun and is_plural(self.noun)


@dataclass(frozen=True, slots=True)
class Told:
    key: str
    passage: int  # index into TimedScript.passages
    progress: float  # how far through its passage it stands, from 0 to 1
    lemma: str
    particle: str | None
    subject: Party | None
    object: Party | None
    preposition: str | None
    sentence: str
    detail: str


def told_actions(result: Result) -> list[Told]:
    """In the script's order, for the parts of it that the video holds."""
    if not (script := result.script):
        return []
    held = [index for index in range(len(script.passages)) if _is_held(script, index)]
    passages = tuple((script.passages[index].span, script.passages[index].type == "parenthetical") for index in held)
    names = tuple(mention.span for mention in result.mentions if mention.kind == "name")
    teller = _Teller(script, result.mentions)
    return [
        told
        for frame in cached_frames(script.text, passages, names)
        for told in teller.tell(frame, held[frame.passage])
    ]


def _is_held(script: TimedScript, index: int) -> bool:
    passage = script.passages[index]
    if passage.type == "parenthetical":  # One that ends a speech has no time of its own.
        return any(near.start is not None for near in script.passages[max(index - 1, 0) : index + 1])
    is_prose = passage.type == "heading" and not is_slug(script.text[slice(*passage.span)])
    return passage.start is not None and (passage.type == "description" or is_prose)


class _Teller:
    def __init__(self, script: TimedScript, mentions: tuple[NamedMention, ...]) -> None:
        self.script = script
        self.mentions = sorted(mentions, key=lambda mention: (mention.span[1], -mention.span[0]))
        self.ends = [mention.span[1] for mention in self.mentions]
        self.group: list[Party] = []  # the last people to act together
        self.last: VerbFrame | None = None
        self.passage = 0
        self.thing: Party | None = None  # what "it" would be

    def tell(self, frame: VerbFrame, index: int) -> Iterator[Told]:
        passage = self.script.passages[index]
        if index != self.passage:
            self.thing = None
        if index > self.passage + 1:
            self.group = []
        thing = self._party(frame.object) if frame.object else None
        is_place = thing and frame.preposition not in (None, "at") and not thing.is_person
        shown = None if is_place else thing  # "walks to the door" has no object
        (begin, end), sentence = passage.span, self._sentence(frame)
        heads = [phrase.head[0] if phrase else 0 for phrase in (frame.subject, frame.object)]
        for number, subject in enumerate(self._subjects(frame, index)):
            yield Told(
                key="-".join(map(str, (frame.verb[0], *heads, number, zlib.crc32(sentence.encode())))),
                passage=index,
                progress=(frame.verb[0] - begin) / (end - begin),
                lemma=frame.lemma,
                particle=frame.particle,
                subject=subject,
                object=shown,
                preposition=frame.preposition if shown else None,
                sentence=sentence,
                detail=self._with_names(*frame.clause),
            )
        if frame.object and shown and shown.label == shown.noun and not is_plural(shown.noun):
            # The "look" of "takes a look" is no thing to be "it".
            is_light = frame.lemma in LIGHT_VERBS and shown.noun in v.SCRIPT_VERBS
            self.thing = self.thing if is_light else shown
        elif is_place and thing and not self.thing and thing.label == thing.noun and frame.preposition in ("to", "for"):
            self.thing = thing  # "goes to the door and opens it"
        self.last, self.passage = frame, index

    def _subjects(self, frame: VerbFrame, index: int) -> list[Party | None]:
        if frame.by_speaker:
            speaker = self.script.passages[index].speaker
            return [Party(speaker, person=speaker)]
        if not frame.subject:
            return [None]
        if frame.subject.word == "they":
            return [*self._they(frame.subject, index)] or [None]
        subject = self._party(frame.subject)
        if not (self.last and self.last.verb == frame.verb):
            self.group = []
        if (subject.is_person or subject.is_many) and subject.label not in [one.label for one in self.group]:
            self.group.append(subject)
        return [subject]

    def _they(self, pronoun: Phrase, index: int) -> list[Party]:
        """The last to act together; else the two whom the passage has named, or the two who are talking."""
        if len(self.group) > 1 or any(one.is_many for one in self.group):
            return [replace(one, confidence=one.confidence * GROUP_CONFIDENCE, track=None) for one in self.group]
        if index == self.passage and self.last and self.last.object and is_plural(self.last.object.word):
            return []  # "Ada pushes the doors, and they open."
        begin = self.script.passages[index].span[0]
        earlier = self.mentions[bisect_left(self.ends, begin + 1) : bisect_left(self.ends, pronoun.span[0] + 1)]
        names = dict.fromkeys(mention.name for mention in earlier)
        if len(names) < 2:
            near = self.script.passages[max(index - TALK, 0) : index][::-1]
            scene = takewhile(lambda one: one.type not in ("heading", "transition"), near)
            names |= dict.fromkeys(one.speaker for one in scene if one.type == "speech")
        is_pair = len(names) == 2 and None not in names
        return [Party(name, person=name, confidence=PAIR_CONFIDENCE) for name in names] if is_pair else []

    def _party(self, phrase: Phrase) -> Party:
        noun = "" if phrase.word in PRONOUNS else phrase.word
        if mention := self._mention(phrase.head, phrase.span):
            return Party(mention.name, noun, mention.name, mention.confidence, mention.track)
        if phrase.word == "it":
            return self.thing or Party("it")
        owner = phrase.owner and self._mention(phrase.owner, phrase.owner)
        if noun and owner and owner.name:
            return Party(noun, noun, owner.name, owner.confidence, owner.track)
        return Party(noun or None, noun)

    def _mention(self, word: tuple[int, int], phrase: tuple[int, int]) -> NamedMention | None:
        """The mention that ends with this word, or the name that holds it."""
        place = bisect_left(self.ends, word[1])
        for mention in self.mentions[place : place + 2]:
            if mention.span[0] <= word[0] and (mention.span[1] <= phrase[1] or mention.kind == "name"):
                return mention
        return None

    def _sentence(self, frame: VerbFrame) -> str:
        begin, end = frame.sentence
        if end - begin > LONGEST_SENTENCE:
            begin = max(begin, self.script.text.rfind(" ", begin, max(frame.verb[0] - LONGEST_SENTENCE // 2, 0)))
            end = min(end, begin + LONGEST_SENTENCE)
        sentence = " ".join(self.script.text[begin:end].split())
        return sentence if sentence.count("(") == sentence.count(")") else sentence.strip("() ")

    def _with_names(self, begin: int, end: int) -> str:
        text, parts = self.script.text, []
        for mention in self.mentions[bisect_left(self.ends, begin + 1) : bisect_left(self.ends, end + 1)]:
            if mention.name and mention.span[0] >= begin:
                written = text[mention.span[0] : mention.span[1]]
                parts += [text[begin : mention.span[0]], f"{written} " * (mention.kind == "nominal"), mention.name]
                begin = mention.span[1]
        return re.sub(r"[\s*]+", " ", "".join([*parts, text[begin:end]])).strip()
