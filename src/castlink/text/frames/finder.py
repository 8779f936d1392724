"""From a script's descriptions and parentheticals to the actions that they tell."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from castlink.text.frames import vocabulary as v
from castlink.text.frames.clauses import find_clauses
from castlink.text.frames.phrases import Phrase
from castlink.text.frames.reading import Clause
from castlink.text.frames.tokens import Tokens, classify
from castlink.text.frames.verbs import mark_verbs
from castlink.text.parsing import Sentence, split_passages

TextSpan = tuple[int, int]

_UNSEEN = v.words("idea attention sense")  # as objects, they make any verb a matter of the mind


@dataclass(frozen=True, slots=True)
class VerbFrame:
    """One subject doing one thing. A passive is turned round, and "Ada and Ben leave" is two frames."""

    passage: int
    sentence: TextSpan
    verb: TextSpan
    clause: TextSpan  # from the verb to the end of what belongs to it
    lemma: str
    particle: str | None
    subject: Phrase | None
    object: Phrase | None
    preposition: str | None  # if the object is this word's: "looks at Ben"
    by_speaker: bool  # "(nods)"


def find_frames(
    text: str, passages: Sequence[tuple[TextSpan, bool]], names: Sequence[TextSpan] = ()
) -> list[VerbFrame]:
    """The frames of passages, each given by its span and whether it is a speech's parenthetical.

    `names` are the spans that are known to be people's names. Left out is whatever is negated, intended, thought,
    asked, quoted or over already, and what the camera does.
    """
    names = sorted(names)
    spellings = {tuple(text[begin:end].lower().split()) for begin, end in names}
    parsed = split_passages(text, [span for span, _ in passages], spellings)
    frames: list[VerbFrame] = []
    for passage, ((_, aside), sentences) in enumerate(zip(passages, parsed, strict=True)):
        topic: list[Phrase] = []  # who a sentence with no subject goes on about
        for sentence in sentences:
            if sentence[-1].text == "?" and sentence[len(sentence) - 2].text != "(":
                continue
            tokens = classify(sentence, [_is_within(word.span, names) for word in sentence])
            mark_verbs(tokens, aside=aside)
            clauses = find_clauses(tokens)
            for clause in clauses:
                is_told = (
                    bool(clause.subjects) or aside or tokens[clause.verb].lemma not in v.FILMING | {"reveal", "show"}
                )
                clause.subjects = clause.subjects or topic
                if is_told and _is_action(clause, tokens):
                    frames += _frames(clause, tokens, sentence, passage, aside)
            main = (clause for clause in clauses if not clause.subordinate and clause.subjects)
            topic = next((clause.subjects for clause in main if clause.subjects[0].word not in v.FILMERS), topic)
    return frames


def _is_within(span: TextSpan, names: Sequence[TextSpan]) -> bool:
    place = bisect_right(names, (span[0], float("inf")))
    return place > 0 and span[1] <= names[place - 1][1]


def _is_action(clause: Clause, tokens: Tokens) -> bool:
    verb, after = tokens[clause.verb], tokens.at(tokens.after(clause.verb))
    if not clause.happens or verb.kind != "verb" or verb.quoted:
        return False
    if clause.object and (clause.object.word in v.NOBODY | _UNSEEN or tokens[clause.object.first].word == "no"):
        return bool(clause.preposition)
    if verb.lemma == "let" and clause.object:
        return clause.particle is not None or tokens.at(clause.object.last + 1).word in ("into", "through")
    if clause.particle == "go" or (verb.lemma == "prepare" and after.word != "to" and not clause.passive):
        return True
    if verb.lemma in v.DEEDS | {"do"}:
        return bool(clause.object) and not clause.preposition and not clause.passive
    if verb.lemma in v.MENTAL | v.STATES:
        return False
    if verb.lemma in ("appear", "look") and after.word in ("to", "like", "as") and not clause.object:
        return False
    if verb.lemma == "look" and [token.word for token in tokens[clause.verb + 1 :][:3:2]] == ["a", "like"]:
        return False
    if verb.lemma == "get" and not clause.object and after.kind in ("adjective", "noun"):
        return after.word in v.RESULTS  # "gets close", but not "gets nervous"
    if verb.lemma in v.ASPECTUAL and after.word == "to" and tokens.at(clause.verb + 2).kind == "noun":
        return False  # It governs a verb that the lexicon lacks.
    if verb.word == "continuing" and not clause.subjects:  # It only says that a speech goes on.
        return False
    if verb.word == "cut" and (after.word in ("to", "back") and not clause.subjects):
        return False
    return not any(subject.word in v.FILMERS for subject in clause.subjects)


def _frames(clause: Clause, tokens: Tokens, sentence: Sentence, passage: int, aside: bool) -> Iterator[VerbFrame]:
    verb = tokens[clause.verb]
    pairs: list[tuple[Phrase | None, Phrase | None]]
    if clause.passive:
        pairs = [(agent, next(iter(clause.subjects), None)) for agent in clause.agents]
        pairs = pairs or [(None, subject) for subject in clause.subjects]
    else:
        pairs = [(subject, clause.object) for subject in clause.subjects] or [(None, clause.object)]
    for subject, thing in pairs:
        yield VerbFrame(
            passage=passage,
            sentence=(sentence[0].span[0], sentence[-1].span[1]),
            verb=verb.span,
            clause=(verb.span[1], tokens[clause.end - 1].span[1]),
            lemma=verb.lemma,
            particle=clause.particle,
            subject=subject,
            object=thing,
            preposition=clause.preposition,
            by_speaker=aside and subject is None and not clause.passive,
        )
